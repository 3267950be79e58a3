use riposte_sim::{SequencePlayer, Simulation};

use super::on_entity;
use crate::{api::Api, convert::Handle};

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("sequence", "Plays sequences, which are timelines such as cutscenes. Each function takes an entity whose `sequence` component names the sequence, and holds its current time and speed.")?;
    module.function(
        "play(entity: Entity)",
        "Plays the entity's sequence from its start.",
        |sim, handle: Handle| on_entity(sim, handle, Simulation::play_sequence),
    )?;
    module.function(
        "reverse(entity: Entity)",
        "Plays the entity's sequence backwards from its current time.",
        |sim, handle: Handle| on_entity(sim, handle, |sim, entity| sim.turn_sequence(entity, true)),
    )?;
    module.function(
        "stop(entity: Entity)",
        "Stops the entity's sequence at its current time. The view returns to the game's camera.",
        |sim, handle: Handle| {
            on_entity(sim, handle, |sim, entity| {
                if let Ok(player) = sim.world.ecs.query_one_mut::<&mut SequencePlayer>(entity) {
                    player.playing = false;
                }
                Ok(())
            })
        },
    )?;
    module.function("skip(entity: Entity)", "Jumps to the end of the entity's sequence, if it is playing. The fields that it animates get their final values, and its remaining events are sent.", |sim, handle: Handle| on_entity(sim, handle, Simulation::skip_sequence))?;
    module.function(
        "is_playing(entity: Entity): boolean",
        "Whether the entity's sequence is playing.",
        |sim, handle: Handle| {
            on_entity(sim, handle, |sim, entity| {
                Ok(sim.world.ecs.get::<&SequencePlayer>(entity).is_ok_and(|it| it.playing))
            })
        },
    )
}
