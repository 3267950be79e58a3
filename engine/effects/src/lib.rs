//! Particles, trails and decals. They follow a game's ticks, and nothing in the game depends on them.

mod components;
mod effect;
mod particle;
mod sprite;
mod system;
mod trail;

pub use components::{Decal, Particles, Trail};
pub use effect::{Effect, Emitter};
pub use sprite::{Corner, Sprites};
pub use system::Effects;

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Particles>().add::<Trail>().add::<Decal>();
}
