use std::path::Path;

use riposte_sim::Slots;
use riposte_world::{Error, Input, Result, fail, files, json};
use serde::{Deserialize, Serialize};

use crate::{Command, Game, Setup, TestName};

const VERSION: u64 = 2;
/// Goes up with each release in which the same input can come to another state, or another hash.
const SIMULATION: u64 = 2;

/// Hashing what scripts hold takes long when that is much, so it is done once in as many ticks as
/// they have multiples of this many values.
const SCRIPT_VALUES_PER_TICK: usize = 3000;
/// Ends a hash that leaves scripts out.
const WITHOUT_SCRIPTS: char = '-';

fn first_simulation() -> u64 {
    1
}

/// All that came into a run from outside, and the state after each of its ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Replay {
    version: u64,
    #[serde(default = "first_simulation")]
    simulation: u64,
    /// What went wrong, if it was written for that reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<BugReport>,
    /// The Lua test that the run is of, which takes the place of the scene and the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<TestName>,
    /// The scene that the run started in.
    pub scene: String,
    /// The run's seed.
    pub seed: u64,
    /// The player's files as they were at the start.
    pub slots: Slots,
    inputs: Vec<Change>,
    /// Each with the number of ticks before it, and in that order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    commands: Vec<(u64, Command)>,
    /// Where scripts were [stopped by the clock](Game::timeouts).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timeouts: Vec<u64>,
    /// One for each tick. An empty one verifies nothing.
    hashes: Vec<String>,
    /// While it is recorded: how many more hashes leave scripts out.
    #[serde(skip)]
    ticks_without_scripts: usize,
}

/// Why a replay has been kept. The failure is in its last tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BugReport {
    /// The error, or else words for what happened.
    pub reason: String,
    /// The latest lines that the game had printed.
    pub log: Vec<String>,
}

/// The input from a tick on. Ticks count from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    tick: u64,
    input: Input,
}

fn whole_hash(game: &Game) -> String {
    format!("{:016x}", game.state_hash())
}

fn hash_without_scripts(game: &Game) -> String {
    format!("{:016x}{WITHOUT_SCRIPTS}", game.sim.borrow().hashes().combined())
}

impl Replay {
    /// An empty recording of a run that is about to start.
    pub fn new(scene: &str, seed: u64, slots: &Slots) -> Self {
        Self {
            version: VERSION,
            simulation: SIMULATION,
            report: None,
            test: None,
            scene: scene.into(),
            seed,
            slots: slots.detached(),
            inputs: Vec::new(),
            commands: Vec::new(),
            timeouts: Vec::new(),
            hashes: Vec::new(),
            ticks_without_scripts: 0,
        }
    }

    /// The same for a game that starts from a setup.
    pub fn of(setup: &Setup) -> Self {
        Self { test: setup.test.clone(), ..Self::new(&setup.scene_file, setup.seed, &setup.slots) }
    }

    /// What its game starts with.
    pub fn setup(&self) -> Setup {
        let (scene_file, slots) = (self.scene.clone(), self.slots.clone());
        Setup {
            seed: self.seed,
            scene_file,
            slots,
            timeouts: self.timeouts(),
            test: self.test.clone(),
            ..Setup::default()
        }
    }

    /// Reads a replay's file.
    pub fn load(path: &Path) -> Result<Self> {
        let parse = |text: String| {
            let mut replay: Self = json::parse_versioned(&text, VERSION)?;
            replay.commands.sort_by_key(|(ticks, _)| *ticks);
            if !replay.inputs.is_sorted_by(|a, b| a.tick < b.tick) {
                fail!("`inputs` must be in the order of their ticks");
            }
            Ok(replay)
        };
        files::read_text(path).and_then(parse).map_err(|error: Error| error.in_file(path))
    }

    /// Writes its file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, &serde_json::to_vec(self).map_err(Error::new)?)
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// Adds the tick that a game has just stepped with an input.
    pub fn record(&mut self, game: &Game, input: &Input) {
        if self.ticks_without_scripts > 0 {
            self.ticks_without_scripts -= 1;
            self.hashes.push(hash_without_scripts(game));
        } else {
            let (hashes, size) = game.hashes_and_script_size();
            self.ticks_without_scripts = size / SCRIPT_VALUES_PER_TICK;
            self.hashes.push(format!("{:016x}", hashes.combined()));
        }
        self.timeouts = game.timeouts();
        self.note_input(input);
    }

    /// Adds a tick by its input alone, which is quick. That tick cannot be verified.
    pub fn record_input(&mut self, input: &Input) {
        self.hashes.push(String::new());
        self.note_input(input);
    }

    fn note_input(&mut self, input: &Input) {
        if self.input(self.ticks()) != *input {
            self.inputs.push(Change { tick: self.ticks(), input: input.clone() });
        }
    }

    /// Forgets all that came after a number of ticks.
    pub fn truncate(&mut self, ticks: u64) {
        self.hashes.truncate(ticks as usize);
        self.inputs.truncate(self.inputs.partition_point(|change| change.tick <= ticks));
        self.commands.retain(|(at, _)| *at <= ticks);
    }

    /// Ends a recording, with the game as its last tick has left it. That tick's hash is always whole.
    pub fn finish(&mut self, game: &Game) {
        self.timeouts = game.timeouts();
        if let Some(last) =
            self.hashes.last_mut().filter(|it| it.is_empty() || it.ends_with(WITHOUT_SCRIPTS))
        {
            *last = whole_hash(game);
        }
    }

    /// For [`Setup::timeouts`](crate::Setup::timeouts). Those of another version would mean nothing.
    pub fn timeouts(&self) -> Option<Vec<u64>> {
        self.can_be_verified().then(|| self.timeouts.clone())
    }

    /// Adds a command that is run once a number of ticks have been completed, after any others there.
    pub fn record_command(&mut self, ticks: u64, command: Command) {
        self.commands.insert(self.commands.partition_point(|it| it.0 <= ticks), (ticks, command));
    }

    /// The commands to run once a number of ticks have been completed.
    pub fn commands(&self, ticks: u64) -> impl Iterator<Item = &Command> {
        let later = &self.commands[self.commands.partition_point(|it| it.0 < ticks)..];
        later.iter().take_while(move |it| it.0 == ticks).map(|it| &it.1)
    }

    /// All of them, in order.
    pub fn all_commands(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().map(|it| &it.1)
    }

    /// Runs those that are due in a game, and that it has not run yet.
    pub fn run_commands(&self, game: &mut Game) {
        for command in self.commands(game.ticks()).skip(game.commands_done) {
            game.run_command(command);
        }
    }

    /// The input for a tick, counted from 1. Past the end there is none.
    pub fn input(&self, tick: u64) -> Input {
        let begun = &self.inputs[..self.inputs.partition_point(|change| change.tick <= tick)];
        begun.last().filter(|_| tick <= self.ticks()).map(|it| it.input.clone()).unwrap_or_default()
    }

    /// Whether it was recorded by this version of the simulation. Any other only plays its input.
    pub fn can_be_verified(&self) -> bool {
        self.simulation == SIMULATION
    }

    /// Refuses a game whose latest tick has not ended as the recording's did, if that can be told.
    pub fn verify(&self, game: &Game) -> Result<()> {
        if !self.can_be_verified() {
            return Ok(());
        }
        let tick = game.ticks();
        let recorded = tick.checked_sub(1).and_then(|index| self.hashes.get(index as usize));
        let Some(recorded) = recorded.filter(|hash| !hash.is_empty()) else {
            return Ok(());
        };
        let now = if recorded.ends_with(WITHOUT_SCRIPTS) {
            hash_without_scripts(game)
        } else {
            whole_hash(game)
        };
        if *recorded != now {
            fail!(
                "the replay diverges at tick {tick}: the state hash is {now}, and was {recorded}; has the project changed?"
            );
        }
        Ok(())
    }
}
