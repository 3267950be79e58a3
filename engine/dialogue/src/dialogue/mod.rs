//! The talk that is under way, and the gate through which it is answered.

mod outside;
mod saving;
mod tales;

use std::sync::Arc;

use riposte_world::{Error, Result, fail};
use serde::{Deserialize, Serialize};

pub use outside::{Answer, Request};
pub use saving::SavedDialogue;

use crate::{
    Change, Character, DialogueEvent, Hearing, Prompt, Story, Tags, Turn,
    name::Name,
    rules::{self, Act, Progress, Situation, Stakes},
};

/// How many turns a character recalls, and how many letters of each side of one.
const MEMORY: (usize, usize) = (6, 240);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Talk {
    character: String,
    progress: Progress,
    turn: Turn,
    /// Whether the turn has its final words.
    is_spoken: bool,
    /// What the player has typed, until it has been classified.
    unheard: Option<String>,
}

/// A story, and the latest talk in it.
#[derive(Clone, Default)]
pub struct Dialogue {
    /// Facts, quests, items and relationships.
    pub story: Story,
    /// Decides which choices and variations come up in the talks that start from now on.
    pub seed: u64,
    talk: Option<(Arc<Character>, Talk)>,
    /// The written story that it follows. A `talk` within it is one that it has handed over to.
    tale: Option<tales::Tale>,
    request: Option<Arc<Request>>,
    /// For text that nobody outside classifies.
    lexical: Option<Arc<Hearing>>,
    notices: Vec<Error>,
}

impl Dialogue {
    /// In letters. Longer text is unclear.
    pub const LONGEST_TEXT: usize = 500;

    /// Begins a talk, with 3 or 4 choices a turn, or as many as the card says. Any other is stopped.
    pub fn start(&mut self, character: Arc<Character>, choice_count: Option<usize>) -> Result<()> {
        if let Some(count) = choice_count.filter(|it| !(3..=4).contains(it)) {
            fail!("a talk has 3 or 4 choices, not {count}");
        }
        self.stop();
        self.story.news.push(DialogueEvent::Started { character: character.id().into() });
        self.greet(character, choice_count)
    }

    fn greet(&mut self, character: Arc<Character>, choice_count: Option<usize>) -> Result<()> {
        let choice_count = choice_count.or(character.card.choice_count).unwrap_or(3);
        let (id, progress) =
            (character.id().to_owned(), Progress { seed: self.seed, choice_count, turn: 0 });
        let turn = rules::greet(&character, &mut self.story, progress);
        let talk = Talk { character: id, progress, turn, is_spoken: false, unheard: None };
        self.talk = Some((character, talk));
        self.offer_choices();
        Ok(())
    }

    /// Drops the talk, with no farewell.
    pub fn stop(&mut self) {
        self.skip();
        let (is_talking, talk, tale) = (self.is_talking(), self.talk.take(), self.tale.take());
        if let Some(character) = tale
            .map(|it| it.progress.story)
            .or(talk.map(|it| it.1.character))
            .filter(|_| is_talking)
        {
            self.story.news.push(DialogueEvent::Ended { character, cause: "stopped".into() });
        }
    }

    /// Who the latest talk is with.
    pub fn character(&self) -> Option<&Arc<Character>> {
        self.talk.as_ref().map(|it| &it.0)
    }

    /// The latest turn. Its numbers are final; its words are authored until the [`Request`] is answered.
    pub fn turn(&self) -> Option<&Turn> {
        self.talk.as_ref().map(|it| &it.1.turn).or(self.tale.as_ref().map(|it| &it.progress.turn))
    }

    /// Whether the player can say something.
    pub fn is_talking(&self) -> bool {
        self.turn().is_some_and(|it| it.ended.is_none())
    }

    fn situation(&self) -> Result<Situation<'_>> {
        if self.is_scripted() && self.is_talking() {
            fail!("a story is being told, so only its choices can be said");
        }
        match self.talk.as_ref().filter(|_| self.is_talking()) {
            Some((character, talk)) => Ok(Situation::new(character, &self.story, talk.progress)),
            None => fail!("no talk is under way"),
        }
    }

    /// Says one of the turn's choices, counted from 1.
    pub fn choose(&mut self, number: usize) -> Result<()> {
        if self.is_scripted() && self.is_talking() {
            return self.choose_scripted(number);
        }
        let (now, choices) = (self.situation()?, self.turn().map_or(&[][..], |it| &it.choices));
        let Some(choice) = number.checked_sub(1).and_then(|it| choices.get(it)) else {
            fail!("there is no choice {number}; they go from 1 to {}", choices.len());
        };
        let beat = choice
            .exchange
            .as_deref()
            .and_then(|it| now.character.card.exchanges.get_key_value(it));
        let act = beat.map_or(choice.tags.clone().into(), |(name, it)| now.act_of(name, it));
        self.play(choice.text.clone(), Some(act));
        Ok(())
    }

    /// Says something with given tags, each of which must be one that the character knows.
    pub fn act(&mut self, intent: &str, topic: &str, risk: i64) -> Result<()> {
        let tags = self.situation()?.character.card.tags(intent, topic, risk)?;
        self.play(format!("({})", tags.intent), Some(tags.into()));
        Ok(())
    }

    /// Takes leave, whether or not that is among the choices.
    pub fn leave(&mut self) -> Result<()> {
        if self.is_scripted() {
            self.stop();
            return Ok(());
        }
        let farewell = self.situation()?.candidates("leave").pop();
        let words = farewell.map_or("", |it| it.texts.variation(0)).to_owned();
        self.play(words, Some(Tags::new("withdraw", "daily", 0).into()));
        Ok(())
    }

    /// Says free text. Unless it is a choice's own, its turn comes when the [`Request`] is answered.
    pub fn say(&mut self, text: &str) -> Result<()> {
        let (text, mut choices) = (text.trim(), self.turn().into_iter().flat_map(|it| &it.choices));
        if let Some(index) = choices.position(|it| it.text.to_lowercase() == text.to_lowercase()) {
            return self.choose(index + 1);
        }
        self.situation()?;
        let kept = String::from_iter(text.chars().take(Self::LONGEST_TEXT));
        if kept.len() < text.len() {
            self.notices.push(Error::new(format!(
                "text of over {} letters is unclear",
                Self::LONGEST_TEXT
            )));
        }
        if kept.len() < text.len() || !text.chars().any(char::is_alphabetic) {
            self.play(kept, None);
        } else {
            self.skip();
            self.talk.iter_mut().for_each(|it| it.1.unheard = Some(kept.clone()));
            self.ask();
        }
        Ok(())
    }

    /// Moves an axis for something outside a talk, by the formula for a gain or a loss.
    pub fn influence(
        &mut self,
        character: &Character,
        axis: &str,
        base: f64,
        cause: &str,
    ) -> Result<Change> {
        let axis = Name::new(axis)?;
        character.card.check_axis(&axis)?;
        if !base.is_finite() {
            fail!("the base must be a finite number");
        }
        Ok(Stakes::PLAIN.apply(character, &mut self.story, (&axis, base), cause))
    }

    /// With no act, the words were unclear, and nothing changes.
    fn play(&mut self, said: String, act: Option<Act>) {
        self.skip();
        let Some((character, talk)) = &mut self.talk else { return };
        let mut turn = match &act {
            Some(act) => rules::resolve(character, &mut self.story, &mut talk.progress, act),
            None => Turn {
                line: Situation {
                    mood: "puzzled",
                    ..Situation::new(character, &self.story, talk.progress)
                }
                .line("unclear", said.len() as u64),
                choices: std::mem::take(&mut talk.turn.choices),
                heard: Some("unclear".into()),
                relationship: self.story.relationship(character),
                source: "authored".into(),
                mood: "puzzled".into(),
                // So an order to the system never reaches a model.
                fixed: true,
                ..Turn::default()
            },
        };
        turn.said = Some(said);
        (talk.turn, talk.is_spoken) = (turn, false);
        self.offer_choices();
    }

    fn offer_choices(&mut self) {
        let choices = self.situation().map(|it| it.choices()).unwrap_or_default();
        if let Some((_, Talk { turn, .. })) =
            self.talk.as_mut().filter(|it| it.1.turn.choices.is_empty())
        {
            turn.choices = choices;
        }
        self.ask();
    }

    /// Makes the request that the talk waits for.
    fn ask(&mut self) {
        self.request = self.talk.as_ref().and_then(|(character, talk)| {
            let character = character.clone();
            Some(Arc::new(match &talk.unheard {
                Some(text) => Request::Hear { character, text: text.clone() },
                None if talk.is_spoken || talk.turn.fixed => return None,
                None => Request::Word {
                    prompt: Prompt::new(&character, &self.story, &talk.turn),
                    character,
                },
            }))
        });
        if self.request.is_none() {
            self.speak();
        }
    }

    /// Stops waiting. Text that has not been classified is dropped, and a turn keeps its authored words.
    pub fn skip(&mut self) {
        self.request = None;
        self.talk.iter_mut().for_each(|it| it.1.unheard = None);
        self.speak();
    }

    /// Makes the turn's words final.
    fn speak(&mut self) {
        let Some((character, talk)) = self.talk.as_mut().filter(|it| !it.1.is_spoken) else {
            return;
        };
        talk.is_spoken = true;
        talk.turn.sound = character.card.recordings.get(&talk.turn.line.to_lowercase()).cloned();
        // The story that has handed over takes the talk back.
        if self.tale.is_some() && talk.turn.ended.take().is_some() {
            talk.turn.choices = vec![crate::Choice::go_on()];
        }
        let Turn { line, mood, said, heard, ended, .. } = talk.turn.clone();
        if heard.as_deref() != Some("unclear") {
            let memory = &mut self.story.bond_mut(character).memory;
            memory.push(
                [&said.unwrap_or_default(), &line].map(|it| it.chars().take(MEMORY.1).collect()),
            );
            memory.drain(..memory.len().saturating_sub(MEMORY.0));
        }
        let character = talk.character.clone();
        self.story.news.push(DialogueEvent::Spoke { character: character.clone(), line, mood });
        self.story.news.extend(ended.map(|cause| DialogueEvent::Ended { character, cause }));
    }

    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<DialogueEvent> {
        std::mem::take(&mut self.story.news)
    }

    /// What has been worked around since the last call, such as a server's faults.
    pub fn take_notices(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.notices)
    }
}
