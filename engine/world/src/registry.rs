use hecs::Entity;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Camera, DayCycle, Environment, Error, Field, FieldValue, FieldValues, LightVolume, Path,
    PointLight, Probe, Result, Sound, SpotLight, Sun, Transform, Widget, World,
    ecs::{ByClone, Duplicate},
    fail, field,
    field_value::{build, values_of},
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
    default_values: FieldValues,
    values: fn(&World, Entity) -> Option<FieldValues>,
    write: fn(&mut World, Entity, &FieldValues) -> Result<()>,
    parse: fn(&FieldValues) -> Result<()>,
    remove: fn(&mut World, Entity),
}

fn to_json(values: FieldValues) -> Map<String, Value> {
    values.into_iter().map(|(name, value)| (name.into(), value.to_json())).collect()
}

fn parse<T: Component>(values: &FieldValues) -> Result<T> {
    build(values).map_err(|error| error.within(T::NAME))
}

/// Copies what a file would hold of a component.
struct ByFields;

impl<T: Component> Duplicate<T> for ByFields {
    fn duplicate(component: &T) -> T {
        build(&values_of(component)).expect("a component can be made from its own fields")
    }
}

impl ComponentType {
    fn of<T: Component, D: Duplicate<T>>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        let properties = schema["properties"].as_object().into_iter().flatten();
        Self {
            name: T::NAME,
            doc: field::doc_of(&schema),
            fields: properties.map(|(name, schema)| Field::from_schema(name, schema)).collect(),
            defaults: to_json(values_of(&T::default())),
            default_values: values_of(&T::default()),
            values: |world, entity| Some(values_of(&*world.ecs.get::<&T>(entity).ok()?)),
            is_on: |world, entity| world.ecs.satisfies::<&T>(entity),
            owners: World::in_order::<&T>,
            text: |world, entity| {
                Some(serde_json::to_string(&*world.ecs.get::<&T>(entity).ok()?).unwrap_or_default())
            },
            write: |world, entity, fields| {
                world.ecs.insert_copied::<T, D>(entity, parse::<T>(fields)?).ok();
                Ok(())
            },
            parse: |fields| parse::<T>(fields).map(drop),
            remove: |world, entity| drop(world.ecs.remove_one::<T>(entity)),
        }
    }

    /// Describes a struct that is in no registry, such as the content of a file.
    pub fn describing<T: Component>() -> Self {
        Self::of::<T, ByFields>()
    }

    /// Makes the struct of some fields in their file form, with the rest at their defaults.
    pub fn build<T: Component>(&self, given: &Map<String, Value>) -> Result<T> {
        let mut whole = self.defaults.clone();
        for (name, value) in given {
            let accepted = self.field(name)?.kind.accept(value);
            whole.insert(name.clone(), accepted.map_err(|error| error.within(name))?);
        }
        crate::json::from_value(whole.into())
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

    /// The values of an entity's component, if it has one.
    pub fn values(&self, world: &World, entity: Entity) -> Option<FieldValues> {
        (self.values)(world, entity)
    }

    /// Sets the given fields, adding the component if need be. On an error nothing changes.
    pub fn set(
        &self,
        world: &mut World,
        entity: Entity,
        given: impl IntoIterator<Item = (impl AsRef<str>, FieldValue)>,
    ) -> Result<()> {
        let under = self.values(world, entity).unwrap_or_else(|| self.default_values.clone());
        (self.write)(world, entity, &self.lay_over(under, given)?)
    }

    /// An entity's component in its file form, if it has one.
    pub fn read(&self, world: &World, entity: Entity) -> Option<Map<String, Value>> {
        self.values(world, entity).map(to_json)
    }

    /// As [`set`](Self::set), with the fields in their file form.
    pub fn update(&self, world: &mut World, entity: Entity, fields: &Value) -> Result<()> {
        self.set(world, entity, self.given(fields)?)
    }

    /// Sets the given fields, and the rest to their defaults. On an error nothing changes.
    pub fn replace(&self, world: &mut World, entity: Entity, fields: &Value) -> Result<()> {
        let values = self.lay_over(self.default_values.clone(), self.given(fields)?)?;
        (self.write)(world, entity, &values)
    }

    /// Refuses what [`replace`](Self::replace) would.
    pub fn check(&self, fields: &Value) -> Result<()> {
        (self.parse)(&self.lay_over(self.default_values.clone(), self.given(fields)?)?)
    }

    fn given<'a>(
        &self,
        fields: &'a Value,
    ) -> Result<impl Iterator<Item = (&'a str, FieldValue)> + use<'a>> {
        let Some(fields) = fields.as_object() else {
            fail!("{} must be an object of fields, not {fields}", self.name);
        };
        Ok(fields.iter().map(|(name, value)| (name.as_str(), FieldValue::Other(value.clone()))))
    }

    fn lay_over(
        &self,
        mut values: FieldValues,
        given: impl IntoIterator<Item = (impl AsRef<str>, FieldValue)>,
    ) -> Result<FieldValues> {
        for (name, value) in given {
            let name = name.as_ref();
            let place = |error: Error| error.within(format_args!("{}.{name}", self.name));
            let value = self.field(name)?.kind.accept_value(value).map_err(place)?;
            match values.iter_mut().find(|(known, _)| known == name) {
                Some((_, old)) => *old = value,
                None => values.push((name.to_owned().into(), value)),
            }
        }
        Ok(values)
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
        registry.add::<Transform>().add::<Camera>().add::<Sun>();
        registry.add::<PointLight>().add::<SpotLight>().add::<Probe>();
        registry.add::<LightVolume>().add::<Environment>().add::<DayCycle>().add::<Path>();
        registry.add::<Sound>().add::<Widget>();
        registry
    }
}

impl Registry {
    /// Adds a kind of component, replacing any of the same name. Snapshots clone it.
    pub fn add<T: Component + Clone>(&mut self) -> &mut Self {
        self.add_type(ComponentType::of::<T, ByClone>())
    }

    /// The same for one that need not be `Clone`. Snapshots copy the fields that serde sees.
    pub fn register<T: Component>(&mut self) -> &mut Self {
        self.add_type(ComponentType::of::<T, ByFields>())
    }

    fn add_type(&mut self, new: ComponentType) -> &mut Self {
        self.types.retain(|known| known.name != new.name);
        self.types.push(new);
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
