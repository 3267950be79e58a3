//! Samples one track at a time, straight from the specification's formulas. Playback uses the
//! packed form; this serves morph weights, root motion and retargeting.

use glam::{Quat, Vec4};
use riposte_assets::{Interpolation, Model, Property, Track};
use riposte_world::Transform;

/// Where a time lies among keys. Outside them, the nearest key holds.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) before: usize,
    pub(super) after: usize,
    /// From 0 at `before` to 1 at `after`.
    pub(super) amount: f32,
    seconds: f32,
}

impl Span {
    pub(super) fn find(times: &[f32], time: f32) -> Self {
        let next = times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(times.len() - 1));
        let seconds = times[after] - times[before];
        let amount = if seconds > 0.0 { (time - times[before]) / seconds } else { 0.0 };
        Self { before, after, amount, seconds }
    }

    /// The factors on the first value, its out-tangent, the second value and its in-tangent.
    pub(super) fn hermite(self) -> [f32; 4] {
        let (t, rest) = (self.amount, 1.0 - self.amount);
        let arrived = t * t * (3.0 - 2.0 * t);
        [1.0 - arrived, self.seconds * t * rest * rest, arrived, -self.seconds * t * t * rest]
    }
}

/// Writes a track's value at a time. `into` is as long as one value.
pub(super) fn sample_numbers(track: &Track, time: f32, into: &mut [f32]) {
    let (span, width) = (Span::find(&track.times, time), into.len());
    for (index, number) in into.iter_mut().enumerate() {
        let value = |slot: usize| track.values[slot * width + index];
        let (a, b) = (span.before, span.after);
        *number = match track.interpolation {
            Interpolation::Step => value(a),
            Interpolation::Linear => value(a) + (value(b) - value(a)) * span.amount,
            Interpolation::CubicSpline => {
                let terms = [3 * a + 1, 3 * a + 2, 3 * b + 1, 3 * b].map(value);
                Vec4::from(terms).dot(span.hermite().into())
            }
        };
    }
}

pub(super) fn unit(rotation: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(rotation).normalize_or(Vec4::W))
}

/// Sets the property of a transform that a track animates.
pub(crate) fn apply_track(track: &Track, time: f32, transform: &mut Transform) {
    match track.property {
        Property::Position => sample_numbers(track, time, transform.position.as_mut()),
        Property::Scale => sample_numbers(track, time, transform.scale.as_mut()),
        Property::Rotation if track.interpolation == Interpolation::Linear => {
            let span = Span::find(&track.times, time);
            let key = |key: usize| unit(&track.values[key * 4..]);
            transform.rotation = key(span.before).slerp(key(span.after), span.amount).normalize();
        }
        Property::Rotation => {
            let mut rotation = [0.0; 4];
            sample_numbers(track, time, &mut rotation);
            transform.rotation = unit(&rotation);
        }
        Property::Weights => {}
    }
}

/// Every node's local transform under some tracks.
pub(crate) fn sample_transforms(model: &Model, tracks: &[Track], time: f32) -> Vec<Transform> {
    let mut transforms: Vec<Transform> = model.nodes.iter().map(|node| node.rest).collect();
    tracks.iter().for_each(|track| apply_track(track, time, &mut transforms[track.node]));
    transforms
}
