//! Between Lua values and the engine's: vectors, rotations, entities, options and JSON.

use glam::{Quat, Vec3};
use mlua::{FromLua, Function, IntoLua, Lua, Table, Value};
use riposte_world::{Entity, EventValue, FieldKind, Result, World, fail, json};
use serde_json::Value as Json;

use crate::api::with_stage;

/// Matches the limit on numbers in components.
const LARGEST: f32 = 1e7;
const DEEPEST_TABLE: usize = 100;
const MOST_VALUES: usize = 5_000_000;

/// A number that is safe to give to the engine.
#[derive(Clone, Copy)]
pub(crate) struct Finite(pub(crate) f32);

impl FromLua for Finite {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match f32::from_lua(value, lua)? {
            number if number.abs() <= LARGEST => Ok(Self(number)),
            other => Err(mlua::Error::runtime(format!(
                "expected a number within ±{LARGEST}, found {other}"
            ))),
        }
    }
}

macro_rules! userdata {
    ($(#[$doc:meta])* $wrapper:ident($inner:ty), $name:literal, $is_usable:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct $wrapper(pub(crate) $inner);

        impl $wrapper {
            pub(crate) fn of(value: &Value) -> Option<Self> {
                value.as_userdata()?.borrow::<Self>().ok().map(|this| *this)
            }
        }

        impl IntoLua for $wrapper {
            fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
                lua.create_any_userdata(self).map(Value::UserData)
            }
        }

        impl FromLua for $wrapper {
            fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
                let found = match Self::of(&value) {
                    Some(this) if $is_usable(this.0) => return Ok(this),
                    Some(this) => format!("{:?}, which is out of range", this.0),
                    None => value.type_name().to_owned(),
                };
                Err(mlua::Error::runtime(format!("expected {}, found {found}", $name)))
            }
        }
    };
}

userdata!(Vector(Vec3), "a Vec3", |vector: Vec3| vector.abs().cmple(Vec3::splat(LARGEST)).all());
userdata!(Rotation(Quat), "a Quat", Quat::is_finite);
userdata!(
    /// The handle has a generation, so it can never come to mean a newer entity.
    Handle(Entity), "an Entity", |_| true
);

impl Handle {
    pub(crate) fn alive(self, world: &World) -> Result<Entity> {
        if !world.ecs.contains(self.0) {
            fail!("the entity has been despawned");
        }
        Ok(self.0)
    }
}

/// A table of optional settings. A misspelt one is an error, not ignored.
pub(crate) struct Options(Option<Table>);

impl Options {
    pub(crate) fn new(table: Option<Table>, known: &[&str]) -> mlua::Result<Self> {
        for pair in table.iter().flat_map(Table::pairs::<String, Value>) {
            let (name, _) = pair?;
            if !known.contains(&name.as_str()) {
                return Err(mlua::Error::runtime(format!(
                    "there is no option `{name}`; there are {}",
                    known.join(", ")
                )));
            }
        }
        Ok(Self(table))
    }

    pub(crate) fn get<T: FromLua>(&self, name: &str) -> mlua::Result<Option<T>> {
        self.0.as_ref().map_or(Ok(None), |table| table.raw_get(name))
    }
}

pub(crate) fn event_value(lua: &Lua, value: EventValue) -> mlua::Result<Value> {
    match value {
        EventValue::Number(number) => number.into_lua(lua),
        EventValue::Text(text) => text.into_lua(lua),
        EventValue::Vector(vector) => Vector(vector).into_lua(lua),
        EventValue::Entity(entity) => Handle(entity).into_lua(lua),
        _ => Ok(Value::Nil),
    }
}

/// A component's field, as the Lua type that its kind calls for.
pub(crate) fn field_to_lua(lua: &Lua, kind: &FieldKind, value: Json) -> mlua::Result<Value> {
    match kind {
        FieldKind::Vector => {
            Vector(json::from_value(value).map_err(mlua::Error::runtime)?).into_lua(lua)
        }
        FieldKind::Rotation => {
            Rotation(json::from_value(value).map_err(mlua::Error::runtime)?).into_lua(lua)
        }
        FieldKind::Entity => {
            let find = |stage: &mut crate::Stage| {
                Ok(value.as_str().and_then(|id| stage.world.entity(&id.into())))
            };
            with_stage(lua, find)?.map(Handle).into_lua(lua)
        }
        _ => json_to_lua(lua, value),
    }
}

fn json_to_lua(lua: &Lua, value: Json) -> mlua::Result<Value> {
    match value {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => number.as_f64().into_lua(lua),
        Json::String(text) => text.into_lua(lua),
        Json::Array(items) => items
            .into_iter()
            .map(|item| json_to_lua(lua, item))
            .collect::<mlua::Result<Vec<_>>>()?
            .into_lua(lua),
        Json::Object(fields) => {
            let fields =
                fields.into_iter().map(|(name, value)| Ok((name, json_to_lua(lua, value)?)));
            lua.create_table_from(fields.collect::<mlua::Result<Vec<_>>>()?)?.into_lua(lua)
        }
    }
}

/// Turns Lua data into JSON. An empty table becomes an empty list.
pub(crate) struct ToJson<'a> {
    lua: &'a Lua,
    values: usize,
    /// The functions met so far. Each stands in the JSON as `#<its number>()`.
    pub(crate) functions: Vec<Function>,
}

impl<'a> ToJson<'a> {
    pub(crate) fn new(lua: &'a Lua) -> Self {
        Self { lua, values: 0, functions: Vec::new() }
    }

    pub(crate) fn convert(&mut self, value: &Value, depth: usize) -> mlua::Result<Json> {
        self.values += 1;
        if depth > DEEPEST_TABLE || self.values > MOST_VALUES {
            return Err(mlua::Error::runtime(
                "the table is too large or too deep; does it contain itself?",
            ));
        }
        Ok(match value {
            Value::Boolean(flag) => (*flag).into(),
            Value::Integer(number) => (*number).into(),
            Value::Number(number) => (*number).into(),
            Value::String(text) => text.to_str()?.to_owned().into(),
            Value::Function(function) => {
                self.functions.push(function.clone());
                format!("#{}()", self.functions.len()).into()
            }
            Value::Table(table) => self.table(table, depth + 1)?,
            other => match (Vector::of(other), Rotation::of(other), Handle::of(other)) {
                (Some(vector), ..) => json::to_value(&vector.0),
                (_, Some(rotation), _) => json::to_value(&rotation.0),
                (.., Some(handle)) => with_stage(self.lua, |stage| {
                    Ok(json::to_value(&stage.world.id(handle.alive(&stage.world)?)))
                })?,
                _ => {
                    return Err(mlua::Error::runtime(format!(
                        "a {} cannot be stored",
                        other.type_name()
                    )));
                }
            },
        })
    }

    fn table(&mut self, table: &Table, depth: usize) -> mlua::Result<Json> {
        if table.raw_len() > 0 || table.is_empty() {
            return table.sequence_values().map(|item| self.convert(&item?, depth)).collect();
        }
        // Lua's own order differs between runs.
        let mut fields = table.pairs::<String, Value>().collect::<mlua::Result<Vec<_>>>()?;
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        fields.into_iter().map(|(name, value)| Ok((name, self.convert(&value, depth)?))).collect()
    }
}
