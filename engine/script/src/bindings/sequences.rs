use riposte_sim::{SequencePlayer, Simulation};

use super::on_entity;
use crate::{api::Api, convert::Handle};

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("sequence", "Plays the sequence that an entity's `sequence` component names. That component has its time and its speed.")?;
    module.function(
        "play(entity: Entity)",
        "Plays it from its start.",
        |sim, handle: Handle| on_entity(sim, handle, Simulation::play_sequence),
    )?;
    module.function(
        "reverse(entity: Entity)",
        "Plays it backwards, from where it is.",
        |sim, handle: Handle| on_entity(sim, handle, |sim, entity| sim.turn_sequence(entity, true)),
    )?;
    module.function(
        "stop(entity: Entity)",
        "Leaves it where it is. The view returns to the game's camera.",
        |sim, handle: Handle| {
            on_entity(sim, handle, |sim, entity| {
                if let Ok(player) = sim.world.ecs.query_one_mut::<&mut SequencePlayer>(entity) {
                    player.playing = false;
                }
                Ok(())
            })
        },
    )?;
    module.function("skip(entity: Entity)", "Ends it at once, if it is playing. Its fields get their last values, and the events that were still to come are sent.", |sim, handle: Handle| on_entity(sim, handle, Simulation::skip_sequence))?;
    module.function(
        "is_playing(entity: Entity): boolean",
        "Whether it is playing.",
        |sim, handle: Handle| {
            on_entity(sim, handle, |sim, entity| {
                Ok(sim.world.ecs.get::<&SequencePlayer>(entity).is_ok_and(|it| it.playing))
            })
        },
    )
}
