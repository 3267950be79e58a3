//! A talk's place in the tick.

mod talk_box;

use std::sync::Arc;

use riposte_dialogue::{Answer, Character, Dialogue};
use riposte_script::Stage;
use riposte_world::{Component, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use talk_box::TalkBox;

use crate::Interaction;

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
pub(crate) fn take_answer(stage: &mut Stage) -> bool {
    if stage.speaker.take_if(|it| !stage.world.ecs.contains(*it)).is_some() {
        stage.with_dialogue(Dialogue::stop);
    }
    if stage.dialogue.request().is_none() {
        return false;
    }
    let answer = stage.input.answer().map(|it| {
        json::from_value(it.clone())
            .unwrap_or_else(|error| Answer::Failed(format!("the input's answer: {error}")))
    });
    stage.with_dialogue(|it| it.answer(answer));
    stage.dialogue.request().is_some()
}

pub(crate) fn start_with_speakers(stage: &mut Stage) {
    let world = &stage.world;
    let mut used =
        world.events.of::<Interaction>().filter(|it| matches!(it.1, Interaction::Interacted(_)));
    let speaker =
        used.find_map(|(it, _)| Some((it, world.ecs.get::<&Speaker>(it).ok()?.card.clone())));
    drop(used);
    if let Some((entity, card)) = speaker.filter(|it| !it.1.is_empty()) {
        let outcome = stage.start_talk(&card, Some(entity), None);
        stage.report(outcome.map_err(|error| stage.world.blame(entity, error)).err());
    }
}

/// Takes up an edit of the card in mid-talk. A broken one leaves the last that worked.
pub(crate) fn follow_card(stage: &mut Stage) {
    let id = stage.dialogue.character().filter(|_| stage.dialogue.is_talking()).map(|it| it.id());
    match id.map(|id| Character::of(&stage.assets, id)) {
        Some(Ok(edited)) => stage.dialogue.follow_card(edited),
        Some(Err(error)) => stage.report([error]),
        None => {}
    }
}
