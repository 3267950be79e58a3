//! From Lua values to their saved form.

use std::collections::VecDeque;

use mlua::{Lua, Table, Value};
use riposte_world::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};

use super::{ObjectName, SavedTable, Step, address, unsavable};
use crate::{
    convert::Tally,
    host::{Host, from_lua},
    vm::Packed,
};

/// A table can take three levels of JSON, of which files may have 128.
const DEEPEST_INLINE: usize = 24;
const LONGEST_PATH: usize = 200;

fn number(number: f64) -> Json {
    if number.is_finite() { number.into() } else { json!({ "$number": number.to_string() }) }
}

fn numbers(numbers: &[f32]) -> Json {
    numbers.iter().map(|&it| number(it.into())).collect()
}

/// Encodes values that may share tables. Each is first [counted](Self::count), and then encoded.
pub(crate) struct Encoder<'a> {
    lua: &'a Lua,
    host: &'a Host,
    /// How many times each table is referred to.
    uses: FxHashMap<usize, u32>,
    /// Those that have no name, and so are saved as data.
    metatables: FxHashSet<usize>,
    /// What `names.lua` has found, once a metatable has needed it.
    names: Option<Table>,
    /// By address, and by whether it is listed by its name. A file's table can be saved as data too.
    places: FxHashMap<(usize, bool), usize>,
    /// The listed tables, in Lua, since Rust can hold only so many references.
    listed: Table,
    /// The path to each listed one that has yet to be encoded, and its name if it goes by that.
    waiting: VecDeque<(String, Option<ObjectName>)>,
    tables: Vec<SavedTable>,
    /// The way to the value in hand, for errors: the path to a table, and the keys from there.
    path: (String, Vec<Value>),
    tally: Tally,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(lua: &'a Lua, host: &'a Host) -> Result<Self> {
        Ok(Self {
            lua,
            host,
            uses: FxHashMap::default(),
            metatables: FxHashSet::default(),
            names: None,
            places: FxHashMap::default(),
            listed: lua.create_table().map_err(from_lua)?,
            waiting: VecDeque::new(),
            tables: Vec::new(),
            path: Default::default(),
            tally: Tally::new(usize::MAX),
        })
    }

    /// The saved form of a value that needs no list of tables, if it is one.
    pub(crate) fn plain(lua: &Lua, host: &Host, value: &Value) -> Option<Json> {
        let mut encoder = Encoder::new(lua, host).ok()?;
        encoder.names = lua.create_table().ok();
        encoder.count(value).ok()?;
        let encoded = encoder.value(value).ok()?;
        encoder.places.is_empty().then_some(encoded)
    }

    /// Notes the tables that a value reaches.
    pub(crate) fn count(&mut self, root: &Value) -> mlua::Result<()> {
        if !root.is_table() {
            return Ok(());
        }
        let pending = self.lua.create_table()?;
        self.meet(root, &pending)?;
        while let Some(table) = pending.raw_pop::<Option<Table>>()? {
            table.for_each(|key: Value, item: Value| {
                self.meet(&key, &pending)?;
                self.meet(&item, &pending)
            })?;
            if let Some(metatable) = table.metatable().map(Value::Table)
                && self.name_of(&metatable)?.is_none()
            {
                self.metatables.insert(metatable.to_pointer().addr());
                self.meet(&metatable, &pending)?;
            }
        }
        Ok(())
    }

    fn meet(&mut self, value: &Value, pending: &Table) -> mlua::Result<()> {
        let Value::Table(table) = value else { return Ok(()) };
        let uses = self.uses.entry(address(table)).or_default();
        *uses = uses.saturating_add(1);
        if *uses == 1 { pending.raw_push(table) } else { Ok(()) }
    }

    /// An error names the value at fault, by a path that starts with `name`.
    pub(crate) fn encode(&mut self, name: &str, root: &Value) -> Result<Json> {
        (self.path, self.tally) = ((name.into(), Vec::new()), Tally::new(usize::MAX));
        let mut encode_all = || {
            let encoded = self.value(root)?;
            while let Some((path, name)) = self.waiting.pop_front() {
                self.path = (path, Vec::new());
                let object = self.listed.raw_get(self.tables.len() + 1)?;
                let table = match name {
                    Some(name) => self.named_object(&object, name)?,
                    None => self.listed_table(&self.lua.unpack(object)?)?,
                };
                self.tables.push(table);
            }
            Ok(encoded)
        };
        encode_all().map_err(|error| from_lua(error).within(format_args!("`{}`", self.path())))
    }

    /// The list that the encoded values refer to.
    pub(crate) fn finish(self) -> Vec<SavedTable> {
        self.tables
    }

    fn path(&self) -> String {
        let mut path = self.path.0.clone();
        for key in &self.path.1 {
            path += &match key {
                Value::String(name) => format!(".{}", name.display()),
                Value::Integer(index) => format!("[{index}]"),
                other => format!("[a {}]", other.type_name()),
            };
        }
        path.truncate(path.floor_char_boundary(LONGEST_PATH));
        path
    }

    fn name_of(&mut self, object: &Value) -> mlua::Result<Option<ObjectName>> {
        if !(object.is_table() || object.is_function()) {
            return Ok(None);
        } else if let Some(name) = self.host.name_of_stand_in(object) {
            return Ok(Some(name));
        }
        let names = match &self.names {
            Some(names) => names,
            None => self.names.insert(self.host.object_names().map_err(mlua::Error::external)?),
        };
        let Some(found) = names.raw_get::<Option<Table>>(object)? else { return Ok(None) };
        let step = |key: mlua::Result<Value>| match key? {
            Value::Integer(index) => Ok(Step::Index(index)),
            other => other.to_string().map(Step::Key),
        };
        let path = found.sequence_values().map(step).collect::<mlua::Result<_>>()?;
        Ok(Some(ObjectName { file: found.raw_get("file")?, path }))
    }

    fn value(&mut self, value: &Value) -> mlua::Result<Json> {
        self.tally.add(self.lua, value, 0)?;
        Ok(match (value, Packed::of(value)) {
            (Value::Nil, _) => Json::Null,
            (Value::Boolean(flag), _) => (*flag).into(),
            (Value::Integer(whole), _) => (*whole).into(),
            (Value::Number(fraction), _) => number(*fraction),
            (Value::String(text), _) => match text.to_str() {
                Ok(text) => (*text).into(),
                Err(_) => json!({ "$bytes": *text.as_bytes() }),
            },
            (Value::Table(table), _) => {
                let is_shared = self.uses.get(&address(table)) != Some(&1);
                if is_shared || table.metatable().is_some() || self.path.1.len() >= DEEPEST_INLINE {
                    json!({ "$table": self.place_of(value, None)? })
                } else {
                    self.contents(table, None)?
                }
            }
            (_, Some(Packed::Vector(vector))) => json!({ "$vec3": numbers(&vector.to_array()) }),
            (_, Some(Packed::Rotation(turn))) => json!({ "$quat": numbers(&turn.to_array()) }),
            (_, Some(Packed::Entity(entity))) => json!({ "$entity": self.host.saved_id(entity) }),
            _ => return Err(unsavable(value)),
        })
    }

    fn place_of(&mut self, object: &Value, name: Option<ObjectName>) -> mlua::Result<usize> {
        let key = (object.to_pointer().addr(), name.is_some());
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let place = self.places.len();
        self.places.insert(key, place);
        self.listed.raw_set(place + 1, object)?;
        self.waiting.push_back((self.path(), name));
        Ok(place)
    }

    /// None if it is no object of a file's.
    fn place_by_name(&mut self, object: &Value) -> mlua::Result<Option<usize>> {
        if !(object.is_table() || object.is_function()) {
            return Ok(None);
        } else if let Some(&place) = self.places.get(&(object.to_pointer().addr(), true)) {
            return Ok(Some(place));
        }
        self.name_of(object)?.map(|name| self.place_of(object, Some(name))).transpose()
    }

    fn named_object(&mut self, object: &Value, name: ObjectName) -> mlua::Result<SavedTable> {
        let mut saved = SavedTable { name: Some(name), ..SavedTable::default() };
        if let Value::Table(class) = object {
            if let Some(place) = self.place_by_name(&class.raw_get("__index")?)? {
                saved.objects.insert("__index".into(), place);
            }
            // What it inherits from may have got its own `__index` late too.
            self.place_by_name(&self.lua.pack(class.metatable())?)?;
        }
        Ok(saved)
    }

    fn listed_table(&mut self, table: &Table) -> mlua::Result<SavedTable> {
        let mut saved = SavedTable::default();
        let is_metatable = self.metatables.contains(&address(table));
        let contents = self.contents(table, is_metatable.then_some(&mut saved));
        saved.contents = contents.map_err(|error| {
            if is_metatable { explain_metatable(from_lua(error)) } else { error }
        })?;
        if let Some(metatable) = table.metatable().map(Value::Table) {
            self.path.1.push(self.lua.pack("(metatable)")?);
            let named = self.place_by_name(&metatable)?;
            saved.metatable = Some(named.map_or_else(|| self.place_of(&metatable, None), Ok)?);
        }
        Ok(saved)
    }

    /// For a metatable, the entries that have names go into `metatable` instead.
    fn contents(
        &mut self,
        table: &Table,
        mut metatable: Option<&mut SavedTable>,
    ) -> mlua::Result<Json> {
        let mut pairs = Vec::new();
        for key in self.host.sorted_keys.call::<Table>(table)?.sequence_values() {
            let key: Value = key?;
            let item = table.raw_get(&key)?;
            if let (Some(metatable), Value::String(key)) = (&mut metatable, &key)
                && let Some(place) = self.place_by_name(&item)?
            {
                metatable.objects.insert(key.to_str()?.to_owned(), place);
                continue;
            }
            self.path.1.push(key.clone());
            pairs.push((self.value(&key)?, self.value(&item)?));
            self.path.1.pop();
        }
        Ok(plainest_form(pairs))
    }
}

fn explain_metatable(error: Error) -> mlua::Error {
    mlua::Error::runtime(format!(
        "{}; make the metatable once, at the top of a file, and keep it under a name there, not in a list",
        error.cause()
    ))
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
