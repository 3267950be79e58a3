//! All that decides what a policy learns, so that the trainer can tell when it has changed.

use std::collections::BTreeMap;

use riposte_ai::Brain;
use riposte_assets::Project;
use riposte_game::Arena;
use riposte_kinds::Kind;
use riposte_world::{Result, files};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::pack::usage;

#[derive(Deserialize)]
pub(super) struct Learner {
    /// The file that it is written to.
    policy: String,
    is_attacker: bool,
    /// Brains' files, and `self`.
    opponents: Vec<String>,
}

/// A digest of each setting and file, by a name that a user would know it by.
pub(super) fn digests(
    project: &Project,
    arena: &Arena,
    learner: &Learner,
) -> Result<BTreeMap<String, String>> {
    let mut digests = BTreeMap::new();
    let mut add = |name: &str, content: &[u8]| {
        digests.insert(name.to_owned(), format!("{:032x}", xxh3_128(content)));
    };
    let mut usual = arena.clone();
    usual.is_varied = false;
    let scene = usual.staging(["", ""], 0).0.to_text();
    add("the arena", scene.as_bytes());
    add("the opponents", learner.opponents.join("\n").as_bytes());
    // It stands for the built-in rules and trees.
    add("Riposte's version", env!("CARGO_PKG_VERSION").as_bytes());
    for (name, value) in arena.rules(learner.is_attacker) {
        add(name, value.as_bytes());
    }
    let brains =
        learner.opponents.iter().filter(|it| *it != "self" && Brain::built_in(it).is_none());
    for path in usage::files_of_scene(project, &scene, brains.chain(arena.varied_files()))? {
        // A script may name the policy, which training itself replaces.
        let is_the_result = path == learner.policy && !learner.opponents.contains(&path);
        if !is_the_result && !Kind::of(&path).is_only_for_show {
            add(&path, &files::read(&project.find(&path)?)?);
        }
    }
    Ok(digests)
}
