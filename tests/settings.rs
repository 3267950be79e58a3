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
fn a_script_paces_frames_within_limits() {
    let code = "function M:start()
        game.set_vsync(false) game.set_low_latency(true) game.set_frame_cap(90)
        game.set_frame_cap(0)
    end";
    let mut play = crate::lua::project(code).play();
    assert_contains(play.run_with_errors(1).concat(), "expected from 10 to 1,000 frames a second");
    let display = play.game.display();
    assert_eq!((display.vsync, display.low_latency, display.frame_cap), (false, true, Some(90.0)));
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
fn a_file_that_a_crash_has_wrecked_is_set_aside() {
    for wreck in ["", " \n", "\0\0\0\0", "{\"version\": 1, \"sett"] {
        let project = counting_runs();
        project.script(
            "a.lua",
            "function M:start() game.set_setting('runs', 1) input.bind('jump', { 'j' }) end",
        );
        project.write("saves/settings.json", wreck).write("saves/keys.json", wreck);
        assert_eq!(run(&project).status, Some(0));
        let read = |file: &str| fs::read_to_string(project.root.join("saves").join(file)).unwrap();
        assert_contains(read("settings.json"), "\"runs\": 1");
        assert_contains(read("keys.json"), "\"jump\": [\"j\"]");
        assert_eq!([read("settings.json.damaged-1"), read("keys.json.damaged-1")], [wreck; 2]);
    }
}

#[test]
fn rebinding_keeps_the_keys_of_other_releases() {
    let project = counting_runs();
    project.script("a.lua", "function M:start() input.bind('jump', { 'j' }) end");
    let keys = || fs::read_to_string(project.root.join("saves/keys.json")).unwrap();
    run(project.write("saves/keys.json", r#"{"version": 1, "actions": {"glide": ["g"]}}"#));
    ["\"glide\"", "\"jump\""].iter().for_each(|action| assert_contains(keys(), action));
    run(project.write("saves/keys.json", r#"{"version": 9}"#))
        .assert_refused(&["format version 9"]);
    assert_eq!(keys(), r#"{"version": 9}"#);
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

#[test]
fn a_script_scales_the_picture_within_limits_and_rumbles_for_a_while() {
    let code = "function M:start()
        game.set_render_scale(0.75) game.set_dynamic_scale(60) input.rumble(0.1, 2, 0.25)
        game.set_render_scale(75)
    end";
    let mut play = crate::lua::project(code).play();
    assert_contains(play.run_with_errors(1).concat(), "expected a scale from 0.25 to 1, not 75");
    assert_eq!(
        (play.game.display().render_scale, play.game.display().dynamic_scale),
        (0.75, Some(60.0))
    );
    assert_eq!([5, 1].map(|ticks| play.run(ticks).game.rumble()), [[1.0, 0.25], [0.0; 2]]);
}
