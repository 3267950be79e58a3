//! A render scale that follows how long the GPU takes.

use std::ops::RangeInclusive;

/// The share of its target's sides that a picture may be drawn at.
pub const SCALES: RangeInclusive<f32> = 0.25..=1.0;

/// Each change makes new images, so there are few steps, and it looks at many frames for each.
const STEP: f32 = 1.0 / 16.0;
const FRAMES: usize = 20;
/// Of the game's own scale.
const LOWEST: f32 = 0.5;
/// As shares of a frame's period: it falls above the first, to come under the second, and rises if
/// that stays under the second.
const LOADS: [f32; 2] = [0.92, 0.8];

/// Lowers the scale while the GPU cannot hold a frame rate, and raises it again once it can.
#[derive(Clone, Debug)]
pub struct DynamicScale {
    factor: f32,
    times: Vec<f32>,
}

impl Default for DynamicScale {
    fn default() -> Self {
        Self { factor: 1.0, times: Vec::new() }
    }
}

impl DynamicScale {
    /// Takes the GPU's milliseconds for a frame, and returns a factor on the scale, from 0.5 to 1.
    pub fn update(&mut self, milliseconds: f32, frames_a_second: f32) -> f32 {
        self.times.push(milliseconds);
        if self.times.len() >= FRAMES {
            // A median ignores a hitch, and the frames that were drawn before the last change.
            let median = *self.times.select_nth_unstable_by(FRAMES / 2, f32::total_cmp).1;
            let load = median * frames_a_second / 1000.0;
            let fitting = (self.factor * (LOADS[1] / load).sqrt() / STEP).floor() * STEP;
            if load > LOADS[0] || fitting > self.factor {
                self.factor = fitting.min(self.factor + STEP).clamp(LOWEST, 1.0);
            }
            self.times.clear();
        }
        self.factor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The factors of ten seconds on a GPU that takes 2 ms, and some more for a whole picture's pixels.
    fn play(scale: &mut DynamicScale, pixels_ms: f32) -> Vec<f32> {
        let frame = |number: u32| {
            let hitch = if number.is_multiple_of(7) { 50.0 } else { 0.0 };
            scale.update(2.0 + pixels_ms * scale.factor * scale.factor + hitch, 60.0)
        };
        (0..600).map(frame).collect()
    }

    #[test]
    fn it_settles_where_the_rate_holds_and_comes_back() {
        let mut scale = DynamicScale::default();
        assert!(play(&mut scale, 12.0).iter().all(|it| *it == 1.0));
        let heavy = play(&mut scale, 30.0);
        let load = (2.0 + 30.0 * heavy[60] * heavy[60]) * 0.06;
        assert!(
            (0.7..0.92).contains(&load) && heavy[60..].iter().all(|it| *it == heavy[60]),
            "{heavy:?}"
        );
        assert_eq!(play(&mut scale, 500.0)[599], 0.5);
        assert_eq!(play(&mut scale, 8.0)[599], 1.0);
    }
}
