//! Everything that a script can call, one file for each part of the engine.

mod animator;
mod callbacks;
mod entity;
mod input;
mod maths;
mod physics;
mod world;

use mlua::Lua;
use riposte_world::{Entity, Result};

pub(crate) use animator::inline_condition;

use crate::{
    Stage,
    api::{Api, Section},
    convert::Handle,
};

/// Installs the bindings, and returns their documentation.
pub(crate) fn install(lua: &Lua) -> mlua::Result<Vec<Section>> {
    let mut api = Api { lua, sections: Vec::new() };
    callbacks::describe(&mut api);
    world::bind(&mut api)?;
    entity::bind(&mut api)?;
    input::bind(&mut api)?;
    animator::bind(&mut api)?;
    physics::bind(&mut api)?;
    maths::bind(&mut api)?;
    Ok(api.sections)
}

/// Acts on a living entity, and names it in any error.
fn on_entity<R>(
    stage: &mut Stage,
    handle: Handle,
    act: impl FnOnce(&mut Stage, Entity) -> Result<R>,
) -> Result<R> {
    let entity = handle.alive(&stage.world)?;
    act(stage, entity).map_err(|error| stage.world.blame(entity, error))
}
