//! What a user can do to a scene, each as one step of its history, and the world that shows it.

mod clipboard;
mod lighting;
mod models;
mod operations;
pub(crate) mod prefabs;
pub(crate) mod presets;
mod preview;
pub(crate) mod rehearsal;
mod selection;

use riposte_world::EntityId;

pub(crate) use operations::{Place, tidy};
pub(crate) use preview::{Posed, Preview};
pub(crate) use selection::Selection;

/// Random, so that two people adding to one scene do not collide.
pub(crate) fn new_id() -> EntityId {
    format!("{:012x}", fastrand::u64(..1 << 48)).as_str().into()
}
