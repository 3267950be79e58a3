//! Who is in the demo. Each has an outline of its own, to be known from afar.

use glam::Vec3;

use super::figure::{ARM, CHEST, Figure};
use crate::kit::{ball, block, column, hoop, lathe, palette::*, slab, tube};

pub(super) fn adventurer(it: &mut Figure) {
    let (tunic, scarf) = (TEAL.named("tunic"), RED.named("scarf"));
    it.torso(tunic);
    it.skirt(tunic, CREAM, 0.64);
    it.belt(TIMBER);
    it.baldric(LEATHER);
    it.arms(tunic, 0.93, LEATHER, it.skin);
    it.legs(SAND, LEATHER);
    it.collar(scarf);
    it.add(
        CHEST,
        scarf,
        slab(&[[-0.15, 0.0], [0.0, -0.19], [0.15, 0.0]], 0.04).pitch(-0.1).at([0.0, 1.38, 0.215]),
    );
    for (x, length) in [(0.05, 0.4), (-0.07, 0.3)] {
        let tail = block([0.12, length, 0.035]).at([0.0, -length / 2.0, 0.0]);
        it.add(CHEST, scarf, tail.roll(x * 3.0).pitch(0.25).at([x, 1.43, -0.2]));
    }
    for (y, radius) in [(1.36, 0.145), (1.285, 0.13)] {
        let plate =
            lathe(10, &[[1.0, 0.0], [0.95, 0.3], [0.65, 0.65], [0.15, 0.8]]).scaled([radius; 3]);
        it.add(ARM, STEEL, plate.roll(-0.5).at([0.62 - y * 0.25, y - 0.02, 0.0]));
    }
    it.wear(LEATHER, block([0.15, 0.15, 0.09]).yaw(-0.4).at([0.14, 0.9, -0.21]));
    it.face(CHESTNUT, 0.14, 0.8, 1.0);
    it.cap(CHESTNUT, 0.14, -0.17, 0.025);
    it.lock(CHESTNUT, [0.1, 0.26, 0.13], [-0.2, 0.1, 0.25], 0.078);
    it.lock(CHESTNUT, [0.1, 0.26, 0.15], [-0.03, 0.11, 0.29], 0.066);
    it.lock(CHESTNUT, [0.1, 0.25, 0.14], [0.23, 0.08, 0.22], 0.062);
    it.lock(CHESTNUT, [0.06, 0.26, 0.05], [-0.3, 0.17, 0.1], 0.075);
    it.lock(CHESTNUT, [0.0, 0.25, -0.02], [0.06, 0.36, -0.2], 0.058);
    for x in [-1.0, 1.0] {
        it.lock(CHESTNUT, [0.25 * x, 0.14, 0.08], [0.26 * x, -0.09, 0.11], 0.045);
        it.lock(CHESTNUT, [0.1 * x, 0.15, -0.21], [0.2 * x, -0.2, -0.25], 0.08);
    }
    it.lock(CHESTNUT, [0.0, 0.15, -0.22], [0.0, -0.23, -0.28], 0.085);
}

fn epaulettes(it: &mut Figure) {
    let pad = lathe(10, &[[0.115, -0.05], [0.105, 0.0], [0.11, 0.02], [0.06, 0.045]]);
    it.pair(ARM, BRASS, pad.roll(-0.3).at([0.29, 1.4, 0.0]));
}

pub(super) fn harbourmaster(it: &mut Figure) {
    it.torso(NAVY);
    it.skirt(NAVY, OCHRE, 0.4);
    it.belt(INK);
    it.buttons(0.075);
    it.arms(NAVY, 0.92, OCHRE, CREAM);
    it.legs(CREAM, INK.toned(4.0));
    it.collar(CREAM);
    epaulettes(it);
    it.face(INK, -0.12, -0.2, 0.85);
    it.cap(INK, 0.13, -0.15, 0.02);
    it.on_head(INK, ball([0.13, 0.12, 0.12]).at([0.0, -0.07, -0.33]));
    it.lock(INK, [0.05, 0.17, 0.22], [0.28, -0.08, 0.12], 0.05);
    it.lock(STONE, [-0.05, 0.17, 0.22], [-0.28, -0.08, 0.12], 0.05);
    it.pair_on_head(BRASS, ball([0.022; 3]).at([0.29, -0.115, 0.015]));
    it.on_head(NAVY, column(&[[0.3, 0.285, 0.14, 0.0], [0.3, 0.285, 0.23, 0.0]]));
    it.on_head(
        CREAM,
        lathe(14, &[[0.3, 0.22], [0.385, 0.3], [0.36, 0.34], [0.1, 0.37]]).pitch(-0.1),
    );
    it.on_head(INK, ball([0.23, 0.022, 0.17]).pitch(0.2).at([0.0, 0.15, 0.26]));
    it.on_head(BRASS, ball([0.045, 0.049, 0.02]).at([0.0, 0.23, 0.295]));
}

pub(super) fn brother(it: &mut Figure) {
    it.torso(OCHRE);
    it.skirt(OCHRE, OCHRE.toned(-1.5), 0.72);
    it.buttons(0.035);
    it.arms(OCHRE, 1.1, CREAM, it.skin);
    it.legs(NAVY, PINE);
    it.collar(CREAM);
    it.face(INK, -0.2, 1.0, 1.0);
    it.cap(INK, 0.12, -0.13, 0.015);
    it.on_head(
        TEAL,
        lathe(12, &[[0.3, 0.14], [0.27, 0.27], [0.17, 0.38], [0.04, 0.42]]).pitch(-0.22),
    );
    it.on_head(TEAL.toned(1.5), hoop(0.28, 0.052).at([0.0, 0.16, 0.01]).pitch(-0.22));
    it.on_head(CREAM, ball([0.075; 3]).at([0.0, 0.45, -0.11]));
    it.lock(INK, [0.06, 0.19, 0.22], [-0.12, 0.11, 0.27], 0.045);
}

pub(super) fn pedlar(it: &mut Figure) {
    it.torso(PLUM);
    it.skirt(PLUM, OCHRE, 0.56);
    it.belt(OCHRE);
    it.baldric(LEATHER);
    it.arms(CREAM, 1.04, CREAM, it.skin);
    it.legs(PINE, LEATHER);
    it.collar(OCHRE);
    it.wear(LEATHER, ball([0.075, 0.1, 0.06]).at([0.15, 0.83, 0.21]));
    it.face(TIMBER, -0.25, 1.0, 1.45);
    it.cap(TIMBER, 0.17, -0.12, 0.015);
    it.moustache(TIMBER, 0.09);
    let hat = lathe(14, &[[0.55, 0.1], [0.56, 0.125], [0.29, 0.2], [0.24, 0.38], [0.08, 0.42]]);
    it.on_head(STRAW, hat.pitch(-0.22).at([0.0, 0.02, 0.02]));
    it.on_head(RED, lathe(14, &[[0.305, 0.19], [0.28, 0.27]]).pitch(-0.22).at([0.0, 0.02, 0.02]));
}

pub(super) fn keeper(it: &mut Figure) {
    it.torso(OCHRE);
    it.skirt(OCHRE, TIMBER, 0.4);
    it.belt(TIMBER);
    it.arms(OCHRE, 0.93, TIMBER, it.skin);
    it.legs(SLATE, INK);
    it.collar(TEAL);
    it.face(CREAM, -0.15, 0.8, 1.0);
    it.cap(CREAM, 0.15, -0.2, 0.02);
    it.on_head(CREAM, ball([0.13; 3]).at([0.0, 0.2, -0.26]));
}

pub(super) fn sergeant(it: &mut Figure) {
    it.torso(PINE);
    it.skirt(PINE, OCHRE, 0.66);
    it.belt(TIMBER);
    it.wear(
        STEEL,
        column(&[
            [0.235, 0.195, 1.02, 0.0],
            [0.255, 0.225, 1.14, 0.015],
            [0.26, 0.22, 1.28, 0.01],
            [0.22, 0.17, 1.4, 0.0],
        ]),
    );
    it.wear(
        BRASS,
        slab(&[[0.0, -0.09], [0.07, 0.0], [0.0, 0.07], [-0.07, 0.0]], 0.03).at([0.0, 1.17, 0.24]),
    );
    it.arms(PINE, 0.93, STEEL, LEATHER);
    it.pair(ARM, STEEL, ball([0.145, 0.11, 0.145]).roll(-0.5).at([0.285, 1.35, 0.0]));
    it.legs(SLATE, TIMBER);
    it.face(CREAM, 0.25, 0.0, 1.3);
    it.cap(CREAM, 0.16, -0.14, 0.012);
    it.beard(CREAM, 0.08);
    let helmet = lathe(
        14,
        &[[0.41, 0.1], [0.415, 0.12], [0.3, 0.17], [0.27, 0.28], [0.17, 0.36], [0.03, 0.39]],
    );
    it.on_head(STEEL, helmet.bent(|at| at + Vec3::Y * at.z * at.z * 0.55));
    it.on_head(RED, ball([0.04, 0.16, 0.27]).at([0.0, 0.36, -0.04]));
}

pub(super) fn smuggler(it: &mut Figure) {
    it.torso(CREAM);
    for [width, depth, y, z] in
        [[0.23, 0.188, 1.07, 0.004], [0.24, 0.196, 1.17, 0.008], [0.249, 0.197, 1.27, 0.009]]
    {
        it.wear(
            NAVY,
            column(&[[width, depth, y - 0.024, z], [width + 0.003, depth, y + 0.024, z]]),
        );
    }
    it.skirt(SLATE, SLATE, 0.76);
    it.belt(RED);
    it.arms(CREAM, 1.17, NAVY, it.skin);
    it.legs(SLATE, TIMBER);
    it.collar(INK);
    it.face(INK, 0.4, -0.7, 1.15);
    it.cap(INK, 0.15, -0.16, 0.008);
    let bandana = RED.named("scarf");
    it.cap(bandana, 0.11, -0.03, 0.028);
    it.on_head(bandana, ball([0.06; 3]).at([-0.22, 0.03, -0.22]));
    it.lock(bandana, [-0.23, 0.03, -0.23], [-0.43, -0.1, -0.27], 0.055);
    it.lock(bandana, [-0.23, 0.03, -0.23], [-0.27, -0.22, -0.33], 0.05);
    it.lock(INK, [0.0, -0.19, 0.2], [0.0, -0.33, 0.25], 0.05);
    it.on_head(BRASS, hoop(0.04, 0.011).roll(1.57).at([0.295, -0.13, 0.0]));
}

pub(super) fn brute(it: &mut Figure) {
    it.torso(TIMBER);
    it.skirt(TIMBER, STONE, 0.68);
    it.belt(INK);
    it.baldric(INK);
    it.arms(it.skin, 0.93, IRON, it.skin);
    it.pair(ARM, it.skin, ball([0.125, 0.16, 0.13]).at([0.3, 1.25, 0.0]));
    it.legs(PINE, INK.toned(4.0));
    it.add(
        CHEST,
        STONE,
        hoop(0.23, 0.095).scaled([1.25, 1.0, 0.85]).pitch(0.25).at([0.0, 1.4, -0.03]),
    );
    it.face(TILE, 0.45, -1.0, 1.4);
    it.beard(TILE, 0.2);
    it.lock(TILE, [0.0, 0.22, 0.1], [0.0, 0.34, -0.22], 0.07);
}

pub(super) fn captain(it: &mut Figure) {
    it.torso(RED);
    it.skirt(RED, OCHRE, 0.42);
    it.belt(INK);
    it.baldric(INK);
    it.buttons(0.1);
    it.arms(RED, 0.93, CREAM, INK.toned(4.0));
    it.legs(SLATE, INK.toned(4.0));
    it.collar(INK);
    epaulettes(it);
    it.face(INK, 0.42, 0.5, 1.3);
    it.cap(INK, 0.15, -0.24, 0.025);
    it.beard(INK, 0.16);
    it.on_head(INK, ball([0.066, 0.062, 0.03]).yaw(0.28).at([0.115, -0.005, 0.245]));
    it.on_head(
        INK,
        column(&[[0.29, 0.26, -0.01, 0.0], [0.29, 0.26, 0.012, 0.0]])
            .roll(-0.4)
            .at([0.0, 0.06, 0.0]),
    );
    // Three sides of the brim are turned up, which leaves a corner in front.
    let cock = |at: Vec3| {
        let lift = (0.5 - 0.5 * (3.0 * at.x.atan2(at.z)).cos())
            * (at.with_y(0.0).length() - 0.28).max(0.0);
        (at * (1.0 - lift * 1.25)).with_y(at.y + lift * 0.9)
    };
    it.on_head(
        INK.toned(3.0),
        lathe(
            24,
            &[[0.28, 0.13], [0.5, 0.16], [0.5, 0.185], [0.28, 0.19], [0.24, 0.33], [0.06, 0.38]],
        )
        .bent(cock),
    );
    it.on_head(
        BRASS,
        lathe(24, &[[0.49, 0.15], [0.515, 0.17], [0.49, 0.2], [0.49, 0.15]]).bent(cock),
    );
    it.on_head(
        CREAM,
        tube(&[
            [0.2, 0.3, 0.05, 0.02],
            [0.25, 0.46, -0.06, 0.06],
            [0.27, 0.53, -0.24, 0.07],
            [0.28, 0.46, -0.44, 0.01],
        ]),
    );
}
