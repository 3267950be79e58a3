//! Scenes, saved games, pausing and quitting.

use mlua::{Lua, Table, Value};
use riposte_world::{Result, Scene, fail};

use crate::{
    Request, Slots, Stage,
    api::{Api, EntryKind, Module},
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

fn request(stage: &mut Stage, request: Request) -> Result<()> {
    if stage.requests.last() != Some(&request) {
        if stage.requests.len() >= MOST_REQUESTS {
            fail!("a tick is limited to {MOST_REQUESTS} saves, loads and changes of scene");
        }
        stage.requests.push(request);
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
        "Yours to fill. It outlasts scenes, and saved games hold it.",
    );
    module.function(
        "change_scene(path: string)",
        "Replaces every entity with those of a scene, and ends a pause. If the scene is broken, this one goes on.",
        |stage, Name(path)| {
            stage.assets.required::<Scene>(&path)?;
            request(stage, Request::ChangeScene(path))
        },
    )?;
    module.function("scene(): string", "The running scene's path.", |stage, ()| {
        Ok(stage.scene_file.clone())
    })?;
    bind_saves(&mut module)?;
    super::settings::bind(&mut module)?;
    module.function(
        "set_paused(paused: boolean)",
        "Stops or restarts physics, animation, and all scripts but those with `runs_while_paused`. Events still reach all.",
        |stage, paused| {
            stage.is_paused = paused;
            Ok(())
        },
    )?;
    module.function("is_paused(): boolean", "Whether the game is paused.", |stage, ()| {
        Ok(stage.is_paused)
    })?;
    module.function("quit()", "Ends the game after this tick.", |stage, ()| {
        stage.has_quit = true;
        Ok(())
    })
}

fn bind_saves(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "save(slot: string)",
        "Saves to a slot, and sends `saved` or `save_failed`. A slot's name is up to 48 letters, digits, spaces, `_` and `-`.",
        |stage, Name(slot)| Slots::file_of(&slot).and_then(|_| request(stage, Request::Save(slot))),
    )?;
    module.function(
        "load(slot: string)",
        "Loads a slot, and sends `loaded`. If it is missing or damaged, the game goes on, and gets `load_failed`.",
        |stage, Name(slot)| Slots::file_of(&slot).and_then(|_| request(stage, Request::Load(slot))),
    )?;
    module.function(
        "saves(): string[]",
        "The slots that hold a game, in lower case and sorted.",
        |stage, ()| Ok(stage.slots.names()),
    )?;
    module.function(
        "has_save(slot: string): boolean",
        "Whether a slot holds a game.",
        |stage, Name(slot)| Ok(stage.slots.names().contains(&slot.to_lowercase())),
    )?;
    module.function("delete_save(slot: string)", "Empties a slot, at once.", |stage, Name(slot)| {
        stage.slots.delete(&slot)
    })
}
