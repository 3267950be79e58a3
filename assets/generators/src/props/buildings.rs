//! Houses of plaster and timber under tiles, and the town's stonework.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;

use crate::kit::{palette::*, *};

/// Its ridge runs along x. It covers walls of a size, and rises above them.
fn roof(it: &mut Model, tile: Paint, plaster: Paint, [width, eaves, depth]: [f32; 3], rise: f32) {
    let (half, reach) = (depth / 2.0, width / 2.0 + 0.4);
    let (pitch, slope) = (rise.atan2(half), half.hypot(rise) + 0.55);
    it.add(
        plaster,
        slab(&[[-half, 0.0], [half, 0.0], [0.0, rise]], width).yaw(FRAC_PI_2).at([0.0, eaves, 0.0]),
    );
    let (rows, columns) = ((slope / 0.62) as usize, (reach / 0.5) as usize);
    for side in [0.0, PI] {
        let lay = |solid: Solid| solid.pitch(pitch).at([0.0, eaves + rise + 0.08, 0.0]).yaw(side);
        for ((row, down), (index, x)) in spread(rows, 0.0, slope)
            .flat_map(|row| spread(columns, -reach, reach).map(move |it| (row, it)))
        {
            let piece =
                plank([reach * 2.0 / columns as f32 - 0.025, 0.09, slope / rows as f32 + 0.12]);
            let piece = piece.pitch(-0.12).at([x, 0.05, down + 0.04 * chance(index, row)]);
            it.add(tile.toned(chance(row + 30, index)), lay(piece));
        }
        it.add(TIMBER, lay(plank([reach * 2.0, 0.08, slope]).at([0.0, -0.06, slope / 2.0])));
        it.pair(TIMBER, lay(plank([0.16, 0.3, slope + 0.1]).at([reach, 0.02, slope / 2.0])));
    }
    it.add(TIMBER, block([reach * 2.0 + 0.4, 0.26, 0.28]).at([0.0, eaves + rise + 0.18, 0.0]));
    it.pair(TIMBER, plank([0.1, rise, 0.18]).at([width / 2.0, eaves + rise / 2.0, 0.0]));
}

fn chimney(it: &mut Model, [x, top, z]: [f32; 3]) {
    it.add(STONE, block([0.7, 1.9, 0.7]).at([x, top - 0.95, z]));
    it.add(STONE.toned(-1.0), block([0.88, 0.22, 0.88]).at([x, top, z]));
    it.add(TILE, lathe(8, &[[0.2, 0.0], [0.16, 0.4]]).at([x, top, z]));
}

/// Corner posts, and a beam round the top, for a storey that starts at a height.
fn framing(it: &mut Model, [width, height, depth]: [f32; 3], floor: f32) {
    for z in [-depth / 2.0, depth / 2.0] {
        it.pair(TIMBER, block([0.26, height, 0.26]).at([width / 2.0, floor + height / 2.0, z]));
        it.add(TIMBER, plank([width, 0.22, 0.16]).at([0.0, floor + height - 0.1, z]));
        it.pair(
            TIMBER,
            beam(
                [width / 2.0, floor + height - 0.8, z],
                [width / 2.0 - 0.7, floor + height - 0.1, z],
                0.13,
            ),
        );
    }
    it.pair(TIMBER, plank([0.16, 0.22, depth]).at([width / 2.0, floor + height - 0.1, 0.0]));
}

fn shutters(
    it: &mut Model,
    paint: Paint,
    [width, height]: [f32; 2],
    place: &dyn Fn(Solid) -> Solid,
) {
    for side in [-1.0, 1.0] {
        it.add(
            paint,
            place(block([0.36, height, 0.08]).at([side * (width / 2.0 + 0.2), 0.0, 0.04])),
        );
    }
    it.add(WOOD, place(plank([width + 0.1, 0.2, 0.26]).at([0.0, -height / 2.0 - 0.16, 0.13])));
    for (index, x) in spread(4, -width / 2.0, width / 2.0) {
        it.add(
            [LEAF, RED][index % 2],
            place(lump(index, [0.14, 0.11, 0.12]).at([x, -height / 2.0, 0.16])),
        );
    }
}

fn window(it: &mut Model, paint: Paint, place: [f32; 3], turn: f32) {
    let place = |solid: Solid| solid.at(place).yaw(turn);
    it.add(TIMBER, place(plank([0.9, 1.05, 0.08])));
    for (x, y) in [(-0.19, -0.23), (0.19, -0.23), (-0.19, 0.23), (0.19, 0.23)] {
        it.add(LAMPLIGHT, place(plank([0.31, 0.39, 0.1]).at([x, y, 0.0])));
    }
    shutters(it, paint, [0.9, 1.0], &place);
}

fn dwelling(
    it: &mut Model,
    [plaster, trim, tile]: [Paint; 3],
    [width, depth]: [f32; 2],
    storeys: u8,
) {
    const STOREY: f32 = 2.9;
    it.add(STONE, block([width + 0.2, 3.0, depth + 0.2]).at([0.0, -0.9, 0.0]));
    // Each storey juts out over the one below.
    let size =
        |storey: u8| [width + f32::from(storey) * 0.4, STOREY, depth + f32::from(storey) * 0.4];
    for storey in 0..storeys {
        let ([width, _, depth], floor) = (size(storey), f32::from(storey) * STOREY);
        it.add(plaster, plank(size(storey)).at([0.0, floor + STOREY / 2.0, 0.0]));
        framing(it, size(storey), floor);
        it.add(TIMBER, plank([width + 0.14, 0.2, depth + 0.14]).at([0.0, floor, 0.0]));
        for (_, x) in
            spread((width / 2.2) as usize, -width / 2.0, width / 2.0).skip(usize::from(storey == 0))
        {
            window(it, trim, [x, floor + 1.6, depth / 2.0], 0.0);
        }
        for turn in [FRAC_PI_2, -FRAC_PI_2] {
            window(it, trim, [0.0, floor + 1.6, width / 2.0], turn);
        }
    }
    let door = Vec3::new(1.25 - width / 2.0, 0.0, depth / 2.0 + 0.08);
    let arch = slab(
        &[[-0.55, 0.0], [0.55, 0.0], [0.55, 1.8], [0.3, 2.15], [-0.3, 2.15], [-0.55, 1.8]],
        0.12,
    );
    it.add(TIMBER, arch.clone().scaled([1.25, 1.07, 1.0]).at(door));
    it.add(trim, arch.at(door + Vec3::Z * 0.03));
    it.add(BRASS, ball([0.06; 3]).at(door + Vec3::new(0.35, 1.05, 0.12)));
    let ([width, _, depth], eaves) = (size(storeys - 1), f32::from(storeys) * STOREY);
    roof(it, tile, plaster, [width, eaves, depth], depth * 0.42);
    chimney(it, [width * 0.28, eaves + depth * 0.42 + 0.7, -0.6]);
}

pub(super) fn cottage(it: &mut Model) {
    dwelling(it, [CREAM, TEAL, TILE], [5.4, 4.6], 1);
}

pub(super) fn townhouse(it: &mut Model) {
    dwelling(it, [ROSE, NAVY, SLATE.toned(2.0)], [4.6, 4.6], 2);
}

pub(super) fn inn(it: &mut Model) {
    dwelling(it, [STRAW.toned(1.0), RED, TILE], [7.0, 4.6], 2);
}

/// For the demo's house, whose walls are in its scene, so that they can be edited there.
pub(super) fn house_roof(it: &mut Model) {
    roof(it, TILE, CREAM, [12.2, 2.7, 8.2], 2.7);
    chimney(it, [-3.5, 6.1, -0.8]);
}

pub(super) fn house_frame(it: &mut Model) {
    framing(it, [12.14, 2.7, 8.14], 0.0);
    for (x, half, turn) in [
        (-0.4, 4.1, 0.0),
        (3.6, 4.1, 0.0),
        (2.5, 4.1, PI),
        (-3.6, 4.1, PI),
        (0.0, 6.1, FRAC_PI_2),
        (0.0, 6.1, -FRAC_PI_2),
    ] {
        shutters(it, TEAL, [1.6, 1.1], &|solid| solid.at([x, 1.55, half]).yaw(turn));
    }
    for x in [-3.68, -2.32, 1.6] {
        it.add(TIMBER, block([0.16, 2.6, 0.28]).at([x, 1.3, 4.0]));
    }
}

pub(super) fn boathouse_roof(it: &mut Model) {
    roof(it, SLATE.toned(2.0), TEAL, [6.1, 3.1, 6.2], 2.1);
    framing(it, [6.1, 3.1, 6.0], 0.0);
    it.add(CREAM, hoop(0.33, 0.1).roll(FRAC_PI_2).at([-3.2, 1.7, 1.7]));
}

pub(super) fn lighthouse(it: &mut Model) {
    it.add(STONE, lathe(12, &[[3.0, -2.0], [2.8, 0.8], [2.5, 1.0]]).faceted());
    let radius = |y: f32| 2.5 - y * 0.085;
    for (index, y) in spread(5, 1.0, 11.0) {
        it.add(
            [CREAM, RED][index % 2],
            lathe(12, &[[radius(y - 1.0), y - 1.0], [radius(y + 1.0), y + 1.0]]),
        );
        if index % 2 == 1 {
            it.add(INK, block([0.45, 0.8, 0.3]).at([0.0, y, radius(y) - 0.1]));
        }
    }
    it.add(SLATE, lathe(12, &[[1.6, 10.6], [2.3, 11.1], [2.3, 11.3]]).faceted());
    it.add(IRON, hoop(2.2, 0.05).at([0.0, 12.1, 0.0]));
    for way in circle(14, 0.0) {
        it.add(IRON, plank([0.07, 0.8, 0.07]).at((way * 2.2).with_y(11.7)));
    }
    for way in circle(6, 0.0) {
        it.add(IRON, plank([0.14, 2.0, 0.14]).at((way * 1.25).with_y(12.3)));
    }
    it.add(BRASS, lathe(8, &[[0.7, 11.3], [0.3, 11.6], [0.5, 11.9]]));
    it.add(RED, lathe(12, &[[1.7, 13.2], [1.6, 13.4], [0.7, 14.2], [0.05, 15.2]]));
    it.add(TIMBER, block([1.5, 2.5, 0.9]).at([0.0, 1.25, 2.5]));
    it.add(TEAL, block([1.1, 2.15, 0.2]).at([0.0, 1.1, 2.9]));
}

fn masonry(it: &mut Model, [width, height, depth]: [f32; 3], middle: f32) {
    let courses = (height / 0.42) as usize;
    for (course, y) in spread(courses, 0.0, height) {
        let count = (width / 0.9) as usize + course % 2;
        for (index, x) in spread(count, -width / 2.0, width / 2.0) {
            let stone = block([
                width / count as f32,
                height / courses as f32,
                depth + 0.05 * chance(index, course),
            ]);
            it.add(STONE.toned(1.5 + chance(course + 40, index)), stone.at([x + middle, y, 0.0]));
        }
    }
}

/// Four metres of it, along x.
pub(super) fn wall(it: &mut Model) {
    masonry(it, [4.0, 1.3, 0.5], 0.0);
    it.add(SAND, block([4.0, 0.16, 0.68]).at([0.0, 1.36, 0.0]));
}

/// Four metres wide, with shut doors.
pub(super) fn gateway(it: &mut Model) {
    for side in [-1.0, 1.0] {
        masonry(it, [0.95, 3.0, 0.95], side * 1.65);
    }
    for (index, x) in spread(8, -1.2, 1.2) {
        let height = 2.5 - x * x * 0.25;
        it.add(
            WOOD.toned(chance(15, index)),
            plank([0.285, height, 0.1]).at([x, height / 2.0, 0.0]),
        );
    }
    for y in [0.5, 1.7] {
        it.pair(IRON, block([1.1, 0.12, 0.16]).at([0.62, y, 0.0]));
    }
    it.add(TIMBER, block([4.4, 0.3, 1.0]).at([0.0, 3.1, 0.0]));
    roof(it, TILE, TIMBER, [4.0, 3.25, 1.2], 0.5);
}
