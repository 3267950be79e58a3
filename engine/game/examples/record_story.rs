//! Records the demo's story as a replay, for a player on another system. Run it in the demo's folder.
//!
//! The argument is the file to write. The input is that of a Lua test, which plays by keys and clicks alone.

use std::{cell::Cell, rc::Rc};

use riposte_game::{
    Game, Replay, Setup, TestOptions,
    assets::{Assets, Project},
    run_tests,
    world::{Result, fail},
};

const TEST: &str = "a kept promise";
const ENDING: &str = "assets/scenes/ending.scene.json";

fn main() -> Result<()> {
    let Some(file) = std::env::args_os().nth(1) else { fail!("usage: record_story FILE") };
    let (assets, mut setup, mut inputs) =
        (Assets::new(Project::open(".".as_ref())?), Setup::default(), Vec::new());
    let options = TestOptions { filter: TEST.into(), ..TestOptions::default() };
    run_tests(&assets, &setup, &options, |outcome| inputs = outcome.inputs);

    setup.scene_file = assets.project().start_scene().into();
    let mut replay = Replay::new(&setup.scene_file, setup.seed, &setup.slots);
    let mut game = Game::start(assets.clone(), &*assets.required(&replay.scene)?, setup)?;
    let has_ended = Rc::new(Cell::new(false));
    let seen = has_ended.clone();
    game.add_simulation_system(move |sim| seen.set(seen.get() || sim.scene_file == ENDING));
    for input in &inputs {
        game.step(input);
        replay.record(&game, input);
    }
    if !has_ended.get() {
        fail!("the story has not come to its ending");
    }
    replay.finish(&game);
    replay.save(file.as_ref())
}
