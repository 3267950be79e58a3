//! A kit for dungeons. Its cells are four metres wide, and its storeys three metres high.

use crate::kit::{palette::*, *};

const CELL: f32 = 4.0;
const STOREY: f32 = 3.0;
const COURSES: usize = 5;

/// One row of stones, with its middle at a height. `joints` are where each begins and ends.
fn course(it: &mut Model, seed: usize, y: f32, joints: &[f32]) {
    for (index, ends) in joints.windows(2).enumerate() {
        let size = [ends[1] - ends[0], STOREY / COURSES as f32, 0.66 + 0.06 * chance(seed, index)];
        it.add(
            STONE.toned(1.6 * chance(seed + 40, index) - 0.8),
            block(size).at([(ends[0] + ends[1]) / 2.0, y, 0.0]),
        );
    }
}

/// Its top is at y = 0.
pub(super) fn flagstones(it: &mut Model) {
    it.add(INK, plank([CELL, 0.26, CELL]).at([0.0, -0.17, 0.0]));
    for (row, z) in spread(3, -2.0, 2.0) {
        let joints: &[f32] = [&[-2.0, -0.6, 0.7, 2.0][..], &[-2.0, -1.2, 0.1, 1.3, 2.0]][row % 2];
        for (index, ends) in joints.windows(2).enumerate() {
            let stone = block([ends[1] - ends[0] - 0.02, 0.16, CELL / 3.0 - 0.02]);
            it.add(
                STONE.toned(0.9 * chance(row + 60, index) - 1.4),
                stone.at([(ends[0] + ends[1]) / 2.0, -0.08, z]),
            );
        }
    }
}

/// Its boards' underside is at y = 0.
pub(super) fn ceiling(it: &mut Model) {
    it.add(SLATE, plank([CELL, 0.3, CELL]).at([0.0, 0.2, 0.0]));
    for (index, x) in spread(6, -2.0, 2.0) {
        let board = plank([CELL / 6.0 - 0.03, 0.06, CELL]);
        it.add(LEATHER.toned(chance(70, index)), board.at([x, 0.03, 0.0]));
    }
}

/// A wall along x.
pub(super) fn stonework(it: &mut Model) {
    // The stones have soft edges, between which light would pass.
    it.add(INK, plank([CELL, STOREY, 0.4]).at([0.0, STOREY / 2.0, 0.0]));
    for (index, y) in spread(COURSES, 0.0, STOREY) {
        course(
            it,
            index,
            y,
            [&[-2.0, -0.7, 0.6, 2.0][..], &[-2.0, -1.3, 0.0, 1.3, 2.0]][index % 2],
        );
    }
}

/// A wall for the storey above a gap.
pub(super) fn arch(it: &mut Model) {
    it.add(INK, plank([CELL, 1.4, 0.4]).at([0.0, 2.3, 0.0]));
    for (index, y) in spread(COURSES, 0.0, STOREY) {
        if let Some(&edge) = [1.7, 1.45, 0.9].get(index) {
            course(it, index, y, &[-2.0, -edge]);
            course(it, index + 9, y, &[edge, 2.0]);
        } else {
            course(it, index, y, [&[-2.0, -0.7, 0.6, 2.0][..], &[-2.0, 0.0, 2.0]][index % 2]);
        }
    }
    for (index, angle) in spread(9, -1.57, 1.57) {
        let stone = block([0.66, 0.45, 0.86]).at([0.0, 1.75, 0.0]).roll(angle);
        it.add(SAND.toned(chance(71, index) - 1.5), stone.scaled([1.0, 0.92, 1.0]));
    }
}

/// Two storeys high, for where walls meet.
pub(super) fn pillar(it: &mut Model) {
    for (index, y) in spread(6, 0.0, 2.0 * STOREY) {
        it.add(STONE.toned(chance(72, index)), block([0.92, 1.0, 0.92]).at([0.0, y, 0.0]));
    }
    for y in [0.2, STOREY, 2.0 * STOREY - 0.2] {
        it.add(SAND.toned(-1.5), block([1.1, 0.4, 1.1]).at([0.0, y, 0.0]));
    }
}

/// It fills the gap under an `arch`.
pub(super) fn portcullis(it: &mut Model) {
    for (_, x) in spread(9, -1.9, 1.9) {
        it.add(IRON, lathe(4, &[[0.07, 0.0], [0.07, 4.4], [0.01, 4.7]]).at([x, 0.0, 0.0]));
    }
    for (_, y) in spread(4, 0.0, 4.4) {
        it.add(TIMBER, plank([3.8, 0.16, 0.18]).at([0.0, y, 0.0]));
    }
}

/// A torch on a wall that lies towards -Z. Its flame belongs at (0, 0.5, 0.4).
pub(super) fn sconce(it: &mut Model) {
    it.add(IRON, block([0.22, 0.5, 0.08]).at([0.0, -0.1, 0.04]));
    it.add(TIMBER, tube(&[[0.0, -0.25, 0.08, 0.035], [0.0, 0.35, 0.38, 0.06]]));
    it.add(IRON, lathe(6, &[[0.07, 0.26], [0.15, 0.46], [0.11, 0.44]]).at([0.0, 0.0, 0.4]));
    it.add(LAMPLIGHT, lump(5, [0.1, 0.06, 0.1]).at([0.0, 0.46, 0.4]));
}

/// It hangs from its origin, on a wall that lies towards -Z.
pub(super) fn banner(it: &mut Model) {
    it.add(TIMBER, tube(&[[-0.95, 0.0, 0.1, 0.06], [0.95, 0.0, 0.1, 0.06]]));
    let cloth = [[-0.75, -1.0], [0.0, -1.5], [0.75, -1.0], [0.75, 1.4], [-0.75, 1.4]];
    it.add(RED.toned(-1.5), slab(&cloth, 0.04).at([0.0, -1.4, 0.1]));
    for lean in [-0.6, 0.6] {
        it.add(CREAM, plank([0.1, 1.2, 0.02]).roll(lean).at([0.0, -1.3, 0.13]));
    }
    it.add(OCHRE, ball([0.22, 0.22, 0.03]).at([0.0, -0.65, 0.13]));
}

/// Its `lever_handle` turns about (0, 0.7, 0).
pub(super) fn lever(it: &mut Model) {
    it.add(STONE, block([0.7, 0.6, 0.7]).at([0.0, 0.3, 0.0]));
    it.pair(IRON, lathe(10, &[[0.26, 0.07], [0.26, 0.15]]).roll(1.57).at([0.0, 0.66, 0.0]));
}

pub(super) fn lever_handle(it: &mut Model) {
    it.add(WOOD, tube(&[[0.0, 0.0, 0.0, 0.05], [0.0, 0.8, 0.0, 0.04]]));
    it.add(BRASS, ball([0.11; 3]).at([0.0, 0.85, 0.0]));
}

/// A chest that can be opened. Its `coffer_lid` turns about (0, 0.55, -0.37).
pub(super) fn coffer(it: &mut Model) {
    it.add(NAVY, block([1.2, 0.55, 0.74]).at([0.0, 0.275, 0.0]));
    it.add(INK, plank([1.04, 0.02, 0.58]).at([0.0, 0.55, 0.0]));
    it.pair(BRASS, block([0.12, 0.54, 0.79]).at([0.42, 0.27, 0.0]));
}

pub(super) fn coffer_lid(it: &mut Model) {
    it.add(NAVY.toned(1.5), block([1.24, 0.24, 0.78]).at([0.0, 0.12, 0.37]));
    it.pair(BRASS, block([0.13, 0.27, 0.82]).at([0.42, 0.13, 0.37]));
    it.add(BRASS, block([0.16, 0.24, 0.06]).at([0.0, 0.02, 0.78]));
}

pub(super) fn key(it: &mut Model) {
    it.add(BRASS, hoop(0.07, 0.02).pitch(1.57).at([0.0, 0.33, 0.0]));
    it.add(BRASS, lathe(8, &[[0.02, 0.0], [0.02, 0.27]]));
    for y in [0.03, 0.09] {
        it.add(BRASS, block([0.08, 0.035, 0.025]).at([0.05, y, 0.0]));
    }
}
