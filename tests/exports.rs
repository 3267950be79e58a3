//! `riposte pack`, and the games that it writes.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, assert_contains, entity, repository};

/// A stand-in for the player, whose debug build takes long to compress.
const PLAYER: &str = "../player";

fn template() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project.write(PLAYER, "first");
    project
}

fn pack(project: &Sandbox, more: &[&str]) -> Outcome {
    project.command(&[&["pack", "-o", "../out", "--json", "--player", PLAYER], more].concat())
}

fn has(list: &Value, path: &str) -> bool {
    list.as_array().unwrap().iter().any(|it| it == path)
}

#[test]
fn the_exported_demo_plays_as_the_project_did_with_that_gone() {
    let project = Sandbox::from_template("demo");
    project.write(PLAYER, "");
    let scenes = ["title", "house", "harbour", "yard", "headland", "cove", "ending"];
    let scenes = scenes.map(|it| format!("assets/scenes/{it}.scene.json"));
    let flags = |scene| ["--headless", "--ticks", "100", "--json", "--scene", scene];
    let play = |scene| project.command(&[&["run"][..], &flags(scene)].concat()).json();
    let expected = Vec::from_iter(scenes.iter().map(|it| play(it.as_str())));

    let export = pack(&project, &[]).json();
    assert!(has(&export["left_out"], "scripts/journey/journey_test.lua"));
    assert!(has(&export["left_out"], "assets/brains/defensive-rl.onnx"));
    let executable = Path::new(export["executable"].as_str().unwrap());
    fs::remove_file(executable).unwrap();
    let player = Path::new(env!("CARGO_BIN_EXE_riposte")).with_file_name("riposte-player");
    // Through `cp`, since a file that this process has open for writing cannot be run.
    assert!(Command::new("cp").arg(player).arg(executable).status().unwrap().success());
    fs::remove_dir_all(&project.root).unwrap();
    for (scene, expected) in scenes.iter().zip(expected) {
        let mut command = Command::new(executable);
        command.args(flags(scene)).current_dir("/").env_clear();
        assert_eq!(Outcome::of(&mut command).json(), expected, "{scene}");
    }
}

#[test]
fn what_scripts_load_is_taken_and_the_rest_is_left() {
    let project = template();
    let sound = fs::read(repository().join("assets/sounds/click.wav")).unwrap();
    for name in ["named", "steps/1", "steps/2", "unused"] {
        project.write(&format!("assets/{name}.wav"), &sound);
    }
    project
        .script("scripts/noise.lua", "require('tools.feet') audio.play('assets/named.wav')")
        .write("scripts/tools/feet.lua", "audio.play('assets/steps/' .. 1 .. '.wav')")
        .write("LICENSE.txt", "Mine")
        .add(&[entity("Noise", [0.0; 3], json!({ "script": { "path": "scripts/noise.lua" } }))]);
    let export = pack(&project, &[]).json();
    for path in ["assets/named.wav", "assets/steps/2.wav", "assets/models/adventurer.anim.json"] {
        assert!(has(&export["files"], path), "{path}");
    }
    assert!(has(&export["left_out"], "assets/unused.wav"));
    for path in ["icon.png", "licences/LICENSE.txt", "licences/third-party.txt"] {
        assert!(project.root.join("../out").join(path).is_file(), "{path}");
    }
    assert!(has(&pack(&project, &["--all"]).json()["files"], "assets/unused.wav"));
}

#[test]
fn a_failed_export_leaves_the_earlier_one_and_a_good_one_replaces_it() {
    let project = template();
    let export = pack(&project, &[]).json();
    let read = |name: &str| fs::read(export[name].as_str().unwrap()).unwrap();
    let archive = read("archive");
    project.write(PLAYER, "second").write("../out/notes.txt", "Mine");
    project.write("scripts/broken.lua", "local = 1");
    pack(&project, &[]).assert_refused(&["nothing was exported", "scripts/broken.lua:1"]);
    assert_eq!((read("executable"), read("archive")), (b"first".into(), archive));

    project.write("scripts/broken.lua", "return {}");
    pack(&project, &[]).json();
    assert_eq!(read("executable"), b"second");
    assert!(project.root.join("../out/notes.txt").is_file());
}

#[test]
fn the_user_s_own_files_are_never_replaced() {
    for path in ["../out/game/novel.txt", "../out.zip"] {
        let project = template();
        project.write(path, "Mine");
        pack(&project, &[]).assert_refused(&["is in the way"]);
        assert_eq!(fs::read(project.root.join(path)).unwrap(), b"Mine");
    }
    let arguments = ["pack", "-o", "assets/out", "--player", PLAYER];
    template().command(&arguments).assert_refused(&["among the project's own files"]);
}

#[test]
fn the_notices_name_the_versions_that_are_built() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let (notices, lock) = (read("runtime/third-party.txt"), read("Cargo.lock"));
    assert_contains(&notices, "Lua.org, PUC-Rio");
    for line in notices.lines().skip(2).take_while(|it| !it.is_empty()) {
        let (name, version) = line.split_once(':').unwrap().0.split_once(" v").unwrap();
        assert!(
            lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\"")),
            "run: python3 runtime/notices.py > runtime/third-party.txt"
        );
    }
}
