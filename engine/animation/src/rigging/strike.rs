//! Fits the markers of one attack to another that has none, by when each one strikes.

use glam::{Affine3A, Vec3};
use riposte_assets::Pose;

use super::{Cue, Rig, RigClip};

/// The window in which combat lets a blow land.
const WINDOW: &str = "hit";
/// Each with how far a point that stands for what it holds lies ahead of it at rest, in metres.
const STRIKERS: [(&str, f32); 4] =
    [("right_hand", 0.5), ("left_hand", 0.5), ("right_foot", 0.0), ("left_foot", 0.0)];
const STEPS: usize = 100;

/// For each step through a clip, how far a striker goes in it, counting twice what is ahead of the body.
fn speeds(rig: &Rig, clip: &RigClip, joint: usize, reach: f32) -> Vec<f32> {
    let tip = rig.model().rest_pose.nodes[joint].inverse().transform_vector3(Vec3::Z * reach);
    let (mut local, mut pose) = (rig.rest.clone(), Pose::default());
    let place = |step: usize| {
        clip.packed.sample(clip.duration * step as f32 / STEPS as f32, &mut local);
        local.resolve(&rig.parents, &Affine3A::IDENTITY, &mut pose);
        pose.nodes[joint].transform_point3(tip)
    };
    let places = Vec::from_iter((0..=STEPS).map(place));
    let ahead = |point: Vec3| 1.0 + point.normalize_or_zero().z;
    places.windows(2).map(|pair| pair[0].distance(pair[1]) * ahead(pair[1].with_y(0.0))).collect()
}

fn fastest(speeds: &[f32], steps: std::ops::Range<usize>) -> Option<(usize, f32)> {
    steps.filter_map(|step| Some((step, *speeds.get(step)?))).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The phase at which each of two clips strikes, if the first is an attack on a humanoid.
fn strikes(rig: &Rig, marked: &RigClip, other: &RigClip) -> Option<[f64; 2]> {
    let window = marked.cues.iter().find(|cue| &*cue.name == WINDOW)?;
    let steps =
        (window.start * STEPS as f64) as usize..(window.end? * STEPS as f64).ceil() as usize;
    let humanoid = rig.humanoid().ok()?;
    let peak = |&(role, reach): &(&str, f32)| {
        let joint = humanoid.joint(role)?;
        Some((joint, reach, fastest(&speeds(rig, marked, joint, reach), steps.clone())?))
    };
    let (joint, reach, (step, _)) =
        STRIKERS.iter().filter_map(peak).max_by(|a, b| a.2.1.total_cmp(&b.2.1))?;
    let (other_step, speed) = fastest(&speeds(rig, other, joint, reach), 0..STEPS)?;
    (speed > 0.0).then(|| [step, other_step].map(|step| (step as f64 + 0.5) / STEPS as f64))
}

/// The cues of `marked`, stretched so that `other` strikes at the same point among them.
pub(super) fn fit_cues(rig: &Rig, marked: &RigClip, other: &RigClip) -> Vec<Cue> {
    let Some([from, to]) = strikes(rig, marked, other) else { return marked.cues.clone() };
    let moved = |phase: f64| match phase < from {
        true => phase / from * to,
        false => 1.0 - (1.0 - phase) / (1.0 - from) * (1.0 - to),
    };
    let fit = |cue: &Cue| Cue {
        name: cue.name.clone(),
        start: moved(cue.start),
        end: cue.end.map(moved),
    };
    marked.cues.iter().map(fit).collect()
}
