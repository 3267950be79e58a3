//! Generates Riposte's own models, images and sounds, as ordinary files.

mod cast;
mod gltf;
mod images;
mod kit;

mod props;
mod sounds;
mod wolf;

pub use cast::dense_adventurer;
pub use gltf::Gltf;
pub use sounds::wav;

/// A file's path in the project, and what makes its bytes.
type Recipe = (&'static str, fn() -> Vec<u8>);

/// Each model's and image's path in the project, and its bytes.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let wolf: &[Recipe] = &[("assets/models/wolf.glb", wolf::glb)];
    let groups = [cast::FILES, props::FILES, images::FILES, wolf];
    groups.concat().into_iter().map(|(path, make)| (path, make())).collect()
}

/// Each sound's path in the project, and the WAV file that is compressed to it.
pub fn sounds() -> Vec<(&'static str, Vec<u8>)> {
    sounds::FILES.iter().map(|(path, make)| (*path, make())).collect()
}
