//! Keeps a collider's slot from being used again in the tick in which it was freed. Rapier 0.36's broad
//! phase would lose track of the old collider's pairs, and hold them for ever.

use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld};

#[derive(Clone, Default)]
pub(crate) struct Slots {
    /// How many slots have been in use since the latest step.
    used: usize,
    placeholders: Vec<ColliderHandle>,
    /// For each slot, whether the latest collider in it has been a character's.
    characters: Vec<bool>,
}

impl Slots {
    /// Call this before adding a collider. The slots that were freed last are handed out first.
    pub(crate) fn make_way(&mut self, rapier: &mut PhysicsWorld) {
        while rapier.colliders.len() < self.used {
            let inert = ColliderBuilder::ball(1.0).sensor(true).enabled(false);
            self.placeholders.push(rapier.insert_collider(inert, None));
        }
        self.used += 1;
    }

    /// Call this after adding a collider.
    pub(crate) fn note(&mut self, handle: ColliderHandle, is_character: bool) {
        let slot = handle.into_raw_parts().0 as usize;
        self.characters.resize(self.characters.len().max(slot + 1), false);
        self.characters[slot] = is_character;
    }

    /// It answers without fetching the collider.
    pub(crate) fn holds_character(&self, slot: u32) -> bool {
        self.characters.get(slot as usize) == Some(&true)
    }

    /// Call this after a step.
    pub(crate) fn release(&mut self, rapier: &mut PhysicsWorld) {
        self.placeholders.drain(..).for_each(|handle| drop(rapier.remove_collider(handle)));
        self.used = rapier.colliders.len();
    }
}
