//! Draws a world, to a window's image or to any other. It reads the world and never writes it.

mod aids;
mod baking;
mod batches;
mod cascades;
mod clusters;
mod discards;
mod gpu_images;
mod gpu_material;
mod gpu_model;
mod lamp_shadows;
mod lighting;
mod mesh_pipelines;
mod passes;
mod placing;
mod plan;
mod preparing;
mod quality;
mod renderer;
mod scene;
mod shaders;
mod surroundings;
mod uniform;
mod vertex;
mod view;

pub use aids::{Aids, DebugView};
pub use quality::Quality;
pub use renderer::{Renderer, Statistics};
pub use view::{Projection, View};
