//! Saving, loading, and what a menu shows of the slots.

use mlua::{Lua, Table};
use riposte_assets::Renames;
use riposte_sim::{Request, Simulation, Slots};
use riposte_world::{Result, TICKS_PER_SECOND, WallTime, json};
use serde::Deserialize;

use super::game::request;
use crate::{
    api::{Api, Module, with_sim},
    convert::{Finite, Name},
    vm::Meter,
};

/// What saved games of every version begin with.
#[derive(Deserialize)]
struct Summary {
    time: Option<WallTime>,
    played_ticks: u64,
    scene: String,
    #[serde(default)]
    moves: Vec<String>,
}

/// With the length of its text.
fn summary(sim: &Simulation, slot: &str) -> Result<(Summary, usize)> {
    let (mut summary, length) =
        sim.slots.read(slot, |text| Ok((json::parse::<Summary>(text)?, text.len())))?;
    if let Some(path) = Renames::of(&sim.assets)?.paths_since(&summary.moves).get(&*summary.scene) {
        summary.scene = (*path).into();
    }
    Ok((summary, length))
}

fn local_date(WallTime { unix, utc_offset }: WallTime) -> Option<String> {
    let local = chrono::DateTime::from_timestamp(unix.checked_add(utc_offset.into())?, 0)?;
    Some(local.format("%Y-%m-%d %H:%M").to_string())
}

fn save_info(lua: &Lua, Name(slot): Name) -> mlua::Result<Option<Table>> {
    let found = with_sim(lua, |sim| {
        sim.has_loaded = true;
        Slots::file_of(&slot).map(|_| summary(sim, &slot).ok())
    })?;
    let Some((summary, length)) = found else { return Ok(None) };
    Meter::spend(lua, length / 8)?;
    let info = lua.create_table()?;
    info.raw_set("time", summary.time.map(|time| time.unix))?;
    info.raw_set("date", summary.time.and_then(local_date))?;
    info.raw_set("play_time", summary.played_ticks as f64 / f64::from(TICKS_PER_SECOND))?;
    info.raw_set("scene", summary.scene)?;
    info.raw_set("picture", format!("{}{}", Slots::PICTURE_PREFIX, slot.to_lowercase()))?;
    Ok(Some(info))
}

pub(super) fn bind(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "save(slot: string)",
        "Saves to a slot, and sends `saved` or `save_failed`. A slot's name is up to 48 letters, digits, spaces, `_` and `-`.",
        |sim, Name(slot)| Slots::file_of(&slot).and_then(|_| request(sim, Request::Save(slot))),
    )?;
    module.function(
        "load(slot: string)",
        "Loads the game saved in a slot, and sends the `loaded` event. If the save is missing or damaged, or would leave the game broken, the current game continues and `load_failed` is sent.",
        |sim, Name(slot)| Slots::file_of(&slot).and_then(|_| request(sim, Request::Load(slot))),
    )?;
    module.function(
        "saves(): string[]",
        "The slots that hold a game, in lower case and sorted.",
        |sim, ()| Ok(sim.slots.names()),
    )?;
    module.function(
        "has_save(slot: string): boolean",
        "Whether a slot holds a game.",
        |sim, Name(slot)| Ok(sim.slots.names().contains(&slot.to_lowercase())),
    )?;
    module.raw(
        "save_info(slot: string): SaveInfo?",
        "Returns the details of a saved game for a menu to show, or nil if the slot is empty or damaged.",
        save_info,
    )?;
    module.function(
        "set_play_time(seconds: number)",
        "Sets the play time that `world.time` and a save's `play_time` report. For example, set it to 0 when a new game begins.",
        |sim, Finite(seconds)| {
            sim.played_ticks = (f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u64;
            Ok(())
        },
    )?;
    module.function("delete_save(slot: string)", "Empties a slot, at once.", |sim, Name(slot)| {
        sim.slots.delete(&slot)
    })
}

pub(super) fn describe(api: &mut Api) {
    api.record(
        "SaveInfo",
        "What a menu shows of a saved game.",
        &[
            (
                "time?: integer",
                "When it was saved, in seconds since 1970. A save of format version 1 has none.",
            ),
            ("date?: string", "When the game was saved, in the player's local time, such as `2027-03-14 21:05`."),
            ("play_time: number", "The seconds of play, without pauses."),
            ("scene: string", "Its scene's path."),
            (
                "picture: string",
                "A screenshot of the saved game, to use as a widget's `image`. It shows nothing if the game was saved with no window.",
            ),
        ],
    );
}
