//! Random numbers that depend only on a place, and are the same on every machine.

use glam::{IVec2, Vec2};

/// From 0 at `from` to 1 at `to`, with no corner at either.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From 0 to just under 1.
#[inline]
pub fn random(cell: IVec2, seed: u32) -> f32 {
    let mut bits = cell.x.cast_unsigned().wrapping_mul(0x9e37_79b1)
        ^ cell.y.cast_unsigned().wrapping_mul(0x85eb_ca77).rotate_left(13)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    ((bits ^ bits >> 16) >> 8) as f32 / (1 << 24) as f32
}

/// Runs smoothly between the values that a function gives to whole places.
#[inline]
pub fn smooth(place: Vec2, at: impl Fn(IVec2) -> f32) -> f32 {
    // `floor` is a call on processors without SSE4.
    let cell = place.as_ivec2() - IVec2::from(place.cmplt(Vec2::ZERO));
    let share = place - cell.as_vec2();
    let share = share * share * (3.0 - 2.0 * share);
    let row = |first: IVec2| at(first) * (1.0 - share.x) + at(first + IVec2::X) * share.x;
    row(cell) * (1.0 - share.y) + row(cell + IVec2::Y) * share.y
}

/// From 0 to 1, with bumps about one unit apart.
#[inline]
pub fn bumps(place: Vec2, seed: u32) -> f32 {
    smooth(place, |cell| random(cell, seed))
}

/// The same with finer bumps on those, each half as wide and as high as the last.
pub fn fractal(place: Vec2, seed: u32, octaves: u32) -> f32 {
    // Each is turned, so that no grid shows.
    const STEP: Vec2 = Vec2::new(1.6, 1.2);
    let (mut place, mut weight, mut sum, mut total) = (place, 1.0, 0.0, 0.0);
    for octave in 0..octaves {
        sum += bumps(place, seed.wrapping_add(octave)) * weight;
        total += weight;
        (place, weight) = (STEP.rotate(place), weight / 2.0);
    }
    sum / total
}
