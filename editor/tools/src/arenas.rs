//! The other end of `engine/gym`: a line of JSON in, and a line out, for any number of arenas.

mod conditions;

use std::{
    collections::HashMap,
    io::{self, BufRead},
    path::PathBuf,
    sync::Arc,
};

use riposte_ai::{Brain, Command, Interface, Mask, Policy};
use riposte_assets::{Assets, Project};
use riposte_game::{Arena, Episode, Record};
use riposte_shell::print_line;
use riposte_world::{Result, fail, json};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    project: PathBuf,
    /// Allow every command at all times
    #[arg(long)]
    no_masks: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// For each: the arena's number, a seed, and two brains, of which a learner's is null.
    Reset(Vec<(u16, u64, [Option<String>; 2])>),
    /// For each: the arena's number, and the learners' commands.
    Step(Vec<(u16, [Option<Command>; 2])>),
    /// A policy's file, and observations to run it on.
    Score(String, Vec<Vec<f32>>),
    /// Asks for a digest of each thing that decides what a learner learns.
    Conditions(conditions::Learner),
}

#[derive(Serialize)]
struct State {
    /// Each learner's observation and mask.
    sides: Vec<Option<(Vec<f32>, Mask)>>,
    rewards: [f64; 2],
    record: Option<Record>,
    is_timed_out: bool,
}

struct Server {
    assets: Assets,
    arena: Arena,
    interface: Arc<Interface>,
    /// The file of each brain that has been named.
    files: HashMap<String, String>,
    /// With which sides are learners.
    episodes: HashMap<u16, (Episode, [bool; 2])>,
}

impl Server {
    fn file(&mut self, brain: &Option<String>) -> Result<String> {
        let Some(name) = brain else { return Ok(String::new()) };
        if !self.files.contains_key(name) {
            self.files.insert(name.clone(), Brain::find(&self.assets, name)?);
        }
        Ok(self.files[name].clone())
    }

    fn advance(&mut self, number: u16, commands: Option<[Option<Command>; 2]>) -> Result<State> {
        let Some((episode, learners)) = self.episodes.get_mut(&number) else {
            fail!("arena {number} has not been reset")
        };
        let rewards = commands.map(|it| episode.advance(it)).transpose()?.unwrap_or_default();
        let sides = (0..2).map(|side| learners[side].then(|| episode.observe(side)).transpose());
        Ok(State {
            sides: sides.collect::<Result<_>>()?,
            rewards,
            record: episode.record(),
            is_timed_out: episode.is_timed_out(),
        })
    }

    fn reset(&mut self, number: u16, seed: u64, brains: &[Option<String>; 2]) -> Result<State> {
        let (a, b) = (self.file(&brains[0])?, self.file(&brains[1])?);
        let mut episode = self.arena.start([&a, &b], seed)?;
        let learners = brains.each_ref().map(Option::is_none);
        for side in (0..2).filter(|side| learners[*side]) {
            episode.train(side, &self.interface)?;
        }
        self.episodes.insert(number, (episode, learners));
        self.advance(number, None)
    }

    fn answer(&mut self, line: &str) -> Result<String> {
        let states: Result<Vec<_>> = match json::parse(line)? {
            Request::Reset(all) => all
                .iter()
                .map(|(number, seed, brains)| self.reset(*number, *seed, brains))
                .collect(),
            Request::Step(all) => all
                .into_iter()
                .map(|(number, commands)| self.advance(number, Some(commands)))
                .collect(),
            Request::Conditions(learner) => {
                let digests = conditions::digests(self.assets.project(), &self.arena, &learner)?;
                return Ok(json!(digests).to_string());
            }
            Request::Score(file, observations) => {
                let policy = self.assets.binary::<Policy>(&file)?;
                return Ok(json!(
                    observations.iter().map(|it| policy.scores(it)).collect::<Result<Vec<_>>>()?
                )
                .to_string());
            }
        };
        serde_json::to_string(&states?).map_err(riposte_world::Error::new)
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let mut arena = Arena::of(&assets)?;
    arena.is_varied = true;
    let interface = Arc::new(arena.interface(!args.no_masks)?);
    print_line(json!({ "interface": interface, "training": arena.training() }));
    let mut server =
        Server { assets, arena, interface, files: HashMap::new(), episodes: HashMap::new() };
    for line in io::stdin().lock().lines() {
        print_line(
            server
                .answer(&line?)
                .unwrap_or_else(|error| json!({ "error": error.to_string() }).to_string()),
        );
    }
    Ok(())
}
