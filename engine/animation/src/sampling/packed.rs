//! A clip rearranged so that one key search serves many tracks, and four tracks interpolate at once.

use std::{array::from_fn, collections::BTreeMap, ops::Range, sync::Arc};

use glam::Vec4;
use riposte_assets::{Interpolation, Model, Property, Track};
use wide::f32x4;

use super::{
    LocalPose, Mask, apply_track,
    local_pose::{LANES, normalized, rows_of},
    track::{Span, sample_numbers, unit},
};

pub(crate) struct PackedClip {
    /// The rest pose, with every track that never changes applied.
    constant: LocalPose,
    timelines: Vec<Timeline>,
    weights: Vec<(Range<usize>, Track)>,
    /// What the clip has tracks for.
    pub(crate) coverage: Mask,
}

/// The tracks that share their key times and interpolation.
struct Timeline {
    times: Arc<[f32]>,
    interpolation: Interpolation,
    bundles: Vec<Bundle>,
    /// For each key, the values of every bundle in turn.
    keys: Vec<f32x4>,
    key_length: usize,
}

/// One property of the nodes of one block.
struct Bundle {
    block: usize,
    rows: Range<usize>,
    /// A mask of the lanes that have a track.
    animated: f32x4,
    /// Where its values start within a key.
    offset: usize,
}

fn is_constant(track: &Track) -> bool {
    let mut values = track.values.chunks(rows_of(track.property).len());
    let first = values.next();
    track.times.len() == 1
        || (track.interpolation != Interpolation::CubicSpline
            && values.all(|value| Some(value) == first))
}

impl PackedClip {
    pub(crate) fn new(model: &Model, tracks: &[Track]) -> Self {
        let (mut constant, mut coverage) = (LocalPose::rest(model), Mask::none(model));
        let mut weights = Vec::new();
        let mut by_times: BTreeMap<_, Vec<&Track>> = BTreeMap::new();
        for track in tracks {
            coverage.include(model, track.node, track.property);
            if track.property == Property::Weights {
                weights.push((model.nodes[track.node].weights.clone(), track.clone()));
            } else if is_constant(track) {
                let mut transform = constant.get(track.node);
                apply_track(track, 0.0, &mut transform);
                constant.set(track.node, &transform);
            } else {
                let times: Vec<u32> = track.times.iter().map(|time| time.to_bits()).collect();
                by_times.entry((track.interpolation as u8, times)).or_default().push(track);
            }
        }
        let timelines = by_times.values().map(|tracks| Timeline::new(tracks)).collect();
        Self { constant, timelines, weights, coverage }
    }

    /// Writes the pose at a time in seconds. Each track holds its first and last value outside its keys.
    pub(crate) fn sample(&self, time: f32, into: &mut LocalPose) {
        into.copy_from(&self.constant);
        self.timelines.iter().for_each(|timeline| timeline.sample(time, into));
        for (range, track) in &self.weights {
            sample_numbers(track, time, &mut into.weights[range.clone()]);
        }
    }
}

/// A track's numbers for each key. A linear rotation gets a fifth: half the angle to the next key.
fn lane_values(track: &Track) -> Vec<f32> {
    if track.property != Property::Rotation || track.interpolation != Interpolation::Linear {
        return track.values.to_vec();
    }
    let mut keys = track.values.chunks(4).map(|key| Vec4::from(unit(key)));
    let mut values = Vec::new();
    let mut current = keys.next();
    while let Some(key) = current {
        // Each key takes the sign that is nearer to the last, so sampling never has to check.
        current = keys.next().map(|next| if next.dot(key) < 0.0 { -next } else { next });
        let chord = current.map_or(0.0, |next| next.distance(key));
        values.extend(key.to_array().into_iter().chain([2.0 * libm::asinf(chord / 2.0)]));
    }
    values
}

/// sin(x) / x, to within 3e-6 for x up to a quarter turn.
fn sinc(x: f32x4) -> f32x4 {
    let square = x * x;
    let terms = [-1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    terms.iter().fold(f32x4::splat(1.0 / 362_880.0), |sum, &term| sum * square + term)
}

impl Timeline {
    fn new(tracks: &[&Track]) -> Self {
        let (times, interpolation) = (tracks[0].times.clone(), tracks[0].interpolation);
        let mut lanes: BTreeMap<_, [Vec<f32>; LANES]> = BTreeMap::new();
        for track in tracks {
            let rows = rows_of(track.property);
            lanes.entry((track.node / LANES, rows.start, rows.end)).or_default()
                [track.node % LANES] = lane_values(track);
        }
        let width =
            |lanes: &[Vec<f32>; LANES]| lanes.iter().map(Vec::len).max().unwrap_or(0) / times.len();

        let (mut bundles, mut key_length) = (Vec::new(), 0);
        for (&(block, start, end), lanes) in &lanes {
            let lengths = f32x4::from(lanes.each_ref().map(|lane| lane.len() as f32));
            let animated = lengths.simd_gt(f32x4::ZERO);
            bundles.push(Bundle { block, rows: start..end, animated, offset: key_length });
            key_length += width(lanes);
        }
        let mut keys = Vec::with_capacity(times.len() * key_length);
        for key in 0..times.len() {
            for lanes in lanes.values() {
                let numbers = key * width(lanes)..(key + 1) * width(lanes);
                keys.extend(numbers.map(|at| {
                    f32x4::from(lanes.each_ref().map(|lane| lane.get(at).copied().unwrap_or(0.0)))
                }));
            }
        }
        Self { times, interpolation, bundles, keys, key_length }
    }

    fn sample(&self, time: f32, into: &mut LocalPose) {
        let span = Span::find(&self.times, time);
        let key = |key: usize| &self.keys[key * self.key_length..][..self.key_length];
        let (before, after) = (key(span.before), key(span.after));
        for bundle in &self.bundles {
            let (a, b) = (&before[bundle.offset..], &after[bundle.offset..]);
            let rows = &mut into.blocks[bundle.block][bundle.rows.clone()];
            let mut write = |values: &[f32x4]| {
                for (row, &value) in rows.iter_mut().zip(values) {
                    *row = bundle.animated.select(value, *row);
                }
            };
            match (bundle.rows.len(), self.interpolation) {
                (4, Interpolation::Linear) => write(&slerp(a, b, span.amount)),
                (4, _) => write(&normalized(self.interpolate(a, b, span))),
                _ => write(&self.interpolate::<3>(a, b, span)),
            }
        }
    }

    #[inline]
    fn interpolate<const N: usize>(&self, a: &[f32x4], b: &[f32x4], span: Span) -> [f32x4; N] {
        match self.interpolation {
            Interpolation::Step => from_fn(|i| a[i]),
            Interpolation::Linear => from_fn(|i| a[i] + (b[i] - a[i]) * span.amount),
            Interpolation::CubicSpline => {
                let [from, leaving, to, arriving] = span.hermite();
                from_fn(|i| {
                    a[N + i] * from + a[2 * N + i] * leaving + b[N + i] * to + b[i] * arriving
                })
            }
        }
    }
}

/// Slerp's common divisor is left to the normalisation, which also makes equal keys safe.
#[inline]
fn slerp(a: &[f32x4], b: &[f32x4], amount: f32) -> [f32x4; 4] {
    let share = |part: f32| sinc(a[4] * part) * part;
    let (from, to) = (share(1.0 - amount), share(amount));
    normalized(from_fn(|i| a[i] * from + b[i] * to))
}
