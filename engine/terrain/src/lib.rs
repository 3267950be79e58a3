//! Ground, what grows on it, and water.
//!
//! Components and files describe them, and [`Landscape`] turns those into immutable values that
//! physics, navigation and the renderer share. Plants are not stored: each follows from its place.

mod brush;
mod building;
mod built_in;
mod carving;
mod components;
mod grid;
mod ground;
mod heightmap;
mod landscape;
mod layers;
pub mod noise;
mod patch;
mod plants;
mod sweeping;
mod tiles;
mod water;

pub use brush::{Brush, Stroke};
pub use built_in::BUILT_IN_PLANTS;
pub use components::{Carve, Foliage, Pattern, Terrain, TerrainLayer, Water};
pub use grid::{Area, Grid};
pub use ground::Ground;
pub use heightmap::Heightmap;
pub use landscape::{Footing, Landscape};
pub use layers::{Layer, MOST_LAYERS};
pub use plants::{Plant, Planting, Trunk};
pub use tiles::{Drafts, EditsFile, TILE, Tile, TileKey};
pub use water::{Pool, Wetting};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Terrain>().add::<TerrainLayer>().add::<Carve>().add::<Foliage>().add::<Water>();
}
