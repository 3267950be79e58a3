//! The form of `duel.toml`.

use std::collections::BTreeMap;

use riposte_ai::Interface;
use riposte_assets::{DataFile, toml_text};
use riposte_world::{Error, Result};
use serde::Deserialize;

use super::rewards::Term;

const VERSION: u64 = 1;
const MOST_OBSTACLES: f64 = 20.0;

/// Each with its least and its most. Those that cannot be below 1 are whole numbers.
const TRAINING: [(&str, f64, f64); 12] = [
    ("steps", 1.0, 1e10),
    ("arenas", 1.0, 1024.0),
    ("buffer", 2.0, 1e6),
    ("batch", 2.0, 1e6),
    ("epochs", 1.0, 100.0),
    ("layers", 1.0, 8.0),
    ("width", 1.0, 1024.0),
    ("learning_rate", 0.0, 1.0),
    ("gamma", 0.0, 1.0),
    ("lambda", 0.0, 1.0),
    ("clip", 0.0, 1.0),
    ("entropy", 0.0, 1.0),
];

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rewards {
    pub(super) attacker: BTreeMap<Term, f64>,
    pub(super) defender: BTreeMap<Term, f64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variety {
    pub(super) arenas: Vec<String>,
    pub(super) obstacles: Option<u32>,
    pub(super) fighters: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    #[serde(rename = "version")]
    _version: u64,
    pub(super) arena: String,
    pub(super) time_limit: Option<f64>,
    pub(super) start_distance: Option<[f64; 2]>,
    pub(super) extra_observations: Vec<String>,
    pub(super) ticks_per_decision: Option<u32>,
    pub(super) skills: Option<Vec<String>>,
    pub(super) reaction_time: Option<[f32; 2]>,
    pub(super) variety: Variety,
    pub(super) rewards: Rewards,
    pub(super) training: BTreeMap<String, f64>,
}

impl DataFile for Settings {
    fn parse(text: &str) -> Result<Self> {
        let settings: Self = toml_text::parse_any_case(text, VERSION)?;
        let blame = |keys: &[&str], error| toml_text::blame(text, keys, error);
        let within = |keys: &[&str], number: f64, least: f64, most: f64| match (least..=most)
            .contains(&number)
        {
            true => Ok(()),
            false => Err(blame(
                keys,
                Error::new(format!("must be from {least} to {most}, not {number}")),
            )),
        };
        within(&["time_limit"], settings.time_limit.unwrap_or(1.0), 0.1, 3600.0)?;
        let [near, far] = settings.start_distance.unwrap_or([1.0; 2]);
        within(&["start_distance"], near, 0.0, 1000.0).and(within(
            &["start_distance"],
            far,
            near,
            1000.0,
        ))?;
        within(
            &["ticks_per_decision"],
            settings.ticks_per_decision.unwrap_or(1).into(),
            1.0,
            60.0,
        )?;
        let (one, obstacles) = (["attack".into()], settings.variety.obstacles.unwrap_or(0));
        within(&["variety", "obstacles"], obstacles.into(), 0.0, MOST_OBSTACLES)?;
        for (key, observations, skills, reaction_time) in [
            ("extra_observations", &*settings.extra_observations, &one[..], None),
            ("skills", &[], settings.skills.as_deref().unwrap_or(&one), None),
            ("reaction_time", &[], &one, settings.reaction_time),
        ] {
            Interface::new(observations, skills, 1, reaction_time.unwrap_or_default(), true)
                .map_err(|error| blame(&[key], error))?;
        }
        for (role, terms) in
            [("attacker", &settings.rewards.attacker), ("defender", &settings.rewards.defender)]
        {
            terms.values().try_for_each(|it| within(&["rewards", role], *it, -1e6, 1e6))?;
        }
        for (name, number) in &settings.training {
            let known =
                || format!("is no setting; there are {}", TRAINING.map(|it| it.0).join(", "));
            match TRAINING.iter().find(|it| it.0 == name) {
                Some((_, 1.0.., _)) if number.fract() != 0.0 => {
                    Err(blame(&["training", name], Error::new("must be a whole number")))
                }
                Some(&(_, least, most)) => within(&["training", name], *number, least, most),
                None => Err(blame(&["training", name], Error::new(known()))),
            }?;
        }
        Ok(settings)
    }
}

impl Settings {
    pub(super) fn cover_with(&mut self, over: &Self) {
        (self.arena, self.extra_observations) =
            (over.arena.clone(), over.extra_observations.clone());
        self.time_limit = over.time_limit.or(self.time_limit);
        self.start_distance = over.start_distance.or(self.start_distance);
        self.ticks_per_decision = over.ticks_per_decision.or(self.ticks_per_decision);
        self.skills = over.skills.clone().or(self.skills.take());
        self.reaction_time = over.reaction_time.or(self.reaction_time);
        let obstacles = over.variety.obstacles.or(self.variety.obstacles);
        self.variety = Variety { obstacles, ..over.variety.clone() };
        self.rewards.attacker.extend(&over.rewards.attacker);
        self.rewards.defender.extend(&over.rewards.defender);
        self.training.extend(over.training.clone());
    }
}
