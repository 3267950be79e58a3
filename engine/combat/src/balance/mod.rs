//! The numbers of combat. `defaults.toml` says what each means.

mod links;
mod overlay;
mod yields;

use std::{collections::BTreeMap, sync::Arc};

use indexmap::IndexMap;
use riposte_assets::{Assets, DataFile};
use riposte_world::{Error, Result};
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

pub use yields::{Conditions, Stat, Yields};

/// A project's numbers for combat, stamina and needs, over the defaults.
#[derive(Clone, Debug, Deserialize)]
pub struct Balance {
    pub(crate) stamina: Stamina,
    carry: Carries,
    load: Load,
    pub(crate) hunger: Need,
    pub(crate) thirst: Need,
    pub(crate) fighting: Fighting,
    pub(crate) bare_hands: BareHands,
    pub(crate) effects: BTreeMap<Arc<str>, Effect>,
    /// In the order of their names.
    #[serde(skip)]
    pub(crate) actions: IndexMap<Arc<str>, Arc<Action>, FxBuildHasher>,
    /// The reactions that paired actions have their victims play.
    #[serde(skip)]
    pub(crate) victims: Vec<String>,
    /// All of it as it was read, for adding actions to.
    #[serde(skip)]
    whole: toml::Table,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Stamina {
    pub(crate) maximum: f64,
    recovery_time: f64,
    pub(crate) recovery_delay: f64,
    pub(crate) recovery_waits_for_parry: bool,
    pub(crate) sprint_drain: f64,
}

#[derive(Clone, Debug, Deserialize)]
struct Carries {
    bare: Carry,
    pack: Carry,
}

#[derive(Clone, Debug, Deserialize)]
struct Carry {
    cost: f64,
    recovery: f64,
    moving_recovery: f64,
    capacity: f64,
}

#[derive(Clone, Debug, Deserialize)]
struct Load {
    cost: Vec<[f64; 2]>,
    recovery: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Need {
    pub(crate) drain: f64,
    pub(crate) sprint_drain: f64,
    pub(crate) overload_drain: f64,
    pub(crate) low: f64,
    recovery_time: f64,
    pub(crate) critical: f64,
    capacity: f64,
    speed: f64,
    damage: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Fighting {
    pub(crate) input_buffer: f64,
    pub(crate) guard_arc: f32,
    pub(crate) guard_damage: f64,
    pub(crate) guard_knockback: f32,
    pub(crate) guard_speed: f32,
    pub(crate) riposte_time: f64,
    pub(crate) hit_stop: f64,
    pub(crate) friendly_fire: bool,
    pub(crate) lock_on_range: f32,
    pub(crate) lock_off_range: f32,
    pub(crate) acceleration: f32,
    pub(crate) turn_speed: f32,
    pub(crate) pair_range: f32,
    pub(crate) back_arc: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct BareHands {
    pub(crate) damage: f64,
    pub(crate) guard_cost: f64,
    pub(crate) knockback: f64,
    pub(crate) radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Attack,
    Execution,
    Hold,
    Guard,
    Roll,
    Parry,
    Reaction,
    Traversal,
    Custom,
}

impl Kind {
    pub(crate) fn is_held(self) -> bool {
        matches!(self, Self::Hold | Self::Guard)
    }

    /// Whether only the rules start and end it.
    pub(crate) fn is_imposed(self) -> bool {
        matches!(self, Self::Reaction | Self::Traversal)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Action {
    pub(crate) name: Arc<str>,
    pub(crate) kind: Kind,
    pub(crate) state: String,
    pub(crate) cost: f64,
    pub(crate) cooldown: f64,
    pub(crate) timeout: f64,
    pub(crate) longest: f64,
    pub(crate) fade: f32,
    pub(crate) speed: f32,
    pub(crate) walk: f32,
    pub(crate) turn: f32,
    pub(crate) warp: f32,
    pub(crate) gap: f32,
    pub(crate) aims: bool,
    pub(crate) charge_time: f64,
    pub(crate) charge_damage: f64,
    pub(crate) charge_speed: f64,
    pub(crate) damage: f64,
    pub(crate) guard_cost: f64,
    pub(crate) knockback: f64,
    pub(crate) r#type: Arc<str>,
    pub(crate) inflicts: Arc<str>,
    pub(crate) joint: String,
    pub(crate) weapon: String,
    pub(crate) left_hand: bool,
    pub(crate) can_be_blocked: bool,
    pub(crate) can_be_parried: bool,
    pub(crate) next: String,
    pub(crate) while_sprinting: String,
    pub(crate) after_parry: String,
    pub(crate) paired: String,
    pub(crate) victim: String,
    pub(crate) from_behind: bool,
    pub(crate) replaces: String,
    pub(crate) move_set: String,
    /// For each move set that has one, the action that stands in for it.
    #[serde(skip)]
    stand_ins: Vec<(String, Arc<str>)>,
}

impl Action {
    /// The actions that it can lead to, by the fields that name them.
    pub(crate) fn followers(&self) -> [(&'static str, &str); 4] {
        [
            ("next", &self.next),
            ("while_sprinting", &self.while_sprinting),
            ("after_parry", &self.after_parry),
            ("paired", &self.paired),
        ]
    }

    /// Whether a state is its own, or lies within that.
    pub(crate) fn plays_in(&self, state: &str) -> bool {
        state.strip_prefix(&self.state).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Effect {
    pub(crate) duration: f64,
    pub(crate) stacks: f64,
    pub(crate) damage: f64,
    pub(crate) interval: f64,
    pub(crate) r#type: Arc<str>,
    speed: f64,
    recovery: f64,
    damage_dealt: f64,
    damage_taken: f64,
}

impl Effect {
    /// For each stack.
    pub(crate) fn factor_on(&self, stat: Stat) -> f64 {
        match stat {
            Stat::Speed => self.speed,
            Stat::Recovery => self.recovery,
            Stat::Damage => self.damage_dealt,
            Stat::DamageTaken => self.damage_taken,
            _ => 1.0,
        }
    }
}

impl DataFile for Balance {
    fn parse(text: &str) -> Result<Self> {
        overlay::parse(text)
    }
}

impl Balance {
    /// Where a project keeps it.
    pub const FILE: &str = "assets/balance.toml";
    /// The text of a file with every number, and what it means.
    pub const DEFAULTS: &str = include_str!("defaults.toml");

    /// A project's, or the defaults if it has no such file.
    pub fn of(assets: &Assets) -> Result<Arc<Self>> {
        assets.data(Self::FILE)?.map_or_else(|| Self::parse(Self::DEFAULTS).map(Arc::new), Ok)
    }

    /// For a fighter whose component has `own`.
    pub(crate) fn max_stamina(&self, own: f64) -> f64 {
        if own > 0.0 { own } else { self.stamina.maximum }
    }

    pub(crate) fn effect(&self, name: &str) -> Result<(&Arc<str>, &Effect)> {
        let alike = || self.effects.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        self.effects.get_key_value(name).or_else(alike).ok_or_else(|| {
            let known = Vec::from_iter(self.effects.keys().map(|it| &**it)).join(", ");
            Error::new(format!("there is no effect `{name}`; there are {known}"))
        })
    }

    /// An action, or what stands in for it in a move set.
    pub(crate) fn in_move_set<'a>(&'a self, action: &'a Arc<Action>, set: &str) -> &'a Arc<Action> {
        let stand_in = action.stand_ins.iter().find(|(known, _)| known == set);
        stand_in.and_then(|(_, name)| self.actions.get(name)).unwrap_or(action)
    }

    pub(crate) fn action(&self, name: &str) -> Result<&Arc<Action>> {
        self.actions.get(name).ok_or_else(|| {
            Error::new(format!(
                "there is no action `{name}`; there are {}",
                Vec::from_iter(self.actions.keys().map(|it| &**it)).join(", ")
            ))
        })
    }
}
