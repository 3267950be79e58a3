//! The one form that every attack takes, be it a blade's, a script's or a poison's.

use std::sync::Arc;

use glam::Vec3;
use riposte_world::Entity;

/// The type of damage that nothing has given another.
pub(crate) const PHYSICAL: &str = "physical";

/// The part that is no hurtbox's.
pub(crate) const BODY: &str = "body";

/// What has made a [`Blow`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A fighter's own swing, which stops with it and reels if it is parried.
    Swing,
    /// The projectile that is its weapon, which goes on or stops by the outcome.
    Projectile,
    /// A blast, a trap or a script.
    Afar,
    /// An effect that is already on the target, so that nothing dodges it.
    Within,
}

/// An attack on one target that has not landed yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blow {
    /// A `fighter` or a `breakable`.
    pub target: Entity,
    /// Who gets the credit.
    pub by: Option<Entity>,
    /// What it is struck with.
    pub weapon: Option<Entity>,
    /// An action's name, an effect's, or any other word for its events.
    pub cause: Arc<str>,
    /// The type of its damage, such as `fire`, by which resistances go.
    pub kind: Arc<str>,
    /// The `part` of the target's hurtbox that it meets, or `body`.
    pub part: Arc<str>,
    /// Where it meets the target.
    pub point: Vec3,
    /// The way that it travels, of length 1. With no length, a guard meets it on any side.
    pub direction: Vec3,
    /// Before guard, resistance and armour.
    pub damage: f64,
    /// The stamina that blocking it takes.
    pub guard_cost: f64,
    /// How far it pushes if it is level, in metres.
    pub knockback: f32,
    /// An effect that it leaves if it hits. Empty for none.
    pub inflicts: Arc<str>,
    /// Whether a guard stops it.
    pub can_be_blocked: bool,
    /// Whether a parry does.
    pub can_be_parried: bool,
    /// Whether it counts against poise.
    pub can_stagger: bool,
    pub(crate) origin: Origin,
    /// Each step that has changed its damage, with what that then was.
    pub(crate) steps: Vec<(Arc<str>, f64)>,
    pub(crate) is_cancelled: bool,
}

impl Blow {
    /// A physical one from afar, which can be blocked and parried, and pushes no one.
    pub fn new(target: Entity, damage: f64) -> Self {
        Self {
            target,
            by: None,
            weapon: None,
            cause: "strike".into(),
            kind: PHYSICAL.into(),
            part: BODY.into(),
            point: Vec3::ZERO,
            direction: Vec3::ZERO,
            damage,
            guard_cost: 0.0,
            knockback: 0.0,
            inflicts: Arc::default(),
            can_be_blocked: true,
            can_be_parried: true,
            can_stagger: true,
            origin: Origin::Afar,
            steps: Vec::new(),
            is_cancelled: false,
        }
    }

    /// Sets its damage, and notes the step for the combat timeline.
    pub fn change_damage(&mut self, damage: f64, step: &str) {
        if damage != self.damage {
            self.damage = damage;
            self.steps.push((step.into(), damage));
        }
    }

    /// Keeps it from landing at all.
    pub fn cancel(&mut self, step: &str) {
        self.is_cancelled = true;
        self.steps.push((format!("cancelled by {step}").into(), 0.0));
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }
}

/// What a [`Blow`] has come to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was cancelled, or its target was dead, gone or a friend.
    Missed,
    /// Its target was invulnerable.
    Dodged,
    /// Its target has parried it.
    Parried,
    /// A guard has stopped all but this much.
    Blocked(f64),
    /// It has taken this much health.
    Hit(f64),
}

impl Outcome {
    /// Its name in Lua, and the health that was lost.
    pub fn describe(self) -> (&'static str, f64) {
        match self {
            Self::Missed => ("missed", 0.0),
            Self::Dodged => ("dodged", 0.0),
            Self::Parried => ("parried", 0.0),
            Self::Blocked(lost) => ("blocked", lost),
            Self::Hit(lost) => ("hit", lost),
        }
    }
}
