//! Committed files that are generated are up to date.

use std::fs;

use crate::support::{Outcome, repository, riposte};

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
fn the_models_and_sounds_match_their_generator() {
    for (file, bytes) in riposte_art::files() {
        assert!(
            fs::read(repository().join(file)).unwrap() == bytes,
            "run: cargo run -p riposte-art"
        );
    }
}
