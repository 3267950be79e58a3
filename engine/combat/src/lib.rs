//! Melee combat, stamina, hunger and thirst.
//!
//! Players, scripts and brains ask a fighter's [`Gate`] for actions. The gate checks them against the
//! project's [`Balance`], has the animator play them, and charges for them. Clips' windows say when a
//! blade hurts, and every outcome is a [`CombatEvent`].

mod balance;
mod blades;
mod blow;
mod commands;
mod components;
mod events;
mod fighting;
mod grid;
mod hits;
mod observer;
mod passes;
mod phase;
mod props;
mod roster;
mod swings;
mod system;
mod view;
mod weapons;

pub use balance::{Balance, Conditions, Stat, Yields};
pub use blow::{Blow, Outcome};
pub use components::{Fighter, Hand, Needs, SafeZone, Weapon};
pub use events::{CombatEvent, Happening};
pub use fighting::{Answer, EffectStatus, Gate, Percept, SavedFighter, Skill, Status};
pub use observer::Observer;
pub use props::Breakable;
pub use system::Combat;
pub use view::CombatView;
pub use weapons::{WeaponKind, WeaponSheet};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Fighter>().add::<Weapon>().add::<Needs>().add::<SafeZone>().add::<Breakable>();
}

fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(riposte_world::TICKS_PER_SECOND)).round() as u32
}

const TICK: f64 = 1.0 / riposte_world::TICKS_PER_SECOND as f64;
