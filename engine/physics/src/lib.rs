//! Rigid bodies, joints, sensors, the character controller and queries, over Rapier.
//!
//! Components say what should exist, and [`Physics`] keeps Rapier in line with them.

mod character;
mod components;
mod contacts;
mod joints;
mod layers;
mod mirror;
mod momentum;
mod outline;
mod owners;
mod queries;
mod shapes;
mod simulation;
mod slots;
mod state;
mod sweep;
mod upright;

pub use components::{BodyKind, Character, Collider, ColliderShape, RigidBody};
pub use contacts::Contact;
pub use joints::{Joint, JointKind};
pub use layers::Layers;
pub use momentum::Momentum;
pub use outline::outline;
pub use queries::{Filter, Hit, Probe};
pub use simulation::Physics;

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Collider>().add::<RigidBody>().add::<Character>();
    registry.add::<Joint>();
}
