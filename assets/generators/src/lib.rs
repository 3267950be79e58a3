//! Generates Riposte's own models, sounds and icon, as ordinary files.

mod cast;
mod gltf;
mod icon;
mod kit;
mod lands;
mod props;
mod sounds;
mod wolf;

pub use cast::dense_adventurer;
pub use gltf::Gltf;
pub use sounds::wav;

/// A file's path in the project, and what makes its bytes.
type Recipe = (&'static str, fn() -> Vec<u8>);

/// Each generated file's path in the project, and its bytes.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let singles: &[Recipe] =
        &[("assets/models/wolf.glb", wolf::glb), ("assets/icon.png", icon::png)];
    let groups = [cast::FILES, props::FILES, lands::FILES, sounds::FILES, singles];
    groups.concat().into_iter().map(|(path, make)| (path, make())).collect()
}
