//! Runs the tests in a project's `scripts/**/*_test.lua`.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    num::NonZeroUsize,
    rc::Rc,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use riposte_assets::Assets;
use riposte_sim::Message;
use riposte_world::{Error, Input, Result, Scene, TICKS_PER_SECOND, fail};
use serde::{Deserialize, Serialize};

use crate::{BugReport, Coverage, Game, Replay, RollbackCheck, Setup};

const MOST_MINUTES: u64 = 30;
const MOST_LINES: usize = 1000;
/// As much as a program's main thread has, since scripts call the engine and it calls them.
const STACK_BYTES: usize = 8 << 20;

/// Which test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestName {
    /// The file that declares it.
    pub file: String,
    /// Empty for a file that is itself broken.
    pub name: String,
    /// How many tests before it in that file have the same name.
    #[serde(default, skip_serializing_if = "riposte_world::json::is_default")]
    pub repeat: usize,
}

/// Which tests to run, and how.
#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    /// Only those with this in their name or their file's path, in any letter case.
    pub filter: String,
    /// The depth of a [`RollbackCheck`] to run them under.
    pub rollback: Option<u16>,
    /// How many run at once. By default, that is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Whether to count the lines that run.
    pub counts_lines: bool,
}

/// How one test went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestOutcome {
    /// Which it is.
    pub test: TestName,
    /// The first error in the test or in any script that it ran.
    pub failure: Option<Error>,
    /// One that shows the failure.
    pub replay: Option<Replay>,
    /// What was printed on the way.
    pub output: Vec<String>,
    /// How many ticks it ran.
    pub ticks: u64,
    /// How long that took.
    pub time: Duration,
    /// What it gave the game in each of those.
    pub inputs: Vec<Input>,
    /// How many times it was rolled back.
    pub rollbacks: u64,
    /// The lines that it ran, if they were counted.
    pub coverage: Coverage,
}

impl Setup {
    /// The same for a test, which starts with no scene.
    #[must_use]
    pub fn for_test(&self, test: &TestName) -> Self {
        Self { scene_file: test.file.clone(), test: Some(test.clone()), ..self.clone() }
    }
}

impl Game {
    pub(crate) fn start_test(&mut self, TestName { file, name, repeat }: &TestName) -> Result<()> {
        let names = self.scripts.open_tests(file)?;
        match names.iter().enumerate().filter(|it| it.1 == name).nth(*repeat) {
            Some((index, _)) => self.scripts.start_test(index),
            None => Err(Error::new(format!("has no test called `{name}`")).in_file(file)),
        }
    }

    /// Whether it was started with a test, and that has ended or failed.
    pub fn has_ended_its_test(&self) -> bool {
        self.scripts.has_test() && !self.scripts.is_testing()
    }
}

impl TestOutcome {
    fn new(test: TestName) -> Self {
        Self {
            test,
            failure: None,
            replay: None,
            output: Vec::new(),
            ticks: 0,
            time: Duration::ZERO,
            inputs: Vec::new(),
            rollbacks: 0,
            coverage: Coverage::default(),
        }
    }

    fn play(&mut self, game: &mut Game, rollback: Option<u16>) -> Result<()> {
        game.open(&Scene::default(), Some(&self.test))?;
        let mut check = rollback.map(RollbackCheck::new);
        let step = |game: &mut Game| game.step(&Input::default());
        loop {
            for message in game.take_messages() {
                match message {
                    Message::Error(error) => return Err(error),
                    _ if self.output.len() >= MOST_LINES => {}
                    other => self.output.push(other.to_string()),
                }
            }
            if game.has_ended_its_test() {
                return Ok(());
            } else if self.ticks >= MOST_MINUTES * 60 * u64::from(TICKS_PER_SECOND) {
                fail!("has not ended after {MOST_MINUTES} minutes of play");
            }
            match &mut check {
                Some(check) => {
                    self.rollbacks += 1;
                    check.step(game, step).map_err(Error::new)?;
                }
                None => step(game),
            }
            self.ticks += 1;
            self.inputs.push(game.sim.borrow().input.clone());
        }
    }

    fn run(&mut self, assets: &Assets, setup: Setup, options: &TestOptions) -> Result<()> {
        let mut replay = Replay::of(&setup);
        let mut game = Game::prepare(assets.clone(), &Scene::default(), setup)?.0;
        let outcome = if options.counts_lines {
            let coverage = Rc::new(RefCell::new(Coverage::default()));
            let outcome =
                game.observed_by(coverage.clone(), |game| self.play(game, options.rollback));
            self.coverage = coverage.take();
            outcome
        } else {
            self.play(&mut game, options.rollback)
        };
        if let Err(error) = &outcome {
            (0..game.ticks()).for_each(|_| replay.record_input(&Input::default()));
            replay.finish(&game);
            replay.report = Some(BugReport { reason: error.to_string(), log: self.output.clone() });
            self.replay = Some(replay);
        }
        outcome
    }
}

/// The project's tests that have a text in their name or their file's path, in any letter case. A broken
/// file comes as one with no name, and its error.
pub fn find_tests(assets: &Assets, setup: &Setup, filter: &str) -> Vec<(TestName, Option<Error>)> {
    let is_wanted = |text: &str| text.to_lowercase().contains(&filter.to_lowercase());
    let is_test =
        |file: &String| file.starts_with("scripts/") && file.to_lowercase().ends_with("_test.lua");
    let mut found = Vec::new();
    for file in assets.project().files().into_iter().filter(is_test) {
        let setup = Setup { scene_file: file.clone(), ..setup.clone() };
        let names = Game::start(assets.clone(), &Scene::default(), setup)
            .and_then(|mut game| game.scripts.open_tests(&file));
        let names = names.unwrap_or_else(|error| {
            let broken = TestName { file: file.clone(), name: String::new(), repeat: 0 };
            found.push((broken, Some(error.in_file(&file))));
            Vec::new()
        });
        for (place, name) in
            names.iter().enumerate().filter(|it| is_wanted(it.1) || is_wanted(&file))
        {
            let repeat = names[..place].iter().filter(|it| *it == name).count();
            found.push((TestName { file: file.clone(), name: name.clone(), repeat }, None));
        }
    }
    found
}

/// Runs each test in a new game of its own. They are reported in the order of their files, whichever ends first.
pub fn run_tests(
    assets: &Assets,
    setup: &Setup,
    options: &TestOptions,
    mut report: impl FnMut(TestOutcome),
) {
    let tests = find_tests(assets, setup, &options.filter);
    let run = |(test, broken): &(TestName, Option<Error>)| {
        let (mut outcome, started) = (TestOutcome::new(test.clone()), Instant::now());
        let failure =
            broken.clone().or_else(|| outcome.run(assets, setup.for_test(test), options).err());
        TestOutcome {
            failure: failure.map(|it| it.in_file(&test.file)),
            time: started.elapsed(),
            ..outcome
        }
    };
    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    // Threads of their own, since a game itself waits for rayon's.
    thread::scope(|scope| {
        for sender in vec![sender; jobs.min(tests.len())] {
            let (next, tests, run) = (&next, &tests, &run);
            let work = move || {
                let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for place in places.take_while(|place| *place < tests.len()) {
                    sender.send((place, run(&tests[place]))).ok();
                }
            };
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            worker.expect("the system has room for a thread");
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (place, outcome) in receiver {
            early.insert(place, outcome);
            while let Some(outcome) = early.remove(&due) {
                report(outcome);
                due += 1;
            }
        }
    });
}
