//! Verifies replays with no window, sound or GPU, so that it builds wherever the simulation does.
//!
//! The arguments are replay files. Each belongs to the nearest project above it.

use std::{path::Path, process::ExitCode};

use riposte_game::{
    Game, Message, Replay, Setup,
    assets::{Assets, Project},
    world::{Result, Scene, fail},
};

fn start(file: &Path, replay: &Replay) -> Result<Game> {
    let Some(folder) = file.ancestors().find(|folder| folder.join(Project::FILE).exists()) else {
        fail!("lies in no project")
    };
    let project = Project::open(folder)?;
    let scene = project.read(&replay.scene, Scene::parse)?;
    let mut setup = Setup::default();
    setup.seed = replay.seed;
    setup.scene_file = replay.scene.clone();
    setup.slots = replay.slots.clone();
    Game::start(Assets::new(project), &scene, setup)
}

/// Returns the number of ticks.
fn verify(file: &Path) -> Result<u64> {
    let replay = Replay::load(file)?;
    if !replay.can_be_verified() {
        fail!("another version of the simulation recorded it");
    }
    let mut game = start(file, &replay)?;
    for tick in 1..=replay.ticks() {
        replay.run_commands(&mut game);
        game.step(&replay.input(tick));
        for message in game.take_messages() {
            if let Message::Error(error) = message {
                return Err(error);
            }
        }
        replay.verify(&game)?;
    }
    Ok(replay.ticks())
}

fn main() -> ExitCode {
    let files: Vec<_> = std::env::args_os().skip(1).collect();
    if files.is_empty() {
        eprintln!("usage: verify_replays FILE...");
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for file in files.iter().map(Path::new) {
        match verify(file) {
            Ok(ticks) => println!("{}: all {ticks} ticks agree", file.display()),
            Err(error) => {
                eprintln!("{}: {error}", file.display());
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
