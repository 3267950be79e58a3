//! What is in a character's way, and what it walks through.

use rapier3d::prelude::{
    Collider, ColliderHandle, InteractionGroups, PhysicsWorld, QueryFilter, RigidBodySet,
};

use crate::owners::{is_character, limb_of};

/// A pebble weighs less than this share of a character.
const LIGHT: f32 = 0.05;

/// Whether a collider is of a body so light and so small that a character only kicks it aside.
pub(crate) fn is_pebble(bodies: &RigidBodySet, character: &Collider, other: &Collider) -> bool {
    let (Some(own), Some(body)) = (character.parent(), other.parent().map(|it| &bodies[it])) else {
        return false;
    };
    let radius = character.shape().as_capsule().map_or(0.0, |capsule| capsule.radius);
    body.is_dynamic()
        && body.mass() < LIGHT * bodies[own].mass()
        && other.shape().compute_local_aabb().extents().max_element() < radius
}

/// Whether it is the collider of a character that lies dead.
pub(crate) fn lies(collider: &Collider) -> bool {
    collider.solver_groups() == InteractionGroups::none()
}

/// Whether a collider that passes [`filter`] stops a character.
pub(crate) fn blocks(rapier: &PhysicsWorld, character: &Collider, other: &Collider) -> bool {
    if is_character(other) {
        return !lies(character) && !lies(other);
    }
    limb_of(other).is_none() && !is_pebble(&rapier.bodies, character, other)
}

pub(crate) fn filter(rapier: &PhysicsWorld, capsule: ColliderHandle) -> QueryFilter<'static> {
    let groups = rapier.colliders[capsule].collision_groups();
    QueryFilter::new().exclude_sensors().exclude_collider(capsule).groups(groups)
}
