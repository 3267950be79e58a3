mod presenting;
mod remains;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fmt,
    sync::Arc,
};

use glam::Affine3A;
use hecs::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Anchor, ChangeCursor, Displayed, Ecs, Error, Events, Result, Transform, fail,
    transform::Previous,
};

/// The most ancestors that an entity may have.
pub(crate) const MAX_DEPTH: usize = 256;
const SPAWNED: &str = "spawned-";

/// The name by which files refer to an entity. It is unique in its scene and never changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[schemars(extend("kind" = "entity"))]
pub struct EntityId(Arc<str>);

impl EntityId {
    /// The id as files spell it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a running game has made it up, and no file.
    pub fn is_spawned(&self) -> bool {
        self.0.starts_with(SPAWNED)
    }

    /// The id that an entity of a prefab gets when the entity with this id places that prefab.
    #[must_use]
    pub fn member(&self, inner: &Self) -> Self {
        Self(format!("{self}/{inner}").into())
    }

    /// Each way to read this id as a placer's and a member's, outermost placer first.
    pub fn placers(&self) -> impl Iterator<Item = (Self, Self)> {
        self.0.match_indices('/').map(|(at, _)| (self.0[..at].into(), self.0[at + 1..].into()))
    }
}

/// As plain text, so that an error's path shows an id that is a key.
impl<'a> Deserialize<'a> for EntityId {
    fn deserialize<D: serde::Deserializer<'a>>(text: D) -> Result<Self, D::Error> {
        Arc::deserialize(text).map(Self)
    }
}

impl From<&str> for EntityId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Clone)]
pub(crate) struct Identity {
    id: EntityId,
    name: Arc<str>,
    tags: Vec<Arc<str>>,
    pub(crate) order: u64,
}

/// Entities by a name or tag, oldest first.
#[derive(Clone, Default)]
struct Index(BTreeMap<(Arc<str>, u64), Entity>);

impl Index {
    fn find(&self, text: &str) -> impl Iterator<Item = Entity> + use<'_> {
        let text = Arc::<str>::from(text);
        self.0.range((text.clone(), 0)..=(text, u64::MAX)).map(|(_, &entity)| entity)
    }
}

/// The component of an entity that has a parent. [`World::set_parent`] changes it.
// The number is the child's key among that one's `Children`.
#[derive(Clone)]
pub struct Parent(pub(crate) Entity, u64);

impl Parent {
    /// The entity that the owner's transform is relative to.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// The component that changes when an entity gains or loses a child. [`World::children`] reads it.
// By the revision of the hierarchy at which each was attached, so that any one leaves cheaply.
#[derive(Clone, Default)]
pub struct Children(BTreeMap<u64, Entity>);

/// Entities with ids, names, transforms and a hierarchy, and the events of this tick.
#[derive(Clone, Default)]
pub struct World {
    /// The components. Spawn and despawn through the `World`, which keeps ids and parents right.
    pub ecs: Ecs,
    /// What has happened in this tick.
    pub events: Events,
    /// What belongs to the scene and to no entity.
    pub resources: crate::Resources,
    by_id: HashMap<EntityId, Entity>,
    /// Ids from older saved games, each with the one that its entity has now.
    former_ids: HashMap<EntityId, EntityId>,
    by_name: Index,
    by_tag: Index,
    spawned: u64,
    hierarchy_revision: u64,
    remains: remains::Remains,
    /// The transforms that have been remembered to interpolate from.
    remembered: ChangeCursor,
    presented: presenting::Presented,
    pub(crate) between_ticks: f32,
}

impl World {
    /// The most entities that scripts and prefabs may bring a world to.
    pub const MOST_ENTITIES: usize = 500_000;

    /// Adds an entity with an id of its own.
    pub fn spawn(&mut self, name: &str, transform: Transform) -> Entity {
        let id = self.unused_id();
        self.spawn_with_id(id, name, transform).unwrap_or(Entity::DANGLING)
    }

    /// An id for the next entity, which none has or has had in this world.
    pub fn unused_id(&mut self) -> EntityId {
        loop {
            let id = EntityId::from(format!("{SPAWNED}{}", self.spawned).as_str());
            if !self.by_id.contains_key(&id) {
                return id;
            }
            self.spawned += 1;
        }
    }

    pub(crate) fn spawn_with_id(
        &mut self,
        id: EntityId,
        name: &str,
        at: Transform,
    ) -> Result<Entity> {
        if self.by_id.contains_key(&id) {
            fail!("the id `{id}` is used twice");
        }
        let (name, order) = (Arc::<str>::from(name), self.spawned);
        let identity = Identity { id: id.clone(), name: name.clone(), tags: Vec::new(), order };
        let parts = (identity, at, Previous(None), Displayed(at.to_matrix()), Children::default());
        if self.by_id.is_empty() {
            self.ecs.register::<Identity>();
            self.ecs.register::<Transform>();
            self.ecs.register::<Previous>();
            self.ecs.register::<Displayed>();
            self.ecs.register::<Children>();
        }
        let entity = self.ecs.spawn(parts);
        self.by_id.insert(id, entity);
        self.by_name.0.insert((name, order), entity);
        self.spawned += 1;
        Ok(entity)
    }

    /// Removes an entity and all below it.
    pub fn despawn(&mut self, entity: Entity) {
        self.leave_parent(entity);
        for gone in self.unlist_subtree(entity) {
            self.ecs.despawn(gone);
        }
    }

    /// Takes an entity and all below it out of the indexes, and returns them.
    fn unlist_subtree(&mut self, entity: Entity) -> Vec<Entity> {
        let (mut pending, mut unlisted) = (vec![entity], Vec::new());
        while let Some(entity) = pending.pop() {
            if let Ok((identity, children)) =
                self.ecs.query_one_mut::<(&Identity, &Children)>(entity)
            {
                self.by_id.remove(&identity.id);
                self.by_name.0.remove(&(identity.name.clone(), identity.order));
                for tag in &identity.tags {
                    self.by_tag.0.remove(&(tag.clone(), identity.order));
                }
                pending.extend(children.0.values());
                unlisted.push(entity);
            }
        }
        unlisted
    }

    /// Removes every entity. Their handles stay dead, which a new world could not promise.
    pub fn despawn_all(&mut self) {
        self.forget_remains();
        self.former_ids.clear();
        for entity in self.in_order::<()>() {
            self.despawn(entity);
        }
    }

    /// How many entities it has ever had. Ids for new ones count on from there.
    pub fn spawn_count(&self) -> u64 {
        self.spawned
    }

    /// Keeps new ids clear of those of another world, which had spawned this many.
    pub fn count_on_from(&mut self, spawn_count: u64) {
        self.spawned = self.spawned.max(spawn_count.min(u64::MAX / 2));
    }

    /// Lets [`entity`](Self::entity) find entities by ids that they once had, until all are despawned.
    pub fn set_former_ids(&mut self, former_ids: HashMap<EntityId, EntityId>) {
        self.former_ids = former_ids;
    }

    /// A handle that no entity has, or will have.
    pub fn dead_handle(&mut self) -> Entity {
        let entity = self.ecs.spawn(());
        self.ecs.despawn(entity);
        entity
    }

    /// Adds or replaces a component. Does nothing if the entity is gone.
    pub fn insert(&mut self, entity: Entity, component: impl hecs::Component + Clone) {
        self.ecs.insert_one(entity, component).ok();
    }

    /// The entity with an id.
    pub fn entity(&self, id: &EntityId) -> Option<Entity> {
        self.by_id.get(id).or_else(|| self.by_id.get(self.former_ids.get(id)?)).copied()
    }

    /// An entity's id.
    pub fn id(&self, entity: Entity) -> Option<EntityId> {
        Some(self.ecs.get::<&Identity>(entity).ok()?.id.clone())
    }

    /// Every entity's id, in no order.
    pub fn ids(&self) -> impl Iterator<Item = &EntityId> {
        self.by_id.keys()
    }

    /// An entity's name.
    pub fn name(&self, entity: Entity) -> Option<String> {
        Some(self.ecs.get::<&Identity>(entity).ok()?.name.to_string())
    }

    /// Changes an entity's name.
    pub fn rename(&mut self, entity: Entity, name: &str) {
        if let Ok(who) = self.ecs.query_one_mut::<&mut Identity>(entity) {
            self.by_name.0.remove(&(std::mem::replace(&mut who.name, name.into()), who.order));
            self.by_name.0.insert((who.name.clone(), who.order), entity);
        }
    }

    /// An entity's tags.
    pub fn tags(&self, entity: Entity) -> Vec<String> {
        let who = self.ecs.get::<&Identity>(entity);
        who.iter().flat_map(|who| &who.tags).map(|tag| tag.to_string()).collect()
    }

    /// Gives an entity a tag, or takes it off.
    pub fn set_tag(&mut self, entity: Entity, tag: &str, has_it: bool) {
        if let Ok(who) = self.ecs.query_one_mut::<&mut Identity>(entity) {
            let key = (Arc::<str>::from(tag), who.order);
            if !has_it {
                who.tags.retain(|own| **own != *tag);
                self.by_tag.0.remove(&key);
            } else if self.by_tag.0.insert(key.clone(), entity).is_none() {
                who.tags.push(key.0);
            }
        }
    }

    /// The oldest entity with a name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.named(name).next()
    }

    /// The entities with a name, oldest first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.by_name.find(name)
    }

    /// The entities with a tag, oldest first.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.by_tag.find(tag)
    }

    /// The entities that match a query, oldest first: scene order, then order of spawning.
    pub fn in_order<Q: hecs::Query>(&self) -> Vec<Entity> {
        let mut matching = self.ecs.query::<(&Identity, Entity)>().with::<Q>();
        let mut found: Vec<_> = matching.iter().map(|(who, entity)| (who.order, entity)).collect();
        found.sort_unstable();
        found.into_iter().map(|(_, entity)| entity).collect()
    }

    /// Smaller for an older entity, and largest for one that is gone.
    pub fn age(&self, entity: Entity) -> u64 {
        self.ecs.age(entity)
    }

    /// Adds to an error the entity that it is about.
    pub fn blame(&self, entity: Entity, error: Error) -> Error {
        match self.ecs.get::<&Identity>(entity) {
            Ok(who) if who.name.is_empty() => error.within(format_args!("entity `{}`", who.id)),
            Ok(who) => error.within(format_args!("entity `{}`", who.name)),
            Err(_) => error,
        }
    }

    /// An entity's parent.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        Some(self.ecs.get::<&Parent>(entity).ok()?.0)
    }

    /// An entity's children, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        self.ecs
            .get::<&Children>(entity)
            .map(|children| children.0.values().copied().collect())
            .unwrap_or_default()
    }

    /// Adds to a list all that lies below its entities. Those that are added come once.
    pub fn add_descendants(&self, entities: &mut Vec<Entity>) {
        let (children, mut opened) = (self.ecs.view::<&Children>(), HashSet::new());
        let mut next = 0;
        while let Some(&entity) = entities.get(next) {
            if let Some(below) = children.get(entity)
                && !below.0.is_empty()
                && opened.insert(entity)
            {
                entities.extend(below.0.values());
            }
            next += 1;
        }
    }

    /// Grows whenever any entity gains or loses a child.
    pub fn hierarchy_revision(&self) -> u64 {
        self.hierarchy_revision
    }

    /// The entity itself, then its parent, and so on to the root.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> + '_ {
        std::iter::successors(Some(entity), |&below| self.parent(below))
    }

    /// Moves an entity in the hierarchy, keeping its local transform.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        if let Some(parent) = parent {
            if !self.ecs.contains(parent) || !self.ecs.contains(child) {
                fail!("the parent or the child no longer exists");
            }
            if self.lineage(parent).any(|above| above == child) {
                fail!("an entity cannot be its own ancestor");
            }
            if self.lineage(parent).count() + self.levels_below(child) > MAX_DEPTH {
                fail!("entities are nested deeper than the limit of {MAX_DEPTH}");
            }
        }
        self.detach(child);
        if let Some(parent) = parent {
            self.insert(child, Parent(parent, self.hierarchy_revision));
            if let Ok(children) = self.ecs.query_one_mut::<&mut Children>(parent) {
                children.0.insert(self.hierarchy_revision, child);
                self.hierarchy_revision += 1;
            }
        }
        Ok(())
    }

    fn levels_below(&self, entity: Entity) -> usize {
        let below = self.children(entity).into_iter();
        below.map(|child| 1 + self.levels_below(child)).max().unwrap_or(0)
    }

    fn detach(&mut self, child: Entity) {
        self.leave_parent(child);
        self.ecs.remove_one::<Parent>(child).ok();
    }

    /// Takes an entity from its parent's children. It still names that parent.
    fn leave_parent(&mut self, child: Entity) {
        if let Ok(&Parent(parent, key)) = self.ecs.query_one_mut::<&Parent>(child)
            && let Ok(children) = self.ecs.query_one_mut::<&mut Children>(parent)
        {
            children.0.remove(&key);
            self.hierarchy_revision += 1;
        }
    }

    /// An entity's transform relative to its parent; the identity if it is gone.
    pub fn transform(&self, entity: Entity) -> Transform {
        self.ecs.get::<&Transform>(entity).map(|transform| *transform).unwrap_or_default()
    }

    /// An entity's transform in the world, as of now.
    pub fn world_transform(&self, entity: Entity) -> Affine3A {
        let local = self.transform(entity).to_matrix();
        if self.parent(entity).is_some() { self.parent_space(entity) * local } else { local }
    }

    /// The world transform that an entity's own is relative to.
    pub fn parent_space(&self, entity: Entity) -> Affine3A {
        let (mut space, mut below) = (Affine3A::IDENTITY, entity);
        while let Some(parent) = self.parent(below) {
            if let Ok(anchor) = self.ecs.get::<&Anchor>(below) {
                space = anchor.simulated * space;
            }
            (space, below) = (self.transform(parent).to_matrix() * space, parent);
        }
        space
    }

    /// The local transform that would put an entity at `wanted` in the world.
    /// Under a parent that is scaled to nothing, that is its present one.
    pub fn local_for(&self, entity: Entity, wanted: Transform) -> Transform {
        if self.parent(entity).is_none() {
            return wanted;
        }
        let local = self.parent_space(entity).inverse() * wanted.to_matrix();
        if local.is_finite() { Transform::from_matrix(&local) } else { self.transform(entity) }
    }

    /// Moves and turns an entity to a place in the world, keeping its scale.
    pub fn place(&mut self, entity: Entity, position: glam::Vec3, rotation: glam::Quat) {
        let local = self.local_for(entity, Transform { rotation, ..Transform::at(position) });
        if let Ok(transform) = self.ecs.query_one_mut::<&mut Transform>(entity) {
            (transform.position, transform.rotation) = (local.position, local.rotation);
        }
    }

    /// Starts a tick: remembers transforms to interpolate from.
    pub fn begin_tick(&mut self) {
        let moved = self.ecs.changed_in_any_order::<&Transform>(&mut self.remembered);
        let mut all = self.ecs.view_mut::<(&Transform, &mut Previous)>();
        let remember = |(now, previous): (&Transform, &mut Previous)| previous.0 = Some(*now);
        let Some(moved) = moved else { return all.iter_mut().for_each(remember) };
        for entity in moved {
            if let Some(both) = all.get_mut(entity) {
                remember(both);
            }
        }
    }
}
