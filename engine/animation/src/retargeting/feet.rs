//! Decides where each ankle goes, so that a planted foot is as still on the ground as the source's.
//!
//! In a clip that is played on the spot, a planted foot moves back as fast as the entity goes ahead.
//! That speed does not change with the body, so such a stretch must not be scaled with the legs.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Mapping, body::Body, posture::Posture, ramp};

/// Heights, as shares of the leg: below which a foot is planted, and above which it ignores the ground.
const PLANTED: f32 = 0.03;
const AIRBORNE: f32 = 0.3;
/// How far a foot may be moved to keep it still, as a share of the leg.
const FARTHEST: f32 = 0.5;
/// How much longer or shorter a stride can be than suits the legs. Past that, steps take another time.
const STRIDES: RangeInclusive<f32> = 0.75..=1.2;

/// Where an ankle should be in one key.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// Where the source's leg, at the target's size, would put it; moved along the ground.
    pub(super) free: Vec3,
    /// Its height if it goes by the ground, and not by the hips.
    pub(super) height: f32,
    /// How much it does that, from 0 to 1.
    pub(super) grounded: f32,
}

#[derive(Clone, Copy)]
struct Key {
    footprint: Footprint,
    is_planted: bool,
    /// How much lower than the ankle the toes are, compared with the pose at rest.
    tiptoe: f32,
    /// The source's ankle and toes.
    source: [Vec3; 2],
    /// The target's, from its ankle.
    target: [Vec3; 2],
}

/// Each foot's keys.
#[derive(Default)]
pub(super) struct Survey([Vec<Key>; 2]);

fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

impl Survey {
    pub(super) fn add(&mut self, mapping: &Mapping, source: &Posture, target: &Posture) {
        for (side, keys) in self.0.iter_mut().enumerate() {
            let has_toes = mapping.source.toes[side].and(mapping.target.toes[side]).is_some();
            // The ankle and the toes, each with how far it has risen.
            let sole = |body: &Body, pose: &Posture| {
                let ankle = body.legs[side].end;
                let joints = [ankle, body.toes[side].filter(|_| has_toes).unwrap_or(ankle)];
                let rise = |joint| pose.position(joint).y - body.rest.position(joint).y;
                (joints.map(|joint| pose.position(joint)), joints.map(rise))
            };
            let (lent, lent_rises) = sole(&mapping.source, source);
            let (own, own_rises) = sole(&mapping.target, target);
            let rise = lent_rises[0].min(lent_rises[1]);
            let share = rise / mapping.source.leg_length();
            let leg = lent[0] - source.position(mapping.source.legs[side].top);
            let footprint = Footprint {
                free: target.position(mapping.target.legs[side].top) + mapping.scaled(leg),
                height: own[0].y - own_rises[0].min(own_rises[1]) + rise * mapping.size_ratio,
                grounded: 1.0 - ramp(PLANTED, AIRBORNE, share),
            };
            keys.push(Key {
                footprint,
                is_planted: share < PLANTED,
                tiptoe: lent_rises[0] - lent_rises[1],
                source: lent,
                target: own.map(|point| point - own[0]),
            });
        }
    }

    /// Whether the clip walks or runs on the spot.
    fn is_gait(&self, leg: f32) -> bool {
        let [left, right] = self.0.each_ref().map(|keys| {
            let is_cycle = keys[0].source[0].distance(keys[keys.len() - 1].source[0]) < 0.2 * leg;
            let planted = keys.windows(2).filter(|pair| pair[0].is_planted && pair[1].is_planted);
            let swept: Vec3 =
                planted.map(|pair| level(pair[1].source[0] - pair[0].source[0])).sum();
            if is_cycle { swept / leg } else { Vec3::ZERO }
        });
        left.length().min(right.length()) > 0.25 && left.dot(right) > 0.0
    }

    /// Returns both feet for each key and, for a gait, the factor on the time that a step takes.
    pub(super) fn finish(self, mapping: &Mapping) -> (Vec<[Footprint; 2]>, Option<f32>) {
        let step_time = self.is_gait(mapping.source.leg_length()).then(|| {
            if STRIDES.contains(&mapping.size_ratio.recip()) { 1.0 } else { mapping.size_ratio }
        });
        let [left, right] = self.0.map(|keys| plant(&keys, mapping, step_time.unwrap_or(1.0)));
        (left.into_iter().zip(right).map(Into::into).collect(), step_time)
    }
}

/// Where the ankle goes if whichever of heel and toes is down moves `stride` times as far as the source's.
fn path(keys: &[Key], mapping: &Mapping, stride: f32) -> Vec<Vec3> {
    let mut path = vec![Vec3::ZERO];
    for pair in keys.windows(2) {
        let (before, after) = (pair[0], pair[1]);
        let pivot = usize::from(before.tiptoe + after.tiptoe > 0.0);
        let moved = mapping.facing * (after.source[pivot] - before.source[pivot]) * stride;
        path.push(path[path.len() - 1] + moved - (after.target[pivot] - before.target[pivot]));
    }
    path
}

fn plant(keys: &[Key], mapping: &Mapping, stride: f32) -> Vec<Footprint> {
    let (path, mut offsets) = (path(keys, mapping, stride), vec![Vec3::ZERO; keys.len()]);
    let (mut start, mut flights) = (0, Vec::new());
    for run in keys.chunk_by(|a, b| a.is_planted == b.is_planted) {
        let span = start..start + run.len();
        start = span.end;
        if !run[0].is_planted {
            flights.push(span);
            continue;
        }
        // The first and last keys stay, so that the clip still meets itself and others there.
        let anchor = match (span.start, span.end == keys.len()) {
            (0, _) => 0,
            (_, true) => span.end - 1,
            _ => span.start.midpoint(span.end),
        };
        for key in span {
            let wanted = keys[anchor].footprint.free + path[key] - path[anchor];
            let offset = level(wanted - keys[key].footprint.free);
            offsets[key] = offset.clamp_length_max(FARTHEST * mapping.target.leg_length());
        }
    }
    for span in flights {
        let (from, to) = (span.start.saturating_sub(1), span.end.min(keys.len() - 1));
        let (leaving, landing) = (offsets[from], offsets[to]);
        for key in span.filter(|_| from < to) {
            offsets[key] = leaving.lerp(landing, ramp(from as f32, to as f32, key as f32));
        }
    }
    let moved = |(key, offset): (&Key, Vec3)| Footprint {
        free: key.footprint.free + offset,
        ..key.footprint
    };
    keys.iter().zip(offsets).map(moved).collect()
}
