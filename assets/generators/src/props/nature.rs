//! What grows, and stones.

use crate::kit::{palette::*, *};

const CROWN: [[f32; 4]; 6] = [
    [0.0, 3.2, 0.0, 1.15],
    [0.9, 2.5, 0.3, 0.9],
    [-0.85, 2.6, -0.2, 0.95],
    [0.1, 2.5, -0.9, 0.85],
    [-0.2, 2.45, 0.9, 0.8],
    [0.35, 3.9, 0.1, 0.65],
];

pub(super) fn tree(it: &mut Model) {
    it.add(
        TIMBER,
        tube(&[
            [0.0, -0.3, 0.0, 0.42],
            [0.0, 0.3, 0.0, 0.24],
            [0.08, 1.3, 0.0, 0.18],
            [0.0, 2.6, 0.0, 0.14],
        ]),
    );
    it.pair(TIMBER, tube(&[[0.0, 1.2, 0.0, 0.12], [0.5, 1.7, 0.1, 0.09], [0.8, 2.3, 0.2, 0.07]]));
    for (index, [x, y, z, radius]) in CROWN.into_iter().enumerate() {
        it.add(
            LEAF.toned(chance(4, index) + y - 2.4),
            lump(index, [radius, radius * 0.85, radius]).at([x, y, z]),
        );
    }
}

pub(super) fn apple_tree(it: &mut Model) {
    tree(it);
    for (index, way) in circle(13, 0.0).enumerate() {
        it.add(RED, ball([0.11; 3]).at((way * 1.5).with_y(2.3 + 0.45 * chance(5, index))));
    }
    it.add(
        WOOD,
        lathe(10, &[[0.25, 0.0], [0.36, 0.35], [0.3, 0.35], [0.28, 0.25]]).at([0.0, 0.0, 0.8]),
    );
    for way in circle(5, 0.0) {
        it.add(RED, ball([0.11; 3]).at(way * 0.17).at([0.0, 0.36, 0.8]));
    }
}

pub(super) fn pine(it: &mut Model) {
    it.add(TIMBER, lathe(7, &[[0.3, -0.4], [0.18, 0.4], [0.14, 1.6]]));
    for (index, y) in spread(4, 0.6, 4.4) {
        let radius = 1.7 - y * 0.27;
        let tier =
            lathe(7, &[[radius * 0.5, -0.1], [radius, 0.0], [radius * 0.45, 0.85], [0.03, 1.7]]);
        it.add(PINE.toned(y * 0.6 - 1.0), tier.faceted().yaw(index as f32).at([0.0, y, 0.0]));
    }
}

pub(super) fn bush(it: &mut Model) {
    for (index, [x, z, radius]) in
        [[0.0, 0.0, 0.6], [0.55, 0.15, 0.42], [-0.45, 0.25, 0.38]].into_iter().enumerate()
    {
        it.add(
            LEAF.toned(chance(6, index)),
            lump(index + 9, [radius; 3]).at([x, radius * 0.55, z]),
        );
    }
}

pub(super) fn flowers(it: &mut Model) {
    for index in 0..16 {
        let (x, z, height) =
            (0.7 * chance(7, index), 0.7 * chance(8, index), 0.28 + 0.1 * chance(9, index));
        it.add(
            GRASS.toned(1.0),
            lathe(3, &[[0.06, -0.1], [0.005, height]]).roll(x * 0.4).at([x, 0.0, z]),
        );
        if index % 3 == 0 {
            let petals =
                lathe(5, &[[0.015, 0.0], [0.07, 0.05], [0.02, 0.06]]).at([0.0, height - 0.03, 0.0]);
            it.add([CREAM, OCHRE, RED][index / 3 % 3], petals.roll(x * 0.4).at([x, 0.0, z]));
        }
    }
}

pub(super) fn rock(it: &mut Model) {
    it.add(STONE, lump(20, [1.0, 0.9, 0.85]).roll(0.2).at([0.0, 0.35, 0.0]));
    it.add(STONE.toned(-1.0), lump(21, [0.5, 0.45, 0.55]).at([0.8, 0.1, 0.4]));
}
