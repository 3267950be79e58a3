//! Whose a collider is. It is kept in the collider, so that a query need look nowhere else.

use rapier3d::prelude::Collider;
use riposte_world::Entity;

/// `body` is the entity with its body, or its own if it has no body. A character's capsule has none.
pub(crate) fn user_data(entity: Entity, body: Option<Entity>) -> u128 {
    let bits = |it: Entity| u128::from(it.to_bits().get());
    bits(entity) | body.map_or(0, bits) << 64
}

/// The entity that a collider belongs to, and that of its body.
pub(crate) fn owners(collider: &Collider) -> [Entity; 2] {
    let own = Entity::from_bits(collider.user_data as u64).unwrap_or(Entity::DANGLING);
    [own, Entity::from_bits((collider.user_data >> 64) as u64).unwrap_or(own)]
}

pub(crate) fn is_character(collider: &Collider) -> bool {
    collider.user_data >> 64 == 0
}
