//! A talk's place in the tick.

mod talk_box;

use std::sync::Arc;

use riposte_dialogue::{Answer, Character, Dialogue};
use riposte_world::{Component, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use talk_box::TalkBox;

use crate::{Interaction, Simulation};

/// Starts a talk in the built-in box when the entity's `interactable` is used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Speaker {
    /// The character's card.
    #[schemars(extend("extensions" = ["character.toml"]))]
    pub card: Arc<str>,
}

impl Component for Speaker {
    const NAME: &str = "speaker";
}

/// Gives the talk what has come from outside, and returns whether it is still to wait.
pub(crate) fn take_answer(sim: &mut Simulation) -> bool {
    if sim.speaker.take_if(|it| !sim.world.ecs.contains(*it)).is_some() {
        sim.with_dialogue(Dialogue::stop);
    }
    if sim.dialogue.request().is_none() {
        return false;
    }
    let answer = sim.input.answer().map(|it| {
        json::from_value(it.clone())
            .unwrap_or_else(|error| Answer::Failed(format!("the input's answer: {error}")))
    });
    sim.with_dialogue(|it| it.answer(answer));
    sim.dialogue.request().is_some()
}

pub(crate) fn start_with_speakers(sim: &mut Simulation) {
    let world = &sim.world;
    let mut used =
        world.events.of::<Interaction>().filter(|it| matches!(it.1, Interaction::Interacted(_)));
    let speaker =
        used.find_map(|(it, _)| Some((it, world.ecs.get::<&Speaker>(it).ok()?.card.clone())));
    drop(used);
    if let Some((entity, card)) = speaker.filter(|it| !it.1.is_empty()) {
        let outcome = sim.start_talk(&card, Some(entity), None);
        sim.report(outcome.map_err(|error| sim.world.blame(entity, error)).err());
    }
}

/// Takes up an edit of the card in mid-talk. A broken one leaves the last that worked.
pub(crate) fn follow_card(sim: &mut Simulation) {
    let id = sim.dialogue.character().filter(|_| sim.dialogue.is_talking()).map(|it| it.id());
    match id.map(|id| Character::of(&sim.assets, id)) {
        Some(Ok(edited)) => sim.dialogue.follow_card(edited),
        Some(Err(error)) => sim.report([error]),
        None => {}
    }
}
