use std::{path::PathBuf, time::Instant};

use riposte_ai::Brain;
use riposte_assets::{Assets, Project};
use riposte_game::Arena;
use riposte_shell::print_line;
use riposte_world::TICK_SECONDS;

use super::rounded;

#[derive(clap::Args)]
pub struct Args {
    /// A brain's name or file
    #[arg(default_value = "aggressive")]
    a: String,
    /// Its opponent's
    #[arg(default_value = "defensive")]
    b: String,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// How many are timed, each from the start of its game
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    episodes: u32,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let (arena, a, b) =
        (Arena::of(&assets)?, Brain::find(&assets, &args.a)?, Brain::find(&assets, &args.b)?);
    // Models are read once, which is not timed.
    arena.start([&a, &b], 0)?;
    let (started, mut ticks) = (Instant::now(), 0);
    for seed in 0..args.episodes {
        ticks += arena.play([&a, &b], seed.into())?.ticks;
    }
    let per_tick = started.elapsed().as_secs_f64() / ticks as f64;
    let speed = (f64::from(TICK_SECONDS) / per_tick).round();
    print_line(
        serde_json::json!({ "ticks": ticks, "microseconds_per_tick": rounded(per_tick * 1e6), "times_real_time": speed }),
    );
    Ok(())
}
