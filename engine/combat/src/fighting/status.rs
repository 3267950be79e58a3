use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_world::Entity;
use serde::Serialize;

use super::{EffectStatus, Gate, stamina::Recovery};
use crate::{TICK, balance::Kind};

/// How a fighter is, for reading.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// From 0, dead, to its maximum.
    pub health: f64,
    /// That maximum.
    pub max_health: f64,
    /// From 0 to its maximum.
    pub stamina: f64,
    /// That maximum.
    pub max_stamina: f64,
    /// What is left of it.
    pub poise: f64,
    /// Those that are on it.
    pub effects: BTreeMap<Arc<str>, EffectStatus>,
    /// From 100 to 0. It stays 100 with no `needs`.
    pub hunger: f64,
    /// The same.
    pub thirst: f64,
    /// The action that is under way.
    pub action: Option<Arc<str>>,
    /// How far that is charged, from 0 to 1.
    pub charge: f64,
    /// The seconds left of each cooldown.
    pub cooldowns: BTreeMap<Arc<str>, f64>,
    /// The kind of the weapon in its right hand.
    pub weapon: Option<Arc<str>>,
    /// The stamina that it regains a second now.
    pub recovery: f64,
    /// What needs and modifiers do to its speed.
    pub speed_factor: f64,
    /// What it carries, in kilograms.
    pub load: f64,
    /// Above this it is overloaded.
    pub capacity: f64,
    /// Whether it has health.
    pub is_alive: bool,
    /// Whether it is in an attack or an execution.
    pub is_attacking: bool,
    /// Whether its guard is up.
    pub is_guarding: bool,
    /// Whether a parry's window is open.
    pub is_parrying: bool,
    /// Whether blows pass through it.
    pub is_invulnerable: bool,
    /// Whether it sprints.
    pub is_sprinting: bool,
    /// Whether it is in an action that aims.
    pub is_aiming: bool,
    /// Whether it is on a ladder or a ledge.
    pub is_climbing: bool,
    /// Whether it is in a safe zone.
    pub is_safe: bool,
    /// Whether an attack would be a riposte.
    pub can_riposte: bool,
    /// What it is locked on to.
    #[serde(skip)]
    pub target: Option<Entity>,
    /// Where its blade has been in the latest tick, if that could hurt.
    #[serde(skip)]
    pub trail: Vec<[Vec3; 2]>,
}

impl Gate<'_> {
    /// How it is now.
    pub fn status(&self) -> Status {
        let (state, conditions) = (&self.state, self.conditions());
        Status {
            health: state.vitals.health,
            max_health: self.settings.max_health,
            stamina: state.vitals.stamina,
            max_stamina: self.max_stamina(),
            poise: (self.settings.poise - state.vitals.strain).max(0.0),
            effects: self.effect_statuses(),
            hunger: conditions.hunger,
            thirst: conditions.thirst,
            action: state.doing.as_ref().map(|doing| doing.action.name.clone()),
            charge: state.doing.as_ref().map_or(0.0, |doing| doing.charge),
            cooldowns: state
                .vitals
                .cooldowns
                .iter()
                .map(|(name, ticks)| (name.clone(), f64::from(*ticks) * TICK))
                .collect(),
            weapon: self.weapon_in_hand().map(|(_, name)| name),
            recovery: if matches!(state.recovery, Recovery::On) {
                self.recovery_rate()
            } else {
                0.0
            },
            speed_factor: self.speed_factor(),
            load: conditions.load,
            capacity: self.balance.capacity(&conditions),
            is_alive: self.state.is_alive(),
            is_attacking: matches!(self.state.kind(), Some(Kind::Attack | Kind::Execution)),
            is_guarding: self.state.is_guarding(),
            is_parrying: self.stance().in_window("parry"),
            is_invulnerable: self.stance().is_invulnerable(),
            is_sprinting: state.motion.is_sprinting,
            is_aiming: state.doing.as_ref().is_some_and(|doing| doing.action.aims),
            is_climbing: self.is_climbing(),
            is_safe: self.is_safe(),
            can_riposte: state.riposte.is_some(),
            target: state.lock,
            trail: state.trail.iter().map(|(_, blade)| *blade).collect(),
        }
    }
}
