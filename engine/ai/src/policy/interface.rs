//! What a policy observes and chooses from. Training and play go through the same functions.

use riposte_world::{Error, Result, fail};
use serde::{Deserialize, Serialize};

use crate::{
    READINGS,
    agent::Direction,
    mind::Mind,
    readings::{Key, View},
};

const USUAL_COUNT: usize = 18;
const MOST_OBSERVATIONS: usize = 256;
const MOVEMENTS: [&str; 5] = ["none", "forward", "back", "left", "right"];
const SKILLS: [&str; 4] = ["none", "attack", "guard", "dodge"];

/// Whether each movement may be chosen, and then each skill.
pub type Mask = [bool; MOVEMENTS.len() + SKILLS.len()];

/// A movement and a skill, each by its place in its branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "[usize; 2]")]
pub struct Command {
    movement: usize,
    pub(crate) skill: usize,
}

impl TryFrom<[usize; 2]> for Command {
    type Error = Error;

    fn try_from([movement, skill]: [usize; 2]) -> Result<Self> {
        if movement >= MOVEMENTS.len() || skill >= SKILLS.len() {
            fail!("a command is a movement from 0 to 4 and a skill from 0 to 3");
        }
        Ok(Self { movement, skill })
    }
}

impl Command {
    /// The best in each branch of those that a mask allows.
    pub(crate) fn best(scores: &[f32], mask: &Mask) -> Self {
        let best = |range: std::ops::Range<usize>| {
            let allowed = range.clone().rev().filter(|it| mask[*it]);
            allowed
                .max_by(|a, b| scores[*a].total_cmp(&scores[*b]))
                .map_or(0, |it| it - range.start)
        };
        Self { movement: best(0..MOVEMENTS.len()), skill: best(MOVEMENTS.len()..mask.len()) }
    }

    pub(crate) fn direction(self) -> Direction {
        [Direction::None, Direction::Forward, Direction::Back, Direction::Left, Direction::Right]
            [self.movement]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    version: u64,
    observations: Vec<String>,
    movements: Vec<String>,
    skills: Vec<String>,
    ticks_per_decision: u32,
    masks: bool,
}

/// A policy's observations and actions, and how often it decides. Its file holds this as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Interface {
    description: Description,
    keys: Vec<Key>,
}

impl From<Interface> for Description {
    fn from(interface: Interface) -> Self {
        interface.description
    }
}

impl TryFrom<Description> for Interface {
    type Error = Error;

    fn try_from(description: Description) -> Result<Self> {
        let Description { observations, movements, skills, ticks_per_decision, .. } = &description;
        if *movements != MOVEMENTS || *skills != SKILLS {
            fail!(
                "its actions are {movements:?} and {skills:?}, but a fighter's are {MOVEMENTS:?} and {SKILLS:?}"
            );
        } else if !(1..=60).contains(ticks_per_decision) {
            fail!("`ticks_per_decision` must be from 1 to 60");
        } else if !(1..=MOST_OBSERVATIONS).contains(&observations.len()) {
            fail!("there can be from 1 to {MOST_OBSERVATIONS} observations");
        }
        let key = |name: &String| {
            let note = || name.strip_prefix("blackboard.").map(|it| Key::Note(it.into()));
            Key::reading(name).or_else(note).ok_or_else(|| {
                let known = Vec::from_iter(READINGS.iter().map(|it| it.name)).join(", ");
                Error::new(format!(
                    "there is no observation called `{name}`; there are {known} and blackboard.NAME"
                ))
            })
        };
        Ok(Self { keys: observations.iter().map(key).collect::<Result<_>>()?, description })
    }
}

impl Interface {
    pub(super) const VERSION: u64 = 1;
    pub(super) const METADATA_KEY: &str = "riposte";

    /// With the usual 18 observations, and then some more.
    pub fn new(
        extra_observations: &[String],
        ticks_per_decision: u32,
        masks: bool,
    ) -> Result<Self> {
        let usual = READINGS[..USUAL_COUNT].iter().map(|it| it.name.to_owned());
        let observations =
            usual.chain(extra_observations.iter().map(|it| it.trim().to_owned())).collect();
        let (movements, skills) =
            (MOVEMENTS.map(str::to_owned).into(), SKILLS.map(str::to_owned).into());
        Description {
            version: Self::VERSION,
            observations,
            movements,
            skills,
            ticks_per_decision,
            masks,
        }
        .try_into()
    }

    pub(super) fn observations(&self) -> &[String] {
        &self.description.observations
    }

    /// For how many ticks a command holds.
    pub fn ticks_per_decision(&self) -> u32 {
        self.description.ticks_per_decision
    }

    /// Each from −1 to 1.
    pub(crate) fn observe(&self, mind: &Mind) -> Vec<f32> {
        let scale =
            |key: &Key| if let Key::Reading(index) = key { READINGS[*index].scale } else { 1.0 };
        self.keys.iter().map(|it| (mind.read(it) / scale(it)).clamp(-1.0, 1.0)).collect()
    }

    pub(crate) fn mask(&self, view: &View) -> Mask {
        let (mut mask, foe, [attack, guard, dodge]) = ([true; _], view.foe(), view.own.can_start);
        if self.description.masks {
            mask[MOVEMENTS.len() + 1..].copy_from_slice(&[
                attack && !foe.is_guarding && !foe.is_invulnerable,
                guard,
                dodge,
            ]);
        }
        mask
    }
}
