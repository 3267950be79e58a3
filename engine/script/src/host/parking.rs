//! Keeps the saved fields of scripts whose subscene is away, and the saved values that name its entities.
//! Both come back as they would from a saved game.

use std::collections::{BTreeMap, HashSet};

use mlua::{IntoLua, Table, Value};
use riposte_world::{Entity, EntityId, Error, Result};
use rustc_hash::FxHashMap;

use super::{Host, SavedScript, from_lua};
use crate::{bindings::game_data, stored::Encoder, vm::Packed};

/// Gives another value for an entity, or none to leave it.
type Replace<'a> = &'a mut dyn FnMut(Entity) -> Option<Value>;

/// Goes through tables and all that they hold, each once.
struct Walk<'a> {
    replace: Replace<'a>,
    seen: HashSet<usize>,
    pending: Vec<Table>,
}

impl Walk<'_> {
    fn meet(&mut self, value: &Value) -> Option<Value> {
        if let Value::Table(table) = value
            && self.seen.insert(table.to_pointer().addr())
        {
            self.pending.push(table.clone());
        }
        if let Some(Packed::Entity(entity)) = Packed::of(value) {
            (self.replace)(entity)
        } else {
            None
        }
    }

    fn finish(&mut self) -> mlua::Result<()> {
        while let Some(table) = self.pending.pop() {
            let mut changes = Vec::new();
            table.for_each(|key: Value, value: Value| {
                let (new_key, new_value) = (self.meet(&key), self.meet(&value));
                if new_key.is_some() || new_value.is_some() {
                    changes.push((new_key.unwrap_or(key.clone()), new_value.unwrap_or(value), key));
                }
                Ok(())
            })?;
            for (key, value, old_key) in changes {
                table.raw_set(old_key, Value::Nil)?;
                table.raw_set(key, value)?;
            }
        }
        Ok(())
    }
}

impl Host {
    /// Meets each entity in all that a saved game would hold.
    fn walk_saved(&self, replace: Replace) -> Result<()> {
        let (lua, mut walk) =
            (self.lua(), Walk { replace, seen: HashSet::new(), pending: Vec::new() });
        walk.meet(&game_data(&lua).map_err(from_lua)?);
        for instance in self.saved_instances() {
            for (name, _) in instance.saved_fields(&lua)? {
                if let Some(new) =
                    walk.meet(&instance.state.raw_get(name.as_str()).map_err(from_lua)?)
                {
                    instance.state.raw_set(name, new).map_err(from_lua)?;
                }
            }
        }
        for value in self.carried.borrow_mut().fields.values_mut().flat_map(|it| it.1.values_mut())
        {
            *value = walk.meet(value).unwrap_or(value.clone());
        }
        walk.finish().map_err(from_lua)
    }

    pub(crate) fn park(&self, leaving: &FxHashMap<Entity, EntityId>) -> Result<()> {
        let lua = self.lua();
        for instance in self.saved_instances() {
            let Some(id) = leaving.get(&instance.entity) else { continue };
            let mut changed = BTreeMap::new();
            for (name, initial) in instance.saved_fields(&lua)? {
                let value: Value = instance.state.raw_get(name.as_str()).map_err(from_lua)?;
                let [now, before] = [&value, &initial].map(|it| Encoder::plain(&lua, self, it));
                if now.is_none() || now != before {
                    changed.insert(name, value);
                }
            }
            self.carried.borrow_mut().fields.entry(id.clone()).or_default().1.append(&mut changed);
        }
        for (entity, _) in self.carried.borrow_mut().fields.values_mut() {
            entity.take_if(|it| leaving.contains_key(it));
        }
        let mut named = BTreeMap::new();
        self.walk_saved(&mut |entity| {
            named.extend(leaving.get(&entity).map(|id| (id.clone(), entity)));
            None
        })?;
        let carried = &mut *self.carried.borrow_mut();
        carried.ids.extend(named.iter().map(|(id, entity)| (*entity, id.clone())));
        carried.handles.append(&mut named);
        Ok(())
    }

    pub(crate) fn unpark(&self, scripts: &[SavedScript]) -> Result<Vec<Error>> {
        let (lua, mut returned) = (self.lua(), FxHashMap::default());
        let handles = Vec::from_iter(self.carried.borrow().handles.clone());
        for (id, old) in handles {
            let Some(new) = self.sim.borrow().world.entity(&id) else { continue };
            returned.insert(old, Packed::Entity(new).into_lua(&lua).map_err(from_lua)?);
            let carried = &mut *self.carried.borrow_mut();
            carried.handles.remove(&id);
            carried.ids.remove(&old);
        }
        if !returned.is_empty() {
            self.walk_saved(&mut |entity| returned.get(&entity).cloned())?;
        }
        self.follow_all();
        for script in scripts {
            let fields = self.carried.borrow_mut().fields.remove(script.id).unwrap_or_default().1;
            self.restore_script(script, fields)?;
        }
        Ok(std::mem::take(&mut self.carried.borrow_mut().unrestored))
    }
}
