//! The third-person template, played by its keys.

use glam::Vec3;
use riposte_game::Clock;

use crate::support::{Play, Sandbox, assert_close, assert_near};

fn template() -> Play {
    Sandbox::from_template("third-person").play()
}

fn clip(play: &Play, name: &str) -> String {
    play.playback(name, |playback| playback.clip().unwrap().0.to_owned())
}

/// Checks that a character run by `player.lua` idles, walks, runs and jumps with the camera on it.
pub(crate) fn assert_gets_about(play: &mut Play, name: &str, [idle, walk, run, fall]: [&str; 4]) {
    assert_eq!(clip(play.run(20), name), idle);
    for (keys, expected, speed) in
        [(&["s"][..], walk, 1.7), (&["s", "shift"], run, 4.5), (&[], idle, 0.0)]
    {
        let before = play.hold(keys).run(40).position(name);
        assert_near((play.run(20).position(name) - before) * 3.0, Vec3::Z * speed, 0.05);
        assert_eq!(clip(play, name), expected);
    }
    assert_close(play.position("Camera").distance(play.position(name) + Vec3::Y * 1.3), 6.0, 0.05);
    assert!(play.hold(&["space"]).run(20).position(name).y > 1.0);
    assert_eq!(clip(play, name), fall);
    assert_close(play.run(60).position(name).y, 0.0, 0.01);
    assert_eq!(clip(play, name), idle);
}

#[test]
fn the_player_idles_walks_runs_and_jumps() {
    assert_gets_about(&mut template(), "Player", ["Idle", "Walk", "Run", "Fall"]);
}

#[test]
fn the_crate_can_be_pushed_onto_the_plate_and_the_wall_stops_both() {
    let mut play = template();
    assert_eq!(
        play.hold(&["w"]).run(200).printed(),
        ["Crate is on the plate", "Player is on the plate"]
    );
    assert_close(play.run(400).position("Crate").z, -6.25, 0.03);
    assert!(play.position("Player").z > -6.31);
}

#[test]
fn the_player_walks_up_the_stairs() {
    let mut play = template();
    play.set("Player", "transform", serde_json::json!({ "position": [-5.2, 0, 0] })).hold(&["w"]);
    assert_close(play.run(200).position("Player").y, 0.8, 0.02);
}

#[test]
fn a_planted_foot_does_not_slide() {
    let mut play = template();
    play.hold(&["s"]).run(60);
    let path: Vec<Vec3> = (0..96).map(|_| play.run(1).joint("Player", "left_foot")).collect();
    let planted: Vec<f32> = path
        .windows(2)
        .filter(|pair| pair[0].y.max(pair[1].y) < 0.103)
        .map(|pair| pair[0].distance(pair[1]))
        .collect();
    assert!(planted.len() > 40 && planted.iter().sum::<f32>() < 0.08, "{planted:?}");
}

#[test]
fn the_camera_orbits_with_the_mouse_and_stays_out_of_walls() {
    let mut play = template();
    play.set("Player", "transform", serde_json::json!({ "position": [-7, 0, 5] }))
        .run(60)
        .hold(&["mouse_right"]);
    play.input.move_mouse([1047.0, -167.0].into());
    let camera = play.run(5).position("Camera");
    assert!(camera.x < -8.3 && camera.x > -8.7 && (camera.z - 5.0).abs() < 0.1, "{camera}");
}

#[test]
fn a_steady_mouse_turns_the_view_evenly_and_at_once_and_the_game_does_not_see_that() {
    for frames_per_second in [45.0, 90.0, 144.0_f32] {
        let [shown, hidden] = [true, false].map(|is_shown| {
            let (mut play, mut clock) = (template(), Clock::default());
            play.run(30).game.present(0.0);
            let front =
                |play: &Play| riposte_render::View::of(&play.game.world()).eye.rotation * Vec3::X;
            let mut turns = Vec::new();
            for _ in 0..60 {
                let before = front(&play);
                play.input.move_mouse([4.0, 0.0].into());
                play.run(clock.advance(frames_per_second.recip()));
                play.game.present(clock.between_ticks());
                if is_shown {
                    play.game.show_mouse_look(&play.input);
                }
                turns.push(before.cross(front(&play)).length() / 0.006);
            }
            (turns.iter().all(|share| (share - 1.0).abs() < 0.01), play.game.state_hash())
        });
        assert_eq!((shown, hidden.0), ((true, hidden.1), false), "at {frames_per_second}");
    }
}

#[test]
fn the_state_depends_on_the_input_but_not_on_the_frame_rate() {
    let run = |frames_per_second: f32, keys: &[&str]| {
        let (mut play, mut clock) = (template(), Clock::default());
        play.hold(keys);
        while play.game.ticks() < 180 {
            let due = clock.advance(frames_per_second.recip()).min(180 - play.game.ticks() as u32);
            play.run(due).game.present(clock.between_ticks());
        }
        play.game.state_hash()
    };
    assert_eq!(run(24.0, &["w"]), run(144.0, &["w"]));
    assert_ne!(run(24.0, &["w"]), run(24.0, &["w", "shift"]));
}
