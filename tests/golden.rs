//! The replays in `tests/golden` come to the same states as when they were recorded.

use std::{fs, path::Path};

use riposte_assets::Project;
use riposte_game::Replay;
use serde_json::Value;

use crate::support::{Outcome, repository, riposte};

const RECORD_AGAIN: &str = "RIPOSTE_RECORD=1 ./run test golden::";

/// The second makes glibc choose the maths that it would on an older processor.
const ENVIRONMENTS: [(&str, &str); 3] = [
    ("RAYON_NUM_THREADS", "4"),
    ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA"),
    ("RAYON_NUM_THREADS", "1"),
];

/// A replay belongs to the nearest project above it.
fn project_of(file: &Path) -> &Path {
    file.ancestors().find(|folder| folder.join(Project::FILE).exists()).unwrap()
}

/// Plays the input as that of another version, which nothing stops, and keeps the new hashes.
fn record_again(file: &Path) {
    let mut replay: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    replay["simulation"] = 0.into();
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old.json"), folder.path().join("new.json"));
    fs::write(&old, replay.to_string()).unwrap();
    let mut command = riposte();
    command.args(["run", "--headless", "--json"]).arg(project_of(file));
    Outcome::of(command.arg("--replay").arg(old).arg("--record").arg(&new)).json();
    fs::copy(new, file).unwrap();
}

fn verify(name: &str) {
    let file = repository().join(format!("tests/golden/{name}.replay.json"));
    if std::env::var_os("RIPOSTE_RECORD").is_some() {
        record_again(&file);
    }
    let replay = Replay::load(&file).unwrap();
    assert!(
        replay.can_be_verified(),
        "`SIMULATION` has changed since {name} was recorded. Run: {RECORD_AGAIN}"
    );
    for (variable, value) in ENVIRONMENTS {
        let mut command = riposte();
        command.env(variable, value).args(["run", "--headless", "--json"]);
        let outcome = Outcome::of(command.arg(project_of(&file)).arg("--replay").arg(&file));
        assert!(
            outcome.status == Some(0),
            "with {variable}={value}:\n{}\nIf the engine is meant to come to other states now, \
             raise `SIMULATION`. Then, or if only the project has changed, run: {RECORD_AGAIN}",
            outcome.stderr
        );
        assert_eq!(outcome.json()["ticks"], replay.ticks());
    }
}

#[test]
fn lua_maths_tasks_and_tweens() {
    verify("workshop/maths");
}

#[test]
fn bodies_joints_and_a_character() {
    verify("workshop/bodies");
}

#[test]
fn a_fight_with_trees_a_navmesh_and_a_policy() {
    verify("cove");
}

#[test]
fn a_talk_with_choices_and_typed_words() {
    verify("talk");
}
