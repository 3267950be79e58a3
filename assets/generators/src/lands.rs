//! The ground of each place, as a faceted field of heights. Scenes are laid out to match.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    Recipe,
    kit::{Model, chance, ease, palette::*},
};

pub(crate) const FILES: &[Recipe] = &[
    ("assets/models/lands/bay.glb", || field([-200.0, -160.0], [56, 46], 7.0, bay)),
    ("assets/models/lands/cove.glb", || field([-36.0, -42.0], [42, 48], 1.5, cove)),
    ("assets/models/lands/downs.glb", || field([-140.0, -140.0], [40, 40], 7.0, downs)),
    ("assets/models/lands/headland.glb", || field([-44.0, -120.0], [44, 76], 2.0, headland)),
];

/// The height at a place, and what lies there unless it is too steep.
type Land = fn(Vec2) -> (f32, Paint);

/// From -1 to 1, in features of about a size.
fn noise(place: Vec2, size: f32) -> f32 {
    let at = place / size + 1000.0;
    let corner = |x: usize, y: usize| chance(at.x as usize + x, at.y as usize + y);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease(0.0, 1.0, at.x.fract());
    row(0) + (row(1) - row(0)) * ease(0.0, 1.0, at.y.fract())
}

/// How far a place is from a path, and the path's height about there.
fn beside(path: &[[f32; 3]], place: Vec2) -> (f32, f32) {
    let (mut least, mut heights, mut weights) = (f32::MAX, 0.0, 0.0);
    for leg in path.windows(2) {
        let (from, to) = (Vec3::from(leg[0]), Vec3::from(leg[1]));
        let way = (to - from).xz();
        let nearest =
            from.lerp(to, ((place - from.xz()).dot(way) / way.length_squared()).clamp(0.0, 1.0));
        let distance = nearest.xz().distance(place);
        let weight = (1.0 + distance).powi(-4);
        (least, heights, weights) =
            (least.min(distance), heights + nearest.y * weight, weights + weight);
    }
    (least, heights / weights)
}

fn rolling(place: Vec2) -> f32 {
    1.0 + 0.55 * noise(place, 42.0) + 0.18 * noise(place, 15.0)
}

/// A level meadow among hills.
fn downs(place: Vec2) -> (f32, Paint) {
    (ease(28.0, 100.0, place.length()) * 17.0 * rolling(place), GRASS)
}

/// The slopes behind the harbour, and the arms of land round it.
fn bay(place: Vec2) -> (f32, Paint) {
    let arm = |path: &[[f32; 3]]| {
        let (distance, height) = beside(path, place);
        (height + 4.0) * ease(27.0, 12.0, distance + 5.0 * noise(place, 16.0)) - 4.0
    };
    let east = arm(&[[70.0, 9.0, 30.0], [72.0, 9.0, -30.0], [48.0, 10.0, -78.0]]);
    let west = arm(&[[-62.0, 12.0, 30.0], [-78.0, 16.0, -30.0], [-120.0, 7.0, -100.0]]);
    let inland =
        ease(-4.0, 8.0, place.y) * 3.9 - 4.0 + ease(14.0, 95.0, place.y) * 27.0 * rolling(place);
    let height = inland.max(east).max(west);
    (height, if height < -0.3 { SAND } else { GRASS })
}

/// A road up a ridge, to the level top where the lighthouse stands.
fn headland(place: Vec2) -> (f32, Paint) {
    const ROAD: [[f32; 3]; 7] = [
        [0.0, 0.0, 30.0],
        [0.0, 0.0, -6.0],
        [-8.0, 2.0, -24.0],
        [-2.0, 4.5, -42.0],
        [10.0, 6.5, -54.0],
        [8.0, 9.0, -72.0],
        [0.0, 11.0, -88.0],
    ];
    let ((distance, height), from_top) =
        (beside(&ROAD, place), place.distance(Vec2::new(0.0, -92.0)));
    let height = height + (11.0 - height) * ease(16.0, 10.0, from_top);
    let away = distance.min(from_top - 5.0).min((16.0 - place.y).max(0.0));
    let fall = ease(9.5, 17.0, away + 2.0 * noise(place, 6.0));
    let verge = ease(3.0, 8.0, away) * 0.6 * noise(place, 5.0);
    (
        height + verge - fall * (height + 7.0),
        if distance < 1.9 || from_top < 5.5 { SAND } else { GRASS },
    )
}

/// A beach under cliffs, open to the east, with a gully that leads round behind the camp.
fn cove(place: Vec2) -> (f32, Paint) {
    const GULLY: [[f32; 3]; 4] =
        [[-21.0, 0.0, 13.0], [-19.0, 0.0, 0.0], [-19.0, 0.0, -10.0], [-8.0, 0.0, -10.0]];
    let beach = (Vec2::new(place.x.min(0.0), place.y + 3.0).abs() - Vec2::new(8.0, 17.0))
        .max(Vec2::ZERO)
        .length()
        - 3.5;
    let away = beach.min(beside(&GULLY, place).0 - 3.0);
    let cliff =
        ease(0.0, 2.2, away) * (5.5 + 1.5 * noise(place, 4.0)) + ease(2.0, 14.0, away) * 3.0;
    let height = cliff * ease(22.0, 13.0, place.x) - ease(11.0, 21.0, place.x) * 2.0;
    (height, if height < 2.0 { SAND } else { GRASS })
}

fn field(corner: [f32; 2], [columns, rows]: [usize; 2], cell: f32, land: Land) -> Vec<u8> {
    let point = |(column, row): (usize, usize)| {
        let stray = Vec2::new(chance(column, row), chance(row + 500, column)) * 0.25;
        let place = Vec2::from(corner) + (Vec2::new(column as f32, row as f32) + stray) * cell;
        Vec3::new(place.x, land(place).0, place.y)
    };
    let mut model = Model::default();
    for (x, z) in (0..columns).flat_map(|x| (0..rows).map(move |z| (x, z))) {
        let halves = [[(x, z), (x, z + 1), (x + 1, z)], [(x + 1, z), (x, z + 1), (x + 1, z + 1)]];
        for (half, corners @ [a, b, c]) in halves.map(|it| it.map(point)).into_iter().enumerate() {
            let (middle, is_steep) =
                (((a + b + c) / 3.0).xz(), (b - a).cross(c - a).normalize().y < 0.74);
            let paint = if is_steep { STONE } else { land(middle).1 };
            let tone = 0.25 * chance(x * 2 + half, z) + 0.7 * noise(middle, cell * 4.0) - 1.0;
            // What lies deep under the sea is never seen.
            if a.y.max(b.y).max(c.y) > -3.9 {
                model.add_facet(corners, paint.toned(tone).linear());
            }
        }
    }
    model.to_glb("land")
}
