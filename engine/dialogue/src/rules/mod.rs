//! From what the player does to what comes of it. No text and no model decides anything here.

mod choices;
mod formula;
mod outcome;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use formula::Stakes;

use crate::{
    Character, Story, Tags,
    condition::{Condition, Variable},
    name::Name,
};

/// Each acting direction, with what a model is told of it.
pub(crate) const MOODS: [(&str, &str); 8] = [
    ("calm", "Speak as you usually do."),
    ("guarded", "You are wary of this person. Give little away."),
    ("warm", "What was said has done you good. Let a little of that show."),
    ("stirred", "What was said has both stung and impressed you."),
    ("cold", "What was said has put you off. Be curt."),
    ("weary", "You have heard this too often, and it no longer moves you."),
    ("angry", "You are angry, and say so."),
    ("puzzled", "You did not follow. Ask what was meant."),
];

/// Something that the player does, with tags that have been checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Act {
    pub(crate) tags: Tags,
    pub(crate) exchange: Option<Name>,
    pub(crate) taboo: Option<Name>,
}

impl From<Tags> for Act {
    fn from(tags: Tags) -> Self {
        Self { tags, exchange: None, taboo: None }
    }
}

/// Where one talk stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    pub(crate) seed: u64,
    pub(crate) choice_count: usize,
    /// How many things the player has said in it, not counting the unclear.
    pub(crate) turn: u32,
}

/// All that conditions can read.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub(crate) character: &'a Character,
    pub(crate) story: &'a Story,
    pub(crate) progress: Progress,
    /// Of what is being answered.
    pub(crate) tags: Option<&'a Tags>,
    pub(crate) mood: &'a str,
}

impl<'a> Situation<'a> {
    pub(crate) fn new(character: &'a Character, story: &'a Story, progress: Progress) -> Self {
        Self { character, story, progress, tags: None, mood: "" }
    }

    pub(crate) fn read(&self, variable: &Variable) -> i64 {
        let bond = self.story.bond(self.character);
        match variable.parts() {
            ("", "risk") => self.tags.map_or(0, |it| it.risk.into()),
            ("", "turn") => self.progress.turn.into(),
            ("", "talks") => bond.talks.into(),
            ("", axis) => self.story.level(self.character, axis).into(),
            ("told", name) => bond.marks.told.contains(name).into(),
            ("broke", name) => bond.marks.broke.contains(name).into(),
            ("had", name) => bond.marks.had.contains(name).into(),
            ("said", name) => bond.said.get(name).map_or(0, |it| (*it).into()),
            ("intent", name) => self.tags.is_some_and(|it| it.intent == name).into(),
            ("topic", name) => self.tags.is_some_and(|it| it.topic == name).into(),
            ("mood", name) => (self.mood == name).into(),
            (kind, name) => self.story.plot.read(kind, name).into(),
        }
    }

    fn meets(&self, condition: &Condition) -> bool {
        condition.holds(&|it| self.read(it))
    }

    /// Where the seed starts a round of variations, with room to count on from.
    fn draw(&self, purpose: &str) -> u64 {
        xxh3_64_with_seed(purpose.as_bytes(), self.progress.seed) >> 16
    }

    /// The first line that fits a cue, in its variation for a count.
    pub(crate) fn line(&self, cue: &str, count: u64) -> String {
        let lines = &self.character.card.lines;
        let find = |cue: &str| lines.iter().find(|it| &*it.to == cue && self.meets(&it.when));
        let line = find(cue).or_else(|| find("other"));
        line.map_or("", |it| it.text.variation(self.draw(cue) + count)).to_owned()
    }
}

pub(crate) use outcome::{greet, resolve};
