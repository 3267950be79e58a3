use std::hash::Hasher;

use hecs::Entity;

use crate::World;

/// A part of the simulation that keeps state of its own. `Clone` copies that for a snapshot.
///
/// What it keeps in components is copied with the world.
pub trait System: Clone {
    /// What a report of two runs that differ calls it.
    const NAME: &str;

    /// What a saved game holds of one entity.
    type Saved;

    /// Feeds a hasher its state, in an order that is the same in every run.
    fn hash(&self, world: &World, hasher: &mut dyn Hasher);

    /// What a saved game holds of an entity, if the system knows that.
    fn save(&self, world: &World, entity: Entity) -> Option<Self::Saved>;

    /// Forgets what belongs to a scene that has been left.
    fn reset(&mut self);
}
