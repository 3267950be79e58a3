//! hecs, with change marks and copies.

mod changes;
mod copying;

use std::{
    any::TypeId,
    ops::Deref,
    sync::{Mutex, MutexGuard, PoisonError},
};

use hecs::{
    Component, ComponentError, ComponentRef, DynamicBundle, Entity, Fetch, NoSuchEntity, Query,
    QueryBorrow, QueryMut, QueryOne, QueryOneError, View, ViewBorrow,
};

pub use changes::ChangeCursor;
use changes::ChangeLog;
pub(crate) use copying::{ByClone, Duplicate};
use copying::{Copiers, PackedWorld};

use crate::world::Identity;

/// The components of a [`World`](crate::World). Its methods are those of [`hecs::World`], and mark
/// whatever they lend mutably as [changed](Self::changed).
///
/// ```
/// use riposte_world::{ChangeCursor, Transform, World};
///
/// let (mut world, mut cursor) = (World::default(), ChangeCursor::default());
/// let [_, cart] = ["Wall", "Cart"].map(|name| world.spawn(name, Transform::default()));
/// assert_eq!(world.ecs.changed::<&Transform>(&mut cursor), None);
///
/// world.ecs.query_one_mut::<&mut Transform>(cart).unwrap().position.x = 1.0;
/// assert_eq!(world.ecs.changed::<&Transform>(&mut cursor), Some(vec![cart]));
/// ```
#[derive(Default)]
pub struct Ecs {
    live: hecs::World,
    /// Despawned entities that may yet be put back.
    aside: hecs::World,
    /// Has every type that is in either.
    copiers: Copiers,
    changes: Mutex<ChangeLog>,
}

/// A copy of an [`Ecs`] that takes little memory, and cannot be queried.
pub struct PackedEcs {
    live: PackedWorld,
    aside: PackedWorld,
    copiers: Copiers,
}

impl PackedEcs {
    /// Makes the same entities again, under the same handles.
    pub fn unpack(&self) -> Ecs {
        Ecs {
            live: self.copiers.unpack(&self.live),
            aside: self.copiers.unpack(&self.aside),
            copiers: self.copiers.clone(),
            changes: Mutex::default(),
        }
    }

    /// The bytes of all components, without what they point to.
    pub fn bytes(&self) -> usize {
        self.live.bytes + self.aside.bytes
    }
}

impl Clone for Ecs {
    fn clone(&self) -> Self {
        self.pack().unpack()
    }
}

impl Deref for Ecs {
    type Target = hecs::World;

    fn deref(&self) -> &hecs::World {
        &self.live
    }
}

/// Calls a function with each type that a query borrows mutably.
#[inline]
fn for_each_written<Q: Query>(mut visit: impl FnMut(TypeId)) {
    Q::Fetch::for_each_borrow(|component, is_mutable| {
        if is_mutable {
            visit(component);
        }
    });
}

impl Ecs {
    fn changes(&self) -> MutexGuard<'_, ChangeLog> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn mark(&mut self, component: TypeId, entity: Entity) {
        let changes = self.changes.get_mut().unwrap_or_else(PoisonError::into_inner);
        changes.mark(component, entity, self.live.len());
    }

    #[inline]
    fn mark_one<Q: Query>(&self, entity: Entity) {
        for_each_written::<Q>(|component| self.changes().mark(component, entity, self.live.len()));
    }

    #[inline]
    fn mark_matching<Q: Query>(&self) {
        for_each_written::<Q>(|component| {
            let mut changes = self.changes();
            if changes.follows(component) {
                for entity in self.live.query::<Entity>().with::<Q>().iter() {
                    changes.mark(component, entity, self.live.len());
                }
            }
        });
    }

    fn mark_whole(&mut self, entity: Entity) {
        let changes = self.changes.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Ok(found) = self.live.entity(entity) {
            for component in found.component_types() {
                changes.mark(component, entity, self.live.len());
            }
        }
    }

    /// As [`hecs::World::query`].
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        self.mark_matching::<Q>();
        self.live.query()
    }

    /// As [`hecs::World::query_mut`].
    pub fn query_mut<Q: Query>(&mut self) -> QueryMut<'_, Q> {
        self.mark_matching::<Q>();
        self.live.query_mut()
    }

    /// As [`hecs::World::view`].
    pub fn view<Q: Query>(&self) -> ViewBorrow<'_, Q> {
        self.mark_matching::<Q>();
        self.live.view()
    }

    /// As [`hecs::World::view_mut`].
    pub fn view_mut<Q: Query>(&mut self) -> View<'_, Q> {
        self.mark_matching::<Q>();
        self.live.view_mut()
    }

    /// Whoever writes through it must then call [`mark_each`](Self::mark_each).
    pub(crate) fn view_unmarked<Q: Query>(&mut self) -> View<'_, Q> {
        self.live.view_mut()
    }

    pub(crate) fn mark_each<T: Component>(&mut self, entities: &[Entity]) {
        for &entity in entities {
            self.mark(TypeId::of::<T>(), entity);
        }
    }

    /// As [`hecs::World::query_one`].
    pub fn query_one<Q: Query>(&self, entity: Entity) -> QueryOne<'_, Q> {
        self.mark_one::<Q>(entity);
        self.live.query_one(entity)
    }

    /// As [`hecs::World::query_one_mut`].
    #[inline]
    pub fn query_one_mut<Q: Query>(
        &mut self,
        entity: Entity,
    ) -> Result<Q::Item<'_>, QueryOneError> {
        for_each_written::<Q>(|component| self.mark(component, entity));
        self.live.query_one_mut::<Q>(entity)
    }

    /// As [`hecs::World::get`].
    #[inline]
    pub fn get<'a, T: ComponentRef<'a> + Query>(
        &'a self,
        entity: Entity,
    ) -> Result<T::Ref, ComponentError> {
        self.mark_one::<T>(entity);
        self.live.get::<T>(entity)
    }

    /// As [`hecs::World::insert_one`]. Snapshots clone the component.
    pub fn insert_one<T: Component + Clone>(
        &mut self,
        entity: Entity,
        component: T,
    ) -> Result<(), NoSuchEntity> {
        self.insert_copied::<T, ByClone>(entity, component)
    }

    pub(crate) fn insert_copied<T: Component, D: Duplicate<T>>(
        &mut self,
        entity: Entity,
        component: T,
    ) -> Result<(), NoSuchEntity> {
        self.mark(TypeId::of::<T>(), entity);
        if let Ok(old) = self.live.query_one_mut::<&mut T>(entity) {
            *old = component;
            return Ok(());
        }
        self.copiers.add::<T, D>();
        self.live.insert_one(entity, component)
    }

    /// As [`hecs::World::remove_one`].
    pub fn remove_one<T: Component>(&mut self, entity: Entity) -> Result<T, ComponentError> {
        let removed = self.live.remove_one(entity)?;
        self.mark(TypeId::of::<T>(), entity);
        Ok(removed)
    }

    /// The entities of which one of a query's components has been written, added or removed since
    /// the last call with a cursor. They come oldest first, and then those that are gone.
    ///
    /// None means that anything may have changed. A system must come to the same result either way.
    pub fn changed<Q: Query>(&self, cursor: &mut ChangeCursor) -> Option<Vec<Entity>> {
        let mut changed = self.changed_in_any_order::<Q>(cursor)?;
        self.sort_by_age(&mut changed);
        Some(changed)
    }

    /// The same, unsorted and with repeats.
    pub fn changed_in_any_order<Q: Query>(&self, cursor: &mut ChangeCursor) -> Option<Vec<Entity>> {
        let (mut changes, mut changed, mut is_complete) = (self.changes(), Vec::new(), true);
        Q::Fetch::for_each_borrow(|component, _| {
            is_complete &= changes.read(component, *cursor, &mut changed);
        });
        *cursor = changes.end();
        is_complete.then_some(changed)
    }

    pub(crate) fn age(&self, entity: Entity) -> u64 {
        self.live.get::<&Identity>(entity).map_or(u64::MAX, |identity| identity.order)
    }

    /// Puts entities oldest first, and then those that are gone, and drops repeats.
    pub fn sort_by_age(&self, entities: &mut Vec<Entity>) {
        entities.sort_by_cached_key(|&entity| (self.age(entity), entity));
        entities.dedup();
    }

    /// Copies all components, for keeping.
    pub fn pack(&self) -> PackedEcs {
        PackedEcs {
            live: self.copiers.pack(&self.live),
            aside: self.copiers.pack(&self.aside),
            copiers: self.copiers.clone(),
        }
    }

    /// Lets [`spawn`](Self::spawn) take a type.
    pub(crate) fn register<T: Component + Clone>(&mut self) {
        self.copiers.add::<T, ByClone>();
    }

    pub(crate) fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        let entity = self.live.spawn(components);
        self.mark_whole(entity);
        entity
    }

    pub(crate) fn despawn(&mut self, entity: Entity) {
        self.mark_whole(entity);
        self.live.despawn(entity).ok();
    }

    /// Despawns an entity, and returns the handle under which its components are kept.
    pub(crate) fn set_aside(&mut self, entity: Entity) -> Option<Entity> {
        self.mark_whole(entity);
        Some(self.aside.spawn(self.live.take(entity).ok()?))
    }

    pub(crate) fn put_back(&mut self, kept: Entity, entity: Entity) {
        if let Ok(components) = self.aside.take(kept) {
            self.live.spawn_at(entity, components);
        }
        self.mark_whole(entity);
    }

    pub(crate) fn aside(&mut self) -> &mut hecs::World {
        &mut self.aside
    }
}
