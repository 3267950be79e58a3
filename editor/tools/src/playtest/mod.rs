//! `riposte playtest`: bots that play a game by the player's inputs alone, to find its faults.
//!
//! As in Go-Explore, they keep the ways to new places and new states of the story, return to those by
//! snapshots, and explore on from there. The work goes in rounds of a fixed size, whose results are taken
//! in order, so that the number of cores makes no difference.

mod archive;
mod bot;
mod choice;
mod command;
mod findings;
mod map;
mod memory;
mod moves;
mod pool;
mod report;
mod rules;
mod senses;
mod shorten;
mod task;
mod work;

use std::{collections::BTreeMap, num::NonZeroUsize, sync::Arc};

use glam::Vec3;
use riposte_assets::Assets;
use riposte_world::Result;

use archive::Archive;
pub(crate) use bot::Bot;
pub(crate) use command::{Args, run};
pub use findings::{Finding, Kind};
pub use map::CELL_SIZE;
use work::{Crew, Done};
pub(crate) use work::{Opening, Start, Work};

/// How many explorations a round has.
const ROUND: usize = 24;
/// How many more may follow the budget, to tell whether the last dead ends are traps.
const LAST_ROUNDS: usize = 5;
/// How many may then try for what is still unreached. These are short.
const LAST_TRIES: usize = 15;
pub const USUAL_TICKS: u64 = 1_000_000;

pub struct Settings {
    /// In place of the project's first.
    pub scene: Option<String>,
    pub seed: u64,
    /// How many to explore for. Going back to a place, and shortening replays, come on top.
    pub ticks: u64,
    pub jobs: Option<NonZeroUsize>,
    /// Presses keys at random from the start, and keeps nothing, for comparison.
    pub is_random: bool,
    /// The address of a Ray cluster to play on.
    pub ray: Option<String>,
}

/// How far a playtest has come.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub ticks: u64,
    pub places: usize,
    /// Errors and falls so far. The other kinds are known only at the end.
    pub faults: usize,
}

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub progress: Progress,
    pub was_interrupted: bool,
    /// A point in each cell that the player has stood in, by scene.
    pub visited: BTreeMap<Arc<str>, Vec<Vec3>>,
}

/// `goes_on` is told of each round, and can end the search early.
pub fn playtest(
    assets: &Assets,
    settings: &Settings,
    mut goes_on: impl FnMut(Progress) -> bool,
) -> Result<Outcome> {
    let scene_file = settings.scene.clone().unwrap_or(assets.project().start_scene().into());
    let mut crew = Crew::gather(assets, Opening { scene_file, seed: settings.seed }, settings)?;
    let (mut archive, mut random) = (Archive::default(), fastrand::Rng::with_seed(settings.seed));

    let (mut last_rounds, mut last_tries) = (0..LAST_ROUNDS, 0..LAST_TRIES);
    let mut was_interrupted = false;
    while !was_interrupted {
        let mut tasks = if archive.ticks < settings.ticks {
            archive.plan(ROUND, settings.is_random, &mut random)
        } else if last_rounds.next().is_some() {
            archive.plan_escapes(ROUND, &mut random)
        } else {
            Vec::new()
        };
        if tasks.is_empty() && !settings.is_random && last_tries.next().is_some() {
            tasks = archive.plan_last_tries(ROUND, &mut random);
        }
        if tasks.is_empty() {
            break;
        }
        for (task, done) in tasks.iter().zip(crew.map(tasks.iter().cloned().map(Work::Explore))?) {
            if let Done::Explored(steps) = done {
                archive.take_in(task, steps);
            }
        }
        was_interrupted = !goes_on(archive.progress());
    }
    let effort = if was_interrupted { 0 } else { settings.ticks };
    let shortened =
        crew.map(archive.suspects().into_iter().map(|suspect| Work::Shorten(suspect, effort)))?;
    let finding = |done| if let Done::Found(finding) = done { Some(*finding) } else { None };
    let findings = shortened.into_iter().filter_map(finding).collect();
    Ok(Outcome {
        findings,
        progress: archive.progress(),
        was_interrupted,
        visited: archive.map.visited(),
    })
}
