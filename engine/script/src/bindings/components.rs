//! An entity's registered components, as tables.

use mlua::{FromLua, Lua, Table, Value};
use riposte_sim::Simulation;
use riposte_world::{Component, ComponentType, Entity, FieldKind, FieldValue, Result};
use serde_json::{Map, Value as Json};

use super::{ledger, on_entity};
use crate::{
    Script,
    api::{Class, with_host, with_sim},
    convert::{Handle, Name, ToJson, field_reply},
    vm::{Args, Meter, Reply},
};

/// What copying a component's fields costs, in instructions.
const WORK_PER_COPY: usize = 300;
const WORK_PER_FIELD: usize = 20;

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
    class.quick(
        "get(component: ComponentName): table?",
        "Returns a copy of a component's fields, or nil if the entity does not have that component.",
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
        "Returns the `self` of the entity's script, so that other scripts can use its fields and functions.",
        |lua, this: Handle| {
            with_host(lua, |host| {
                let entity = this.alive(&host.sim.borrow().world)?;
                Ok(host.script_of(entity).map(|(state, _)| state))
            })
        },
    )
}

fn get(args: &Args) -> Result<Reply> {
    let sim = args.sim()?;
    let component = sim.registry.get(args.name(2)?)?;
    let entity = Handle(args.handle(1)?).alive(&sim.world)?;
    let Some(values) = component.values(&sim.world, entity) else { return Ok(Reply::Nil) };
    let find = |id: &str| sim.world.entity(&id.into());
    // Both are in the order of the struct, unless serde has left a field out.
    let mut fields = component.fields().iter();
    let mut record = Vec::with_capacity(values.len());
    for (name, value) in values {
        args.meter().charge(WORK_PER_FIELD + ledger::bytes_of(&value) / 8);
        let field =
            fields.next().filter(|it| it.name == name).map_or_else(|| component.field(&name), Ok);
        record.push((
            name,
            field_reply(field.map_or(&FieldKind::Other, |it| &it.kind), value, &find),
        ));
    }
    Ok(Reply::Record(record))
}

pub(super) fn set(lua: &Lua, this: Handle, name: &str, fields: Option<Table>) -> mlua::Result<()> {
    let (mut converter, mut given) = (ToJson::new(lua), Vec::new());
    converter.marks_entities = name == Script::NAME;
    if let Some(fields) = fields {
        fields.for_each(|key: Value, value: Value| {
            if !key.is_string() {
                return Err(mlua::Error::runtime(format!(
                    "{name} must be an object of fields, not a list"
                )));
            }
            given.push((Name::from_lua(key, lua)?.0, converter.field(&value)?));
            Ok(())
        })?;
    }
    // The first fault is the one that is reported, so it must not depend on Lua's own order.
    given.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    change(lua, this, name, |sim, entity, component| {
        if name == Script::NAME {
            keep_other_properties(sim, entity, &mut given);
        }
        for (name, value) in &mut given {
            let Some(place) = component.fields().iter().position(|it| it.name == *name) else {
                continue;
            };
            if *value == FieldValue::Flag(false)
                && component.fields()[place].kind == FieldKind::Entity
            {
                *value = FieldValue::Other(Json::Null);
            }
            ledger::book(sim, entity, (component.name(), place), ledger::bytes_of(value))?;
        }
        component.set(&mut sim.world, entity, given)
    })
}

/// A script's properties are set one by one, as fields are. Another file starts with none.
fn keep_other_properties(sim: &Simulation, entity: Entity, given: &mut Vec<(String, FieldValue)>) {
    let Ok(script) = sim.world.ecs.get::<&Script>(entity) else { return };
    let is_another_file =
        given.iter().any(|(name, path)| name == "path" && path.to_json() != *script.path);
    match given.iter_mut().find(|(name, _)| name == "properties") {
        None if is_another_file => {
            given.push(("properties".into(), FieldValue::Other(Map::new().into())))
        }
        Some((_, FieldValue::Other(Json::Object(properties)))) if !is_another_file => {
            let mut all = Map::clone(&script.properties);
            all.append(properties);
            *properties = all;
        }
        _ => {}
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
        sim.has_new_models |= matches!(name, "model" | "shape" | "animator" | "terrain" | "water");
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
