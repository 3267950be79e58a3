use mlua::{Lua, Table, Value};
use riposte_sim::Simulation;
use riposte_world::{Entity, Result, fail};

use super::tasks::schedule;
use crate::{
    api::{Api, Class, with_host, with_sim},
    convert::{Handle, Name},
    host::{Topic, Work},
    vm::Meter,
};

const MOST_EVENTS: usize = 200_000;

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("events", "The engine's events and your own.")?;
    module.raw(
        "on(name: string, handler: fun(event: Event)): Task",
        "Calls `handler` for every event with this name, whichever entity the event is for.",
        |lua, (Name(name), handler)| {
            schedule(lua, Work::Listener(handler), None, Some(Topic::Event(name.into(), None)))
        },
    )?;
    module.raw(
        "send(name: string, fields?: table)",
        "Sends an event that is not for any entity. The event is a copy of `fields`.",
        |lua, (name, fields)| send(lua, None, name, fields),
    )
}

pub(super) fn bind_methods(class: &mut Class) -> mlua::Result<()> {
    class.method(
        "on(name: string, handler: fun(event: Event)): Task",
        "Calls `handler` each time this entity gets an event with this name.",
        |lua, (Handle(entity), Name(name), handler)| {
            schedule(
                lua,
                Work::Listener(handler),
                None,
                Some(Topic::Event(name.into(), Some(entity))),
            )
        },
    )?;
    class.method(
        "send(name: string, fields?: table)",
        "Sends an event to the entity, whose script gets it in `on_<name>`. The event is a copy of `fields`.",
        |lua, (this, name, fields)| send(lua, Some(this), name, fields),
    )
}

pub(super) fn check_room(sim: &Simulation) -> Result<()> {
    if sim.world.events.count() >= MOST_EVENTS {
        fail!(
            "a tick is limited to {MOST_EVENTS} events; does a handler send the event that it handles?"
        );
    }
    Ok(())
}

fn send(lua: &Lua, to: Option<Handle>, Name(name): Name, given: Option<Table>) -> mlua::Result<()> {
    let fields = lua.create_table()?;
    for pair in given.iter().flat_map(Table::pairs::<Value, Value>) {
        let (key, value) = pair?;
        Meter::spend(lua, 40).and_then(|()| fields.raw_set(key, value))?;
    }
    let event = with_host(lua, |host| Ok(host.custom_event(name, fields)))?;
    with_sim(lua, |sim| {
        let to = to.map_or(Ok(Entity::DANGLING), |handle| handle.alive(&sim.world))?;
        check_room(sim).map(|()| sim.world.events.send(to, event))
    })
}
