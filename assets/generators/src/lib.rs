//! Generates Riposte's own models, as ordinary glTF files.

mod adventurer;
mod gltf;

pub use gltf::Gltf;

/// Each generated file's path in the project, and its bytes.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    vec![("assets/models/adventurer.glb", adventurer::model().to_glb())]
}
