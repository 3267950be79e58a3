//! What a snapshot costs, and a rewind in a long play.

use std::{path::PathBuf, time::Instant};

use anyhow::ensure;
use riposte_assets::{Assets, Project};
use riposte_game::{Game, History, Setup};
use riposte_shell::print_line;
use riposte_world::{Input, Key, Scene};
use serde_json::json;

use super::{percentiles, process, rounded};

const REWINDS: u64 = 50;
/// How many ticks in a row are copied before each of those, as a rollback would.
const COPIES_IN_A_ROW: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub(super) project: PathBuf,
    /// The scene to play
    #[arg(long, value_name = "FILE", default_value = "assets/scenes/island.scene.json")]
    pub(super) scene: String,
    /// How long the play is. The default is 20 minutes
    #[arg(long, value_name = "T", default_value_t = 72_000, value_parser = clap::value_parser!(u64).range(REWINDS..=10_000_000))]
    pub(super) ticks: u64,
}

/// A player who walks a small square, and swings now and then.
pub(super) fn input(tick: u64) -> Input {
    let mut input = Input::default();
    input.set_action(
        ["move_forward", "move_left", "move_back", "move_right"][(tick / 40 % 4) as usize],
        1.0,
    );
    input.set(Key::MOUSE_LEFT, tick.is_multiple_of(150));
    input
}

pub(super) fn milliseconds(started: Instant) -> f64 {
    started.elapsed().as_secs_f64() * 1e3
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (assets, mut setup) = (Assets::new(Project::open(&args.project)?), Setup::default());
    setup.scene_file.clone_from(&args.scene);
    let scene = assets.required::<Scene>(&args.scene)?;
    let mut game = Game::start(assets, &scene, setup)?;
    let mut history = History::new(&game, History::USUAL_BUDGET);

    // The last of each stretch, which is as far from a snapshot as any.
    let (stretch, mut targets) = (args.ticks / REWINDS, Vec::new());
    let (mut ticks, mut copies) = (Vec::new(), Vec::new());
    for tick in 1..=args.ticks {
        let started = Instant::now();
        game.step(&input(tick));
        ticks.push(milliseconds(started));
        game.take_messages();
        history.record(&game);
        if stretch - tick % stretch <= COPIES_IN_A_ROW {
            let started = Instant::now();
            let snapshot = game.snapshot();
            game.restore(&snapshot)?;
            drop(snapshot);
            copies.push(milliseconds(started));
        }
        if tick % stretch == stretch - 1 {
            targets.push((tick, game.state_hash()));
        }
    }

    let (mut rewinds, entities) = (Vec::new(), game.world().count());
    for (target, hash) in targets.into_iter().rev() {
        let started = Instant::now();
        game.restore(history.before(target))?;
        while game.ticks() < target {
            game.step(&input(game.ticks() + 1));
        }
        rewinds.push(milliseconds(started));
        ensure!(game.state_hash() == hash, "the rewind to tick {target} has come to another state");
    }
    let [copy_median, copy_p95] = percentiles(copies);
    print_line(json!({
        "entities": entities,
        "tick_ms": percentiles(ticks)[0],
        "snapshot_and_restore_ms": copy_median,
        "snapshot_and_restore_p95_ms": copy_p95,
        "longest_rewind_ms": rounded(rewinds.iter().copied().fold(0.0, f64::max)),
        "median_rewind_ms": percentiles(rewinds)[0],
        "history_mb": history.bytes() >> 20,
        "peak_rss_mb": process::peak_rss_mb().map(rounded),
    }));
    Ok(())
}
