//! Copies a hecs world, with every handle as it is, and those that it will hand out next.

use std::any::TypeId;

use hecs::{
    Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, TypeIdMap, TypeInfo,
};

/// How one type of component is copied.
#[derive(Clone, Copy)]
pub(crate) struct Copier {
    info: TypeInfo,
    copy_column: fn(&Archetype, &ColumnBatchBuilder),
}

/// A way to copy a value.
pub(crate) trait Duplicate<T> {
    fn duplicate(value: &T) -> T;
}

pub(crate) struct ByClone;

impl<T: Clone> Duplicate<T> for ByClone {
    fn duplicate(value: &T) -> T {
        value.clone()
    }
}

fn copy_column<T: Component, D: Duplicate<T>>(from: &Archetype, to: &ColumnBatchBuilder) {
    if let (Some(column), Some(mut writer)) = (from.get::<&T>(), to.writer::<T>()) {
        for component in column.iter() {
            writer.push(D::duplicate(component)).ok();
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Copiers(TypeIdMap<Copier>);

impl Copiers {
    pub(super) fn add<T: Component, D: Duplicate<T>>(&mut self) {
        let copier = || Copier { info: TypeInfo::of::<T>(), copy_column: copy_column::<T, D> };
        self.0.entry(TypeId::of::<T>()).or_insert_with(copier);
    }

    /// The bytes of the components themselves, without what they point to.
    pub(super) fn bytes_of(&self, world: &hecs::World) -> usize {
        let of_archetype = |archetype: &Archetype| {
            let sizes = archetype.component_types().map(|id| self.0[&id].info.layout().size());
            sizes.sum::<usize>() * archetype.len() as usize
        };
        world.archetypes().map(of_archetype).sum()
    }

    pub(super) fn copy(&self, world: &hecs::World) -> hecs::World {
        let (mut copy, free) = (hecs::World::new(), Vec::from_iter(world.freelist()));
        // Every slot is taken first, since hecs would search its free ones for each handle.
        let slots = (0..world.len() as usize + free.len()).map(|_| ());
        let placeholders = Vec::from_iter(copy.spawn_batch(slots));
        let mut handles = vec![Entity::DANGLING; placeholders.len()];
        for entity in world.query::<Entity>().iter() {
            handles[entity.id() as usize] = entity;
        }

        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let copiers = Vec::from_iter(archetype.component_types().map(|id| self.0[&id]));
            let mut layout = ColumnBatchType::new();
            for copier in &copiers {
                layout.add_dynamic(copier.info);
            }
            let batch = layout.into_batch(archetype.len());
            for copier in &copiers {
                (copier.copy_column)(archetype, &batch);
            }
            let rows = Vec::from_iter(archetype.ids().iter().map(|&id| handles[id as usize]));
            copy.spawn_column_batch_at(&rows, batch.build().expect("every column is filled"));
        }

        for entity in &free {
            copy.despawn(placeholders[entity.id() as usize]).ok();
        }
        copy.set_freelist(&free);
        copy
    }
}
