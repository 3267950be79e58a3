//! Takes a joint's travel over the ground out of the pose, to be given to the entity.

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::Model;
use riposte_world::Transform;

use super::playhead::Segment;
use crate::{
    rigging::RigClip,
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

/// The joint that carries a model's root motion. Its ancestors are taken to be at rest.
#[derive(Clone, Copy)]
pub(super) struct RootJoint {
    node: usize,
    turns: bool,
    rest: Transform,
    above: Affine3A,
    above_rotation: Quat,
}

impl RootJoint {
    pub(super) fn new(model: &Model, node: usize, turns: bool) -> Self {
        let above = model.nodes[node]
            .parent
            .map(|parent| model.rest_pose.nodes[parent])
            .unwrap_or_default();
        Self {
            node,
            turns,
            rest: model.nodes[node].rest,
            above,
            above_rotation: Transform::from_matrix(&above).rotation,
        }
    }

    /// How far a clip has carried the model between its start and a time.
    fn carried(&self, clip: &RigClip, time: f32) -> RootMotion {
        let [(start, facing), (here, now)] = [0.0, time].map(|time| {
            let mut local = self.rest;
            clip.tracks
                .iter()
                .filter(|track| track.node == self.node)
                .for_each(|track| apply_track(track, time, &mut local));
            (
                self.above.transform_point3(local.position).with_y(0.0),
                self.above_rotation * local.rotation,
            )
        });
        let change = now * facing.inverse();
        let turn = if self.turns { 2.0 * change.y.atan2(change.w) } else { 0.0 };
        RootMotion { travel: here - Quat::from_rotation_y(turn) * start, turn }
    }

    /// The motion over a stretch of a clip. Its turn is the shorter way round.
    pub(super) fn over(&self, clip: &RigClip, segment: Segment) -> RootMotion {
        let [from, to] = [segment.from, segment.to]
            .map(|phase| self.carried(clip, (phase * f64::from(clip.duration)) as f32));
        let motion = from.inverse().then(to);
        RootMotion { turn: motion.turn.sin().atan2(motion.turn.cos()), ..motion }
    }

    /// Brings the joint back to where the clip started it.
    pub(super) fn hold_in_place(&self, clip: &RigClip, time: f32, pose: &mut LocalPose) {
        let back = self.carried(clip, time).inverse();
        let (turn, mut local) = (Quat::from_rotation_y(back.turn), pose.get(self.node));
        let held = turn * self.above.transform_point3(local.position) + back.travel;
        local.position = self.above.inverse().transform_point3(held);
        local.rotation =
            self.above_rotation.inverse() * turn * self.above_rotation * local.rotation;
        if local.position.is_finite() {
            pose.set(self.node, &local);
        }
    }
}
