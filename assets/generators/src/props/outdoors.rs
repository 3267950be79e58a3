//! What stands in streets, yards and camps.

use glam::Vec3;

use crate::kit::{palette::*, *};

pub(super) fn barrel(it: &mut Model) {
    let staves = [
        [0.3, 0.0],
        [0.37, 0.22],
        [0.39, 0.45],
        [0.37, 0.68],
        [0.3, 0.9],
        [0.26, 0.9],
        [0.26, 0.85],
    ];
    it.add(WOOD, lathe(12, &staves).faceted());
    it.add(IRON, lathe(12, &[[0.36, 0.14], [0.388, 0.23]]));
    it.add(IRON, lathe(12, &[[0.388, 0.67], [0.36, 0.76]]));
    it.add(TIMBER, lathe(6, &[[0.04, 0.85], [0.05, 0.9]]).at([0.12, 0.0, 0.0]));
}

/// A crate, one metre across.
pub(super) fn cargo(it: &mut Model) {
    for (index, y) in spread(4, 0.02, 0.98) {
        it.add(WOOD.toned(chance(10, index) - 1.0), plank([0.9, 0.23, 0.9]).at([0.0, y, 0.0]));
    }
    for quarter in 0..4u8 {
        let mut add = |solid: Solid| {
            it.add(WOOD.toned(1.5), solid.yaw(f32::from(quarter) * std::f32::consts::FRAC_PI_2))
        };
        add(block([0.15, 1.0, 0.15]).at([0.43, 0.5, 0.43]));
        add(plank([0.8, 0.13, 0.1]).at([0.0, 0.07, 0.44]));
        add(plank([0.8, 0.13, 0.1]).at([0.0, 0.93, 0.44]));
        add(plank([1.08, 0.12, 0.06]).roll(0.785).at([0.0, 0.5, 0.45]));
    }
}

pub(super) fn bollard(it: &mut Model) {
    it.add(
        IRON,
        lathe(
            10,
            &[
                [0.24, 0.0],
                [0.22, 0.07],
                [0.15, 0.1],
                [0.13, 0.42],
                [0.21, 0.48],
                [0.19, 0.57],
                [0.05, 0.61],
            ],
        ),
    );
    for y in [0.15, 0.22] {
        it.add(STRAW, hoop(0.17, 0.036).at([0.0, y, 0.0]));
    }
}

pub(super) fn lantern(it: &mut Model) {
    it.add(STONE, block([0.36, 0.7, 0.36]).at([0.0, 0.05, 0.0]));
    it.add(TIMBER, block([0.15, 2.9, 0.15]).at([0.0, 1.45, 0.0]));
    it.add(TIMBER, block([0.11, 0.11, 0.85]).at([0.0, 2.75, 0.28]));
    it.add(TIMBER, beam([0.0, 2.35, 0.0], [0.0, 2.72, 0.35], 0.07));
    it.add(IRON, lathe(4, &[[0.25, 2.48], [0.05, 2.62], [0.02, 2.72]]).at([0.0, 0.0, 0.58]));
    it.add(LAMPLIGHT, lathe(4, &[[0.13, 2.2], [0.18, 2.48]]).at([0.0, 0.0, 0.58]));
    it.add(IRON, lathe(4, &[[0.08, 2.13], [0.16, 2.2]]).at([0.0, 0.0, 0.58]));
}

pub(super) fn brazier(it: &mut Model) {
    it.add(
        IRON,
        lathe(8, &[[0.12, 0.78], [0.36, 0.95], [0.42, 1.1], [0.36, 1.1], [0.3, 1.0]]).faceted(),
    );
    it.add(LAMPLIGHT, lump(3, [0.27, 0.09, 0.27]).at([0.0, 1.04, 0.0]));
    for turn in [0.0, 2.094, 4.189] {
        it.add(
            IRON,
            tube(&[
                [0.4, 0.0, 0.0, 0.05],
                [0.2, 0.25, 0.0, 0.035],
                [0.12, 0.6, 0.0, 0.035],
                [0.25, 0.9, 0.0, 0.035],
            ])
            .yaw(turn),
        );
    }
}

/// Three metres of it, along x.
pub(super) fn fence(it: &mut Model) {
    for x in [-1.5, 0.0] {
        it.add(TIMBER, block([0.16, 1.5, 0.16]).roll(x * 0.02).at([x, 0.35, 0.0]));
    }
    for (y, tilt) in [(0.42, 0.015), (0.85, -0.012)] {
        it.add(WOOD, block([3.1, 0.14, 0.07]).roll(tilt).at([0.0, y, 0.09]));
    }
}

/// Three metres of it, along x.
pub(super) fn palisade(it: &mut Model) {
    for (index, x) in spread(8, -1.5, 1.5) {
        let top = 2.2 + 0.25 * chance(11, index);
        let stake = lathe(6, &[[0.22, -0.2], [0.2, top], [0.02, top + 0.4]]).faceted();
        it.add(LEATHER.toned(chance(12, index)), stake.at([x, 0.0, 0.0]));
    }
    for y in [0.6, 1.7] {
        it.add(TIMBER, plank([3.0, 0.14, 0.48]).at([0.0, y, 0.0]));
    }
}

/// Eleven metres of it, along z. Its deck is at y = 0.
pub(super) fn pier(it: &mut Model) {
    for (index, z) in spread(30, -5.5, 5.5) {
        let board = plank([3.0, 0.1, 0.34]).at([0.06 * chance(13, index), -0.05, z]);
        it.add(WOOD.toned(chance(14, index)), board);
    }
    it.pair(TIMBER, plank([0.2, 0.25, 11.0]).at([1.2, -0.22, 0.0]));
    for z in [-5.3, -1.8, 1.8, 5.3] {
        it.pair(TIMBER, lathe(8, &[[0.18, -2.0], [0.17, 0.7], [0.12, 0.76]]).at([1.5, 0.0, z]));
        it.pair(STRAW, hoop(0.18, 0.035).at([1.5, 0.52, z]));
    }
    for z in [-3.55, 0.0, 3.55] {
        let rope = [-1.0f32, -0.5, 0.0, 0.5, 1.0]
            .map(|along| [1.5, 0.3 + 0.22 * along * along, z + along * 1.7, 0.028]);
        it.pair(STRAW, tube(&rope));
    }
}

pub(super) fn signpost(it: &mut Model) {
    it.add(TIMBER, block([0.16, 2.3, 0.16]).at([0.0, 0.85, 0.0]));
    let arrow = slab(&[[-0.4, -0.16], [0.5, -0.16], [0.72, 0.0], [0.5, 0.16], [-0.4, 0.16]], 0.07);
    it.add(WOOD.toned(1.5), arrow.roll(0.06).at([0.0, 1.65, 0.1]));
    it.add(CREAM, plank([0.6, 0.05, 0.02]).roll(0.06).at([0.1, 1.66, 0.14]));
}

pub(super) fn stall(it: &mut Model) {
    it.add(TIMBER, block([2.6, 0.8, 0.7]).at([0.0, 0.4, 0.0]));
    it.add(WOOD, block([2.8, 0.1, 0.9]).at([0.0, 0.85, 0.0]));
    for (z, height) in [(-0.5, 2.9), (0.5, 2.6)] {
        it.pair(WOOD, block([0.11, height, 0.11]).at([1.42, height / 2.0, z]));
    }
    for (index, x) in spread(7, -1.6, 1.6) {
        let cloth = [RED, CREAM][index % 2];
        it.add(cloth, plank([0.457, 0.05, 2.0]).pitch(0.29).at([x, 2.7, 0.25]));
        it.add(
            cloth,
            slab(&[[-0.228, 0.0], [-0.2, -0.17], [0.0, -0.26], [0.2, -0.17], [0.228, 0.0]], 0.03)
                .at([x, 2.43, 1.2]),
        );
    }
    for (index, x) in spread(3, -1.25, 1.25) {
        it.add(STRAW, lathe(10, &[[0.22, 0.9], [0.33, 1.05], [0.25, 1.0]]).at([x, 0.0, 0.05]));
        for way in circle(5, 0.0) {
            it.add([RED, LEAF, OCHRE][index], ball([0.1; 3]).at(way * 0.15).at([x, 1.09, 0.05]));
        }
    }
}

pub(super) fn well(it: &mut Model) {
    for (course, y) in spread(3, 0.0, 0.84) {
        for (index, angle) in spread(8, 0.0, std::f32::consts::TAU) {
            let stone =
                block([0.47, 0.28, 0.22]).at([0.0, y, 0.52]).yaw(angle + course as f32 * 0.39);
            it.add(STONE.toned(chance(course, index)), stone);
        }
    }
    it.add(TEAL, lathe(8, &[[0.5, 0.0], [0.5, 0.6]]));
    it.pair(TIMBER, block([0.12, 1.5, 0.12]).at([0.55, 1.5, 0.0]));
    it.add(WOOD, tube(&[[-0.7, 1.65, 0.0, 0.06], [0.7, 1.65, 0.0, 0.06]]));
    it.add(STRAW, beam([0.0, 1.3, 0.0], [0.0, 1.65, 0.0], 0.03));
    it.add(WOOD, lathe(8, &[[0.11, 1.08], [0.15, 1.32], [0.12, 1.25]]));
    for side in [-1.0, 1.0] {
        it.add(TILE, block([1.55, 0.08, 0.8]).pitch(0.6 * side).at([0.0, 2.2, 0.3 * side]));
    }
}

pub(super) fn tent(it: &mut Model) {
    it.add(SAND, slab(&[[-1.6, 0.0], [1.6, 0.0], [0.75, 1.05], [0.0, 2.3], [-0.75, 1.05]], 3.0));
    it.add(INK, slab(&[[-0.55, 0.0], [0.55, 0.0], [0.0, 1.7]], 0.04).at([0.0, 0.0, 1.5]));
    it.add(TIMBER, tube(&[[0.0, 2.3, -1.75, 0.06], [0.0, 2.3, 1.75, 0.06]]));
    for z in [-1.55, 1.55] {
        it.pair(TIMBER, beam([1.55, 0.0, z], [-0.25, 2.65, z], 0.09));
    }
}

/// Open towards +Z, where a `door` fits.
pub(super) fn cage(it: &mut Model) {
    for y in [0.02, 2.35] {
        it.add(TIMBER, block([2.2, 0.14, 2.2]).at([0.0, y, 0.0]));
    }
    for (_, along) in spread(6, -1.2, 1.2) {
        let bar = |place: Vec3| lathe(6, &[[0.035, 0.0], [0.035, 2.3]]).at(place);
        it.pair(IRON, bar(Vec3::new(1.0, 0.0, along)));
        it.add(IRON, bar(Vec3::new(along, 0.0, -1.0)));
    }
}

/// A lookout's deck, three metres up and three across. It is open towards -Z, where a ladder fits.
pub(super) fn tower(it: &mut Model) {
    for (index, z) in spread(8, -1.5, 1.5) {
        it.add(WOOD.toned(chance(16, index)), plank([3.0, 0.14, 0.36]).at([0.0, 2.93, z]));
    }
    for z in [-1.35, 1.35] {
        it.pair(TIMBER, block([0.26, 4.3, 0.26]).at([1.35, 1.75, z]));
        it.add(TIMBER, plank([2.7, 0.22, 0.18]).at([0.0, 2.75, z]));
    }
    it.pair(TIMBER, beam([1.35, 0.3, -1.35], [1.35, 2.7, 1.35], 0.12));
    it.pair(TIMBER, beam([1.35, 0.3, 1.35], [-1.35, 2.7, 1.35], 0.12));
    it.pair(WOOD, block([0.12, 0.14, 2.7]).at([1.35, 3.6, 0.0]));
    it.add(WOOD, block([2.7, 0.14, 0.12]).at([0.0, 3.6, 1.35]));
}
