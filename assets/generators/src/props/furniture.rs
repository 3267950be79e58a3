//! What stands in rooms and on tables.

use crate::kit::{palette::*, *};

fn trestle(it: &mut Model, [width, height, depth]: [f32; 3], boards: usize) {
    for (index, z) in spread(boards, -depth / 2.0, depth / 2.0) {
        let board = block([width, 0.09, depth / boards as f32 - 0.01]);
        it.add(WOOD.toned(chance(1, index)), board.at([0.0, height - 0.045, z]));
    }
    let (x, z) = (width / 2.0 - 0.2, depth / 2.0 - 0.1);
    for z in [-z, z] {
        it.pair(TIMBER, beam([x + 0.06, 0.0, z], [x, height - 0.06, z * 0.8], 0.11));
    }
    it.add(TIMBER, plank([x * 2.0, 0.08, 0.08]).at([0.0, height * 0.4, 0.0]));
    it.pair(TIMBER, plank([0.08, 0.08, z * 2.0]).at([x + 0.03, height * 0.4, 0.0]));
}

pub(super) fn table(it: &mut Model) {
    trestle(it, [1.8, 0.8, 0.9], 4);
}

pub(super) fn bench(it: &mut Model) {
    trestle(it, [1.5, 0.48, 0.5], 2);
}

pub(super) fn sofa(it: &mut Model) {
    it.add(TIMBER, block([2.4, 0.16, 0.9]).at([0.0, 0.18, 0.0]));
    for (index, x) in spread(3, -1.05, 1.05) {
        let cloth = NAVY.toned(3.0 + chance(2, index));
        it.add(cloth, block([0.69, 0.26, 0.85]).at([x, 0.38, 0.05]));
        it.add(cloth, block([0.69, 0.62, 0.26]).pitch(-0.15).at([x, 0.74, -0.36]));
    }
    it.pair(NAVY.toned(2.0), block([0.24, 0.4, 0.95]).at([1.17, 0.44, 0.0]));
    it.pair(NAVY.toned(3.0), tube(&[[1.2, 0.66, -0.48, 0.16], [1.2, 0.66, 0.5, 0.16]]));
    it.add(OCHRE, ball([0.25, 0.23, 0.1]).pitch(-0.4).yaw(0.4).at([-0.8, 0.7, -0.1]));
    for z in [-0.35, 0.35] {
        it.pair(TIMBER, lathe(8, &[[0.04, 0.0], [0.07, 0.14]]).at([1.1, 0.0, z]));
    }
}

pub(super) fn bookcase(it: &mut Model) {
    it.add(TIMBER, plank([1.6, 1.9, 0.04]).at([0.0, 0.95, -0.18]));
    it.pair(WOOD, block([0.09, 1.9, 0.42]).at([0.8, 0.95, 0.0]));
    it.add(WOOD, block([1.82, 0.12, 0.5]).at([0.0, 1.94, 0.0]));
    for (shelf, y) in spread(4, -0.1, 1.7) {
        it.add(WOOD, block([1.56, 0.06, 0.38]).at([0.0, y, 0.0]));
        for (index, x) in spread(12, -0.74, 0.74).filter(|(index, _)| chance(shelf, *index) > -0.6)
        {
            let (cover, height) = (
                [RED, TEAL, OCHRE, NAVY, PINE][(index * 3 + shelf) % 5],
                0.3 + 0.05 * chance(index, shelf),
            );
            it.add(cover, plank([0.11, height, 0.24]).at([x, y + 0.03 + height / 2.0, 0.02]));
        }
    }
}

pub(super) fn chest(it: &mut Model) {
    let lid = |radius: f32, from: f32, to: f32| {
        lathe(10, &[[radius, from], [radius, to]])
            .roll(1.57)
            .scaled([1.0, 0.6, 1.0])
            .at([0.0, 0.55, 0.0])
    };
    it.add(WOOD, block([1.2, 0.55, 0.74]).at([0.0, 0.275, 0.0]));
    it.add(LEATHER, lid(0.39, -0.61, 0.61));
    it.pair(IRON, lid(0.42, 0.36, 0.48));
    it.pair(IRON, block([0.12, 0.56, 0.79]).at([0.42, 0.28, 0.0]));
    it.add(BRASS, block([0.16, 0.2, 0.06]).at([0.0, 0.5, 0.39]));
}

pub(super) fn letter(it: &mut Model) {
    it.add(CREAM, plank([0.4, 0.012, 0.44]).at([0.0, 0.008, 0.0]));
    it.add(CREAM, tube(&[[-0.21, 0.035, -0.22, 0.035], [0.21, 0.035, -0.22, 0.035]]));
    for (index, z) in spread(4, -0.15, 0.1) {
        it.add(SLATE, plank([0.26 + 0.04 * chance(3, index), 0.004, 0.014]).at([0.0, 0.016, z]));
    }
    it.add(RED, ball([0.04, 0.012, 0.04]).at([0.1, 0.02, 0.15]));
}

pub(super) fn bread(it: &mut Model) {
    it.add(CREAM, lathe(12, &[[0.22, 0.0], [0.33, 0.04], [0.24, 0.02]]));
    it.add(WOOD.toned(2.0), ball([0.26, 0.11, 0.14]).at([0.0, 0.11, 0.0]));
    for (_, x) in spread(3, -0.17, 0.17) {
        it.add(STRAW, ball([0.022, 0.03, 0.09]).yaw(0.4).at([x, 0.195 - x * x * 2.0, 0.0]));
    }
}

pub(super) fn train(it: &mut Model) {
    it.add(TIMBER, block([0.2, 0.05, 0.56]).at([0.0, 0.08, 0.0]));
    it.add(
        RED,
        tube(&[[0.0, 0.19, -0.08, 0.09], [0.0, 0.19, 0.24, 0.09], [0.0, 0.19, 0.28, 0.04]]),
    );
    it.add(RED, block([0.21, 0.24, 0.2]).at([0.0, 0.22, -0.16]));
    it.add(LAMPLIGHT, plank([0.216, 0.07, 0.1]).at([0.0, 0.27, -0.16]));
    it.add(NAVY, block([0.26, 0.04, 0.26]).at([0.0, 0.35, -0.16]));
    it.add(BRASS, lathe(8, &[[0.028, 0.26], [0.03, 0.34], [0.055, 0.39]]).at([0.0, 0.0, 0.19]));
    for z in [-0.17, 0.02, 0.18] {
        it.pair(BRASS, lathe(10, &[[0.065, 0.0], [0.055, 0.03]]).roll(-1.57).at([0.1, 0.065, z]));
    }
}
