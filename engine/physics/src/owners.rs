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

/// A limb has no body's entity. In that place it has its number from 1, and a bit for each of its own
/// ragdoll's limbs that it passes through.
pub(crate) fn limb_data(entity: Entity, index: usize, passed: u16) -> u128 {
    user_data(entity, None) | (index as u128 + 1) << 80 | u128::from(passed) << 64
}

/// Its index and those bits, if it is a limb. No entity's high half is 0.
pub(crate) fn limb_of(collider: &Collider) -> Option<(u16, u16)> {
    let number = u16::try_from(collider.user_data >> 80).ok()?;
    Some((number.checked_sub(1)?, (collider.user_data >> 64) as u16))
}
