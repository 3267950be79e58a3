//! Draws a world, to a window's image or to any other. It reads the world and never writes it.

mod aids;
mod batches;
mod gpu_material;
mod gpu_model;
mod lighting;
mod mesh_pipelines;
mod passes;
mod renderer;
mod scene;
mod shaders;
mod shadow_fit;
mod vertex;
mod view;

pub use aids::Aids;
pub use renderer::{Renderer, Statistics};
pub use view::{Projection, View};
