use riposte_game::{Game, Replay, Setup};

use super::*;
use crate::workspace::Pane;

impl Driver {
    pub(super) fn game(&self) -> &Game {
        &self.workspace().play.as_ref().unwrap().playing.game
    }

    pub(super) fn hold(&mut self, key: Key, frames: usize) -> &mut Self {
        self.ui.key_down(key);
        self.ui.run_steps(frames);
        self.ui.key_up(key);
        self.settle()
    }

    pub(super) fn pause(&mut self) -> (u64, u64) {
        let game = self.press(PLAIN, Key::F6).game();
        (game.ticks(), game.state_hash())
    }

    pub(super) fn go_to(&mut self, tick: u64) -> (u64, u64) {
        let game = self.fill("Tick", &tick.to_string()).game();
        (game.ticks(), game.state_hash())
    }
}

#[test]
fn play_takes_the_keys_and_stop_restores_the_scene() {
    let mut driver = Driver::new();
    let (text, before) = (driver.text(), driver.place_of("Crate"));
    assert!(
        driver
            .click("Play")
            .hold(Key::W, 200)
            .press(PLAIN, Key::Escape)
            .place_of("Crate")
            .position
            .z
            < -1.0
    );
    driver.click("Player").sees("Live values").sees("air_time");
    assert_eq!((driver.click("Stop").text(), driver.place_of("Crate")), (text, before));
}

#[test]
fn a_game_is_paused_stepped_and_slowed() {
    let mut driver = Driver::new();
    let paused = driver.press(PLAIN, Key::F5).pause();
    assert_eq!(driver.click("Step").click("Step").game().ticks(), paused.0 + 2);
    assert_eq!(driver.click("Step back").click("Step back").game().state_hash(), paused.1);
    let before = driver.fill("Time scale", "0.25").press(PLAIN, Key::F6).game().ticks();
    driver.ui.run_steps(120);
    assert!((driver.game().ticks() - before).abs_diff(30) <= 1);
    driver.press(PLAIN, Key::Escape).click("Profiler pane").sees("Physics");
    assert!(
        driver
            .workspace()
            .profile
            .frames
            .iter()
            .any(|it| it.ticks == 1 && it.milliseconds[0] > 0.0)
    );
}

#[test]
fn rewinding_reaches_the_very_states_and_goes_on_from_there() {
    let mut driver = Driver::new();
    let early = driver.press(PLAIN, Key::F5).hold(Key::W, 40).pause();
    driver
        .click("Console pane")
        .fill("Lua, in the running game", "world.find('Crate').position = vec3(4, 3, 0)")
        .press(PLAIN, Key::Escape);
    let late = driver.click("Step").press(PLAIN, Key::F6).hold(Key::A, 80).pause();
    let bar = driver.control("Rewind").rect();
    assert!(
        driver.drag(bar.center(), bar.left_center()).game().ticks() == 0
            && driver.place_of("Crate").position.x == 0.0
    );
    assert_eq!(driver.go_to(late.0), late);
    assert!(
        driver.place_of("Crate").position.x > 3.0 && driver.place_of("Player").position.x < -1.0
    );

    driver.go_to(early.0 - 5);
    let other = driver.press(PLAIN, Key::F6).hold(Key::D, 30).pause();
    assert!(
        other.0 < late.0
            && driver.place_of("Player").position.x > 0.3
            && driver.place_of("Crate").position.x.abs() < 1.0
    );
    assert_eq!(driver.workspace().play.as_ref().unwrap().length(), other.0);
}

#[test]
fn a_rewound_play_is_saved_as_a_replay_that_repeats() {
    let mut driver = Driver::new();
    driver.press(PLAIN, Key::F5).hold(Key::W, 150).pause();
    let (ticks, hash) = driver.go_to(130);
    driver.click("Save replay…").type_line("push");
    let replay = Replay::load(&driver.sandbox.file("replays/push.replay.json")).unwrap();
    let (assets, mut setup) = (driver.workspace().assets.clone(), Setup::default());
    (setup.scene_file, setup.seed) = (SCENE.into(), replay.seed);
    let mut game = Game::start(
        assets,
        &riposte_world::Scene::load(&driver.sandbox.file(SCENE)).unwrap(),
        setup,
    )
    .unwrap();
    for tick in 1..=ticks {
        game.step(&replay.input(tick));
        replay.verify(&game).unwrap();
    }
    assert_eq!(game.state_hash(), hash);
}

#[test]
fn the_same_input_is_played_again_with_a_mended_script() {
    let mut driver = Driver::new();
    let (tick, _) = driver.press(PLAIN, Key::F5).hold(Key::D, 60).pause();
    let slow = driver.place_of("Player").position.x;
    driver
        .double_click("player.lua")
        .press(CTRL, Key::F)
        .type_line("1.7")
        .fill("Replace with", "3.4")
        .click("Replace all")
        .press(PLAIN, Key::F9);
    assert!(driver.game().ticks() == tick && driver.place_of("Player").position.x > 1.7 * slow);
}

/// Plays a scene whose script prints the keys that it gets, with an unsaved change to the scene.
fn playing_with_a_witness(sandbox: &Sandbox) -> Driver {
    let script = "return { update = function()
        for _, key in ipairs({ 'q', 's', 'z', 'tab', 'space', 'f9' }) do
            if input.key_pressed(key) then print('got ' .. key) end
        end
    end }";
    let mut driver = sandbox.write("scripts/witness.lua", script).open();
    driver.drag_onto("witness.lua", "Crate").press(PLAIN, Key::F5);
    driver
}

#[test]
fn a_game_that_has_the_keyboard_keeps_it_from_the_editor() {
    let mut driver = playing_with_a_witness(&Sandbox::new());
    let (text, zoom) = (driver.text(), driver.ui.ctx.zoom_factor());
    driver.press(PLAIN, Key::Escape).click("Console pane");
    let letters = ('A'..='Z').map(|letter| Key::from_name(&letter.to_string()).unwrap());
    for key in letters.chain([Key::Minus]) {
        let workspace = driver.press(CTRL, key).workspace();
        assert!(!workspace.is_asking() && workspace.focus == Pane::CONSOLE, "{key:?}");
    }
    driver.press(PLAIN, Key::Tab).press(PLAIN, Key::Space);
    assert_eq!(driver.console(), "got q\ngot s\ngot z\ngot tab\ngot space\n");
    assert_eq!((driver.text(), driver.ui.ctx.zoom_factor()), (text, zoom));
    assert!(!driver.is_saved());
    assert!(driver.press(PLAIN, Key::F6).save().is_saved());
}

#[test]
fn a_pane_that_edits_files_takes_the_keyboard_from_the_game() {
    let mut driver = playing_with_a_witness(&Sandbox::new());
    driver.press(PLAIN, Key::Escape).click("Tree pane").save();
    assert!(driver.is_saved() && !driver.console().contains("got"));
    assert!(driver.click("Viewport pane").press(CTRL, Key::Q).console().contains("got q"));
}

#[test]
fn a_function_key_that_the_game_binds_is_the_game_s() {
    let sandbox = Sandbox::new();
    let settings = "version = 1\nname = 'A'\nstart_scene = 'assets/scenes/main.scene.json'";
    sandbox.write("riposte.toml", format!("{settings}\n[actions]\nquick_load = ['f9']"));
    let mut driver = playing_with_a_witness(&sandbox);
    assert_eq!(driver.press(PLAIN, Key::F9).console(), "got f9\n");
    assert!(!driver.workspace().play.as_ref().unwrap().is_paused);
    assert!(driver.press(PLAIN, Key::F5).workspace().is_editing());
}
