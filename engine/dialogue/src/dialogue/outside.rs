//! What a talk asks of models, and what it lets them change.

use std::sync::Arc;

use riposte_world::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Dialogue;
use crate::{
    Character, Hearing, Prompt, Reading, Tags, Wording, card::Card, name::Name, rules::Act,
};

/// What a talk waits for.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// The tags of free text.
    Hear {
        /// Who it is said to.
        character: Arc<Character>,
        /// The player's words.
        text: String,
    },
    /// The words of a turn.
    Word {
        /// Who speaks.
        character: Arc<Character>,
        /// What a model is to be asked.
        prompt: Prompt,
    },
}

/// What has come of a [`Request`]. In a game it is an input, which replays hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answer {
    /// It is being worked on.
    Pending,
    /// What the text was taken for; none if it was unclear.
    Heard(Option<Reading>),
    /// A model's words.
    Worded(Wording),
    /// Why there will be no other answer. The talk goes on as with no model.
    Failed(String),
}

impl Card {
    pub(super) fn tags(&self, intent: &str, topic: &str, risk: i64) -> Result<Tags> {
        let (intent, topic) = (Name::new(intent)?, Name::new(topic)?);
        self.check_intent(&intent).and(self.check_topic(&topic)).and(self.check_risk(risk))?;
        Ok(Tags::new(&intent, &topic, risk as u8))
    }
}

impl Dialogue {
    /// What the talk waits for. When this is no longer the same `Arc`, work on it can be cancelled.
    pub fn request(&self) -> Option<&Arc<Request>> {
        self.request.as_ref()
    }

    /// Answers the request. With no answer, text is matched lexically, and words stay authored.
    pub fn answer(&mut self, answer: Option<Answer>) {
        let Some(request) = self.request.clone() else { return };
        match (&*request, answer) {
            (_, Some(Answer::Pending)) => {}
            (_, Some(Answer::Failed(cause))) => {
                self.notices.push(Error::new(cause));
                self.answer(None);
            }
            (Request::Hear { text, .. }, Some(Answer::Heard(reading))) => self.hear(text, reading),
            (Request::Hear { character, text }, _) => {
                let hearing = self.lexical.take().filter(|it| it.fits(character));
                let hearing = self
                    .lexical
                    .insert(hearing.unwrap_or_else(|| Hearing::lexical(character).into()));
                let reading = hearing.read(text, &[]);
                self.hear(text, reading);
            }
            (Request::Word { .. }, Some(Answer::Worded(wording))) => self.reword(wording),
            (Request::Word { .. }, _) => self.skip(),
        }
    }

    fn hear(&mut self, text: &str, reading: Option<Reading>) {
        let act =
            reading.and_then(|it| self.act_of(&it).map_err(|error| self.notices.push(error)).ok());
        self.play(text.to_owned(), act);
    }

    fn act_of(&self, Reading { tags, exchanges, taboo }: &Reading) -> Result<Act> {
        let now = self.situation()?;
        let card = &now.character.card;
        let tags = card.tags(&tags.intent, &tags.topic, tags.risk.into())?;
        let beats = Vec::from_iter(
            exchanges.iter().filter_map(|it| card.exchanges.get_key_value(it.as_str())),
        );
        // The same words can belong to several beats, of which the story has opened one.
        let beat = beats.iter().find(|(name, it)| now.is_open(name, it)).or(beats.first());
        let taboo =
            taboo.as_deref().and_then(|it| card.taboos.get_key_value(it)).map(|it| it.0.clone());
        Ok(beat.map_or(Act { tags, exchange: None, taboo }, |(name, it)| now.act_of(name, it)))
    }

    fn reword(&mut self, wording: Wording) {
        let Some((_, talk)) = &mut self.talk else { return };
        match wording.check(talk.turn.choices.len()) {
            Err(error) => self.notices.push(error.within("a model's reply")),
            Ok(()) => {
                (talk.turn.line, talk.turn.source) = (wording.line, "model".into());
                let choices = talk.turn.choices.iter_mut().zip(wording.choices);
                choices.filter(|it| it.0.exchange.is_none()).for_each(|(it, text)| it.text = text);
            }
        }
        self.skip();
    }
}
