//! What outlasts a talk.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use riposte_world::{Result, fail};
use serde::{Deserialize, Serialize};

use crate::{Character, DialogueEvent, card::Effects, character::id_of, name::Name};

const MOST_NAMES: usize = 10_000;

/// Facts, quest stages, items and relationships. Names may be in any letter case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Story {
    #[serde(flatten)]
    pub(crate) plot: Plot,
    pub(crate) bonds: BTreeMap<String, Bond>,
    /// Where each written story has come to, by its id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) bookmarks: BTreeMap<String, crate::written::Bookmark>,
    #[serde(skip_serializing_if = "riposte_world::json::is_default")]
    pub(crate) belongings: crate::goods::Belongings,
    /// Changes that have not been announced.
    #[serde(skip)]
    pub(crate) news: Vec<DialogueEvent>,
}

/// What is false or 0 is left out, so that equal plots compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plot {
    facts: BTreeSet<Name>,
    quests: BTreeMap<Name, u32>,
    pub(crate) items: BTreeMap<Name, u32>,
}

/// What has passed between the player and one character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bond {
    /// One that is not here is at its start.
    pub(crate) axes: BTreeMap<Name, i32>,
    /// How often each intent has been used, ever, and since the character was last refreshed.
    pub(crate) said: BTreeMap<Name, u32>,
    pub(crate) worn: BTreeMap<Name, u32>,
    pub(crate) marks: Marks,
    pub(crate) talks: u32,
    /// The latest turns, oldest first: what the player said, and the reply.
    pub(crate) memory: Vec<[String; 2]>,
}

/// The things that happen once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Marks {
    pub(crate) told: BTreeSet<Name>,
    pub(crate) broke: BTreeSet<Name>,
    pub(crate) had: BTreeSet<Name>,
    pub(crate) upheld: BTreeSet<Name>,
    pub(crate) betrayed: BTreeSet<Name>,
}

impl Plot {
    pub(crate) fn milestones(&self) -> impl Iterator<Item = String> {
        let facts = self.facts.iter().map(|name| format!("fact {name}"));
        let quests = self.quests.iter().map(|(name, stage)| format!("quest {name} {stage}"));
        facts.chain(quests).chain(self.items.keys().map(|name| format!("item {name}")))
    }

    pub(crate) fn read(&self, kind: &str, name: &str) -> u32 {
        match kind {
            "fact" => self.facts.contains(name).into(),
            "quest" => self.quests.get(name).copied().unwrap_or(0),
            _ => self.items.get(name).copied().unwrap_or(0),
        }
    }
}

impl Story {
    pub(crate) fn write(&mut self, kind: &str, name: &Name, value: u32) {
        if self.plot.read(kind, name) == value {
            return;
        }
        let Plot { facts, quests, items } = &mut self.plot;
        match (kind, value, if kind == "quest" { quests } else { items }) {
            ("fact", 0, _) => drop(facts.remove(name)),
            ("fact", _, _) => drop(facts.insert(name.clone())),
            (_, 0, counts) => drop(counts.remove(name)),
            (_, _, counts) => drop(counts.insert(name.clone(), value)),
        }
        let (kind, name) = (kind.into(), name.to_string());
        self.news.push(DialogueEvent::StoryChanged { kind, name, value });
    }

    fn set(&mut self, kind: &str, name: &str, value: u32) -> Result<()> {
        let (name, Plot { facts, quests, items }) = (Name::new(name)?, &self.plot);
        let is_new = value > 0 && self.plot.read(kind, &name) == 0;
        if is_new && facts.len() + quests.len() + items.len() >= MOST_NAMES {
            fail!("a story is limited to {MOST_NAMES} facts, quests and items");
        }
        self.write(kind, &name, value);
        Ok(())
    }

    /// A card never takes a quest back, so the order of its beats does not matter.
    pub(crate) fn apply(&mut self, Effects { fact, quest, item }: &Effects) {
        for (name, holds) in fact {
            self.write("fact", name, (*holds).into());
        }
        for (name, stage) in quest {
            self.write("quest", name, self.plot.read("quest", name).max(*stage));
        }
        for (name, count) in item {
            self.write("item", name, self.plot.read("item", name).saturating_add_signed(*count));
        }
    }

    /// Whether a fact holds.
    pub fn fact(&self, name: &str) -> Result<bool> {
        Ok(self.plot.read("fact", &Name::new(name)?) > 0)
    }

    /// Makes a fact hold, or not.
    pub fn set_fact(&mut self, name: &str, holds: bool) -> Result<()> {
        self.set("fact", name, holds.into())
    }

    /// A quest's stage. It is 0 before the quest has begun.
    pub fn quest(&self, name: &str) -> Result<u32> {
        Ok(self.plot.read("quest", &Name::new(name)?))
    }

    /// Puts a quest at any stage.
    pub fn set_quest(&mut self, name: &str, stage: u32) -> Result<()> {
        self.set("quest", name, stage)
    }

    /// How many of an item the player has.
    pub fn item(&self, name: &str) -> Result<u32> {
        Ok(self.plot.read("item", &Name::new(name)?))
    }

    /// Adds to the count of an item, or takes from it as far as 0.
    pub fn give(&mut self, name: &str, count: i32) -> Result<()> {
        self.set("item", name, self.item(name)?.saturating_add_signed(count))
    }

    /// Each axis of a character, in the order of its card.
    pub fn relationship(&self, character: &Character) -> IndexMap<String, i32> {
        let axes = character.card.axes.keys();
        axes.map(|name| (name.to_string(), self.level(character, name))).collect()
    }

    /// Within what the card allows now, which may be less than when the game was saved.
    pub(crate) fn level(&self, character: &Character, name: &str) -> i32 {
        let axis = character.card.axes.get(name).copied().unwrap_or_default();
        let kept = self.bonds.get(character.id()).and_then(|it| it.axes.get(name));
        kept.map_or(axis.start(), |it| (*it).clamp(0, axis.max()))
    }

    pub(crate) fn bond(&self, character: &Character) -> &Bond {
        static STRANGER: std::sync::LazyLock<Bond> = std::sync::LazyLock::new(Bond::default);
        self.bonds.get(character.id()).unwrap_or(&STRANGER)
    }

    pub(crate) fn bond_mut(&mut self, character: &Character) -> &mut Bond {
        self.bonds.entry(character.id().to_owned()).or_default()
    }

    /// Whether a character has told one of its secrets.
    pub fn has_told(&self, character: &Character, secret: &str) -> Result<bool> {
        let secret = Name::new(secret)?;
        crate::name::one_of("secret", &secret, character.card.secrets.keys().map(|it| &**it))?;
        Ok(self.bond(character).marks.told.contains(&secret))
    }

    /// Lets every intent yield in full again with a character, as at a new chapter.
    pub fn refresh(&mut self, character: &str) {
        self.bonds.get_mut(&id_of(character)).into_iter().for_each(|it| it.worn.clear());
    }
}
