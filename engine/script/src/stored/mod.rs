//! Lua data as JSON that gives the same data back, for saved games.
//!
//! What JSON has no form for is an object with one field, whose name starts with `$`. A table that
//! is shared, has a metatable or lies deep is written once, in a list, and is `{"$table": PLACE}`.

mod copy;
mod decode;
mod encode;

use std::{collections::BTreeMap, fmt};

use riposte_world::{EntityId, json::is_default};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub(crate) use copy::Copier;
pub(crate) use decode::Decoder;
pub(crate) use encode::Encoder;

/// An entry of the list that saved values refer to by place: a table of data, or an object of a file's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedTable {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<ObjectName>,
    #[serde(skip_serializing_if = "is_default")]
    contents: Json,
    /// In a metatable: the places of the entries that are objects of files. Of a file's own table
    /// it has only `__index`, which a constructor may set as late as its first call.
    #[serde(skip_serializing_if = "is_default")]
    objects: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "is_default")]
    metatable: Option<usize>,
}

/// Where to find a table or a function that a file makes when it runs. Code is never saved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObjectName {
    pub(crate) file: String,
    /// `return`, `global` or `local`, and then keys.
    pub(crate) path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    Index(i64),
    Key(String),
}

impl fmt::Display for ObjectName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let steps = self.path.iter().skip(1).map(|step| match step {
            Step::Index(index) => index.to_string(),
            Step::Key(key) => key.clone(),
        });
        match Vec::from_iter(steps).join(".").as_str() {
            "" => write!(out, "the table that {} returns", self.file),
            path => write!(out, "`{path}` of {}", self.file),
        }
    }
}

/// What scripts hold for a saved game.
#[derive(Debug, Default)]
pub struct SavedValues {
    /// `game.data`.
    pub data: Json,
    /// The tables that it and the fields refer to.
    pub tables: Vec<SavedTable>,
    /// Each entity's saved fields, where they are not as they started.
    pub fields: BTreeMap<EntityId, serde_json::Map<String, Json>>,
}

fn address(table: &mlua::Table) -> usize {
    table.to_pointer().addr()
}

/// The error for a value of a type that has no saved form.
fn unsavable(value: &mlua::Value) -> mlua::Error {
    let kind = crate::vm::Packed::of(value).map_or(value.type_name(), |it| it.kind().name());
    mlua::Error::runtime(format!("a {kind} cannot be saved"))
}
