//! An entity's registered components, as tables.

use mlua::{Lua, Table, Value};
use riposte_sim::Simulation;
use riposte_world::{Component, ComponentType, Entity, FieldKind, Result};
use serde_json::{Map, Value as Json};

use super::{ledger, on_entity};
use crate::{
    Script,
    api::{Class, with_host, with_sim},
    convert::{Handle, Name, ToJson, field_to_lua},
    vm::Meter,
};

/// What going through a component's file form costs, in instructions.
const WORK_PER_COPY: usize = 1500;

pub(super) fn bind(class: &mut Class) -> mlua::Result<()> {
    class.quick(
        "has(component: ComponentName): boolean",
        "Whether it has a component.",
        |args| {
            let sim = args.sim()?;
            let entity = Handle(args.handle(1)?).alive(&sim.world)?;
            Ok(sim.registry.get(args.name(2)?)?.is_on(&sim.world, entity).into())
        },
    )?;
    class.method(
        "get(component: ComponentName): table?",
        "A copy of a component's fields, or nil if it has none.",
        get,
    )?;
    class.method(
        "set(component: ComponentName, fields?: table)",
        "Sets the given fields, adding the component if need be. `false` clears a field that names an entity.",
        |lua, (this, Name(name), fields)| set(lua, this, &name, fields),
    )?;
    class.method(
        "remove(component: ComponentName)",
        "Takes a component off.",
        |lua, (this, Name(name))| {
            change(lua, this, &name, |sim, entity, component| {
                component.remove(&mut sim.world, entity);
                (0..component.fields().len())
                    .try_for_each(|place| ledger::book(sim, entity, (component.name(), place), 0))
            })
        },
    )?;
    class.method(
        "script(): table?",
        "The `self` of its script, whose fields and functions other scripts may use.",
        |lua, this: Handle| {
            with_host(lua, |host| {
                let entity = this.alive(&host.sim.borrow().world)?;
                Ok(host.script_of(entity).map(|(state, _)| state))
            })
        },
    )
}

fn get(lua: &Lua, (this, Name(name)): (Handle, Name)) -> mlua::Result<Option<Table>> {
    Meter::spend(lua, WORK_PER_COPY)?;
    let registry = with_sim(lua, |sim| Ok(sim.registry.clone()))?;
    let component = registry.get(&name).map_err(mlua::Error::runtime)?;
    let fields = with_sim(lua, |sim| Ok(component.read(&sim.world, this.alive(&sim.world)?)))?;
    let Some(fields) = fields else { return Ok(None) };
    let table = lua.create_table()?;
    for field in component.fields() {
        let value = fields.get(&field.name).unwrap_or(&Json::Null);
        table.raw_set(field.name.as_str(), field_to_lua(lua, &field.kind, value)?)?;
    }
    Ok(Some(table))
}

pub(super) fn set(lua: &Lua, this: Handle, name: &str, fields: Option<Table>) -> mlua::Result<()> {
    let mut converter = ToJson::new(lua);
    converter.marks_entities = name == Script::NAME;
    let mut fields = match fields.filter(|table| !table.is_empty()) {
        Some(table) => converter.convert(&Value::Table(table), 0)?,
        None => Json::Object(Map::new()),
    };
    change(lua, this, name, |sim, entity, component| {
        if name == Script::NAME {
            keep_other_properties(sim, entity, &mut fields);
        }
        for (place, field) in component.fields().iter().enumerate() {
            if let Some(value) = fields.get_mut(&field.name) {
                if *value == false && field.kind == FieldKind::Entity {
                    *value = Json::Null;
                }
                ledger::book(sim, entity, (component.name(), place), ledger::bytes_of(value))?;
            }
        }
        component.update(&mut sim.world, entity, &fields)
    })
}

/// A script's properties are set one by one, as fields are. Another file starts with none.
fn keep_other_properties(sim: &Simulation, entity: Entity, fields: &mut Json) {
    let (Ok(script), Some(fields)) = (sim.world.ecs.get::<&Script>(entity), fields.as_object_mut())
    else {
        return;
    };
    if fields.get("path").is_some_and(|path| *path != *script.path) {
        fields.entry("properties").or_insert(Map::new().into());
    } else if let Some(Json::Object(given)) = fields.get_mut("properties") {
        let mut all = Map::clone(&script.properties);
        all.append(given);
        *given = all;
    }
}

fn change(
    lua: &Lua,
    this: Handle,
    name: &str,
    act: impl FnOnce(&mut Simulation, Entity, &ComponentType) -> Result<()>,
) -> mlua::Result<()> {
    Meter::spend(lua, WORK_PER_COPY)?;
    with_sim(lua, |sim| {
        let registry = sim.registry.clone();
        sim.has_new_models |= matches!(name, "model" | "shape" | "animator");
        on_entity(sim, this, |sim, entity| act(sim, entity, registry.get(name)?))
    })?;
    if name == Script::NAME {
        with_host(lua, |host| {
            host.follow(this.0);
            Ok(())
        })?;
    }
    Ok(())
}
