//! The player's settings, and what scripts do to the picture alone.

use std::fs;

use riposte_render::View;
use serde_json::json;

use crate::{
    lua::scripted,
    support::{Outcome, Sandbox, assert_contains, entity},
};

fn counting_runs() -> Sandbox {
    let project = Sandbox::new();
    let start = "game.set_setting('runs', game.setting('runs', 0) + 1) print(game.setting('runs'))";
    project.script("a.lua", &format!("function M:start() {start} end"));
    project.add(&[scripted("A", "a.lua")]);
    project
}

fn run(project: &Sandbox) -> Outcome {
    project.command(&["run", "--headless", "--ticks", "2", "--saves", "saves"])
}

#[test]
fn a_setting_is_kept_for_the_next_run() {
    let project = counting_runs();
    run(&project);
    let second = run(&project);
    assert_contains(second.stdout + &second.stderr, "2\n");
    assert_contains(fs::read_to_string(project.root.join("saves/settings.json")).unwrap(), "2");
}

#[test]
fn a_damaged_file_of_settings_is_named_and_left_alone() {
    let project = counting_runs();
    project.write("saves/settings.json", "{ oops");
    assert_contains(run(&project).stderr, "settings.json");
    assert_eq!(fs::read(project.root.join("saves/settings.json")).unwrap(), b"{ oops");
}

#[test]
fn a_shake_moves_the_picture_for_a_while_and_not_the_game() {
    let views = |start: &str| {
        let project = Sandbox::new();
        project.script("a.lua", &format!("function M:start() {start} end"));
        project.add(&[scripted("A", "a.lua"), entity("Eye", [0.0; 3], json!({ "camera": {} }))]);
        let mut play = project.play();
        [3, 30].map(|ticks| {
            play.run(ticks).game.present(1.0);
            (View::of(&play.game.world()).eye.rotation, play.position("Eye"))
        })
    };
    let (still, shaken) = (views(""), views("effects.shake(3, 0.3)"));
    assert!(still[0].0.angle_between(shaken[0].0) > 0.003);
    assert_eq!((still[0].1, still[1]), (shaken[0].1, shaken[1]));
}
