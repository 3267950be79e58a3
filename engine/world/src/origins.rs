//! What entities were like as authored. A saved game holds only what differs from that.

use std::{collections::BTreeMap, sync::Arc};

use hecs::Entity;
use serde_json::{Map, Value};

use crate::{EntityId, Registry, SceneEntity, World};

/// An entity at one moment. Its components are text, which is small and quick to compare.
#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    id: EntityId,
    name: String,
    parent: Option<EntityId>,
    tags: Vec<String>,
    components: Box<[(&'static str, Box<str>)]>,
}

impl Baseline {
    /// A live entity as it is now.
    pub fn capture(world: &World, entity: Entity, registry: &Registry) -> Option<Self> {
        let components = registry.types().iter().filter_map(|component| {
            Some((component.name(), component.text(world, entity)?.as_str().into()))
        });
        Some(Self {
            id: world.id(entity)?,
            name: world.name(entity)?,
            parent: world.parent(entity).and_then(|parent| world.id(parent)),
            tags: world.tags(entity),
            components: components.collect(),
        })
    }

    /// The entity's id.
    pub fn id(&self) -> &EntityId {
        &self.id
    }

    /// In the form that scenes hold, with every field.
    pub fn record(&self) -> SceneEntity {
        let mut record = SceneEntity::new(self.id.clone(), &self.name);
        record.parent.clone_from(&self.parent);
        record.tags.clone_from(&self.tags);
        for (name, text) in &self.components {
            record
                .components
                .insert((*name).into(), serde_json::from_str(text).unwrap_or_default());
        }
        record
    }

    /// Feeds a hasher all of it.
    pub fn hash_into(&self, hasher: &mut impl std::hash::Hasher) {
        let texts = self.components.iter().flat_map(|(name, text)| [*name, text]);
        for text in [self.id.as_str(), &self.name].into_iter().chain(texts) {
            hasher.write(text.as_bytes());
        }
    }
}

/// The entities of a scene or of a prefab's copy, each as it was when it was spawned.
pub type Members = Arc<[(Entity, Baseline)]>;

/// A copy of a prefab that play has made.
#[derive(Clone)]
pub struct PrefabCopy {
    /// The prefab's path.
    pub prefab: String,
    /// The fields of the root's transform that were given.
    pub placement: Map<String, Value>,
    /// The root comes first.
    pub members: Members,
}

/// Where a world's entities came from. Any other was spawned empty.
#[derive(Clone, Default)]
pub struct Origins {
    /// The scene's own. None if the scene is gone, and a saved game has held all of it.
    pub scene: Option<Members>,
    /// Those of the subscenes that are here, by the ids of the entities that hold them.
    pub subscenes: BTreeMap<EntityId, Members>,
    copies: Vec<PrefabCopy>,
}

impl Origins {
    /// The entities of records that have just been spawned.
    pub fn capture(records: &[SceneEntity], world: &World, registry: &Registry) -> Members {
        let entities = records.iter().filter_map(|record| world.entity(&record.id));
        entities.filter_map(|it| Some((it, Baseline::capture(world, it, registry)?))).collect()
    }

    /// Notes a new copy.
    pub fn add_copy(&mut self, copy: PrefabCopy, world: &World) {
        // Only when the list would grow, so that the cost for each copy stays constant.
        if self.copies.len() == self.copies.capacity() {
            self.copies.retain(|copy| copy.members.iter().any(|it| world.ecs.contains(it.0)));
            self.copies.reserve(self.copies.len());
        }
        self.copies.push(copy);
    }

    /// The copies, oldest first. Some may have been despawned whole.
    pub fn copies(&self) -> &[PrefabCopy] {
        &self.copies
    }
}
