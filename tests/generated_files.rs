//! Committed files that are generated are up to date.

use std::fs;

use riposte_assets::Project;
use riposte_shell::read_sound;

use crate::support::{Outcome, Sandbox, repository, riposte};

#[test]
fn the_references_match_the_engine() {
    for (page, file) in [
        ("components", "docs/components.md"),
        ("lua", "docs/lua.md"),
        ("annotations", "scripts/types/riposte.lua"),
    ] {
        let generated = Outcome::of(riposte().args(["reference", page])).stdout;
        assert!(
            fs::read_to_string(repository().join(file)).unwrap() == generated,
            "run: ./run reference {page} > {file}"
        );
    }
}

#[test]
fn the_models_and_images_match_their_generator() {
    for (file, bytes) in riposte_art::files() {
        assert!(
            fs::read(repository().join(file)).unwrap() == bytes,
            "run: cargo run -p riposte-art"
        );
    }
}

#[test]
fn each_compressed_sound_is_as_long_as_its_generator_s_and_sounds_like_it() {
    let sandbox = Sandbox::new();
    let [demo, scratch] = [repository(), &sandbox.root].map(|it| Project::open(it).unwrap());
    for (file, wav) in riposte_art::sounds() {
        sandbox.write("plain.wav", wav);
        let plain = read_sound(&scratch, "plain.wav").unwrap().frames;
        let compressed = read_sound(&demo, file).unwrap().frames;
        // A sample more or less would click in a loop.
        assert_eq!(compressed.len(), plain.len(), "{file}");
        let energy: f32 = plain.iter().map(|it| it.left.powi(2)).sum();
        let error: f32 =
            plain.iter().zip(&*compressed).map(|(a, b)| (a.left - b.left).powi(2)).sum();
        assert!(error < 0.05 * energy, "{file}: {}. Run: cargo run -p riposte-art", error / energy);
    }
}
