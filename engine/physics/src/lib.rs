//! Rigid bodies, joints, sensors, the character controller and queries, over Rapier.
//!
//! Components say what should exist, and [`Physics`] keeps Rapier in line with them.

mod blockers;
mod casts;
mod character;
mod components;
mod contacts;
mod fitting;
mod floating;
mod hulls;
mod impacts;
mod joints;
mod ladder;
mod land;
mod layers;
mod meshes;
mod mirror;
mod momentum;
mod outline;
mod owners;
mod piles;
mod placement;
mod queries;
mod ragdolls;
mod riding;
mod scenery;
mod seams;
mod sensors;
mod separation;
mod shapes;
mod simulation;
mod slots;
mod solids;
mod state;
mod sweep;
mod upright;

pub use components::{BodyKind, Character, Collider, ColliderShape, RigidBody};
pub use contacts::Contact;
pub use joints::{Joint, JointKind};
pub use ladder::Ladder;
pub use layers::Layers;
pub use momentum::Momentum;
pub use outline::outline;
pub use queries::{Filter, Hit, Probe};
pub use scenery::{Fixture, Presence, Surface};
pub use simulation::Physics;

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Collider>().add::<RigidBody>().add::<Character>();
    registry.add::<Joint>().add::<Ladder>();
}
