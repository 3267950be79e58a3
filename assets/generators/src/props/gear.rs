//! What fighters hold, wear and hit. A blade runs along +Y from the middle of the fist.

use crate::kit::{palette::*, *};

fn blade(it: &mut Model, length: f32, width: f32, guard: f32) {
    let section = |(y, width): (f32, f32)| {
        let thickness = width * 0.3;
        [[0.0, y, width], [thickness, y, 0.0], [0.0, y, -width], [-thickness, y, 0.0]]
            .map(Into::into)
            .into()
    };
    let sections = [(0.11, width * 0.8), (length - width * 2.0, width), (length, 0.002)];
    it.add(STEEL, loft(sections.map(section)).faceted());
    it.add(
        BRASS,
        tube(&[
            [0.0, 0.15, -guard, 0.032],
            [0.0, 0.115, -guard / 2.0, 0.026],
            [0.0, 0.11, 0.0, 0.04],
            [0.0, 0.115, guard / 2.0, 0.026],
            [0.0, 0.15, guard, 0.032],
        ]),
    );
    it.add(TIMBER, lathe(8, &[[0.026, -0.11], [0.028, 0.1]]));
    it.add(BRASS, ball([0.045; 3]).at([0.0, -0.13, 0.0]));
}

pub(super) fn sword(it: &mut Model) {
    blade(it, 0.93, 0.066, 0.15);
}

pub(super) fn dagger(it: &mut Model) {
    blade(it, 0.44, 0.048, 0.09);
}

pub(super) fn axe(it: &mut Model) {
    it.add(WOOD, lathe(8, &[[0.042, -0.18], [0.03, -0.12], [0.034, 0.88]]));
    it.add(IRON, block([0.09, 0.17, 0.11]).at([0.0, 0.72, 0.0]));
    let bit = slab(
        &[[0.04, -0.06], [0.2, -0.18], [0.27, -0.07], [0.27, 0.07], [0.2, 0.18], [0.04, 0.06]],
        0.06,
    );
    let bit = bit.bent(|at| at.with_z(at.z * (1.1 - at.x * 3.7)));
    for turn in [-1.57, 1.57] {
        it.add(STEEL, bit.clone().yaw(turn).at([0.0, 0.72, 0.0]));
    }
}

pub(super) fn hammer(it: &mut Model) {
    it.add(WOOD, lathe(8, &[[0.045, -0.25], [0.032, -0.18], [0.036, 1.16]]));
    it.add(IRON, block([0.22, 0.24, 0.44]).at([0.0, 0.98, 0.0]));
    for z in [-0.2, 0.2] {
        it.add(STEEL, block([0.26, 0.28, 0.08]).at([0.0, 0.98, z]));
    }
}

/// It shoots towards +Z.
pub(super) fn bow(it: &mut Model) {
    let stave = [-1.0_f32, -0.7, -0.35, 0.0, 0.35, 0.7, 1.0];
    it.add(WOOD, tube(&stave.map(|at| [0.0, at * 0.62, -0.22 * at * at, 0.034 - 0.02 * at.abs()])));
    it.add(LEATHER, lathe(8, &[[0.042, -0.08], [0.042, 0.08]]));
    it.add(CREAM, lathe(4, &[[0.006, -0.62], [0.006, 0.62]]).at([0.0, 0.0, -0.22]));
}

/// It points along +Z, with its head at the origin.
pub(super) fn arrow(it: &mut Model) {
    it.add(WOOD, tube(&[[0.0, 0.0, -0.7, 0.014], [0.0, 0.0, 0.0, 0.014]]));
    it.add(STEEL, tube(&[[0.0, 0.0, 0.0, 0.034], [0.0, 0.0, 0.13, 0.002]]).faceted());
    for turn in [0.0, 1.57] {
        it.add(RED, plank([0.11, 0.006, 0.15]).roll(turn).at([0.0, 0.0, -0.6]));
    }
}

/// Its face is towards +Z.
pub(super) fn shield(it: &mut Model) {
    it.add(NAVY, lathe(14, &[[0.34, 0.06], [0.34, 0.09], [0.1, 0.13]]).pitch(1.57));
    it.add(IRON, hoop(0.34, 0.028).pitch(1.57).at([0.0, 0.0, 0.08]));
    it.add(BRASS, ball([0.09, 0.09, 0.06]).at([0.0, 0.0, 0.13]));
}

pub(super) fn flask(it: &mut Model) {
    it.add(
        RED,
        lathe(10, &[[0.05, -0.11], [0.1, -0.05], [0.09, 0.02], [0.03, 0.08], [0.035, 0.14]]),
    );
    it.add(WOOD, lathe(8, &[[0.025, 0.13], [0.03, 0.18]]));
}

/// For a wall of 3 m.
pub(super) fn ladder(it: &mut Model) {
    it.pair(TIMBER, block([0.08, 3.3, 0.08]).at([0.34, 1.65, 0.05]));
    for (_, y) in spread(9, 0.1, 3.1) {
        it.add(WOOD, block([0.68, 0.06, 0.06]).at([0.0, y, 0.05]));
    }
}

/// A carrying frame, round its middle.
pub(super) fn pack(it: &mut Model) {
    it.add(LEATHER, block([0.44, 0.5, 0.24]));
    it.add(LEATHER.toned(2.0), block([0.46, 0.2, 0.27]).at([0.0, 0.17, 0.0]));
    it.pair(TIMBER, block([0.05, 0.36, 0.29]).at([0.12, 0.1, 0.0]));
    it.pair(BRASS, block([0.07, 0.06, 0.02]).at([0.12, 0.0, -0.15]));
    it.pair(WOOD, block([0.05, 0.8, 0.05]).at([0.24, 0.05, 0.06]));
    it.pair(WOOD, block([0.05, 0.05, 0.5]).at([0.2, -0.29, -0.15]));
}

pub(super) fn compass(it: &mut Model) {
    it.add(
        BRASS,
        lathe(14, &[[0.13, 0.0], [0.15, 0.03], [0.14, 0.07], [0.12, 0.07], [0.12, 0.05]]),
    );
    it.add(CREAM, lathe(14, &[[0.12, 0.04], [0.12, 0.055]]));
    it.add(
        RED,
        slab(&[[-0.02, 0.0], [0.0, -0.1], [0.02, 0.0], [0.0, 0.1]], 0.01)
            .pitch(1.57)
            .at([0.0, 0.06, 0.0]),
    );
    it.add(BRASS, hoop(0.04, 0.01).at([0.0, 0.03, 0.18]));
}

pub(super) fn dummy(it: &mut Model) {
    for turn in [0.0, 1.57] {
        it.add(TIMBER, block([0.8, 0.12, 0.16]).yaw(turn).at([0.0, 0.06, 0.0]));
    }
    it.add(WOOD, lathe(8, &[[0.07, 0.0], [0.06, 1.5]]));
    it.add(WOOD, block([1.2, 0.1, 0.1]).at([0.0, 1.3, 0.0]));
    it.add(STRAW, lathe(10, &[[0.27, 0.6], [0.17, 0.78], [0.1, 0.8]]).faceted());
    it.add(
        SAND,
        column(&[
            [0.17, 0.15, 0.76, 0.0],
            [0.28, 0.23, 0.92, 0.0],
            [0.3, 0.23, 1.3, 0.0],
            [0.12, 0.11, 1.46, 0.0],
        ]),
    );
    it.pair(STRAW, tube(&[[0.25, 1.3, 0.0, 0.1], [0.42, 1.3, 0.0, 0.075], [0.54, 1.3, 0.0, 0.12]]));
    it.add(SAND, ball([0.22, 0.23, 0.21]).at([0.0, 1.65, 0.0]));
    it.add(IRON, lathe(10, &[[0.25, 0.0], [0.19, 0.22]]).roll(0.15).at([0.0, 1.74, 0.0]));
    it.pair(INK, ball([0.03, 0.03, 0.02]).at([0.08, 1.66, 0.19]));
    for (paint, radius, z) in [(RED, 0.18, 0.24), (CREAM, 0.12, 0.25), (RED, 0.06, 0.26)] {
        it.add(paint, lathe(12, &[[radius, -0.05], [radius, 0.0]]).pitch(1.57).at([0.0, 1.1, z]));
    }
}

pub(super) fn rack(it: &mut Model) {
    it.add(WOOD, block([4.2, 0.16, 0.55]).at([0.0, 0.38, 0.0]));
    it.add(WOOD, block([4.2, 0.12, 0.1]).at([0.0, 1.1, -0.14]));
    for x in [0.75, 2.05] {
        it.pair(TIMBER, block([0.14, 1.35, 0.14]).at([x, 0.675, -0.2]));
        it.pair(TIMBER, block([0.18, 0.32, 0.65]).at([x, 0.16, 0.0]));
    }
}
