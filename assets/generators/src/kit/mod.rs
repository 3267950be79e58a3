//! What every model is made with: solids, one palette, and a way to write them as glTF.

mod model;
pub(crate) mod palette;
mod solid;

pub(crate) use model::{Model, Weights};
pub(crate) use solid::*;

/// Rounds away the last bits of sines and cosines, which differ between maths libraries.
pub(crate) fn tidy(numbers: impl IntoIterator<Item = f32>) -> Vec<f32> {
    numbers.into_iter().map(|number| (number * 16384.0).round() / 16384.0 + 0.0).collect()
}

/// From -1 to 1, and the same for the same two numbers.
pub(crate) fn chance(seed: usize, index: usize) -> f32 {
    let mixed = (seed as u32).wrapping_mul(0x9e37_79b9) ^ (index as u32).wrapping_add(0x7f4a_7c15);
    let mixed = (0..3).fold(mixed, |it, _| (it ^ (it >> 15)).wrapping_mul(0x2c1b_3c6d));
    (mixed >> 8) as f32 / 8_388_608.0 - 1.0
}

/// From 0 at `from` to 1 at `to`, and level at both.
pub(crate) fn ease(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// `count` numbers that split the way from `from` to `to` evenly, each in the middle of its share.
pub(crate) fn spread(count: usize, from: f32, to: f32) -> impl Iterator<Item = (usize, f32)> {
    (0..count).map(move |it| (it, from + (to - from) * (it as f32 + 0.5) / count as f32))
}
