//! What released versions have written still opens whole.

use std::{fs, path::Path};

use riposte_game::{Setup, Slots, TestOptions, run_tests};
use serde_json::{Value, json};

use super::{ask, edit, load_patched, record};
use crate::support::{Outcome, Sandbox, assert_contains, assert_near, entity, repository, riposte};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// With its save from the middle of a fight in the slot `a`.
fn old_project() -> Sandbox {
    let (project, fixtures) = (Sandbox::new(), repository().join("tests/fixtures/v1"));
    copy(&fixtures.join("project"), &project.root);
    project
        .write("saves/a.save.json", fs::read(fixtures.join("saves/fight.save.json")).unwrap())
        .clone()
}

#[track_caller]
fn assert_progress(project: &Sandbox) -> crate::support::Play {
    let (mut play, unrestored) = load_patched(project);
    assert_eq!(unrestored, "");
    let health =
        ["Hero", "Foe", "Guard"].map(|it| play.game.fighter(play.entity(it)).unwrap().health);
    assert_eq!(health, [77.5, 0.0, 45.0]);
    assert_near(play.position("Hero"), [-0.78229326, 0.0, -0.5255324], 1e-6);
    let question = "local it = world.find('Keeper'):script()
        return it.coins, it.bag[1], it.bag.at.z, it.bag.guard.name, it.key, world.find('Key'), game.data.chapter,
            dialogue.item('oil'), dialogue.relationship('miller').trust, math.floor(world.time() * 60 + 0.5)";
    assert_eq!(ask(&mut play, question), r#"7, "rope", 3.0, "Guard", nil, nil, "둘", 2, 6, 127"#);
    play
}

#[test]
fn a_version_1_save_loads_as_it_did_and_follows_the_patches_after_that() {
    let project = old_project();
    let wall = project.play().position("North wall");
    edit(&project, "north-wall", |it| {
        it["components"]["transform"]["position"] = json!([0, 1, 20])
    });
    let mut play = assert_progress(&project);
    assert_near(play.position("North wall"), wall, 0.0);

    play.game.save("a").unwrap();
    assert_eq!(record(&project, "a")["version"], 2);
    play.run(60);
    project.add(&[entity("Well", [4.0, 0.0, 4.0], json!({}))]);
    assert_near(assert_progress(&project).position("Well"), [4.0, 0.0, 4.0], 0.0);
}

#[test]
fn a_version_1_save_needs_no_scene_file() {
    let project = old_project();
    project.edit("saves/a.save.json", |save| save["scene"] = "assets/gone.scene.json".into());
    assert_progress(&project).game.save("a").unwrap();
    assert_progress(&project);
}

#[test]
fn the_released_demo_s_saves_load_whole() {
    let mut command = riposte();
    command.args(["check", "--json", "--saves", "tests/fixtures/v1/demo-saves"]);
    let result = Outcome::of(command.current_dir(repository())).json();
    assert_eq!(
        Vec::from_iter(result["saves"].as_array().unwrap().iter().map(|it| &it["loads"])),
        [true; 5]
    );
}

#[test]
fn the_released_demo_s_saves_are_played_on_to_an_ending() {
    let project = Sandbox::from_template("demo");
    project.write("scripts/released_test.lua", include_str!("demo_test.lua"));
    let (mut setup, mut failures) = (Setup::default(), Vec::new());
    setup.slots = Slots::in_folder(repository().join("tests/fixtures/v1/demo-saves")).detached();
    let options = TestOptions { filter: "the released save".into(), ..TestOptions::default() };
    run_tests(&project.assets(), &setup, &options, |outcome| failures.push(outcome.failure));
    assert!(failures.len() == 5 && failures.iter().all(Option::is_none), "{failures:?}");
}

#[test]
fn a_released_save_keeps_its_crowns_and_its_fallen_captain() {
    let project = Sandbox::from_template("demo");
    let cove = repository().join("tests/fixtures/v1/demo-saves/cove.save.json");
    project.write("saves/a.save.json", fs::read(cove).unwrap()).edit("saves/a.save.json", |save| {
        save["dialogue"]["state"]["story"]["items"] = json!({ "crowns": 30, "cage_key": 1 });
    });
    let mut play = project.play_scene("a", &[]);
    play.game.load("a").unwrap();
    let question =
        "return dialogue.item('coin'), world.find('Tomas') ~= nil, world.find('Captain')";
    assert_eq!(ask(play.run(60), question), "30, true, nil");
}

#[test]
fn a_version_1_replay_plays_all_its_input() {
    let replay = repository().join("tests/fixtures/v1/replay.json");
    let project = old_project();
    project.script(
        "watch.lua",
        "function M:update() if input.pressed('attack') then print('attack') end end",
    );
    project.add(&[crate::lua::scripted("Watch", "watch.lua")]);
    let outcome =
        project.command(&["run", "--headless", "--json", "--replay", replay.to_str().unwrap()]);
    assert_eq!(
        (&outcome.json()["ticks"], &outcome.json()["unverified"]),
        (&json!(480), &json!(true))
    );
    assert_contains(&outcome.stderr, "cannot be verified");
    let inputs = &serde_json::from_slice::<Value>(&fs::read(replay).unwrap()).unwrap()["inputs"];
    let presses = inputs
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["input"]["pressed"].to_string().contains("\"j\""));
    assert_eq!(outcome.stderr.matches("attack\n").count(), presses.count());
    assert_contains(&outcome.stderr, "attack\n");
}
