//! Runs a project's own steps that bring an older saved game up to date.

use std::{ops::RangeInclusive, rc::Rc};

use mlua::{Function, IntoLua, Lua, Table, Value};
use riposte_world::{EntityId, Error, FieldKind, Result, fail};
use serde_json::{Map, Value as Json};

use super::{Host, Owner, from_lua};
use crate::{
    SavedValues,
    bindings::reset_game_data,
    convert::{ToJson, field_to_lua},
    stored::{Decoder, Encoder},
};

/// Holds, as text, what Lua has no value for: null, and whole numbers past its own.
const VERBATIM: &str = "$json";
/// Down to a component, an empty table can only be an object.
const DEEPEST_OBJECT: usize = 4;
const DEEPEST_TABLE: usize = 100;

/// With the version that it brings a save to.
type Step = (u64, Function);

/// Turns a save's JSON into tables, and back with nothing lost.
struct Document<'a> {
    lua: &'a Lua,
    /// Says of each table that came from JSON whether it was a list.
    is_list: Table,
}

impl Document<'_> {
    fn to_lua(&self, value: &Json) -> mlua::Result<Value> {
        let table = self.lua.create_table()?;
        match value {
            Json::Array(items) => {
                items.iter().try_for_each(|item| table.raw_push(self.to_lua(item)?))?
            }
            Json::Object(fields) => {
                for (name, item) in fields {
                    table.raw_set(name.as_str(), self.to_lua(item)?)?;
                }
            }
            _ if value.is_null() || (value.is_u64() && !value.is_i64()) => {
                table.raw_set(VERBATIM, value.to_string())?
            }
            plain => return field_to_lua(self.lua, &FieldKind::Other, plain),
        }
        self.is_list.raw_set(&table, value.is_array())?;
        table.into_lua(self.lua)
    }

    fn to_json(&self, value: &Value, plain: &mut ToJson, depth: usize) -> mlua::Result<Json> {
        let Value::Table(table) = value else { return plain.convert(value, 0) };
        plain.tally.add(self.lua, value, depth.min(DEEPEST_TABLE + 1))?;
        if let Some(text) = table.raw_get::<Option<String>>(VERBATIM)? {
            return serde_json::from_str(&text).map_err(mlua::Error::runtime);
        }
        let was_list = self.is_list.raw_get::<Option<bool>>(table)?;
        if table.raw_len() > 0 || (table.is_empty() && was_list.unwrap_or(depth > DEEPEST_OBJECT)) {
            let items = table.sequence_values().map(|item| self.to_json(&item?, plain, depth + 1));
            return items.collect();
        }
        let mut fields = Map::new();
        for pair in table.pairs::<String, Value>() {
            let (name, item) = pair?;
            fields.insert(name, self.to_json(&item, plain, depth + 1)?);
        }
        // Lua's own order differs between runs.
        fields.sort_keys();
        Ok(fields.into())
    }
}

impl Host {
    /// `save` has all but the scripts' `values`, which the steps see in it as they were in play.
    pub(crate) fn migrate(
        &self,
        file: &str,
        versions: RangeInclusive<u64>,
        save: &Json,
        values: &SavedValues,
    ) -> Result<(Json, SavedValues)> {
        let lua = self.lua();
        let document = Document { lua: &lua, is_list: lua.create_table().map_err(from_lua)? };
        let table = self.open_save(&document, save, values).map_err(from_lua)?;
        let (owner, steps) = self.migration_steps(file)?;
        for (version, step) in steps.iter().filter(|(version, _)| versions.contains(version)) {
            self.meter.refill();
            let ran = self.as_owner(&owner, || self.caller.call(step, &table));
            ran.map_err(|error| error.within(format_args!("the step to version {version}")))?;
        }
        self.meter.refill();
        self.meter.unmetered(|| self.close_save(&document, &table)).map_err(|it| it.in_file(file))
    }

    /// The functions of a migration, in the order of their versions.
    pub(crate) fn migration_steps(&self, file: &str) -> Result<(Rc<Owner>, Vec<Step>)> {
        let loaded = self.module(file)?;
        let steps = loaded.value()?.as_table().map(|table| table.pairs().collect());
        let Some(Ok::<Vec<Step>, _>(mut steps)) = steps else {
            let cause =
                "must return a function for each version, as in `{ [2] = function(save) end }`";
            return Err(Error::new(cause).in_file(file));
        };
        steps.sort_by_key(|(version, _)| *version);
        Ok((loaded.owner, steps))
    }

    fn open_save(
        &self,
        document: &Document,
        save: &Json,
        values: &SavedValues,
    ) -> mlua::Result<Table> {
        let (lua, data) = (document.lua, reset_game_data(document.lua)?);
        let decoder = Decoder::new((lua, self), &values.tables, &values.data, &data)?;
        decoder.link(&values.tables)?;
        let table: Table = lua.unpack(self.meter.unmetered(|| document.to_lua(save))?)?;
        table.raw_set("data", data)?;
        for pair in table.raw_get::<Table>("entities")?.pairs::<String, Table>() {
            let ((id, record), fields) = (pair?, lua.create_table()?);
            for (name, value) in values.fields.get(&id.as_str().into()).into_iter().flatten() {
                let value =
                    if value.is_null() { document.to_lua(value) } else { decoder.decode(value) };
                fields.raw_set(name.as_str(), value?)?;
            }
            record.raw_set("fields", fields)?;
        }
        Ok(table)
    }

    fn close_save(&self, document: &Document, save: &Table) -> Result<(Json, SavedValues)> {
        let lua = document.lua;
        let take = |table: &Table, name: &str| -> mlua::Result<Value> {
            let value = table.raw_get(name)?;
            table.raw_set(name, Value::Nil).map(|()| value)
        };
        let mut fields: Vec<(EntityId, String, Value)> = Vec::new();
        let mut gather = || {
            for pair in save.raw_get::<Table>("entities")?.pairs::<String, Table>() {
                let (id, record) = pair?;
                let own: Option<Table> = lua.unpack(take(&record, "fields")?)?;
                for pair in own.iter().flat_map(Table::pairs::<String, Value>) {
                    let (name, value) = pair?;
                    let is_nil = value.as_table().is_some_and(|it| {
                        document.is_list.contains_key(it).unwrap_or(false)
                            && it.contains_key(VERBATIM).unwrap_or(false)
                    });
                    fields.push((
                        id.as_str().into(),
                        name,
                        if is_nil { Value::Nil } else { value },
                    ));
                }
            }
            take(save, "data")
        };
        let data = gather().map_err(from_lua)?;
        if !data.is_table() {
            fail!("`save.data` must stay a table");
        }
        fields.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        let mut encoder = Encoder::new(lua, self)?;
        for value in [&data].into_iter().chain(fields.iter().map(|field| &field.2)) {
            encoder.count(value).map_err(from_lua)?;
        }
        let mut values =
            SavedValues { data: encoder.encode("save.data", &data)?, ..SavedValues::default() };
        for (id, name, value) in fields {
            let encoded = encoder.encode(&format!("save.entities.{id}.fields.{name}"), &value)?;
            values.fields.entry(id).or_default().insert(name, encoded);
        }
        values.tables = encoder.finish();
        let rest = document.to_json(&Value::Table(save.clone()), &mut ToJson::new(lua), 0);
        Ok((rest.map_err(from_lua)?, values))
    }
}
