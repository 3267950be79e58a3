//! A talk's place in the tick.

mod stage;
mod talk_box;

use std::sync::Arc;

use riposte_dialogue::{Answer, Character, Dialogue};
use riposte_world::{Component, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use stage::TalkStage;
pub(crate) use talk_box::TalkBox;

use crate::{Interaction, Simulation};

/// Starts a conversation in the built-in dialogue box when the entity's `interactable` is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Speaker {
    /// The character card (the file that describes a character and their lines) or the story that the conversation
    /// uses.
    #[schemars(extend("extensions" = ["character.toml", "ink"]))]
    pub card: Arc<str>,
    /// What is heard with each line that has no recording.
    #[schemars(extend("extensions" = riposte_world::Sound::EXTENSIONS))]
    pub sound: Arc<str>,
    /// Whether the view leaves a follow camera to show both the player and the speaker, who turn their heads to each
    /// other.
    pub frames: bool,
}

impl Default for Speaker {
    fn default() -> Self {
        Self { card: Arc::default(), sound: Arc::default(), frames: true }
    }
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

/// Takes up an edit of the card or the story in mid-talk. A broken one leaves the last that worked.
pub(crate) fn follow_card(sim: &mut Simulation) {
    if let Some(edited) =
        sim.dialogue.ink().map(|it| riposte_dialogue::Ink::at(&sim.assets, it.path()))
    {
        let outcome = edited.and_then(|edited| sim.with_dialogue(|it| it.follow_ink(edited)));
        sim.report(outcome.err());
    }
    let id = sim.dialogue.character().filter(|_| sim.dialogue.is_talking()).map(|it| it.id());
    match id.map(|id| Character::of(&sim.assets, id)) {
        Some(Ok(edited)) => sim.dialogue.follow_card(edited),
        Some(Err(error)) => sim.report([error]),
        None => {}
    }
}
