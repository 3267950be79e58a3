//! Everything that a script can call, one file for each part of the engine.

mod ai;
mod animator;
mod audio;
mod blows;
mod callbacks;
mod combat;
mod components;
mod dialogue;
mod draw;
mod effects;
mod entity;
mod events;
mod game;
mod input;
mod items;
mod ledger;
mod maths;
mod physics;
mod saves;
mod sequences;
mod settings;
mod subscenes;
mod tasks;
mod terrain;
mod testing;
mod tween;
mod ui;
mod world;

use mlua::Lua;
use riposte_sim::Simulation;
use riposte_world::{Entity, Result};

pub(crate) use game::{game_data, reset_game_data};
pub(crate) use testing::install_testing;

use crate::{
    api::{Api, Section, SectionKind},
    convert::Handle,
};

/// Installs the bindings, and returns their documentation.
pub(crate) fn install(lua: &Lua) -> mlua::Result<Vec<Section>> {
    let mut api = Api { lua, sections: Vec::new(), globals: Vec::new() };
    callbacks::describe(&mut api);
    world::bind(&mut api)?;
    entity::bind(&mut api)?;
    tasks::bind(&mut api)?;
    tween::bind(&mut api)?;
    events::bind(&mut api)?;
    input::bind(&mut api)?;
    animator::bind(&mut api)?;
    physics::bind(&mut api)?;
    terrain::bind(&mut api)?;
    combat::bind(&mut api)?;
    ai::bind(&mut api)?;
    dialogue::bind(&mut api)?;
    items::bind(&mut api)?;
    effects::bind(&mut api)?;
    draw::bind(&mut api)?;
    sequences::bind(&mut api)?;
    audio::bind(&mut api)?;
    ui::bind(&mut api)?;
    game::bind(&mut api)?;
    saves::describe(&mut api);
    testing::bind(&mut api)?;
    maths::bind(&mut api)?;
    let globals = Section {
        kind: SectionKind::Module,
        name: "",
        doc: "Functions that any script can call without a module's name in front.",
        entries: api.globals,
    };
    Ok([globals].into_iter().chain(api.sections).collect())
}

/// Acts on a living entity, and names it in any error.
fn on_entity<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl FnOnce(&mut Simulation, Entity) -> Result<R>,
) -> Result<R> {
    let entity = handle.alive(&sim.world)?;
    act(sim, entity).map_err(|error| sim.world.blame(entity, error))
}
