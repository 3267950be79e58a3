use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};
use riposte_sim::Simulation;
use riposte_world::{Component, Result, Transform, fail};
use serde_json::Value as Json;

use super::{on_entity, tasks::schedule};
use crate::{
    api::{Api, with_host},
    convert::{Handle, Name, Task, Ticks, ToJson},
    host::{Ease, Owner, Track, Tween, Work},
};

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module =
        api.module("tween", "Changes values smoothly over time. Each function's `ease` is `in_out` if left out, which starts and ends slowly.")?;
    module.raw(
        "to(entity: Entity, fields: table, seconds: number, ease?: Ease): Task",
        "Moves an entity's fields from their current values to those in `fields`, such as `{ rotation = turn, point_light = { intensity = 0 } }`. An earlier tween stops moving any field that this one moves. The tween ends early if the entity is despawned, but outlives the script that started it.",
        to,
    )?;
    module.raw(
        "run(seconds: number, step: fun(amount: number), ease?: Ease): Task",
        "Calls `step` on each tick for `seconds`, with an amount that goes from 0 to exactly 1.",
        |lua, (Ticks(ticks), step, name): (_, Function, _)| {
            let tween = Tween::new(Vec::new(), Some(step), ticks, ease(name)?);
            schedule(lua, Work::Tween(Rc::new(tween)), None, None)
        },
    )
}

fn ease(name: Option<Name>) -> mlua::Result<Ease> {
    Ease::named(name.as_ref().map(|name| name.0.as_str())).map_err(mlua::Error::runtime)
}

fn tracks(sim: &mut Simulation, handle: Handle, fields: &Json) -> Result<Vec<Track>> {
    let Some(fields) = fields.as_object() else {
        fail!("name the fields to move, as in {{ position = vec3(0, 1, 0) }}");
    };
    on_entity(sim, handle, |sim, entity| {
        let mut tracks = Vec::new();
        for (name, value) in fields {
            let Some(inner) = value.as_object() else {
                tracks.push(Track::new(sim, entity, Transform::NAME, name, value)?);
                continue;
            };
            for (field, to) in inner {
                tracks.push(Track::new(sim, entity, name, field, to)?);
            }
        }
        Ok(tracks)
    })
}

fn to(
    lua: &Lua,
    (handle, fields, Ticks(ticks), name): (Handle, Table, Ticks, Option<Name>),
) -> mlua::Result<Task> {
    let (fields, ease) = (ToJson::new(lua).convert(&Value::Table(fields), 0)?, ease(name)?);
    with_host(lua, |host| {
        let tracks = tracks(&mut host.sim.borrow_mut(), handle, &fields)?;
        host.meter.charge(1500 * tracks.len());
        let author = host.owner()?;
        let owner = Owner::new(author.file.clone(), Some(handle.0), author.pace.get());
        let work = Work::Tween(Rc::new(Tween::new(tracks, None, ticks, ease)));
        host.schedule(owner, work, None, None).map(Task)
    })
}
