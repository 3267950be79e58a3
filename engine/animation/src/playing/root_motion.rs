//! Takes a joint's travel over the ground out of the pose, to be given to the entity.

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::Model;
use riposte_world::Transform;

use super::playhead::Segment;
use crate::{
    rigging::{RigClip, lineage},
    sampling::{LocalPose, apply_track},
};

/// How clips moved an entity in one tick, in its own space as the tick began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Over the ground, before the entity's scale.
    pub travel: Vec3,
    /// About Y, in radians.
    pub turn: f32,
}

impl RootMotion {
    /// This motion and then another.
    pub(super) fn then(self, next: Self) -> Self {
        Self {
            travel: self.travel + Quat::from_rotation_y(self.turn) * next.travel,
            turn: self.turn + next.turn,
        }
    }

    pub(super) fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            travel: self.travel.lerp(other.travel, amount),
            turn: self.turn + (other.turn - self.turn) * amount,
        }
    }

    fn inverse(self) -> Self {
        Self { travel: Quat::from_rotation_y(-self.turn) * -self.travel, turn: -self.turn }
    }
}

/// How far a joint may tip, as a cosine, and still face one way.
const UPRIGHT: f32 = 0.5;
/// The same for one that is not tipping at all.
const STRAIGHT: f32 = 0.98;
/// Tumbles are looked for this often a second, and at most this often in all.
const LOOKS: [f32; 2] = [120.0, 72_000.0];

/// The stretches of a clip in which a joint is too far over to face any way, as in a somersault.
pub(crate) struct Tumbles {
    /// Its rotation while it stands.
    upright: Quat,
    /// The time and the heading as each begins, and as it ends.
    stretches: Vec<[(f32, f32); 2]>,
}

fn twist(change: Quat) -> f32 {
    2.0 * libm::atan2f(change.y, change.w)
}

fn shorter_way(angle: f32) -> f32 {
    let (sin, cos) = libm::sincosf(angle);
    libm::atan2f(sin, cos)
}

impl Tumbles {
    fn find(duration: f32, at_rest: Quat, rotation_at: impl Fn(f32) -> Quat) -> Self {
        let looks = (duration * LOOKS[0]).ceil().clamp(1.0, LOOKS[1]);
        let times = (0..=looks as u32).map(|look| look as f32 / looks * duration);
        let keys = Vec::from_iter(times.map(|time| (time, rotation_at(time))));
        // A swimmer never stands, and turns all the same.
        let ever_stands = keys.iter().any(|key| (key.1 * at_rest.inverse() * Vec3::Y).y > UPRIGHT);
        let upright = if ever_stands { at_rest } else { keys[0].1 };
        let change = |key: usize| keys[key].1 * upright.inverse();
        let heights = Vec::from_iter((0..keys.len()).map(|key| (change(key) * Vec3::Y).y));
        // A tumble begins where the joint starts to tip, since by half-way it has twisted too.
        let outermost = |from: usize, step: isize| {
            let next = |&key: &usize| {
                let next = key.checked_add_signed(step).filter(|&next| next < keys.len())?;
                (heights[key] < STRAIGHT && heights[next] > heights[key]).then_some(next)
            };
            let key = std::iter::successors(Some(from), next).last().unwrap_or(from);
            (keys[key].0, twist(change(key)))
        };
        let (mut stretches, mut end) = (Vec::new(), 0);
        for run in heights.chunk_by(|a, b| (*a > UPRIGHT) == (*b > UPRIGHT)) {
            let start = end;
            end += run.len();
            let before = start.checked_sub(1).map(|key| outermost(key, -1));
            let after = (end < keys.len()).then(|| outermost(end, 1));
            if let Some((_, heading)) = before.or(after).filter(|_| run[0] <= UPRIGHT) {
                stretches.push([
                    before.unwrap_or((0.0, heading)),
                    after.unwrap_or((f32::INFINITY, heading)),
                ]);
            }
        }
        Self { upright, stretches }
    }

    /// Through a tumble it goes evenly from the heading before to that after.
    fn heading(&self, time: f32, rotation: Quat) -> f32 {
        match self.stretches.iter().find(|[start, end]| (start.0..end.0).contains(&time)) {
            Some([start, end]) => {
                start.1 + shorter_way(end.1 - start.1) * (time - start.0) / (end.0 - start.0)
            }
            None => twist(rotation * self.upright.inverse()),
        }
    }
}

/// The joint that carries a model's root motion, whether it moves itself or an ancestor moves it.
#[derive(Clone)]
pub(super) struct RootJoint {
    node: usize,
    rest: Transform,
    /// Each with its transform at rest, from the top down.
    ancestors: Vec<(usize, Transform)>,
    turns: bool,
}

fn sample(clip: &RigClip, time: f32, node: usize, mut local: Transform) -> Transform {
    let own = clip.tracks.iter().filter(|track| track.node == node);
    own.for_each(|track| apply_track(track, time, &mut local));
    local
}

impl RootJoint {
    pub(super) fn new(model: &Model, node: usize, turns: bool) -> Self {
        let above = lineage(model, node).skip(1);
        let mut ancestors: Vec<_> = above.map(|it| (it, model.nodes[it].rest)).collect();
        ancestors.reverse();
        Self { node, rest: model.nodes[node].rest, ancestors, turns }
    }

    /// The matrix and the rotation of the joint's parent, in the model's space.
    fn parent_space(&self, clip: &RigClip, time: f32) -> (Affine3A, Quat) {
        let locals = self.ancestors.iter().map(|&(node, rest)| sample(clip, time, node, rest));
        locals.fold(Default::default(), |(matrix, turn), local| {
            (matrix * local.to_matrix(), turn * local.rotation)
        })
    }

    /// The joint's place on the ground and its rotation, in the model's space.
    fn placed(&self, clip: &RigClip, time: f32) -> (Vec3, Quat) {
        let (above, above_rotation) = self.parent_space(clip, time);
        let local = sample(clip, time, self.node, self.rest);
        (above.transform_point3(local.position).with_y(0.0), above_rotation * local.rotation)
    }

    /// How far a clip has carried the model between its start and a time.
    fn carried(&self, clip: &RigClip, time: f32) -> RootMotion {
        let [(start, facing), (here, now)] = [0.0, time].map(|time| self.placed(clip, time));
        let mut turn = 0.0;
        if self.turns {
            let tumbles = clip.tumbles[self.node].get_or_init(|| {
                let above: Quat = self.ancestors.iter().map(|(_, rest)| rest.rotation).product();
                Tumbles::find(clip.duration, above * self.rest.rotation, |it| {
                    self.placed(clip, it).1
                })
            });
            turn = tumbles.heading(time, now) - tumbles.heading(0.0, facing);
        }
        RootMotion { travel: here - Quat::from_rotation_y(turn) * start, turn }
    }

    /// The motion over a stretch of a clip. Its turn is the shorter way round.
    pub(super) fn over(&self, clip: &RigClip, segment: Segment) -> RootMotion {
        let [from, to] = [segment.from, segment.to]
            .map(|phase| self.carried(clip, (phase * f64::from(clip.duration)) as f32));
        let motion = from.inverse().then(to);
        RootMotion { turn: shorter_way(motion.turn), ..motion }
    }

    /// Brings the joint back to where the clip started it.
    pub(super) fn hold_in_place(&self, clip: &RigClip, time: f32, pose: &mut LocalPose) {
        let (above, above_rotation) = self.parent_space(clip, time);
        let back = self.carried(clip, time).inverse();
        let (turn, mut local) = (Quat::from_rotation_y(back.turn), pose.get(self.node));
        let held = turn * above.transform_point3(local.position) + back.travel;
        local.position = above.inverse().transform_point3(held);
        local.rotation = above_rotation.inverse() * turn * above_rotation * local.rotation;
        if local.position.is_finite() {
            pose.set(self.node, &local);
        }
    }
}
