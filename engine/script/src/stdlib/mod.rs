//! Lua's standard library, changed where it could run without bound or differ between runs.

mod maths;
mod patterns;
mod random;

use std::{
    cell::RefCell,
    collections::{HashMap, hash_map::Entry},
};

use mlua::{Function, Lua, Table, chunk::ChunkMode};
use riposte_world::Error;

use crate::{
    caller::Caller,
    vm::{self, Quick, Reply, Vm, quick_function},
};

thread_local! {
    /// By the address of their source. Duels start a state for each episode.
    static COMPILED: RefCell<HashMap<*const str, Vec<u8>>> = RefCell::default();
}

/// Compiles Lua that is part of the engine. Errors never name its lines.
pub(crate) fn engine_code(lua: &Lua, source: &'static str) -> mlua::Result<Function> {
    COMPILED.with_borrow_mut(|compiled| {
        let bytecode = match compiled.entry(source) {
            Entry::Occupied(known) => known.into_mut(),
            // In a state of its own, so that the first game's starts as all others do.
            Entry::Vacant(new) => {
                new.insert(Lua::new().load(source).set_name("=engine").into_function()?.dump(false))
            }
        };
        lua.load(&**bytecode).set_mode(ChunkMode::Binary).into_function()
    })
}

/// A function of a value and a depth.
pub(crate) fn show(lua: &Lua) -> mlua::Result<Function> {
    engine_code(lua, include_str!("show.lua"))?.call(())
}

pub(crate) fn install(vm: &Vm, caller: &Caller) -> mlua::Result<()> {
    let lua = &vm.lua;
    let tools = lua.create_table_from([
        ("sorted_keys", vm::sorted_keys(lua)?),
        ("first_key", vm::first_key(lua)?),
        ("note_failure", caller.failure_noter(lua)?),
        ("raw_metatable", vm.debug.get("getmetatable")?),
    ])?;
    let quick: [(&str, Quick); 4] = [
        ("spend", |args| {
            args.meter().charge(args.number(1)? as usize);
            args.meter().check_clock().map(Reply::from).map_err(Error::new)
        }),
        ("is_spent", |args| Ok(args.meter().is_spent().into())),
        ("has_ever_run_out", |args| Ok(args.meter().has_ever_run_out().into())),
        ("rehearse", patterns::rehearse),
    ];
    for (name, body) in quick {
        tools.set(name, quick_function(lua, body)?)?;
    }
    tools.set("longest_string", vm::LONGEST_STRING)?;
    for source in [include_str!("bounded.lua"), include_str!("repeatable.lua")] {
        engine_code(lua, source)?.call::<()>(&tools)?;
    }
    let math: Table = lua.globals().get("math")?;
    maths::install(lua, &math)?;
    math.set("random", quick_function(lua, random::draw)?)?;
    math.set("randomseed", quick_function(lua, random::reseed)?)
}
