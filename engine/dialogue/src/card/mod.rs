//! The form of a card. The built-in defaults and a project's `dialogue.toml` have the same one.

mod check;
mod merge;

use std::fmt;

use indexmap::IndexMap;
use riposte_assets::{DataFile, toml_text};
use riposte_world::{Result, fail};
use serde::{Deserialize, Deserializer, de};

pub(crate) use check::check;

use crate::{
    condition::{Condition, Variable},
    name::Name,
};

const VERSION: u64 = 1;
const LARGEST: usize = 1 << 20;

/// The base of a change to each axis.
pub(crate) type Bases = IndexMap<Name, f64>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Card {
    #[serde(rename = "version")]
    _version: u64,
    pub(crate) name: Option<String>,
    pub(crate) goal: Option<String>,
    pub(crate) speech: Option<String>,
    pub(crate) knowledge: Knowledge,
    pub(crate) from_game: Vec<Variable>,
    pub(crate) intents: IndexMap<Name, Intent>,
    pub(crate) topics: Vec<Name>,
    pub(crate) risks: Option<Vec<f64>>,
    pub(crate) repeats: Option<Vec<f64>>,
    pub(crate) choice_count: Option<usize>,
    pub(crate) caught_if: Option<Condition>,
    pub(crate) axes: IndexMap<Name, Axis>,
    pub(crate) reactions: IndexMap<Name, Bases>,
    pub(crate) quest_multipliers: Vec<Multiplier>,
    pub(crate) values: IndexMap<Name, Value>,
    pub(crate) taboos: IndexMap<Name, Taboo>,
    pub(crate) secrets: IndexMap<Name, Secret>,
    pub(crate) exchanges: IndexMap<Name, Exchange>,
    pub(crate) choices: Vec<Offer>,
    pub(crate) lines: Vec<Line>,
    pub(crate) examples: Vec<Examples>,
    pub(crate) voice: Voice,
    /// The file of each line's recording, by the line in lower case.
    pub(crate) recordings: IndexMap<String, String>,
    /// Its text, for finding the line of a fault.
    #[serde(skip)]
    source: String,
}

impl DataFile for Card {
    fn parse(text: &str) -> Result<Self> {
        if text.len() > LARGEST {
            fail!("is larger than the limit of 1 MiB");
        }
        Ok(Self { source: text.into(), ..toml_text::parse_any_case(text, VERSION)? })
    }
}

/// How to reach a model that gives a character its voice. The key is never part of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Voice {
    /// Of an OpenAI-compatible server. With none, or an empty one, the voice is authored.
    pub url: Option<String>,
    /// The name that the server knows the model by.
    pub model: Option<String>,
    /// In seconds, for all tries together.
    pub timeout: Option<f64>,
    /// How many tries may follow the first.
    pub retries: Option<u32>,
    /// The most tokens that one reply may take, with its thinking.
    pub max_tokens: Option<u32>,
    /// How hard a reasoning model is to think, such as `low`.
    pub reasoning_effort: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Knowledge {
    pub(crate) public: Texts,
    pub(crate) private: Texts,
}

/// One text, or a list of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts(pub(crate) Vec<String>);

impl Texts {
    /// Goes round them as `count` grows.
    pub(crate) fn variation(&self, count: u64) -> &str {
        count.checked_rem(self.0.len() as u64).map_or("", |at| &self.0[at as usize])
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Vec<String>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a text or a list of texts")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(vec![text.into()])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
            }
        }
        let all = from.deserialize_any(Visitor)?;
        Ok(Self(all.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()))
    }
}

/// The slots among the choices, in the order in which they are filled.
pub(crate) const ROLES: [&str; 4] = ["empathise", "explore", "confront", "leave"];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intent {
    pub(crate) role: Name,
    /// What the player does, as a model is told.
    #[serde(default)]
    pub(crate) meaning: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Axis {
    start: Option<u16>,
    max: Option<u16>,
    welcome: Option<bool>,
}

impl Axis {
    pub(crate) fn start(self) -> i32 {
        self.start.unwrap_or(0).into()
    }

    pub(crate) fn max(self) -> i32 {
        self.max.unwrap_or(100).into()
    }

    /// 1 if a player wants it to rise, and -1 if to fall.
    pub(crate) fn favour(self) -> i32 {
        if self.welcome.unwrap_or(true) { 1 } else { -1 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Multiplier {
    pub(crate) when: Condition,
    pub(crate) factor: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Value {
    pub(crate) text: String,
    upheld: Option<Verdict>,
    betrayed: Option<Verdict>,
}

impl Value {
    pub(crate) fn verdicts(&self) -> impl Iterator<Item = (&'static str, &Verdict)> {
        let both = [("upheld", &self.upheld), ("betrayed", &self.betrayed)];
        both.into_iter().filter_map(|(side, verdict)| Some((side, verdict.as_ref()?)))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Verdict {
    pub(crate) when: Condition,
    pub(crate) change: Bases,
}

/// What something does to the story.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Effects {
    pub(crate) fact: IndexMap<Name, bool>,
    pub(crate) quest: IndexMap<Name, u32>,
    pub(crate) item: IndexMap<Name, i32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Taboo {
    pub(crate) text: String,
    pub(crate) line: Texts,
    #[serde(default)]
    pub(crate) change: Bases,
    #[serde(default)]
    pub(crate) then: Effects,
    #[serde(default)]
    pub(crate) examples: Texts,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Secret {
    pub(crate) text: String,
    pub(crate) unlock: Condition,
    pub(crate) line: Texts,
    #[serde(default)]
    pub(crate) then: Effects,
}

fn daily() -> Name {
    Name::known("daily")
}

/// A story beat: what the player says, and what follows.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exchange {
    pub(crate) intent: Name,
    #[serde(default = "daily")]
    pub(crate) topic: Name,
    #[serde(default)]
    pub(crate) risk: u8,
    #[serde(default)]
    pub(crate) when: Condition,
    pub(crate) true_if: Option<Condition>,
    /// With none, it can only be typed.
    #[serde(default)]
    pub(crate) choice: Texts,
    #[serde(default)]
    pub(crate) line: Texts,
    pub(crate) change: Option<Bases>,
    #[serde(default)]
    pub(crate) then: Effects,
    pub(crate) breaks: Option<Name>,
    #[serde(default)]
    pub(crate) again: bool,
    #[serde(default)]
    pub(crate) ends: bool,
    #[serde(default)]
    pub(crate) examples: Texts,
}

/// A choice that may be offered.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Offer {
    pub(crate) intent: Name,
    #[serde(default = "daily")]
    pub(crate) topic: Name,
    #[serde(default)]
    pub(crate) risk: u8,
    #[serde(default)]
    pub(crate) when: Condition,
    pub(crate) text: Texts,
    /// How many cards lie over its own.
    #[serde(skip)]
    pub(crate) depth: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line {
    pub(crate) to: Name,
    #[serde(default)]
    pub(crate) when: Condition,
    pub(crate) text: Texts,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Examples {
    pub(crate) intent: Name,
    pub(crate) topic: Option<Name>,
    #[serde(default)]
    pub(crate) risk: u8,
    pub(crate) text: Texts,
}
