//! Despawned entities, kept for the events about them that have yet to be delivered.
//!
//! No system sees them. They are put back, under their old handles, only while a handler runs.

use std::collections::{BTreeMap, BTreeSet};

use hecs::Entity;

use super::{Parent, World};

#[derive(Clone, Default)]
pub(super) struct Remains {
    by_handle: BTreeMap<Entity, Stored>,
    /// Those that have been kept for a tick already.
    old: BTreeSet<Entity>,
    /// Those that are back in the world for now.
    recalled: BTreeSet<Entity>,
}

#[derive(Clone)]
struct Stored {
    in_remains: Entity,
    /// An empty entity in the old handle's slot, which keeps newer entities out of it.
    placeholder: Entity,
}

impl World {
    /// Whether an entity exists, and has not merely been [recalled](Self::recall).
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.ecs.contains(entity) && !self.remains.recalled.contains(&entity)
    }

    /// How many entities there are.
    pub fn count(&self) -> usize {
        self.ecs.len() as usize - self.remains.by_handle.len()
    }

    /// As [`despawn`](Self::despawn), but it can be recalled until its remains have [aged](Self::age_remains).
    pub fn despawn_leaving_remains(&mut self, entity: Entity) {
        // It keeps its parent, and so its place in the world.
        if self.parent(entity).is_some_and(|parent| self.is_alive(parent)) {
            self.leave_parent(entity);
        }
        for gone in self.unlist_subtree(entity) {
            let Some(in_remains) = self.ecs.set_aside(gone) else { continue };
            // hecs hands out the slot that it freed last.
            let placeholder = self.ecs.spawn(());
            debug_assert_eq!(placeholder.id(), gone.id());
            self.remains.by_handle.insert(gone, Stored { in_remains, placeholder });
        }
    }

    /// Makes a despawned entity usable until [`end_recalls`](Self::end_recalls), with those that
    /// were above and below it. It is still not alive, and no name or tag finds it.
    pub fn recall(&mut self, entity: Entity) {
        if self.remains.by_handle.is_empty() || self.ecs.contains(entity) {
            return;
        }
        let mut below = vec![entity];
        while let Some(next) = below.pop() {
            if self.put_back(next) {
                below.extend(self.children(next));
            }
        }
        let mut current = entity;
        while let Ok(parent) = self.ecs.get::<&Parent>(current).map(|parent| parent.0) {
            self.put_back(parent);
            current = parent;
        }
    }

    /// Returns whether the entity is a recalled one.
    fn put_back(&mut self, entity: Entity) -> bool {
        if let Some(stored) = self.remains.by_handle.remove(&entity) {
            self.ecs.put_back(stored.in_remains, entity);
            self.remains.recalled.insert(entity);
        }
        self.remains.recalled.contains(&entity)
    }

    /// Takes recalled entities out again, with whatever has been attached to them meanwhile.
    pub fn end_recalls(&mut self) {
        for entity in self.remains.recalled.clone() {
            self.despawn_leaving_remains(entity);
        }
        self.remains.recalled.clear();
    }

    /// Ends a tick. If any newly despawned entity passes a test, the new ones are all kept for one
    /// more, in which systems notice that they are gone and say so.
    pub fn age_remains<Q: hecs::Query>(&mut self, is_missed: impl FnMut(Q::Item<'_>) -> bool) {
        for entity in std::mem::take(&mut self.remains.old) {
            self.forget(entity);
        }
        if self.ecs.aside().query_mut::<Q>().into_iter().any(is_missed) {
            self.remains.old.extend(self.remains.by_handle.keys());
        } else {
            self.forget_remains();
        }
    }

    pub(super) fn forget_remains(&mut self) {
        while let Some((&entity, _)) = self.remains.by_handle.first_key_value() {
            self.forget(entity);
        }
    }

    fn forget(&mut self, entity: Entity) {
        if let Some(stored) = self.remains.by_handle.remove(&entity) {
            self.ecs.despawn(stored.placeholder);
            self.ecs.aside().despawn(stored.in_remains).ok();
        }
    }
}
