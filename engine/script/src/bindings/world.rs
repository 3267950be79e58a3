use mlua::{Function, LuaString, Value, Variadic};
use riposte_world::{Camera, TICK_SECONDS, Transform};

use crate::{
    Message,
    api::{Api, with_stage},
    convert::{Handle, Vector},
};

/// Output past this many lines is dropped until someone has read the rest.
const MOST_UNREAD_MESSAGES: usize = 10_000;
const LONGEST_LINE: usize = 10_000;

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let tostring: Function = api.lua.globals().get("tostring")?;
    let print = api.lua.create_function(move |lua, values: Variadic<Value>| {
        let mut line = values
            .iter()
            .map(|value| tostring.call::<LuaString>(value).map(|text| text.to_string_lossy()))
            .collect::<mlua::Result<Vec<_>>>()?
            .join("\t");
        line.truncate(line.floor_char_boundary(LONGEST_LINE));
        with_stage(lua, |stage| {
            if stage.messages.len() < MOST_UNREAD_MESSAGES {
                stage.messages.push(Message::Print(line));
            }
            Ok(())
        })
    })?;
    api.lua.globals().set("print", print)?;

    let mut module = api.module("world", "The entities of the running scene.")?;
    module.function(
        "find(name: string): Entity?",
        "The first entity with a name.",
        |stage, name: String| Ok(stage.world.find(&name).map(Handle)),
    )?;
    module.function(
        "spawn(name: string, position?: Vec3): Entity",
        "Adds an empty entity. Give it components with `set`.",
        |stage, (name, position): (String, Option<Vector>)| {
            Ok(Handle(
                stage
                    .world
                    .spawn(&name, Transform::at(position.map(|it| it.0).unwrap_or_default())),
            ))
        },
    )?;
    module.function(
        "camera(): Entity?",
        "The camera that the game is seen through.",
        |stage, ()| Ok(Camera::active(&stage.world).map(Handle)),
    )?;
    module.function("time(): number", "The seconds of play before this tick.", |stage, ()| {
        Ok(stage.ticks as f64 / f64::from(TICK_SECONDS.recip().round()))
    })
}
