//! Lua data as JSON that gives the same data back, for saved games.
//!
//! What JSON has no form for is an object with one field, whose name starts with `$`.

use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Table, Value};
use serde_json::{Map, Value as Json, json};

use crate::{api::with_stage, convert::Tally, host::Host, vm::Packed};

/// A table can take three levels of JSON, of which files may have 128.
const DEEPEST_TABLE: usize = 32;

fn number(number: f64) -> Json {
    if number.is_finite() { number.into() } else { json!({ "$number": number.to_string() }) }
}

fn numbers(numbers: &[f32]) -> Json {
    numbers.iter().map(|&it| number(it.into())).collect()
}

pub(crate) fn encode(lua: &Lua, value: &Value) -> mlua::Result<Json> {
    encode_within(lua, value, &mut Tally::new(DEEPEST_TABLE), 0)
}

fn encode_within(lua: &Lua, value: &Value, tally: &mut Tally, depth: usize) -> mlua::Result<Json> {
    tally.add(lua, value, depth)?;
    Ok(match (value, Packed::of(value, lua)) {
        (Value::Nil, _) => Json::Null,
        (Value::Boolean(flag), _) => (*flag).into(),
        (Value::Integer(whole), _) => (*whole).into(),
        (Value::Number(fraction), _) => number(*fraction),
        (Value::String(text), _) => match text.to_str() {
            Ok(text) => (*text).into(),
            Err(_) => json!({ "$bytes": *text.as_bytes() }),
        },
        (Value::Table(table), _) => {
            let mut pairs = Vec::new();
            for key in Host::of(lua)?.sorted_keys.call::<Table>(table)?.sequence_values() {
                let key: Value = key?;
                let mut encode = |value| encode_within(lua, value, tally, depth + 1);
                let item = table.raw_get(&key)?;
                pairs.push((encode(&key)?, encode(&item)?));
            }
            plainest_form(pairs)
        }
        (_, Some(Packed::Vector(vector))) => json!({ "$vec3": numbers(&vector.to_array()) }),
        (_, Some(Packed::Rotation(turn))) => json!({ "$quat": numbers(&turn.to_array()) }),
        (_, Some(Packed::Entity(entity))) => {
            json!({ "$entity": with_stage(lua, |stage| Ok(stage.world.id(entity)))? })
        }
        (other, packed) => {
            let kind = packed.map_or(other.type_name(), |it| it.kind().name());
            return Err(mlua::Error::runtime(format!("a {kind} cannot be saved")));
        }
    })
}

fn plainest_form(pairs: Vec<(Json, Json)>) -> Json {
    let name = |key: &Json| key.as_str().filter(|name| !name.starts_with('$')).map(str::to_owned);
    if pairs.iter().zip(1_u64..).all(|((key, _), place)| key.as_u64() == Some(place)) {
        pairs.into_iter().map(|(_, item)| item).collect()
    } else if pairs.iter().all(|(key, _)| name(key).is_some()) {
        pairs
            .into_iter()
            .filter_map(|(key, item)| Some((name(&key)?, item)))
            .collect::<Map<_, _>>()
            .into()
    } else {
        json!({ "$pairs": pairs })
    }
}

fn read_number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value["$number"].as_str()?.parse().ok())
}

fn read_numbers<const N: usize>(value: &Json) -> Option<[f32; N]> {
    let numbers = value.as_array()?.iter().map(|item| Some(read_number(item)? as f32));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// An entity that is gone comes back as a handle that is not alive.
pub(crate) fn decode(lua: &Lua, value: &Json) -> mlua::Result<Value> {
    let damaged = || mlua::Error::runtime(format!("{value} is not a saved value"));
    let fields = match value {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(flag) => return flag.into_lua(lua),
        Json::Number(number) => {
            return number
                .as_i64()
                .map_or(number.as_f64().into_lua(lua), |whole| whole.into_lua(lua));
        }
        Json::String(text) => return text.as_str().into_lua(lua),
        Json::Array(items) => {
            return table_of(
                lua,
                items.iter().zip(1..).map(|(item, place)| (Ok(Value::Integer(place)), item)),
            );
        }
        Json::Object(fields) => fields,
    };
    match fields.iter().next().map(|(name, inner)| (name.as_str(), inner)) {
        Some(("$number", _)) => read_number(value).ok_or_else(damaged)?.into_lua(lua),
        Some(("$bytes", bytes)) => {
            let bytes: Vec<u8> = serde_json::from_value(bytes.clone()).map_err(|_| damaged())?;
            lua.create_string(bytes).map(Value::String)
        }
        Some(("$vec3", parts)) => {
            Packed::Vector(read_numbers(parts).map(Vec3::from).ok_or_else(damaged)?).into_lua(lua)
        }
        Some(("$quat", parts)) => {
            Packed::Rotation(read_numbers(parts).map(Quat::from_array).ok_or_else(damaged)?)
                .into_lua(lua)
        }
        Some(("$entity", id)) => {
            let entity = with_stage(lua, |stage| {
                let found = id.as_str().and_then(|id| stage.world.entity(&id.into()));
                Ok(found.unwrap_or_else(|| stage.world.dead_handle()))
            })?;
            Packed::Entity(entity).into_lua(lua)
        }
        Some(("$pairs", pairs)) => {
            let pairs = pairs.as_array().ok_or_else(damaged)?;
            table_of(lua, pairs.iter().map(|pair| (decode(lua, &pair[0]), &pair[1])))
        }
        _ => table_of(lua, fields.iter().map(|(name, item)| (name.as_str().into_lua(lua), item))),
    }
}

fn table_of<'a>(
    lua: &Lua,
    pairs: impl Iterator<Item = (mlua::Result<Value>, &'a Json)>,
) -> mlua::Result<Value> {
    let table = lua.create_table()?;
    for (key, item) in pairs {
        table.raw_set(key?, decode(lua, item)?)?;
    }
    Ok(Value::Table(table))
}
