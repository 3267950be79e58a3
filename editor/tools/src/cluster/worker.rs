//! What runs on a node: a line of JSON in, and a line out.

use std::{
    io::{self, BufRead},
    path::PathBuf,
};

use riposte_assets::{Assets, Project};
use riposte_game::Arena;
use riposte_shell::print_line;
use riposte_world::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{
    duel::bout::{Bout, Conditions},
    playtest::{Bot, Opening, Start, Work},
};

const SNAPSHOT_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    project: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Duel(Bout),
    /// A worker serves one playtest, so the opening is always the same.
    Playtest(Opening, Work),
}

/// What it keeps only saves time.
struct Worker {
    project: Project,
    arena: Option<(Conditions, Arena)>,
    bot: Option<Bot>,
}

fn to_json(answer: impl Serialize) -> Result<String> {
    serde_json::to_string(&Ok::<_, ()>(answer)).map_err(Error::new)
}

impl Worker {
    fn answer(&mut self, line: &str) -> Result<String> {
        match serde_json::from_str(line).map_err(Error::new)? {
            Request::Duel(Bout { conditions, files: [a, b], seed, episodes }) => {
                let arena = match self.arena.take().filter(|known| known.0 == conditions) {
                    Some((_, arena)) => arena,
                    None => conditions.arena(&self.project)?,
                };
                let (_, arena) = self.arena.insert((conditions, arena));
                let play = |number: u32| arena.play([&a, &b], seed.wrapping_add(number.into()));
                to_json((0..episodes).map(play).collect::<Result<Vec<_>>>()?)
            }
            Request::Playtest(opening, work) => {
                let bot = match self.bot.take() {
                    Some(bot) => bot,
                    None => Bot::new(
                        &Start::of(&Assets::new(self.project.clone()), &opening)?,
                        SNAPSHOT_BYTES,
                    )?,
                };
                to_json(work.do_with(self.bot.insert(bot)))
            }
        }
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut worker = Worker { project: Project::open(&args.project)?, arena: None, bot: None };
    for line in io::stdin().lock().lines() {
        let refusal = |error: Error| serde_json::json!({ "Err": error.to_string() }).to_string();
        print_line(worker.answer(&line?).unwrap_or_else(refusal));
    }
    Ok(())
}
