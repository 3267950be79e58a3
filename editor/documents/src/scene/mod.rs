//! What a user can do to a scene, each as one step of its history, and the world that shows it.

pub mod arranging;
mod clipboard;
pub mod kit;
mod lighting;
mod materials;
mod names;
pub mod nodes;
mod operations;
mod paths;
pub mod picking;
pub mod pieces;
pub mod prefabs;
pub mod presets;
mod preview;
pub mod scatter;
mod selection;
pub mod sequences;
mod subscenes;
pub mod terrain;
pub mod widgets;
pub mod wiring;

use riposte_world::EntityId;

pub use operations::{Place, tidy};
pub use preview::{Posed, Preview};
pub use selection::Selection;
pub use subscenes::Borrowed;

/// Random, so that two people adding to one scene do not collide.
pub fn new_id() -> EntityId {
    format!("{:012x}", fastrand::u64(..1 << 48)).as_str().into()
}
