//! Scripts' values on their way into a saved game and back, and those that found no place on the way back.

use std::{collections::BTreeMap, sync::Arc};

use mlua::{Table, Value};
use riposte_world::{Entity, EntityId, Error, Result, fail};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::{Host, from_lua};
use crate::{
    SavedTable, SavedValues,
    bindings::{game_data, reset_game_data},
    stored::{Decoder, Encoder, ObjectName, Step},
};

/// What a loaded game held, and this project has no place for. Later saves hold it again.
#[derive(Clone, Default)]
pub(super) struct Carried {
    /// With the entity, if it was there. They end with it, as its other fields do.
    pub(super) fields: BTreeMap<EntityId, (Option<Entity>, BTreeMap<String, Value>)>,
    /// The dead handles that stand for entities that the scene lacks.
    pub(super) handles: BTreeMap<EntityId, Entity>,
    pub(super) ids: FxHashMap<Entity, EntityId>,
    /// The empty tables that stand for metatables that no file makes.
    stand_ins: Vec<(ObjectName, Table)>,
    /// What has turned out to be missing in the load that is under way.
    pub(super) unrestored: Vec<Error>,
}

/// One entity's script in a saved game.
pub struct SavedScript<'a> {
    /// The entity's id.
    pub id: &'a EntityId,
    /// The script's path, if it had started.
    pub path: Option<&'a str>,
    /// Its saved fields.
    pub fields: &'a Map<String, Json>,
}

/// A saved field of a running script, or one that is carried.
struct Field {
    id: EntityId,
    name: String,
    value: Value,
    /// What it started as, where that is known and plain.
    initial: Option<Json>,
    owner: Option<(Entity, Arc<str>)>,
}

impl Host {
    pub(crate) fn forget_carried(&self) {
        let carried = &mut *self.carried.borrow_mut();
        (carried.fields, carried.handles, carried.ids) = Default::default();
    }

    /// None for an entity that will not be there after a load.
    pub(crate) fn saved_id(&self, entity: Entity) -> Option<EntityId> {
        let id = self.sim.borrow().saved_id(entity);
        id.or_else(|| self.carried.borrow().ids.get(&entity).cloned())
    }

    pub(crate) fn saved_entity(&self, id: Option<EntityId>) -> Entity {
        let (world, carried) = (&mut self.sim.borrow_mut().world, &mut *self.carried.borrow_mut());
        let Some(id) = id else { return world.dead_handle() };
        if let Some(known) = world.entity(&id).or(carried.handles.get(&id).copied()) {
            return known;
        }
        // One that play has spawned is reported with the reason for its absence.
        if !id.is_spawned() && !riposte_sim::Subscene::may_hold(world, &id) {
            let cause = format!("a saved value names the entity `{id}`, which the scene lacks");
            carried.unrestored.push(Error::new(cause));
        }
        let handle = world.dead_handle();
        carried.handles.insert(id.clone(), handle);
        carried.ids.insert(handle, id);
        handle
    }

    pub(crate) fn name_of_stand_in(&self, object: &Value) -> Option<ObjectName> {
        let carried = self.carried.borrow();
        let found = carried.stand_ins.iter().find(|it| it.1.to_pointer() == object.to_pointer());
        found.map(|(name, _)| name.clone())
    }

    pub(crate) fn object_names(&self) -> Result<Table> {
        let (lua, surveys) = (self.lua(), self.modules.borrow().surveys());
        let surveys = lua.create_table_from(surveys).map_err(from_lua)?;
        lua.unpack(self.caller.call(&self.helper("object_names")?, surveys)?).map_err(from_lua)
    }

    /// Runs the object's file if need be. One that is not there gets a stand-in.
    pub(crate) fn find_object(&self, name: &ObjectName) -> mlua::Result<Value> {
        let lua = self.lua();
        if let Some(survey) = self.survey_of(&name.file) {
            let path = lua.create_table()?;
            for step in &name.path {
                match step {
                    Step::Index(index) => path.raw_push(*index)?,
                    Step::Key(key) => path.raw_push(key.as_str())?,
                }
            }
            let find = self.helper("find_object").map_err(mlua::Error::external)?;
            let found: Value = find.call((survey, path))?;
            if !found.is_nil() {
                return Ok(found);
            }
        }
        let carried = &mut *self.carried.borrow_mut();
        let report = Error::new(format!("a saved metatable is {name}, which is not there"));
        if !carried.unrestored.contains(&report) {
            carried.unrestored.push(report);
        }
        if let Some((_, known)) = carried.stand_ins.iter().find(|(known, _)| known == name) {
            return Ok(Value::Table(known.clone()));
        }
        let stand_in = lua.create_table()?;
        carried.stand_ins.push((name.clone(), stand_in.clone()));
        Ok(Value::Table(stand_in))
    }

    fn fields_to_save(&self) -> Result<Vec<Field>> {
        let (lua, mut fields) = (self.lua(), Vec::new());
        for (id, (entity, carried)) in &self.carried.borrow().fields {
            if entity.is_none_or(|entity| self.saved_id(entity).is_some()) {
                fields.extend(carried.iter().map(|(name, value)| Field {
                    id: id.clone(),
                    name: name.clone(),
                    value: value.clone(),
                    initial: None,
                    owner: None,
                }));
            }
        }
        for instance in self.saved_instances() {
            let Some(id) = self.saved_id(instance.entity) else { continue };
            for (name, initial) in instance.saved_fields(&lua)? {
                fields.push(Field {
                    id: id.clone(),
                    value: instance.state.raw_get(name.as_str()).map_err(from_lua)?,
                    name,
                    initial: Encoder::plain(&lua, self, &initial),
                    owner: Some((instance.entity, instance.owner.file.clone())),
                });
            }
        }
        Ok(fields)
    }

    pub(crate) fn save_values(&self) -> Result<SavedValues> {
        let (lua, fields) = (self.lua(), self.fields_to_save()?);
        let (data, mut encoder) = (game_data(&lua).map_err(from_lua)?, Encoder::new(&lua, self)?);
        if !(data.is_table() || data.is_nil()) {
            fail!("`game.data` must be a table, not a {}", data.type_name());
        }
        for value in [&data].into_iter().chain(fields.iter().map(|field| &field.value)) {
            encoder.count(value).map_err(from_lua)?;
        }
        let mut saved =
            SavedValues { data: encoder.encode("game.data", &data)?, ..SavedValues::default() };
        for Field { id, name, value, initial, owner } in fields {
            let encoded = encoder.encode(&format!("self.{name}"), &value).map_err(|error| {
                let Some((entity, file)) = owner else { return error };
                self.sim.borrow().world.blame(entity, error.in_file(&*file))
            })?;
            if Some(&encoded) != initial.as_ref() {
                saved.fields.entry(id).or_default().insert(name, encoded);
            }
        }
        saved.tables = encoder.finish();
        Ok(saved)
    }

    /// Fills `game.data`, loads the entities' scripts, and gives them their fields. Returns what
    /// found no place.
    pub(crate) fn restore_values(
        &self,
        data: &Json,
        tables: &[SavedTable],
        scripts: &[SavedScript],
    ) -> Result<Vec<Error>> {
        let lua = self.lua();
        // It stays the same table, which scripts may have kept.
        let target = match game_data(&lua).map_err(from_lua)? {
            Value::Table(data) => data,
            _ => reset_game_data(&lua).map_err(from_lua)?,
        };
        let decoder = Decoder::new((&lua, self), tables, data, &target).map_err(from_lua)?;
        decoder.link(tables).map_err(from_lua)?;
        self.follow_all();
        for script in scripts {
            let decode = |(name, value): (&String, &Json)| {
                Ok((name.clone(), decoder.decode(value).map_err(from_lua)?))
            };
            self.meter.refill();
            self.restore_script(script, script.fields.iter().map(decode).collect::<Result<_>>()?)?;
        }
        Ok(std::mem::take(&mut self.carried.borrow_mut().unrestored))
    }

    pub(super) fn restore_script(
        &self,
        saved: &SavedScript,
        mut fields: BTreeMap<String, Value>,
    ) -> Result<()> {
        let entity = self.sim.borrow().world.entity(saved.id);
        let instance = entity.and_then(|entity| self.instance(entity));
        if let Some(instance) = &instance {
            let mut has_taken_any = false;
            for (name, value) in fields.extract_if(.., |name, _| instance.saves(name)) {
                instance.state.raw_set(name, value).map_err(from_lua)?;
                has_taken_any = true;
            }
            // A file that is gone has been renamed. One that is still there has been replaced.
            let project = self.sim.borrow().assets.project().clone();
            let is_same = |path: &str| *instance.owner.file == *path || project.find(path).is_err();
            instance.is_from_a_save.set(has_taken_any || saved.path.is_some_and(is_same));
        }
        if fields.is_empty() {
            return Ok(());
        }
        let (world, carried) = (&self.sim.borrow().world, &mut *self.carried.borrow_mut());
        if let Some(entity) = entity {
            let script = instance.as_ref().map(|instance| &instance.owner.file);
            for name in fields.keys() {
                let cause = match script {
                    Some(file) => format!("{file} does not declare the saved field `{name}`"),
                    None => format!("has no script for the saved field `{name}`"),
                };
                carried.unrestored.push(world.blame(entity, Error::new(cause)));
            }
        }
        carried.fields.insert(saved.id.clone(), (entity, fields));
        Ok(())
    }
}
