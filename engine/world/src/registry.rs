use hecs::Entity;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{
    Serialize,
    de::{DeserializeOwned, value::MapAccessDeserializer},
};
use serde_json::{Map, Value};

use crate::{
    Camera, Environment, Error, Field, PointLight, Probe, Result, Sound, SpotLight, Sun, Transform,
    Widget, World, fail, field, json, overlay::Overlay,
};

/// A struct with named fields that scenes store, the inspector edits and Lua reads and writes.
///
/// Its doc comments become tooltips and reference pages, and `#[schemars(range(..))]` limits a
/// number wherever it comes from.
pub trait Component: hecs::Component + Default + Serialize + DeserializeOwned + JsonSchema {
    /// The name in files and in Lua, in snake case.
    const NAME: &str;
}

/// All that is known about one kind of component.
pub struct ComponentType {
    name: &'static str,
    doc: String,
    fields: Vec<Field>,
    defaults: Map<String, Value>,
    is_on: fn(&World, Entity) -> bool,
    owners: fn(&World) -> Vec<Entity>,
    text: fn(&World, Entity) -> Option<String>,
    write: fn(&mut World, Entity, Overlay) -> Result<()>,
    parse: fn(Overlay) -> Result<()>,
    remove: fn(&mut World, Entity),
}

fn fields_of(component: &impl Serialize) -> Map<String, Value> {
    match json::to_value(component) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

fn parse<T: Component>(fields: Overlay) -> Result<T> {
    serde_path_to_error::deserialize(MapAccessDeserializer::new(fields))
        .map_err(|error| Error::new(error).within(T::NAME))
}

impl ComponentType {
    fn of<T: Component>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        let properties = schema["properties"].as_object().into_iter().flatten();
        Self {
            name: T::NAME,
            doc: field::doc_of(&schema),
            fields: properties.map(|(name, schema)| Field::from_schema(name, schema)).collect(),
            defaults: fields_of(&T::default()),
            is_on: |world, entity| world.ecs.satisfies::<&T>(entity),
            owners: World::in_order::<&T>,
            text: |world, entity| {
                Some(serde_json::to_string(&*world.ecs.get::<&T>(entity).ok()?).unwrap_or_default())
            },
            write: |world, entity, fields| {
                world.insert(entity, parse::<T>(fields)?);
                Ok(())
            },
            parse: |fields| parse::<T>(fields).map(drop),
            remove: |world, entity| drop(world.ecs.remove_one::<T>(entity)),
        }
    }

    /// The name in files and in Lua.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the component is for.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// The fields, in the order of their declaration.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The field with a name.
    pub fn field(&self, name: &str) -> Result<&Field> {
        self.fields.iter().find(|field| field.name == name).ok_or_else(|| {
            let known: Vec<&str> = self.fields.iter().map(|field| field.name.as_str()).collect();
            Error::new(format!("{} has no field `{name}`; it has {}", self.name, known.join(", ")))
        })
    }

    /// The value of each field that a file leaves out.
    pub fn defaults(&self) -> &Map<String, Value> {
        &self.defaults
    }

    /// Whether an entity has one.
    pub fn is_on(&self, world: &World, entity: Entity) -> bool {
        (self.is_on)(world, entity)
    }

    /// The entities that have one, oldest first.
    pub fn owners(&self, world: &World) -> Vec<Entity> {
        (self.owners)(world)
    }

    pub(crate) fn text(&self, world: &World, entity: Entity) -> Option<String> {
        (self.text)(world, entity)
    }

    /// An entity's component in its file form, if it has one.
    pub fn read(&self, world: &World, entity: Entity) -> Option<Map<String, Value>> {
        Some(serde_json::from_str(&(self.text)(world, entity)?).unwrap_or_default())
    }

    /// Sets the given fields, adding the component if need be. On an error nothing changes.
    pub fn update(&self, world: &mut World, entity: Entity, fields: &Value) -> Result<()> {
        let Some(text) = (self.text)(world, entity) else {
            return self.replace(world, entity, fields);
        };
        let under = serde_json::from_str(&text).unwrap_or_default();
        self.lay_over(under, fields, |whole| (self.write)(world, entity, whole))
    }

    /// Sets the given fields, and the rest to their defaults. On an error nothing changes.
    pub fn replace(&self, world: &mut World, entity: Entity, fields: &Value) -> Result<()> {
        self.lay_over(Overlay::of(&self.defaults), fields, |whole| {
            (self.write)(world, entity, whole)
        })
    }

    /// Refuses what [`replace`](Self::replace) would.
    pub fn check(&self, fields: &Value) -> Result<()> {
        self.lay_over(Overlay::of(&self.defaults), fields, self.parse)
    }

    fn lay_over(
        &self,
        under: Overlay,
        fields: &Value,
        finish: impl FnOnce(Overlay) -> Result<()>,
    ) -> Result<()> {
        let Some(fields) = fields.as_object() else {
            fail!("{} must be an object of fields, not {fields}", self.name);
        };
        let accept = |(name, value): (&String, _)| {
            let place = |error: Error| error.within(format_args!("{}.{name}", self.name));
            self.field(name)?.kind.accept(value).map_err(place)
        };
        let (accepted, mut whole) = (fields.iter().map(accept).collect::<Result<Vec<_>>>()?, under);
        fields.keys().zip(&accepted).for_each(|(name, value)| whole.set(name, value));
        finish(whole)
    }

    /// Takes the component off an entity. A transform is reset instead: every entity has one.
    pub fn remove(&self, world: &mut World, entity: Entity) {
        if self.name == Transform::NAME {
            world.insert(entity, Transform::default());
        } else {
            (self.remove)(world, entity);
        }
    }
}

/// The kinds of component that files, the inspector and Lua know.
pub struct Registry {
    types: Vec<ComponentType>,
}

impl Default for Registry {
    /// Knows the components of this crate.
    fn default() -> Self {
        let mut registry = Self { types: Vec::new() };
        registry.register::<Transform>().register::<Camera>().register::<Sun>();
        registry.register::<PointLight>().register::<SpotLight>().register::<Probe>();
        registry.register::<Environment>();
        registry.register::<Sound>().register::<Widget>();
        registry
    }
}

impl Registry {
    /// Adds a kind of component, replacing any of the same name.
    pub fn register<T: Component>(&mut self) -> &mut Self {
        self.types.retain(|known| known.name != T::NAME);
        self.types.push(ComponentType::of::<T>());
        self
    }

    pub(crate) fn find(&self, name: &str) -> Option<&ComponentType> {
        self.types.iter().find(|known| known.name == name)
    }

    /// The kind with a name.
    pub fn get(&self, name: &str) -> Result<&ComponentType> {
        self.find(name).ok_or_else(|| {
            let known: Vec<&str> = self.types.iter().map(ComponentType::name).collect();
            Error::new(format!("no component is called `{name}`; there are {}", known.join(", ")))
        })
    }

    /// Every kind, in the order of registration.
    pub fn types(&self) -> &[ComponentType] {
        &self.types
    }
}
