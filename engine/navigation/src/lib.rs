//! The ground that characters can walk on, and ways across it.
//!
//! [`Navigation`] keeps a [`Paths`] for each size of walker in line with the world.

mod baking;
mod components;
mod islands;
mod links;
mod mesh;
mod navigation;
mod overland;
mod paths;
mod polygon;
mod profile;
mod random_level;
mod search;
mod stitching;
mod straightening;

pub use components::{LinkKind, NavArea, NavLink, Navmesh};
pub use links::{Link, LinkKinds, leap};
pub use navigation::Navigation;
pub use paths::Paths;
pub use profile::Profile;
pub use random_level::RandomLevel;
pub use search::{Corner, Route};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Navmesh>().add::<NavLink>().add::<NavArea>();
}
