//! Between Lua values and the engine's: vectors, rotations, entities, options and JSON.

use glam::{Quat, Vec3};
use mlua::{FromLua, Function, IntoLua, Lua, Table, Value};
use riposte_world::{
    Entity, Error, EventValue, FieldKind, FieldValue, Result, TICKS_PER_SECOND, World, fail, json,
    widen,
};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{
    api::with_sim,
    vm::{Args, Meter, Packed, Reply},
};

/// Matches the limit on numbers in components.
const LARGEST: f32 = 1e7;
const LONGEST_NAME: usize = 1000;
const DEEPEST_TABLE: usize = 100;
/// Of one value outside Lua, whose own limit on memory does not reach there.
const MOST_BYTES: usize = 256 << 20;
const BYTES_PER_VALUE: usize = 80;

fn bounded(number: f32) -> Result<f32> {
    if number.abs() <= LARGEST {
        Ok(number)
    } else {
        fail!("expected a number within ±{LARGEST}, found {number}")
    }
}

fn bounded_vector(vector: Vec3) -> Result<Vec3> {
    match vector.abs().cmple(Vec3::splat(LARGEST)).all() {
        true => Ok(vector),
        false => fail!("expected a Vec3, found {vector:?}, which is out of range"),
    }
}

/// A number that is safe to give to the engine.
#[derive(Clone, Copy)]
pub(crate) struct Finite(pub(crate) f32);

impl FromLua for Finite {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        bounded(f32::from_lua(value, lua)?).map(Self).map_err(mlua::Error::runtime)
    }
}

/// A length of time in seconds, as ticks: at least one, and not always whole.
pub(crate) struct Ticks(pub(crate) f64);

impl FromLua for Ticks {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match f64::from_lua(value, lua)? {
            seconds if seconds.is_nan() => Err(mlua::Error::runtime("expected seconds, found nan")),
            seconds => Ok(Self((seconds * f64::from(TICKS_PER_SECOND)).max(1.0))),
        }
    }
}

/// A name or a path that is short enough for the engine to keep.
pub(crate) struct Name(pub(crate) String);

pub(crate) fn short_text(bytes: &[u8]) -> Result<&str> {
    if bytes.len() > LONGEST_NAME {
        fail!("a name is limited to {LONGEST_NAME} bytes");
    }
    std::str::from_utf8(bytes).map_err(|_| Error::new("a name must be UTF-8"))
}

impl FromLua for Name {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let text = mlua::LuaString::from_lua(value, lua)?;
        short_text(&text.as_bytes()).map(|name| Self(name.into())).map_err(mlua::Error::runtime)
    }
}

/// What a player may have typed. Enough of it is kept to tell whether it is too long.
pub(crate) struct Typed(pub(crate) String);

impl FromLua for Typed {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let bytes = mlua::LuaString::from_lua(value, lua)?.as_bytes();
        let most = (riposte_dialogue::Dialogue::LONGEST_TEXT + 1) * char::MAX_LEN_UTF8;
        Ok(Self(String::from_utf8_lossy(&bytes[..bytes.len().min(most)]).into()))
    }
}

macro_rules! userdata {
    ($(#[$doc:meta])* $wrapper:ident($inner:ty), $variant:ident, $reader:ident, $name:literal, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct $wrapper(pub(crate) $inner);

        impl IntoLua for $wrapper {
            fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
                Packed::$variant(self.0).into_lua(lua)
            }
        }

        impl FromLua for $wrapper {
            fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
                let found = match Packed::of(&value) {
                    Some(Packed::$variant(inner)) => return $check(inner).map(Self).map_err(mlua::Error::runtime::<Error>),
                    other => other.map_or(value.type_name(), |it| it.kind().name()),
                };
                Err(mlua::Error::runtime(format!("expected {}, found {found}", $name)))
            }
        }

        impl Args<'_> {
            #[inline]
            pub(crate) fn $reader(&self, index: u8) -> Result<$inner> {
                match self.packed(index) {
                    Some(Packed::$variant(inner)) => Ok(inner),
                    _ => Err(self.mismatch(index, $name)),
                }
            }
        }
    };
}

userdata!(Vector(Vec3), Vector, vector, "a Vec3", bounded_vector);
userdata!(Rotation(Quat), Rotation, any_rotation, "a Quat", sound_rotation);
userdata!(Task(u64), Task, task, "a Task", Ok);
userdata!(
    /// The handle has a generation, so it can never come to mean a newer entity.
    Handle(Entity), Entity, handle, "an Entity", Ok
);

fn sound_rotation(rotation: Quat) -> Result<Quat> {
    if rotation.is_normalized() {
        Ok(rotation)
    } else {
        fail!("expected a Quat, found {rotation:?}, which is no rotation")
    }
}

impl Args<'_> {
    pub(crate) fn finite(&self, index: u8) -> Result<f32> {
        bounded(self.number(index)? as f32)
    }

    /// A vector that is safe to give to the engine.
    #[inline]
    pub(crate) fn place(&self, index: u8) -> Result<Vec3> {
        bounded_vector(self.vector(index)?)
    }

    #[inline]
    pub(crate) fn rotation(&self, index: u8) -> Result<Quat> {
        sound_rotation(self.any_rotation(index)?)
    }

    pub(crate) fn name(&self, index: u8) -> Result<&str> {
        short_text(self.bytes(index)?)
    }
}

#[cold]
pub(crate) fn despawned() -> Error {
    Error::new("the entity has been despawned")
}

impl Handle {
    pub(crate) fn alive(self, world: &World) -> Result<Entity> {
        if world.ecs.contains(self.0) { Ok(self.0) } else { Err(despawned()) }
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
        EventValue::Integer(number) => number.into_lua(lua),
        EventValue::Text(text) => text.into_lua(lua),
        EventValue::Vector(vector) => Vector(vector).into_lua(lua),
        EventValue::Entity(entity) => Handle(entity).into_lua(lua),
        _ => Ok(Value::Nil),
    }
}

/// Finds the entity with an id.
type Find<'a> = &'a dyn Fn(&str) -> Option<Entity>;

/// A component's field, as the Lua type that its kind calls for.
pub(crate) fn field_reply(kind: &FieldKind, value: FieldValue, find: Find) -> Reply {
    match (kind, value) {
        (FieldKind::Vector, FieldValue::Floats([x, y, z, _], 3)) => Vec3::new(x, y, z).into(),
        (FieldKind::Rotation, FieldValue::Floats(numbers, 4)) => Quat::from_array(numbers).into(),
        (FieldKind::Entity, FieldValue::Text(id)) => find(&id).into(),
        (_, FieldValue::Flag(flag)) => flag.into(),
        (_, FieldValue::Number(number)) => Reply::Number(number),
        (_, FieldValue::Float(number)) => Reply::Number(widen(number)),
        (_, FieldValue::Floats(numbers, count)) => {
            Reply::List(numbers[..count].iter().map(|it| Reply::Number(widen(*it))).collect())
        }
        (_, FieldValue::Text(text)) => Reply::Text(text),
        (_, FieldValue::Other(value)) => json_reply(kind, &value, find),
    }
}

fn json_reply(kind: &FieldKind, value: &Json, find: Find) -> Reply {
    let inner = |item| json_reply(&FieldKind::Other, item, find);
    match (kind, value) {
        (FieldKind::Vector, _) if let Ok(vector) = Vec3::deserialize(value) => vector.into(),
        (FieldKind::Rotation, _) if let Ok(rotation) = Quat::deserialize(value) => rotation.into(),
        (FieldKind::Entity, _) => value.as_str().and_then(find).into(),
        (FieldKind::Other, Json::Object(fields))
            if fields.len() == 1 && fields.contains_key("entity") =>
        {
            json_reply(&FieldKind::Entity, &fields["entity"], find)
        }
        (_, Json::Null) => Reply::Nil,
        (_, Json::Bool(flag)) => (*flag).into(),
        (_, Json::Number(number)) => match number.as_i64() {
            Some(whole) => Reply::Integer(whole),
            None => number.as_f64().map_or(Reply::Nil, Reply::Number),
        },
        (_, Json::String(text)) => text.clone().into(),
        (_, Json::Array(items)) => Reply::List(items.iter().map(inner).collect()),
        (_, Json::Object(fields)) => Reply::Record(
            fields.iter().map(|(name, it)| (name.clone().into(), inner(it))).collect(),
        ),
    }
}

/// The same for a value in its file form.
pub(crate) fn field_to_lua(lua: &Lua, kind: &FieldKind, value: &Json) -> mlua::Result<Value> {
    let find = |id: &str| with_sim(lua, |sim| Ok(sim.world.entity(&id.into()))).ok()?;
    json_reply(kind, value, &find).into_lua(lua)
}

/// Bounds the size of Lua data that is being copied out.
pub(crate) struct Tally {
    pub(crate) bytes: usize,
    deepest: usize,
}

impl Tally {
    pub(crate) fn new(deepest: usize) -> Self {
        Self { bytes: 0, deepest }
    }

    pub(crate) fn add(&mut self, lua: &Lua, value: &Value, depth: usize) -> mlua::Result<()> {
        let length = value.as_string().map_or(0, |text| text.as_bytes().len());
        self.bytes += BYTES_PER_VALUE + length;
        if depth > self.deepest || self.bytes > MOST_BYTES {
            let cause = format!(
                "the table is too large, or over {} deep; does it contain itself?",
                self.deepest
            );
            return Err(mlua::Error::runtime(cause));
        }
        Meter::spend(lua, 40 + length / 8)
    }
}

/// Turns Lua data into JSON. An empty table becomes an empty list.
pub(crate) struct ToJson<'a> {
    lua: &'a Lua,
    pub(crate) tally: Tally,
    /// Whether an entity becomes `{"entity": ID}`, as in a script's properties, and not its id.
    pub(crate) marks_entities: bool,
    /// The functions met so far. Each stands in the JSON as `#<its number>()`.
    pub(crate) functions: Vec<Function>,
}

impl<'a> ToJson<'a> {
    pub(crate) fn new(lua: &'a Lua) -> Self {
        Self { lua, tally: Tally::new(DEEPEST_TABLE), marks_entities: false, functions: Vec::new() }
    }

    pub(crate) fn convert(&mut self, value: &Value, depth: usize) -> mlua::Result<Json> {
        self.tally.add(self.lua, value, depth)?;
        Ok(match (value, Packed::of(value)) {
            (Value::Boolean(flag), _) => (*flag).into(),
            (Value::Integer(number), _) => (*number).into(),
            (Value::Number(number), _) => (*number).into(),
            (Value::String(text), _) => text.to_str()?.to_owned().into(),
            (Value::Function(function), _) => {
                self.functions.push(function.clone());
                format!("#{}()", self.functions.len()).into()
            }
            (Value::Table(table), _) => self.table(table, depth + 1)?,
            (_, Some(Packed::Vector(vector))) => json::to_value(&vector),
            (_, Some(Packed::Rotation(rotation))) => json::to_value(&rotation),
            (_, Some(Packed::Entity(entity))) => {
                let id = with_sim(self.lua, |sim| sim.world.id(entity).ok_or_else(despawned))?;
                if self.marks_entities {
                    serde_json::json!({ "entity": id })
                } else {
                    id.as_str().into()
                }
            }
            (other, _) => {
                return Err(mlua::Error::runtime(format!(
                    "a {} cannot be stored",
                    other.type_name()
                )));
            }
        })
    }

    /// The same for a component's field, whose plain values keep their types.
    pub(crate) fn field(&mut self, value: &Value) -> mlua::Result<FieldValue> {
        Ok(match (value, Packed::of(value)) {
            (Value::Boolean(flag), _) => FieldValue::Flag(*flag),
            (Value::Number(number), _) => FieldValue::Number(*number),
            (_, Some(Packed::Vector(vector))) => FieldValue::Floats(vector.extend(0.0).into(), 3),
            (_, Some(Packed::Rotation(rotation))) => FieldValue::Floats(rotation.into(), 4),
            _ => match self.convert(value, 1)? {
                Json::String(text) => FieldValue::Text(text.into()),
                other => FieldValue::Other(other),
            },
        })
    }

    fn table(&mut self, table: &Table, depth: usize) -> mlua::Result<Json> {
        if table.raw_len() > 0 || table.is_empty() {
            return table.sequence_values().map(|item| self.convert(&item?, depth)).collect();
        }
        // Lua's own order differs between runs.
        let mut fields = table.pairs::<Name, Value>().collect::<mlua::Result<Vec<_>>>()?;
        fields.sort_by(|a, b| a.0.0.cmp(&b.0.0));
        self.tally.bytes += fields.iter().map(|(name, _)| name.0.len()).sum::<usize>();
        fields
            .into_iter()
            .map(|(Name(name), value)| Ok((name, self.convert(&value, depth)?)))
            .collect()
    }
}
