//! Turns a clip of one skeleton into tracks for another.
//!
//! Each humanoid joint first turns, in the model's space, as its counterpart does. Then each key is
//! fitted to the body: its feet to the ground, its hands to each other, and all of it above the floor.

mod arms;
mod body;
mod feet;
mod fitting;
mod mapping;
mod posture;
mod same_skeleton;
mod skin;
mod standing;

use std::sync::Arc;

use riposte_assets::{Clip, Interpolation, Property, Track};

use crate::sampling::sample_transforms;
pub(crate) use mapping::Mapping;
use posture::Posture;
pub(crate) use same_skeleton::copy_tracks;

const KEYS_PER_SECOND: f32 = 60.0;
/// Ten minutes at the full rate. A longer clip gets fewer keys a second.
const MOST_KEYS: f32 = 36_000.0;

pub(crate) struct Retargeted {
    pub(crate) tracks: Vec<Track>,
    /// For a walk or a run on the spot: a factor on its length, at which it covers the ground at the same speed.
    pub(crate) step_time: Option<f32>,
}

/// 0 up to `start`, 1 from `end`, and smooth between.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(crate) fn retarget(clip: &Clip, mapping: &Mapping) -> Retargeted {
    let steps = (clip.duration * KEYS_PER_SECOND).round().clamp(1.0, MOST_KEYS);
    let times: Arc<[f32]> =
        (0..=steps as u32).map(|key| key as f32 / steps * clip.duration).collect();
    // Poses are made twice and not kept, so memory does not grow with the whole model.
    let model = &mapping.source.model;
    let sources = || {
        times.iter().map(|&time| Posture::new(model, sample_transforms(model, &clip.tracks, time)))
    };
    let (mut steps, mut grip) = (feet::Survey::default(), arms::Survey::default());
    for source in sources() {
        steps.add(mapping, &source, &mapping.convert(&source));
        grip.add(mapping, &source);
    }
    let (footprints, step_time) = steps.finish(mapping);
    let mut arms = grip.finish(mapping);

    let changed = mapping.changed_properties();
    let mut values = vec![Vec::new(); changed.len()];
    for (source, feet) in sources().zip(footprints) {
        let pose = fitting::fit(mapping, &source, feet, &mut arms);
        for (values, &(node, property)) in values.iter_mut().zip(&changed) {
            let (local, rest) = (pose.local(node), mapping.target.model.nodes[node].rest);
            // A joint that is scaled to nothing has no place to solve for.
            let local = if local.to_matrix().is_finite() { local } else { rest };
            match property {
                Property::Rotation => values.extend(local.rotation.to_array()),
                _ => values.extend(local.position.to_array()),
            }
        }
    }
    let track = |((node, property), values): ((usize, Property), Vec<f32>)| Track {
        node,
        property,
        interpolation: Interpolation::Linear,
        times: times.clone(),
        values: values.into(),
    };
    Retargeted { tracks: changed.into_iter().zip(values).map(track).collect(), step_time }
}
