//! Copies the first values of saved fields, so that each entity has its own.

use mlua::{Function, Lua, Table, Value};
use rustc_hash::FxHashMap;

use super::{address, unsavable};
use crate::{convert::Tally, vm::Packed};

const DEEPEST_TABLE: usize = 100;

/// What is shared among the values that it is given is shared among their copies.
pub(crate) struct Copier<'a> {
    lua: &'a Lua,
    sorted_keys: &'a Function,
    copies: FxHashMap<usize, Table>,
    tally: Tally,
}

impl<'a> Copier<'a> {
    pub(crate) fn new(lua: &'a Lua, sorted_keys: &'a Function) -> Self {
        Self { lua, sorted_keys, copies: FxHashMap::default(), tally: Tally::new(DEEPEST_TABLE) }
    }

    /// A copy has the same metatable as its original.
    pub(crate) fn copy(&mut self, value: &Value, depth: usize) -> mlua::Result<Value> {
        self.tally.add(self.lua, value, depth)?;
        let table = match (value, Packed::of(value)) {
            (Value::Table(table), _) => table,
            (Value::Function(_) | Value::Thread(_), _) | (_, Some(Packed::Task(_))) => {
                return Err(unsavable(value));
            }
            _ => return Ok(value.clone()),
        };
        if let Some(known) = self.copies.get(&address(table)) {
            return Ok(Value::Table(known.clone()));
        }
        let copy = self.lua.create_table()?;
        self.copies.insert(address(table), copy.clone());
        for key in self.sorted_keys.call::<Table>(table)?.sequence_values() {
            let key: Value = key?;
            copy.raw_set(self.copy(&key, depth + 1)?, self.copy(&table.raw_get(key)?, depth + 1)?)?;
        }
        super::decode::set_metatable(&copy, table.metatable())?;
        Ok(Value::Table(copy))
    }
}
