//! Project files, model import, and the cache that shares each model between its users.
//!
//! Assets are immutable. Whatever changes while a game plays belongs to an entity.

mod cache;
mod compressing;
mod data;
mod decoding;
mod disk_cache;
mod fbx;
mod gltf;
mod import;
mod import_settings;
mod material_file;
mod model;
mod model_nodes;
mod panorama;
mod paths;
mod post_effect;
mod probe_grid;
mod project;
mod renames;
mod repaint;
mod shader;
mod shader_inputs;
mod shapes;
pub mod sheet;
mod stamp;
pub mod toml_text;
mod visual;

pub use cache::{Assets, Loading};
pub use compressing::compress_textures;
pub use data::{BinaryFile, DataFile, Listing};
pub use decoding::{images::image_format, linked_files};
pub use disk_cache::DiskCache;
pub use gltf::relink_gltf;
pub use import::import_model;
pub use import_settings::{ColliderFit, Facing, ImportSettings};
pub use material_file::MaterialFile;
pub use model::{
    AlphaMode, Clearcoat, Clip, DetailLevel, Filter, Image, Influences, Interpolation, LightKind,
    Material, Model, MorphTarget, Node, NodeCamera, NodeLight, Part, Pose, Primitive, Property,
    Sampler, Skin, Styling, Texture, Topology, Track, Transmission, Wrap,
};
pub use model_nodes::{ModelNode, hide_lost_nodes};
pub use panorama::Panorama;
pub use paths::{has_extension, relative_path, sidecar_path, split_model_path};
pub use post_effect::{PostCode, PostEffect};
pub use probe_grid::{BakedProbe, ProbeGrid};
pub use project::Project;
pub use renames::{Rename, Renames};
pub use repaint::Repaint;
pub use shader::{Shader, ShaderCode};
pub use shader_inputs::ShaderParameter;
pub use shapes::{Shape, ShapeKind};
pub use stamp::Stamp;
pub use visual::{ModelFile, Visual, attach_visuals};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry
        .add::<ModelFile>()
        .add::<ModelNode>()
        .add::<Shape>()
        .add::<Shader>()
        .add::<PostEffect>();
}
