//! Scenes, saved games, pausing and quitting.

use mlua::{Lua, Table, Value};
use riposte_sim::{Request, Simulation};
use riposte_world::{Result, Scene, fail};

use crate::{
    api::{Api, EntryKind},
    convert::Name,
};

const MODULE: &str = "game";
const MOST_REQUESTS: usize = 16;

pub(crate) fn game_data(lua: &Lua) -> mlua::Result<Value> {
    lua.named_registry_value::<Table>(MODULE)?.raw_get("data")
}

pub(crate) fn reset_game_data(lua: &Lua) -> mlua::Result<Table> {
    let data = lua.create_table()?;
    lua.named_registry_value::<Table>(MODULE)?.raw_set("data", &data).map(|()| data)
}

pub(super) fn request(sim: &mut Simulation, request: Request) -> Result<()> {
    if sim.requests.last() != Some(&request) {
        if sim.requests.len() >= MOST_REQUESTS {
            fail!("a tick is limited to {MOST_REQUESTS} saves, loads and changes of scene");
        }
        sim.requests.push(request);
    }
    Ok(())
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let doc = "The game as a whole. Saving, loading and changing scenes happen at the end of the tick, in the order of the calls.";
    let mut module = api.module(MODULE, doc)?;
    module.lua.set_named_registry_value(MODULE, &module.table)?;
    module.describe(
        EntryKind::Field,
        "data: table<any, any>",
        "A table for your own data. It is kept when the scene changes, and saved games hold it.",
    );
    module.function(
        "change_scene(path: string)",
        "Replaces every entity with those of another scene, and unpauses the game. If the new scene is broken, the current one keeps running.",
        |sim, Name(path)| {
            sim.assets.required::<Scene>(&path)?;
            request(sim, Request::ChangeScene(path))
        },
    )?;
    module.function("scene(): string", "The running scene's path.", |sim, ()| {
        Ok(sim.scene_file.clone())
    })?;
    super::subscenes::bind(&mut module)?;
    super::saves::bind(&mut module)?;
    super::settings::bind(&mut module)?;
    module.function(
        "set_paused(paused: boolean)",
        "Pauses or resumes physics, animation and scripts. Scripts with `runs_while_paused` keep running, and every script still gets events.",
        |sim, paused| {
            sim.is_paused = paused;
            Ok(())
        },
    )?;
    module.function("is_paused(): boolean", "Whether the game is paused.", |sim, ()| {
        Ok(sim.is_paused)
    })?;
    module.function("quit()", "Ends the game after this tick.", |sim, ()| {
        sim.has_quit = true;
        Ok(())
    })
}
