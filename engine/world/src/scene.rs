use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use hecs::Entity;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Component, EntityId, Error, FieldKind, Registry, Result, Transform, World, fail, files, json,
    world::MAX_DEPTH,
};

const VERSION: u64 = 1;

/// The content of a `*.scene.json` or `*.prefab.json` file.
///
/// Components stay in their file form, so that a save keeps those that this program cannot use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    version: u64,
    /// The entities, in the order in which their scripts run.
    #[serde(default)]
    pub entities: Vec<SceneEntity>,
    /// Kept for a save, and reported when the scene is expanded.
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

/// One entity of a [`Scene`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEntity {
    /// How other entities refer to this one.
    pub id: EntityId,
    /// What people and scripts call it. It need not be unique.
    #[serde(default)]
    pub name: String,
    /// The entity that its transform is relative to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<EntityId>,
    /// Words that scripts find it by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The path of a prefab that it is the root of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefab: Option<String>,
    /// Each component's fields, by the component's name. They lie over those of a prefab's root.
    #[serde(default)]
    pub components: Map<String, Value>,
    /// The same for the prefab's other entities, by their ids in it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: BTreeMap<EntityId, Map<String, Value>>,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

impl SceneEntity {
    /// An entity at the origin, with no other component.
    pub fn new(id: impl Into<EntityId>, name: &str) -> Self {
        Self::bare(id.into(), name).with(Transform::default())
    }

    /// An entity that places a prefab as it is.
    pub fn placing(id: impl Into<EntityId>, prefab: &str) -> Self {
        Self { prefab: Some(prefab.into()), ..Self::bare(id.into(), "") }
    }

    fn bare(id: EntityId, name: &str) -> Self {
        let (parent, tags, prefab, components, overrides, unknown) = Default::default();
        Self { id, name: name.into(), parent, tags, prefab, components, overrides, unknown }
    }

    /// A live entity as it is now, without its references to entities that are gone.
    pub fn capture(world: &World, entity: Entity, registry: &Registry) -> Option<Self> {
        let mut record = Self::bare(world.id(entity)?, &world.name(entity)?);
        record.parent = world.parent(entity).and_then(|parent| world.id(parent));
        record.tags = world.tags(entity);
        let read =
            |it: &crate::ComponentType| Some((it.name().into(), it.read(world, entity)?.into()));
        record.components = registry.types().iter().filter_map(read).collect();
        record.map_references(registry, |id| world.entity(id).map(|_| id.clone()));
        Some(record)
    }

    /// What messages call it: its name or, with none, its id.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    /// Adds or replaces a component.
    #[must_use]
    pub fn with<T: Component>(mut self, component: T) -> Self {
        self.components.insert(T::NAME.into(), json::to_value(&component));
        self
    }

    /// Gives a live entity this name and exactly these components, and lists those at fault.
    /// The entities that it refers to must exist.
    pub fn apply(&self, world: &mut World, entity: Entity, registry: &Registry) -> Vec<Error> {
        world.rename(entity, &self.name);
        world.tags(entity).iter().for_each(|tag| world.set_tag(entity, tag, false));
        for absent in registry.types().iter().filter(|t| !self.components.contains_key(t.name())) {
            absent.remove(world, entity);
        }
        self.add_to(world, entity, registry)
    }

    fn add_to(&self, world: &mut World, entity: Entity, registry: &Registry) -> Vec<Error> {
        self.tags.iter().for_each(|tag| world.set_tag(entity, tag, true));
        let mut problems = Vec::new();
        for (name, fields) in &self.components {
            if let Err(error) = apply_component(name, fields, world, entity, registry) {
                problems.push(world.blame(entity, error));
            }
        }
        problems
    }
}

fn apply_component(
    name: &str,
    fields: &Value,
    world: &mut World,
    entity: Entity,
    registry: &Registry,
) -> Result<()> {
    let component = registry.get(name)?;
    component.replace(world, entity, fields)?;
    for field in component.fields().iter().filter(|field| field.kind == FieldKind::Entity) {
        if let Some(id) = fields[&field.name].as_str()
            && world.entity(&id.into()).is_none()
        {
            fail!("{name}.{}: no entity has the id `{id}`", field.name);
        }
    }
    Ok(())
}

impl Default for Scene {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl Scene {
    /// The same file with other entities in it.
    #[must_use]
    pub fn with_entities(&self, entities: Vec<SceneEntity>) -> Self {
        Self { version: self.version, entities, unknown: self.unknown.clone() }
    }

    /// A scene of some entities.
    pub fn of(entities: Vec<SceneEntity>) -> Self {
        Self { version: VERSION, entities, unknown: Map::new() }
    }

    /// Reads a scene file, checking its version, ids and hierarchy.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Parses the text of a scene file, checking its version, ids and hierarchy.
    pub fn parse(text: &str) -> Result<Self> {
        let scene: Self = json::parse_versioned(text, VERSION)?;
        scene.check_hierarchy()?;
        Ok(scene)
    }

    /// Refuses ids that repeat, and parents that are missing, circular or nested too deep.
    pub fn check_hierarchy(&self) -> Result<()> {
        let mut parents = HashMap::with_capacity(self.entities.len());
        for entity in &self.entities {
            if parents.insert(&entity.id, entity.parent.as_ref()).is_some() {
                fail!("the id `{}` is used twice; give each entity its own", entity.id);
            }
        }
        // What is inside a prefab is not known here, so such a parent stands for the prefab's placer.
        let placers: HashMap<_, _> =
            self.entities.iter().filter(|it| it.prefab.is_some()).map(|it| (&it.id, it)).collect();
        for parent in self.entities.iter().filter_map(|it| it.parent.as_ref()) {
            if let Some(placer) = parent.placers().find_map(|(placer, _)| placers.get(&placer)) {
                parents.entry(parent).or_insert(Some(&placer.id));
            }
        }
        for SceneEntity { id, parent, .. } in &self.entities {
            let (mut above, mut depth) = (parent.as_ref(), 0);
            while let Some(ancestor) = above {
                depth += 1;
                above = match parents.get(ancestor) {
                    None => fail!("entity `{id}`: no entity has its ancestor's id, `{ancestor}`"),
                    _ if ancestor == id => fail!("entity `{id}` is its own ancestor"),
                    _ if depth > MAX_DEPTH => {
                        fail!(
                            "entity `{id}`: its parents form a loop, or more than {MAX_DEPTH} levels"
                        )
                    }
                    Some(next) => *next,
                };
            }
        }
        Ok(())
    }

    /// The text of the scene's file.
    pub fn to_text(&self) -> String {
        json::to_text(&json::to_value(self))
    }

    /// Writes the scene's file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, self.to_text().as_bytes())
    }

    /// Adds the entities to a world, once prefabs have been [expanded](Self::expand). What is at fault is left out and listed.
    #[must_use]
    pub fn spawn(&self, world: &mut World, registry: &Registry) -> Vec<Error> {
        let mut problems = Vec::new();
        let mut spawned = Vec::with_capacity(self.entities.len());
        for record in &self.entities {
            match world.spawn_with_id(record.id.clone(), &record.name, Transform::default()) {
                Ok(entity) => spawned.push((record, entity)),
                Err(error) => problems.push(error),
            }
        }
        for (record, entity) in spawned {
            let parent = record.parent.as_ref().and_then(|id| world.entity(id));
            if let (None, Some(id)) = (parent, &record.parent) {
                let cause = format!("no entity has its parent's id, `{id}`");
                problems.push(world.blame(entity, Error::new(cause)));
            } else if let Err(error) = world.set_parent(entity, parent) {
                problems.push(world.blame(entity, error));
            }
            problems.extend(record.add_to(world, entity, registry));
        }
        problems
    }
}
