//! Blades, projectiles, stamina, needs and climbing.
//!
//! Players, scripts and brains ask a fighter's [`Gate`] for actions. The gate checks them against the
//! project's [`Balance`], has the animator play them, and charges for them. Clips' windows say when a
//! blade hurts, and every outcome is a [`CombatEvent`].

mod areas;
mod balance;
mod blades;
mod blow;
mod bodies;
mod commands;
mod components;
mod events;
mod fighting;
mod grid;
mod hits;
mod launching;
mod observer;
mod passes;
mod phase;
mod projectiles;
mod props;
mod roster;
mod swings;
mod system;
mod view;
mod weapons;

pub use areas::Hazard;
pub use balance::{Balance, Conditions, Stat, Yields};
pub use blow::{Blow, Outcome};
pub use bodies::Hurtbox;
pub use components::{Burden, Fighter, Hand, Needs, SafeZone, Weapon};
pub use events::{CombatEvent, Happening};
pub use fighting::{Answer, Climber, EffectStatus, Gate, Percept, SavedFighter, Skill, Status};
pub use launching::{Launcher, Shot};
pub use observer::Observer;
pub use passes::Shove;
pub use projectiles::{Projectile, ProjectileState};
pub use props::Breakable;
pub use system::Combat;
pub use view::CombatView;
pub use weapons::{WeaponKind, WeaponSheet};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Fighter>().add::<Weapon>().add::<Needs>().add::<SafeZone>().add::<Breakable>();
    registry
        .add::<Hurtbox>()
        .add::<Projectile>()
        .add::<Launcher>()
        .add::<Hazard>()
        .add::<Climber>();
}

fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(riposte_world::TICKS_PER_SECOND)).round() as u32
}

const TICK: f64 = 1.0 / riposte_world::TICKS_PER_SECOND as f64;
