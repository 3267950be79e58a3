//! A talk that follows a written story, and may hand over to a card for a while.

use std::sync::Arc;

use riposte_assets::Assets;
use riposte_world::{Result, fail};
use serde::{Deserialize, Serialize};

use super::Dialogue;
use crate::{
    Character, Choice, DialogueEvent, Ink, Tags, Turn,
    written::{Step, value_of},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Progress {
    /// The story's id.
    pub(super) story: String,
    pub(super) turn: Turn,
    /// The card that takes over after this line.
    handover: Option<String>,
}

#[derive(Clone)]
pub(super) struct Tale {
    pub(super) ink: Arc<Ink>,
    pub(super) assets: Assets,
    pub(super) progress: Progress,
}

fn choice(text: &str, role: &str) -> Choice {
    Choice {
        text: text.into(),
        tags: Tags::new(role, "story", 0),
        role: role.into(),
        exchange: None,
    }
}

impl Choice {
    /// What the only choice says where a story just goes on.
    pub const GO_ON: &str = "Go on";

    pub(super) fn go_on() -> Self {
        choice(Self::GO_ON, "continue")
    }

    /// Whether it is that one.
    pub fn only_goes_on(&self) -> bool {
        self.role == "continue"
    }
}

impl Dialogue {
    /// Begins a talk with a card or a story, given by its name or its path. Any other is stopped.
    pub fn start_named(
        &mut self,
        assets: &Assets,
        name: &str,
        choice_count: Option<usize>,
    ) -> Result<()> {
        let card = Character::of(assets, name);
        match Ink::find(assets, name)?.filter(|_| card.is_err() && !Character::is_card(name)) {
            Some(path) => self.tell(assets, Ink::at(assets, &path)?),
            None if riposte_assets::has_extension(name, Ink::EXTENSION) => {
                Err(assets.project().missing(name))
            }
            None => self.start(card?, choice_count),
        }
    }

    /// Begins a story from its top. It remembers its variables, and what has been seen of it.
    pub fn tell(&mut self, assets: &Assets, ink: Arc<Ink>) -> Result<()> {
        self.stop();
        self.story.news.push(DialogueEvent::Started { character: ink.id().into() });
        let progress = Progress { story: ink.id().into(), turn: Turn::default(), handover: None };
        self.tale = Some(Tale { ink, assets: assets.clone(), progress });
        self.read_on(Step::Start, None)
    }

    /// The story that the latest talk follows.
    pub fn ink(&self) -> Option<&Arc<Ink>> {
        self.tale.as_ref().map(|it| &it.ink)
    }

    /// Whether the choices are a story's, so that nothing else can be said.
    pub fn is_scripted(&self) -> bool {
        self.tale.is_some()
            && self
                .talk
                .as_ref()
                .is_none_or(|it| it.1.turn.choices.iter().any(Choice::only_goes_on))
    }

    /// A story that fails is stopped.
    fn read_on(&mut self, step: Step, words: Option<String>) -> Result<()> {
        let Some(Tale { ink, assets, progress }) = &mut self.tale else { return Ok(()) };
        let mut said = match step {
            Step::Find => ink.find_again(&mut self.story, assets, self.seed, &progress.turn.line),
            step => ink.run(&mut self.story, assets, self.seed, step),
        };
        // Ink says a choice again as its next line, which is the player's and not the speaker's.
        if said
            .as_ref()
            .is_ok_and(|it| it.goes_on && it.tags.is_empty() && Some(&it.line) == words.as_ref())
        {
            said = ink.run(&mut self.story, assets, self.seed, Step::Next);
        }
        // Where only logic lies between a line and its choices or the end, those come with the line.
        if let Ok(said) = said.as_mut()
            && said.goes_on
            && said.tags.iter().all(|it| value_of(it, "talk").is_none())
        {
            let mut ahead = self.story.clone();
            if let Ok(next) = ink.run(&mut ahead, assets, self.seed, Step::Next)
                && next.line.is_empty()
                && next.tags.is_empty()
            {
                (self.story, said.choices, said.goes_on) = (ahead, next.choices, false);
            }
        }
        let said = match said {
            Ok(said) => said,
            Err(error) => {
                self.stop();
                return Err(error);
            }
        };
        let tagged = |tags: &[String], name| {
            Vec::from_iter(tags.iter().filter_map(|it| value_of(it, name)).map(str::to_owned))
        };
        progress.handover = tagged(&said.tags, "talk").pop();
        let choices = match said.goes_on || progress.handover.is_some() {
            true => vec![Choice::go_on()],
            false => said.choices.iter().map(|it| choice(it, "story")).collect(),
        };
        let (character, is_silent, turn) =
            (progress.story.clone(), said.line.is_empty(), &mut progress.turn);
        (turn.ended, turn.choices, turn.said) =
            (choices.is_empty().then(|| "end".into()), choices, words);
        (turn.source, turn.fixed, turn.sound) =
            ("authored".into(), true, tagged(&said.tags, "voice").pop());
        if !is_silent {
            turn.speaker =
                tagged(&said.tags, "speaker").pop().or(tagged(&said.own_tags, "name").pop());
            (turn.line, turn.mood, turn.notes) = (
                said.line,
                tagged(&said.tags, "mood").pop().unwrap_or_default(),
                said.tags.clone(),
            );
            self.story.news.push(DialogueEvent::Spoke {
                character: character.clone(),
                line: turn.line.clone(),
                mood: turn.mood.clone(),
            });
        }
        self.story.news.extend(
            tagged(&said.tags, "event")
                .into_iter()
                .map(|name| DialogueEvent::Cue { character: character.clone(), name }),
        );
        self.story
            .news
            .extend(turn.ended.clone().map(|cause| DialogueEvent::Ended { character, cause }));
        // There is nothing more to read.
        self.tale.take_if(|tale| is_silent && tale.progress.turn.ended.is_some());
        Ok(())
    }

    /// Takes one of a story's choices, counted from 1.
    pub(super) fn choose_scripted(&mut self, number: usize) -> Result<()> {
        let choices = self.turn().map_or(&[][..], |it| &it.choices);
        let Some(choice) = number.checked_sub(1).and_then(|it| choices.get(it)).cloned() else {
            fail!("there is no choice {number}; they go from 1 to {}", choices.len());
        };
        let Some(tale) = &mut self.tale else { return Ok(()) };
        if let Some((character, farewell)) = self.talk.take() {
            // If choices follow at once, they are offered under the card's last words.
            (tale.progress.turn.line, tale.progress.turn.speaker) =
                (farewell.turn.line, Some(character.name().into()));
        }
        match tale.progress.handover.take().map(|card| {
            Character::of(&tale.assets, &card).map_err(|error| error.in_file(tale.ink.path()))
        }) {
            Some(Ok(character)) => self.greet(character, None),
            Some(Err(error)) => {
                self.stop();
                Err(error)
            }
            None if choice.only_goes_on() => self.read_on(Step::Next, None),
            None => self.read_on(Step::Choose(number - 1), Some(choice.text)),
        }
    }

    /// Goes on under an edited story. If the knot that it is in has been rewritten, it finds its line there.
    pub fn follow_ink(&mut self, edited: Arc<Ink>) -> Result<()> {
        let Some(tale) = self.tale.as_mut().filter(|it| it.ink.id() == edited.id()) else {
            return Ok(());
        };
        let is_lost = self.story.bookmarks.get(edited.id()).is_none_or(|it| !edited.fits(it));
        tale.ink = edited;
        if is_lost && self.talk.is_none() && self.is_talking() {
            self.read_on(Step::Find, None)
        } else {
            Ok(())
        }
    }

    pub(super) fn restore_tale(&mut self, assets: &Assets, progress: Progress) -> Result<()> {
        let Some(path) = Ink::find(assets, &progress.story)? else {
            fail!("there is no story called `{}`", progress.story)
        };
        let ink = Ink::at(assets, &path)?;
        self.tale = Some(Tale { ink: ink.clone(), assets: assets.clone(), progress });
        self.follow_ink(ink)
    }
}
