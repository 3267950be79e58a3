use glam::{Affine3A, Vec3};
use riposte_world::{Result, TICK_SECONDS};

use super::{Gate, Stance, movement::forward_of};
use crate::{Balance, balance::Kind, ticks};

/// The actions that a [`Percept`] tells of.
const BASICS: [&str; 3] = ["attack", "guard", "roll"];

/// What an action is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skill {
    /// Any blow: a step of a combo, an execution, or a custom action that strikes with a joint or the left hand.
    Attack,
    /// A guard.
    Guard,
    /// A roll.
    Dodge,
    /// A parry.
    Parry,
}

impl Balance {
    /// What an action is good for, if it is one of those things.
    pub fn skill_of(&self, action: &str) -> Option<Skill> {
        let action = self.actions.get(action)?;
        match action.kind {
            Kind::Attack | Kind::Execution => Some(Skill::Attack),
            Kind::Custom => (!action.joint.is_empty() || action.left_hand).then_some(Skill::Attack),
            Kind::Guard => Some(Skill::Guard),
            Kind::Roll => Some(Skill::Dodge),
            Kind::Parry => Some(Skill::Parry),
            Kind::Hold | Kind::Reaction | Kind::Traversal => None,
        }
    }
}

/// What an observer can tell of a fighter. Unlike a [`Status`](super::Status), it is cheap to take and to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Percept {
    /// Of its feet.
    pub position: Vec3,
    /// Level, and of length 1.
    pub forward: Vec3,
    /// From 0 to 1.
    pub health: f32,
    /// From 0 to 1.
    pub stamina: f32,
    /// Whether it is in any blow.
    pub is_attacking: bool,
    /// Whether that blow has yet to end.
    pub is_threatening: bool,
    /// Whether its guard is up.
    pub is_guarding: bool,
    /// Whether a parry's window is open.
    pub is_parrying: bool,
    /// Whether blows pass through it.
    pub is_invulnerable: bool,
    /// Whether it is in a reaction.
    pub is_staggered: bool,
    /// Whether what it is doing keeps an attack from starting.
    pub is_busy: bool,
    /// For how long it has been in its action or reaction, in seconds. 0 with none.
    pub action_time: f32,
    /// Whether an attack would be a riposte.
    pub can_riposte: bool,
    /// Whether `attack`, `guard` and `roll` could start now, or the guard go on.
    pub can_start: [bool; 3],
    /// For each of those: from 1 as it starts to 0.5 at its end, and to 0 as it cools down.
    pub waits: [f32; 3],
}

impl Percept {
    pub(crate) fn of_levels(
        place: &Affine3A,
        [health, stamina]: [f64; 2],
        [max_health, max_stamina]: [f64; 2],
    ) -> Self {
        Self {
            position: place.translation.into(),
            forward: forward_of(place),
            health: (health.min(max_health) / max_health) as f32,
            stamina: (stamina.min(max_stamina) / max_stamina.max(f64::MIN_POSITIVE)) as f32,
            ..Self::default()
        }
    }

    /// What is left of it once the fighter is out of sight: its place and its levels.
    #[must_use]
    pub fn remembered(self) -> Self {
        let Self { position, forward, health, stamina, .. } = self;
        Self { position, forward, health, stamina, can_start: [true; 3], ..Self::default() }
    }
}

impl Stance<'_, '_> {
    fn wait_for(&self, name: &str) -> f32 {
        match (&self.state.doing, self.state.vitals.cooldowns.get(name)) {
            (Some(doing), _) if &*doing.root.name == name => {
                match doing.has_begun && !doing.action.kind.is_held() {
                    true => 1.0 - 0.5 * self.progress().clamp(0.0, 1.0) as f32,
                    false => 1.0,
                }
            }
            (_, Some(left)) => {
                let whole = self.balance.actions.get(name).map_or(0, |it| ticks(it.cooldown));
                0.5 * *left as f32 / whole.max(*left).max(1) as f32
            }
            _ => 0.0,
        }
    }

    pub(crate) fn percept(&self, place: &Affine3A, maxima: [f64; 2]) -> Percept {
        let (doing, vitals) = (self.state.doing.as_ref(), &self.state.vitals);
        let is_attacking =
            doing.and_then(|it| self.balance.skill_of(&it.action.name)) == Some(Skill::Attack);
        let basics = BASICS.map(|name| self.balance.actions.get(name));
        Percept {
            is_attacking,
            is_threatening: is_attacking
                && (doing.is_some_and(|it| !it.has_swung) || self.in_window("hit")),
            is_guarding: self.state.is_guarding(),
            is_parrying: self.in_window("parry"),
            is_invulnerable: self.is_invulnerable(),
            is_staggered: self.state.kind() == Some(Kind::Reaction),
            is_busy: basics[0].is_some_and(|it| !self.is_free_for(it)),
            action_time: doing.map_or(0.0, |it| it.age as f32 * TICK_SECONDS),
            can_riposte: self.state.riposte.is_some(),
            can_start: basics.map(|action| {
                action.is_some_and(|it| {
                    (it.kind.is_held() && self.state.kind() == Some(it.kind))
                        || self.step_for(it).is_ok()
                })
            }),
            waits: BASICS.map(|name| self.wait_for(name)),
            ..Percept::of_levels(place, [vitals.health, vitals.stamina], maxima)
        }
    }
}

impl Gate<'_> {
    /// Whether an action could start now or, if it is held, go on.
    pub fn can_do(&self, name: &str) -> Result<bool> {
        let kind = self.balance.action(name)?.kind;
        Ok((kind.is_held() && self.state.kind() == Some(kind)) || self.can_start(name)?)
    }

    /// Whether an action is one that is held, as a guard is.
    pub fn is_held(&self, name: &str) -> Result<bool> {
        Ok(self.balance.action(name)?.kind.is_held())
    }

    /// How it looks now.
    pub fn percept(&self) -> Percept {
        self.stance().percept(&self.place(), [self.settings.max_health, self.max_stamina()])
    }
}
