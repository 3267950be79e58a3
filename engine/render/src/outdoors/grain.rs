//! The built-in patterns of terrain layers. Each repeats without a seam.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use riposte_assets::Image;
use riposte_terrain::{
    Area, Pattern,
    noise::{random, smooth, smoothstep},
};
use riposte_world::Color;

const SIDE: i32 = 512;
/// Of a pattern's linear colours. A layer's own colour is divided by it.
pub(super) const MEAN: f32 = 0.45;

/// From -1 to 1, with some bumps along each side.
fn bumps(uv: Vec2, counts: IVec2, seed: u32) -> f32 {
    smooth(uv * counts.as_vec2(), |cell| random(cell.rem_euclid(counts), seed)) * 2.0 - 1.0
}

fn fractal(uv: Vec2, count: i32, octaves: u32, seed: u32) -> f32 {
    (0..octaves)
        .map(|it| bumps(uv, IVec2::splat(count << it), seed + it) * 0.6_f32.powi(it as i32))
        .sum::<f32>()
        / 2.0
}

/// The distances to the nearest two of some scattered points, in cells, and a number of the nearest's own.
fn stones(uv: Vec2, counts: IVec2, seed: u32) -> ([f32; 2], f32) {
    let (place, mut nearest, mut own) = (uv * counts.as_vec2(), [9.0_f32; 2], 0.0);
    for cell in Area::at(place.floor().as_ivec2()).grown(1).points() {
        let [x, y, number] = [0, 1, 2].map(|it| random(cell.rem_euclid(counts), seed + it));
        let distance = place.distance(cell.as_vec2() + Vec2::new(x, y));
        own = if distance < nearest[0] { number } else { own };
        nearest = [nearest[0].min(distance), nearest[1].min(nearest[0].max(distance))];
    }
    (nearest, own)
}

/// A factor on its colour, its height from about -1 to 1, and how much that is of its width.
fn texel(pattern: Pattern, uv: Vec2) -> (Vec3, f32, f32) {
    match pattern {
        Pattern::Grass => {
            let (tufts, blades) = (
                fractal(uv, 10, 4, 1),
                bumps(uv, IVec2::new(230, 150), 6) + bumps(uv, IVec2::new(130, 240), 7),
            );
            (
                1.0 + Vec3::new(0.36, 0.26, 0.14) * tufts + 0.15 * blades,
                0.8 * tufts + 0.12 * blades,
                0.004,
            )
        }
        Pattern::Soil => {
            let (lumps, ([distance, _], own)) =
                (fractal(uv, 7, 6, 11), stones(uv, IVec2::splat(34), 20));
            let pebble = smoothstep(0.45 * own, 0.25 * own, distance) * f32::from(own > 0.55);
            (
                Vec3::splat(1.0 + 0.28 * lumps) + Vec3::new(0.2, 0.3, 0.5) * pebble,
                0.7 * lumps + 0.45 * pebble,
                0.007,
            )
        }
        Pattern::Rock => {
            let bent = uv + Vec2::new(fractal(uv, 4, 4, 31), fractal(uv, 4, 4, 36)) * 0.06;
            let (([near, next], own), rough) =
                (stones(bent, IVec2::new(4, 7), 41), fractal(uv, 6, 6, 51));
            let face = smoothstep(0.0, 0.14, next - near);
            (
                Vec3::splat((0.88 + 0.3 * own + 0.3 * rough) * (0.72 + 0.28 * face)),
                0.3 * face + 0.45 * rough + (own - 0.9) * near,
                0.022,
            )
        }
        Pattern::Sand => {
            let drifts = fractal(uv, 5, 3, 61);
            (
                Vec3::splat(1.0 + 0.08 * drifts + 0.06 * bumps(uv, IVec2::splat(256), 66)),
                drifts,
                0.008,
            )
        }
        Pattern::Plain => (Vec3::ONE, 0.0, 0.0),
    }
}

fn make(pattern: Pattern) -> [Arc<Image>; 2] {
    let at = |index: i32| IVec2::new(index % SIDE, index / SIDE);
    let texels: Vec<_> = (0..SIDE * SIDE)
        .into_par_iter()
        .map(|it| texel(pattern, at(it).as_vec2() / SIDE as f32))
        .collect();
    let height = |point: IVec2| {
        texels[(point.y.rem_euclid(SIDE) * SIDE + point.x.rem_euclid(SIDE)) as usize].1
    };
    let bytes = |all: [f32; 4]| all.map(|it| (it * 255.0 + 0.5) as u8);
    let both = |index: i32| {
        let (point, (factor, own, relief)) = (at(index), texels[index as usize]);
        let Color([red, green, blue]) = Color::from_linear(factor * MEAN);
        // A normal map's green points up its picture.
        let fall = Vec2::new(
            height(point - IVec2::X) - height(point + IVec2::X),
            height(point + IVec2::Y) - height(point - IVec2::Y),
        );
        let tilt = (fall * relief * SIDE as f32 / 2.0).clamp_length_max(1.0) * 0.5 + 0.5;
        (bytes([red, green, blue, 0.5 + 0.5 * own]), bytes([tilt.x, tilt.y, 0.95, 1.0]))
    };
    let (colors, finishes): (Vec<_>, Vec<_>) = (0..SIDE * SIDE).into_par_iter().map(both).unzip();
    [colors, finishes].map(|it| Image::from_rgba([SIDE as u32; 2], it.into_flattened()).into())
}

/// Its colours and its finishes, as `shaders/terrain_maps.wesl` has them.
pub(super) fn of(pattern: Pattern) -> [Arc<Image>; 2] {
    static ALL: [OnceLock<[Arc<Image>; 2]>; 5] = [const { OnceLock::new() }; 5];
    ALL[pattern as usize].get_or_init(|| make(pattern)).clone()
}
