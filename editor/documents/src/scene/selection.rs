use indexmap::IndexSet;
use riposte_world::EntityId;

/// The chosen entities, in the order in which they were chosen.
#[derive(Default)]
pub struct Selection {
    ids: IndexSet<EntityId>,
    /// Grows with every change.
    pub revision: u64,
}

impl Selection {
    /// Those that are in a world, and have no selected ancestor there.
    pub fn roots(&self, world: &riposte_world::World) -> Vec<EntityId> {
        let is_root = |id: &&EntityId| {
            world.entity(id).is_some_and(|entity| {
                world
                    .lineage(entity)
                    .skip(1)
                    .filter_map(|it| world.id(it))
                    .all(|above| !self.contains(&above))
            })
        };
        self.ids().filter(is_root).cloned().collect()
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = &EntityId> + DoubleEndedIterator {
        self.ids.iter()
    }

    /// The one that was chosen last, whose values the inspector shows.
    pub fn primary(&self) -> Option<&EntityId> {
        self.ids.last()
    }

    pub fn contains(&self, id: &EntityId) -> bool {
        self.ids.contains(id)
    }

    pub fn set(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.ids.clear();
        self.extend(ids);
    }

    pub fn extend(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.ids.extend(ids);
        self.revision += 1;
    }

    pub fn toggle(&mut self, id: EntityId) {
        let was_chosen = self.ids.shift_remove(&id);
        self.extend((!was_chosen).then_some(id));
    }

    pub fn retain(&mut self, keep: impl FnMut(&EntityId) -> bool) {
        let count = self.ids.len();
        self.ids.retain(keep);
        self.revision += u64::from(self.ids.len() != count);
    }
}
