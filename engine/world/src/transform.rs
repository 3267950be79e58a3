use glam::{Affine3A, Mat3, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Component;

/// Where an entity is, relative to its parent. Every entity has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transform {
    /// In metres. +Y is up.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// A unit quaternion: x, y, z, w. Models face +Z; cameras and the sun point along -Z.
    #[schemars(with = "[f32; 4]")]
    pub rotation: Quat,
    /// A factor for each axis.
    #[schemars(with = "[f32; 3]")]
    pub scale: Vec3,
}

impl Component for Transform {
    const NAME: &str = "transform";
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// At a position, neither turned nor scaled.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Turned so that -Z points along a direction, with +Y as near to up as it can be.
    #[must_use]
    pub fn looking_along(self, direction: Vec3) -> Self {
        let Some(back) = (-direction).try_normalize() else {
            return self;
        };
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self { rotation, ..self }
    }

    /// As a matrix that scales, then turns, then moves.
    #[inline]
    pub fn to_matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Takes a matrix apart. Shear is lost, and a flattened matrix gives no rotation.
    pub fn from_matrix(matrix: &Affine3A) -> Self {
        let (scale, rotation, position) = matrix.to_scale_rotation_translation();
        let rotation = Some(rotation.normalize()).filter(|turn| turn.is_finite());
        Self { position, rotation: rotation.unwrap_or_default(), scale }
    }

    /// Part of the way to another transform, from 0 to 1.
    #[must_use]
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.slerp(other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }
}

/// An entity's world transform in the picture, between the last two ticks.
/// [`World::present`](crate::World::present) writes it; the simulation never reads it.
#[derive(Clone, Copy, Debug)]
pub struct Displayed(pub Affine3A);

/// A transform between an entity and its parent, such as that of the joint that it hangs on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor {
    /// As of the latest tick.
    pub simulated: Affine3A,
    /// In the picture.
    pub displayed: Affine3A,
}

/// The transform at the end of the tick before, if the entity existed then.
#[derive(Clone)]
pub(crate) struct Previous(pub(crate) Option<Transform>);

impl Previous {
    pub(crate) fn towards(&self, current: &Transform, amount: f32) -> Affine3A {
        match &self.0 {
            Some(previous) if amount < 1.0 && previous != current => {
                previous.lerp(current, amount).to_matrix()
            }
            _ => current.to_matrix(),
        }
    }
}
