//! Enemies' brains: behaviour trees and learned policies.
//!
//! Both kinds read the same [`READINGS`], and act only through combat's gate.

mod access;
mod agent;
mod brain;
mod context;
mod hashing;
mod hearing;
mod mind;
mod patrols;
mod phases;
mod policy;
mod readings;
mod saving;
mod senses;
mod suspicion;
mod system;
mod thinking;
mod tree;
mod turns;
mod walking;

pub use brain::{Brain, Difficulty};
pub use context::AiContext;
pub use hearing::{Noise, Noisy};
pub use mind::Note;
pub use phases::{PhaseChanged, Phases};
pub use policy::{Command, Interface, Mask, Policy};
pub use readings::{READINGS, Reading};
pub use saving::Memory;
pub use senses::Sighting;
pub use system::{Ai, Host};
pub use tree::{NODE_KINDS, NodeKind, Outcome, Tree};
pub use walking::LinkEvent;

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Brain>().add::<Noisy>().add::<Phases>();
}

fn ticks(seconds: f32) -> u32 {
    (seconds / riposte_world::TICK_SECONDS).round() as u32
}
