use std::{collections::HashMap, path::Path};

use hecs::Entity;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Component, EntityId, Error, FieldKind, Registry, Result, Transform, World, fail, files, json,
    world::MAX_DEPTH,
};

const VERSION: u64 = 1;

/// The content of a `*.scene.json` file.
///
/// Components stay in their file form, so that a save keeps those that this program cannot use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    version: u64,
    /// The entities, in the order in which their scripts run.
    #[serde(default)]
    pub entities: Vec<SceneEntity>,
}

/// One entity of a [`Scene`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
    /// Each component's fields, by the component's name.
    #[serde(default)]
    pub components: Map<String, Value>,
}

impl SceneEntity {
    /// An entity at the origin, with no other component.
    pub fn new(id: impl Into<EntityId>, name: &str) -> Self {
        let bare = Self { id: id.into(), name: name.into(), parent: None, components: Map::new() };
        bare.with(Transform::default())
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
        for absent in registry.types().iter().filter(|t| !self.components.contains_key(t.name())) {
            absent.remove(world, entity);
        }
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
        Self { version: VERSION, entities: Vec::new() }
    }
}

impl Scene {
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

    /// Adds the entities to a world. What is at fault is left out and listed.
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
            if let Err(error) = world.set_parent(entity, parent) {
                problems.push(world.blame(entity, error));
            }
            problems.extend(record.apply(world, entity, registry));
        }
        problems
    }
}
