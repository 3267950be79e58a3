//! From the saved form to Lua values.

use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Table, Value};
use serde_json::Value as Json;

use super::SavedTable;
use crate::{host::Host, vm::Packed};

fn read_number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value["$number"].as_str()?.parse().ok())
}

fn read_numbers<const N: usize>(value: &Json) -> Option<[f32; N]> {
    let numbers = value.as_array()?.iter().map(|item| Some(read_number(item)? as f32));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn damaged(value: &Json) -> mlua::Error {
    let text = value.to_string();
    mlua::Error::runtime(format!("{} is not a saved value", &text[..text.floor_char_boundary(200)]))
}

/// Refuses a finalizer, as the scripts' own `setmetatable` does.
pub(super) fn set_metatable(table: &Table, metatable: Option<Table>) -> mlua::Result<()> {
    if let Some(metatable) = &metatable
        && !metatable.raw_get::<Value>("__gc")?.is_nil()
    {
        return Err(mlua::Error::runtime("`__gc` is not supported"));
    }
    table.set_metatable(metatable)
}

pub(crate) struct Decoder<'a> {
    lua: &'a Lua,
    host: &'a Host,
    /// What `{"$table": PLACE}` refers to, from 1.
    listed: Table,
}

impl<'a> Decoder<'a> {
    /// Makes the listed tables, and replaces the contents of `target` with those of `data`.
    /// Metatables come [later](Self::link), since they may need files to be run.
    pub(crate) fn new(
        (lua, host): (&'a Lua, &'a Host),
        tables: &[SavedTable],
        data: &Json,
        target: &Table,
    ) -> mlua::Result<Self> {
        let decoder = Self { lua, host, listed: lua.create_table()? };
        let own_place = data["$table"].as_u64().filter(|&place| place < tables.len() as u64);
        target.clear()?;
        for place in 0..tables.len() as u64 {
            let table = if Some(place) == own_place { target.clone() } else { lua.create_table()? };
            decoder.listed.raw_push(table)?;
        }
        for (place, saved) in tables.iter().enumerate().filter(|(_, it)| it.name.is_none()) {
            decoder.fill(&decoder.listed(place)?, &saved.contents)?;
        }
        if own_place.is_none() && !data.is_null() {
            decoder.fill(target, data)?;
        }
        Ok(decoder)
    }

    fn object(&self, place: usize) -> mlua::Result<Value> {
        let object: Option<Value> = self.listed.raw_get(place.saturating_add(1))?;
        object.ok_or_else(|| mlua::Error::runtime(format!("there is no saved table {place}")))
    }

    fn listed(&self, place: usize) -> mlua::Result<Table> {
        self.lua.unpack(self.object(place)?)
    }

    /// Finds the objects of files, and gives the listed tables their metatables.
    pub(crate) fn link(&self, tables: &[SavedTable]) -> mlua::Result<()> {
        for (place, saved) in tables.iter().enumerate() {
            if let Some(name) = &saved.name {
                self.listed.raw_set(place + 1, self.host.find_object(name)?)?;
            }
        }
        for (place, saved) in tables.iter().enumerate() {
            let Value::Table(table) = self.object(place)? else { continue };
            for (key, other) in &saved.objects {
                if table.raw_get::<Value>(key.as_str())?.is_nil() {
                    table.raw_set(key.as_str(), self.object(*other)?)?;
                }
            }
        }
        for (place, saved) in tables.iter().enumerate() {
            if let Some(metatable) = saved.metatable {
                set_metatable(&self.listed(place)?, Some(self.listed(metatable)?))?;
            }
        }
        Ok(())
    }

    /// An entity that is gone comes back as a handle that is not alive.
    pub(crate) fn decode(&self, value: &Json) -> mlua::Result<Value> {
        let lua = self.lua;
        let first = value.as_object().and_then(|fields| fields.iter().next());
        match (value, first.map(|(name, inner)| (name.as_str(), inner))) {
            (Json::Null, _) => Ok(Value::Nil),
            (Json::Bool(flag), _) => flag.into_lua(lua),
            (Json::Number(number), _) => {
                number.as_i64().map_or(number.as_f64().into_lua(lua), |whole| whole.into_lua(lua))
            }
            (Json::String(text), _) => text.as_str().into_lua(lua),
            (_, Some(("$number", _))) => {
                read_number(value).ok_or_else(|| damaged(value))?.into_lua(lua)
            }
            (_, Some(("$bytes", bytes))) => {
                let bytes = serde_json::from_value::<Vec<u8>>(bytes.clone());
                lua.create_string(bytes.map_err(|_| damaged(value))?).map(Value::String)
            }
            (_, Some(("$vec3", parts))) => {
                let parts = read_numbers(parts).ok_or_else(|| damaged(value))?;
                Packed::Vector(Vec3::from(parts)).into_lua(lua)
            }
            (_, Some(("$quat", parts))) => {
                let parts = read_numbers(parts).ok_or_else(|| damaged(value))?;
                Packed::Rotation(Quat::from_array(parts)).into_lua(lua)
            }
            (_, Some(("$entity", id))) => {
                Packed::Entity(self.host.saved_entity(id.as_str().map(Into::into))).into_lua(lua)
            }
            (_, Some(("$table", place))) => {
                let place = place.as_u64().and_then(|place| place.try_into().ok());
                self.listed(place.ok_or_else(|| damaged(value))?).map(Value::Table)
            }
            _ => {
                let table = lua.create_table()?;
                self.fill(&table, value).map(|()| Value::Table(table))
            }
        }
    }

    fn fill(&self, table: &Table, contents: &Json) -> mlua::Result<()> {
        match (contents, contents.get("$pairs")) {
            (Json::Array(items), _) => {
                for (item, place) in items.iter().zip(1_i64..) {
                    table.raw_set(place, self.decode(item)?)?;
                }
            }
            (_, Some(Json::Array(pairs))) => {
                for pair in pairs {
                    table.raw_set(self.decode(&pair[0])?, self.decode(&pair[1])?)?;
                }
            }
            (Json::Object(fields), _) if fields.keys().all(|name| !name.starts_with('$')) => {
                for (name, item) in fields {
                    table.raw_set(name.as_str(), self.decode(item)?)?;
                }
            }
            _ => return Err(damaged(contents)),
        }
        Ok(())
    }
}
