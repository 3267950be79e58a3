//! Runs the tests in a project's `scripts/**/*_test.lua`.

use riposte_assets::Assets;
use riposte_sim::Message;
use riposte_world::{Error, Input, Result, Scene, TICKS_PER_SECOND};

use crate::{Game, RollbackCheck, Setup};

const MOST_MINUTES: u64 = 30;

/// How one test went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestOutcome {
    /// The file that declares it.
    pub file: String,
    /// Empty if the file itself is broken.
    pub name: String,
    /// The first error in the test or in any script that it ran.
    pub failure: Option<Error>,
    /// What was printed on the way.
    pub output: Vec<String>,
    /// How many ticks it ran.
    pub ticks: u64,
    /// What it gave the game in each of those.
    pub inputs: Vec<Input>,
    /// How many times it was rolled back.
    pub rollbacks: u64,
}

fn open(assets: &Assets, setup: &Setup, file: &str) -> Result<(Game, Vec<String>)> {
    let setup = Setup { scene_file: file.into(), ..setup.clone() };
    let mut game = Game::start(assets.clone(), &Scene::default(), setup)?;
    let names = game.scripts.open_tests(file)?;
    Ok((game, names))
}

fn play_tick(game: &mut Game) {
    let input = game.scripts.test_input();
    game.step(&input);
    game.scripts.advance_test();
}

impl TestOutcome {
    fn new(file: &str, name: &str) -> Self {
        Self {
            file: file.into(),
            name: name.into(),
            failure: None,
            output: Vec::new(),
            ticks: 0,
            inputs: Vec::new(),
            rollbacks: 0,
        }
    }

    fn run(&mut self, mut game: Game, index: usize, rollback: Option<u16>) -> Result<()> {
        let mut check = rollback.map(RollbackCheck::new);
        game.scripts.start_test(index)?;
        loop {
            for message in game.take_messages() {
                match message {
                    Message::Error(error) => return Err(error),
                    _ if self.output.len() >= 1000 => {}
                    other => self.output.push(other.to_string()),
                }
            }
            if !game.scripts.is_testing() {
                return Ok(());
            }
            if self.ticks >= MOST_MINUTES * 60 * u64::from(TICKS_PER_SECOND) {
                return Err(Error::new(format!(
                    "has not ended after {MOST_MINUTES} minutes of play"
                )));
            }
            match &mut check {
                Some(check) => {
                    self.rollbacks += 1;
                    check.step(&mut game, play_tick).map_err(Error::new)?;
                }
                None => play_tick(&mut game),
            }
            self.ticks += 1;
            self.inputs.push(game.sim.borrow().input.clone());
        }
    }
}

/// Runs each test whose name or file has a text in it, in any letter case, in a new game of its own.
/// `rollback` is the depth of a [`RollbackCheck`] to run them under.
pub fn run_tests(
    assets: &Assets,
    setup: &Setup,
    filter: &str,
    rollback: Option<u16>,
    mut report: impl FnMut(TestOutcome),
) {
    let is_wanted = |text: &str| text.to_lowercase().contains(&filter.to_lowercase());
    let is_test =
        |file: &String| file.starts_with("scripts/") && file.to_lowercase().ends_with("_test.lua");
    for file in assets.project().files().into_iter().filter(is_test) {
        let names = open(assets, setup, &file).map(|(_, names)| names).unwrap_or_else(|error| {
            report(TestOutcome {
                failure: Some(error.in_file(&file)),
                ..TestOutcome::new(&file, "")
            });
            Vec::new()
        });
        for (index, name) in
            names.iter().enumerate().filter(|(_, name)| is_wanted(name) || is_wanted(&file))
        {
            let mut outcome = TestOutcome::new(&file, name);
            let went =
                open(assets, setup, &file).and_then(|(game, _)| outcome.run(game, index, rollback));
            report(TestOutcome {
                failure: went.err().map(|error| error.in_file(&file)),
                ..outcome
            });
        }
    }
}
