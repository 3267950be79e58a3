//! Copies a hecs world, with every handle as it is, and those that it will hand out next.

use std::{
    any::{Any, TypeId},
    ops::Range,
};

use hecs::{
    Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, TypeIdMap, TypeInfo,
};

/// A `Vec` of one type of component.
type Column = Box<dyn Any + Send + Sync>;

/// How one type of component is copied.
#[derive(Clone, Copy)]
struct Copier {
    info: TypeInfo,
    new_column: fn(usize) -> Column,
    pack: fn(&Archetype, &mut Column),
    unpack: fn(&Column, Range<usize>, &ColumnBatchBuilder),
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

fn pack<T: Component, D: Duplicate<T>>(from: &Archetype, to: &mut Column) {
    if let (Some(from), Some(to)) = (from.get::<&T>(), to.downcast_mut::<Vec<T>>()) {
        to.extend(from.iter().map(D::duplicate));
    }
}

fn unpack<T: Component, D: Duplicate<T>>(
    from: &Column,
    rows: Range<usize>,
    to: &ColumnBatchBuilder,
) {
    if let (Some(from), Some(mut writer)) = (from.downcast_ref::<Vec<T>>(), to.writer::<T>()) {
        for component in &from[rows] {
            writer.push(D::duplicate(component)).ok();
        }
    }
}

struct PackedArchetype {
    entities: Vec<Entity>,
    /// Each type, and where this archetype's rows start in its column.
    types: Vec<(TypeId, usize)>,
}

/// A world with one column for each type. hecs itself makes room for 64 rows in every archetype.
pub(super) struct PackedWorld {
    archetypes: Vec<PackedArchetype>,
    columns: TypeIdMap<Column>,
    free: Vec<Entity>,
    /// Of the components themselves, without what they point to.
    pub(super) bytes: usize,
}

#[derive(Clone, Default)]
pub(super) struct Copiers(TypeIdMap<Copier>);

impl Copiers {
    pub(super) fn add<T: Component, D: Duplicate<T>>(&mut self) {
        self.0.entry(TypeId::of::<T>()).or_insert_with(|| Copier {
            info: TypeInfo::of::<T>(),
            new_column: |capacity| Box::new(Vec::<T>::with_capacity(capacity)),
            pack: pack::<T, D>,
            unpack: unpack::<T, D>,
        });
    }

    pub(super) fn pack(&self, world: &hecs::World) -> PackedWorld {
        let free = Vec::from_iter(world.freelist());
        let mut handles = vec![Entity::DANGLING; world.len() as usize + free.len()];
        for entity in world.query::<Entity>().iter() {
            handles[entity.id() as usize] = entity;
        }

        let used = || world.archetypes().filter(|archetype| !archetype.is_empty());
        let (mut archetypes, mut lengths) = (Vec::new(), TypeIdMap::<usize>::default());
        for archetype in used() {
            let entities = Vec::from_iter(archetype.ids().iter().map(|&id| handles[id as usize]));
            let claim_rows = |id| {
                let length = lengths.entry(id).or_default();
                *length += entities.len();
                (id, *length - entities.len())
            };
            let types = archetype.component_types().map(claim_rows).collect();
            archetypes.push(PackedArchetype { entities, types });
        }

        let mut columns = TypeIdMap::default();
        for archetype in used() {
            for id in archetype.component_types() {
                let copier = &self.0[&id];
                let column = columns.entry(id).or_insert_with(|| (copier.new_column)(lengths[&id]));
                (copier.pack)(archetype, column);
            }
        }
        let sizes = lengths.iter().map(|(id, length)| self.0[id].info.layout().size() * length);
        PackedWorld { archetypes, columns, free, bytes: sizes.sum() }
    }

    pub(super) fn unpack(&self, packed: &PackedWorld) -> hecs::World {
        let PackedWorld { archetypes, columns, free, .. } = packed;
        let count: usize = archetypes.iter().map(|archetype| archetype.entities.len()).sum();
        let mut world = hecs::World::new();
        // Every slot is taken first, since hecs would search its free ones for each handle.
        let placeholders = Vec::from_iter(world.spawn_batch((0..count + free.len()).map(|_| ())));

        for PackedArchetype { entities, types } in archetypes {
            let mut layout = ColumnBatchType::new();
            for (id, _) in types {
                layout.add_dynamic(self.0[id].info);
            }
            let batch = layout.into_batch(entities.len() as u32);
            for &(id, first) in types {
                (self.0[&id].unpack)(&columns[&id], first..first + entities.len(), &batch);
            }
            world.spawn_column_batch_at(entities, batch.build().expect("every column is filled"));
        }

        for entity in free {
            world.despawn(placeholders[entity.id() as usize]).ok();
        }
        world.set_freelist(free);
        world
    }
}
