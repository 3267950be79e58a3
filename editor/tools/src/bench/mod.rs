//! Benchmarks. They step a `Game` and draw with a `Renderer` just as a running game does.

mod battle;
mod costs;
mod crowd;
mod crowd_scene;
mod debugger;
mod duels;
mod faulty_level;
mod forest;
mod gpu;
mod levels;
mod lights;
mod open_world;
mod playtests;
pub mod process;
mod props;
mod ragdolls;
mod scripts;
mod snapshots;
mod start;
mod table;
mod widgets;
mod world;

use std::{num::NonZeroUsize, time::Instant};

use crate::rounded;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// Run the crowds, battles, duels and the editor several times, and print a table in Markdown
    Table(table::Args),
    /// Animate, and optionally draw, a grid of characters. Prints one line of JSON
    Crowd(crowd::Args),
    /// Have two armies fight, and time each system. Prints one line of JSON
    Battle(battle::Args),
    /// Keep ragdolls tumbling under a rain of arrows. Prints one line of JSON
    Ragdolls(ragdolls::Args),
    /// Move entities from their own Lua scripts, on one thread. Prints one line of JSON
    Scripts(scripts::Moving),
    /// Spawn and despawn scripted entities, and watch the memory. Prints one line of JSON
    Spawns(scripts::Spawning),
    /// Time Lua's calls, still scenes and large inputs, and print a table in Markdown
    Costs(costs::Args),
    /// Copy, restore and rewind a long play. Prints one line of JSON
    Snapshots(snapshots::Args),
    /// Step backwards all over a long play. Prints one line of JSON
    Debugger(snapshots::Args),

    /// Play duels one after another, with no window. Prints one line of JSON
    Duels(duels::Args),
    /// Check the demo's pictures, and time each pass of it and of a crowd. Prints one line of JSON
    Gpu(gpu::Args),
    /// Walk among props that stand still, and time the engine's part of a frame. Prints one line of JSON
    Props(props::Args),
    /// Draw a floor under 8 small lights, and under 256. Prints one line of JSON
    Lights(lights::Args),
    /// Bake the navmesh of a generated level, change it, and find paths. Prints one line of JSON
    Navmesh(levels::Baking),
    /// Start a level with many copies of one model's collider. Prints one line of JSON
    Colliders(levels::Copying),
    /// Put 100 characters on one point, and 1,000 bodies. Prints one line of JSON
    Piles,
    /// Start an exported game in a window, again and again. Prints one line of JSON
    Start(start::Args),
    /// Show widgets that do not change, and time a frame of them. Prints one line of JSON
    Widgets(widgets::Args),
    /// Have a foe walk a kilometre of a generated world, and run across all of it. Prints one line of JSON
    World(world::Args),
    /// Draw a forest, and time whole frames. Prints one line of JSON
    Forest(forest::Args),
    /// Playtest generated levels with faults planted in them, and without. Prints one line of JSON
    Playtest(playtests::Args),
}

pub fn run(benchmark: &Benchmark, started: Instant) -> anyhow::Result<()> {
    match benchmark {
        Benchmark::Widgets(args) => widgets::run(args),
        Benchmark::World(args) => world::run(args),
        Benchmark::Playtest(args) => playtests::run(args),
        Benchmark::Forest(args) => forest::run(args),
        Benchmark::Battle(args) => battle::run(args),
        Benchmark::Ragdolls(args) => ragdolls::run(args),
        Benchmark::Costs(args) => costs::run(args),
        Benchmark::Snapshots(args) => snapshots::run(args),
        Benchmark::Debugger(args) => debugger::run(args),
        Benchmark::Crowd(args) => crowd::run(args, started),
        Benchmark::Duels(args) => duels::run(args),

        Benchmark::Navmesh(args) => levels::run_baking(args),
        Benchmark::Colliders(args) => levels::run_copying(args),
        Benchmark::Piles => levels::run_piles(),
        Benchmark::Gpu(args) => gpu::run(args),
        Benchmark::Props(args) => props::run(args),
        Benchmark::Lights(args) => lights::run(args),
        Benchmark::Scripts(args) => scripts::run_moving(args),
        Benchmark::Table(args) => table::run(args),
        Benchmark::Start(args) => start::run(args),
        Benchmark::Spawns(args) => scripts::run_spawning(args),
    }
}

/// As in a running game, this thread is one of them.
fn use_threads(count: Option<NonZeroUsize>) -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.map_or(0, NonZeroUsize::get))
        .use_current_thread()
        .build_global()
}

/// The median and the 95th percentile, by nearest rank.
pub fn percentiles(mut times: Vec<f64>) -> [f64; 2] {
    times.sort_by(f64::total_cmp);
    [50, 95].map(|percent| rounded(times[(times.len() * percent).div_ceil(100) - 1]))
}
