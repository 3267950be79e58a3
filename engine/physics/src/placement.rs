//! Splits an entity's world transform into a rigid pose, and the rest, which is baked into its shape.

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::Pose;
use riposte_world::{Entity, Transform, World};

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) pose: Pose,
    /// Scale, mirroring and shear, in the pose's own axes.
    pub(crate) stretch: Mat3,
}

/// Nested scales can overflow, which Rapier would not survive.
fn sane(vector: Vec3) -> Vec3 {
    vector.max(Vec3::splat(-1e7)).min(Vec3::splat(1e7))
}

/// A rotation as it looks from the other side of a parent. A matrix that mirrors is taken apart into
/// a rotation and a negative scale along X.
fn mirrored(rotation: Quat, parent: &Transform) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    if parent.scale.x < 0.0 { Quat::from_xyzw(x, -y, -z, w) } else { rotation }
}

impl Placement {
    pub(crate) fn of(world: &World, entity: Entity) -> Self {
        Self::new(world, entity, &world.transform(entity), world.parent(entity).is_some())
    }

    pub(crate) fn new(world: &World, entity: Entity, local: &Transform, has_parent: bool) -> Self {
        if !has_parent {
            let pose = Pose::from_parts(sane(local.position), local.rotation);
            return Self { pose, stretch: Mat3::from_diagonal(sane(local.scale)) };
        }
        // Rotations are multiplied, and not read from the matrix, so that `place` can undo this under shear.
        let space = world.parent_space(entity);
        let (parent, matrix) = (Transform::from_matrix(&space), space * local.to_matrix());
        let rotation = (parent.rotation * mirrored(local.rotation, &parent)).normalize();
        let rest = Mat3::from_quat(rotation.inverse()) * Mat3::from(matrix.matrix3);
        Self {
            pose: Pose::from_parts(sane(matrix.translation.into()), rotation),
            stretch: Mat3::from_cols(sane(rest.x_axis), sane(rest.y_axis), sane(rest.z_axis)),
        }
    }

    /// With only its turn about the vertical, since a character never leans.
    pub(crate) fn upright(&self) -> Pose {
        let Pose { translation, rotation, .. } = self.pose;
        let yaw = Quat::from_xyzw(0.0, rotation.y, 0.0, rotation.w);
        let yaw = if yaw.length_squared() > 1e-6 { yaw.normalize() } else { Quat::IDENTITY };
        Pose::from_parts(translation, yaw)
    }
}

/// Moves an entity to a place in the world, and turns it if a rotation is given.
pub(crate) fn place(world: &mut World, entity: Entity, position: Vec3, rotation: Option<Quat>) {
    let (position, rotation) = if world.parent(entity).is_some() {
        let space = world.parent_space(entity);
        let parent = Transform::from_matrix(&space);
        let local = |rotation| mirrored(parent.rotation.inverse() * rotation, &parent).normalize();
        (space.inverse().transform_point3(position), rotation.map(local))
    } else {
        (position, rotation)
    };
    if let Ok(transform) = world.ecs.query_one_mut::<&mut Transform>(entity)
        && position.is_finite()
    {
        transform.position = position;
        transform.rotation = rotation.unwrap_or(transform.rotation);
    }
}

/// Going through a parent's matrix and back is not exact, so a difference must exceed rounding.
pub(crate) fn has_moved(a: &Pose, b: &Pose) -> bool {
    let slack = 2e-6 * (5.0 + a.translation.abs().max_element());
    let same_turn =
        a.rotation.abs_diff_eq(b.rotation, 1e-5) || a.rotation.abs_diff_eq(-b.rotation, 1e-5);
    !(same_turn && a.translation.abs_diff_eq(b.translation, slack))
}
