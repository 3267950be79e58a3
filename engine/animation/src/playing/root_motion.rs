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

    /// How far a clip has carried the model between its start and a time.
    fn carried(&self, clip: &RigClip, time: f32) -> RootMotion {
        let [(start, facing), (here, now)] = [0.0, time].map(|time| {
            let (above, above_rotation) = self.parent_space(clip, time);
            let local = sample(clip, time, self.node, self.rest);
            (above.transform_point3(local.position).with_y(0.0), above_rotation * local.rotation)
        });
        let change = now * facing.inverse();
        let turn = if self.turns { 2.0 * libm::atan2f(change.y, change.w) } else { 0.0 };
        RootMotion { travel: here - Quat::from_rotation_y(turn) * start, turn }
    }

    /// The motion over a stretch of a clip. Its turn is the shorter way round.
    pub(super) fn over(&self, clip: &RigClip, segment: Segment) -> RootMotion {
        let [from, to] = [segment.from, segment.to]
            .map(|phase| self.carried(clip, (phase * f64::from(clip.duration)) as f32));
        let motion = from.inverse().then(to);
        let (sin, cos) = libm::sincosf(motion.turn);
        RootMotion { turn: libm::atan2f(sin, cos), ..motion }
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
