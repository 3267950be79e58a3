//! What a policy observes and chooses from. Training and play go through the same functions.

use std::sync::Arc;

use riposte_combat::Gate;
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
const MOST_SKILLS: usize = 32;
/// In seconds.
const LONGEST_REACTION: f32 = 2.0;

/// Whether each movement may be chosen, and then each skill.
pub type Mask = Vec<bool>;

/// A movement and a skill, each by its place in its branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "[usize; 2]")]
pub struct Command {
    movement: usize,
    pub(crate) skill: usize,
}

impl From<[usize; 2]> for Command {
    fn from([movement, skill]: [usize; 2]) -> Self {
        Self { movement, skill }
    }
}

impl Command {
    /// The best in each branch of those that a mask allows.
    pub(crate) fn best(scores: &[f32], mask: &[bool]) -> Self {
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
    #[serde(default = "usual_reaction_time")]
    reaction_time: [f32; 2],
}

fn usual_reaction_time() -> [f32; 2] {
    [0.25; 2]
}

/// A policy's observations and actions, and how often it decides. Its file holds this as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Interface {
    description: Description,
    keys: Vec<Key>,
    /// The action of each skill after `none`.
    actions: Vec<Arc<str>>,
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
        let [least, most] = description.reaction_time;
        if *movements != MOVEMENTS {
            fail!("its movements are {movements:?}, but a fighter's are {MOVEMENTS:?}");
        } else if !(2..=MOST_SKILLS + 1).contains(&skills.len()) || skills[0] != "none" {
            fail!("there can be from 1 to {MOST_SKILLS} skills, after `none`");
        } else if !(0.0..=most).contains(&least) || most > LONGEST_REACTION {
            fail!(
                "a reaction time is the least and the most seconds, from 0 to {LONGEST_REACTION}"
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
        let action = |skill: &String| if skill == "dodge" { "roll" } else { skill }.into();
        let actions = skills[1..].iter().map(action).collect();
        Ok(Self {
            keys: observations.iter().map(key).collect::<Result<_>>()?,
            actions,
            description,
        })
    }
}

impl Interface {
    pub(super) const VERSION: u64 = 1;
    pub(super) const METADATA_KEY: &str = "riposte";

    /// With the usual 18 observations, and then some more. A skill is an action's name, or `dodge` for `roll`.
    pub fn new(
        extra_observations: &[String],
        skills: &[String],
        ticks_per_decision: u32,
        reaction_time: [f32; 2],
        masks: bool,
    ) -> Result<Self> {
        let usual = READINGS[..USUAL_COUNT].iter().map(|it| it.name.to_owned());
        let observations =
            usual.chain(extra_observations.iter().map(|it| it.trim().to_owned())).collect();
        let movements = MOVEMENTS.map(str::to_owned).into();
        let skills = ["none"]
            .into_iter()
            .chain(skills.iter().map(|it| it.trim()))
            .map(str::to_owned)
            .collect();
        Description {
            version: Self::VERSION,
            observations,
            movements,
            skills,
            ticks_per_decision,
            masks,
            reaction_time,
        }
        .try_into()
    }

    pub(super) fn observations(&self) -> &[String] {
        &self.description.observations
    }

    pub(super) fn score_count(&self) -> usize {
        MOVEMENTS.len() + self.description.skills.len()
    }

    pub(crate) fn reaction_time(&self) -> [f32; 2] {
        self.description.reaction_time
    }

    pub(super) fn action_of(&self, command: Command) -> Option<&Arc<str>> {
        self.actions.get(command.skill.checked_sub(1)?)
    }

    pub(crate) fn check(&self, command: Command) -> Result<()> {
        if command.movement >= MOVEMENTS.len() || command.skill > self.actions.len() {
            fail!(
                "a command is a movement from 0 to 4 and a skill from 0 to {}",
                self.actions.len()
            );
        }
        Ok(())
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

    pub(crate) fn mask(&self, view: &View, gate: &Gate) -> Result<Mask> {
        let is_futile = view.foe().is_guarding || view.foe().is_invulnerable;
        let mut mask = vec![true; MOVEMENTS.len() + 1];
        for action in &self.actions {
            let is_of_use = gate.can_do(action)? && !(is_futile && &**action == "attack");
            mask.push(is_of_use || !self.description.masks);
        }
        Ok(mask)
    }
}
