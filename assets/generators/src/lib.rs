//! Generates Riposte's own models and sounds, as ordinary files.

mod adventurer;
mod gltf;
mod sounds;

pub use gltf::Gltf;
pub use sounds::wav;

/// Each generated file's path in the project, and its bytes.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("assets/models/adventurer.glb", adventurer::model().to_glb()),
        ("assets/sounds/click.wav", sounds::click()),
        ("assets/sounds/latch.wav", sounds::latch()),
        ("assets/sounds/music.wav", sounds::music()),
        ("assets/sounds/train.wav", sounds::train()),
    ]
}
