//! Poses that scripts give to single joints, over or in place of the clips'.

use glam::{Quat, Vec3};
use riposte_world::{Result, Transform};
use serde::{Deserialize, Serialize};

use super::Playback;
use crate::{rigging::Rig, sampling::LocalPose};

/// How a joint differs from rest. Its axes are the character's as it stands at rest, so one pose suits any rig.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct JointPose {
    /// A turn about the joint.
    pub rotation: Quat,
    /// A move, in metres.
    pub offset: Vec3,
    /// A factor on its size.
    pub scale: f32,
    /// How much it applies, from 0 to 1.
    pub weight: f32,
    /// Whether it starts from the clips' pose, and not from rest.
    pub adds: bool,
}

impl Default for JointPose {
    fn default() -> Self {
        Self { rotation: Quat::IDENTITY, offset: Vec3::ZERO, scale: 1.0, weight: 1.0, adds: false }
    }
}

impl JointPose {
    pub(super) fn numbers(&self) -> impl Iterator<Item = f32> {
        let rest = [self.scale, self.weight, self.adds.into()];
        self.rotation.to_array().into_iter().chain(self.offset.to_array()).chain(rest)
    }

    fn over(&self, rig: &Rig, node: usize, played: Transform) -> Transform {
        let (own, at_rest) = (&rig.model().nodes[node], &rig.model().rest_pose.nodes);
        let above = own.parent.map(|parent| at_rest[parent]).unwrap_or_default();
        let axes = Transform::from_matrix(&above).rotation;
        let base = if self.adds { played } else { own.rest };
        let posed = Transform {
            position: base.position + above.inverse().transform_vector3(self.offset),
            rotation: (axes.inverse() * self.rotation * axes * base.rotation).normalize(),
            scale: base.scale * self.scale,
        };
        if posed.position.is_finite() { played.lerp(&posed, self.weight) } else { played }
    }
}

#[derive(Clone)]
pub(super) struct PosedJoint {
    pub(super) name: String,
    node: usize,
    pub(super) now: JointPose,
    /// As the tick before played it, and as the latest did.
    played: [JointPose; 2],
}

impl PosedJoint {
    pub(super) fn advance(&mut self) {
        self.played = [self.played[1], self.now];
    }

    pub(super) fn apply(&self, rig: &Rig, amount: f32, pose: &mut LocalPose) {
        let [before, now] =
            [self.played[0], self.now].map(|it| it.over(rig, self.node, pose.get(self.node)));
        pose.set(self.node, &before.lerp(&now, amount));
    }
}

impl Playback {
    /// Holds a joint, by its name or its role, in a pose. With none, it is the clips' again.
    pub fn set_joint(&mut self, name: &str, pose: Option<JointPose>) -> Result<()> {
        let node = self.rig.joint(name)?;
        let old = self.posed.extract_if(.., |joint| joint.node == node).last();
        // It may come from a file.
        let is_sound = |pose: &JointPose| pose.numbers().all(|number| number.abs() <= 1e7);
        if let Some(now) = pose.filter(is_sound) {
            let played = old.map_or([now; 2], |joint| joint.played);
            self.posed.push(PosedJoint { name: name.into(), node, now, played });
            self.posed.sort_by_key(|joint| joint.node);
        }
        Ok(())
    }
}
