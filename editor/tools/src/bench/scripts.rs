//! What Lua costs, in time and in memory.

use std::time::Instant;

use anyhow::{bail, ensure};
use glam::Vec3;
use riposte_assets::{Assets, Project, Shape};
use riposte_game::{Game, Script, Setup};
use riposte_physics::{Collider, RigidBody};
use riposte_shell::print_line;
use riposte_world::{Input, Scene, SceneEntity, Transform, files};
use serde_json::json;
use tempfile::TempDir;

use super::{percentiles, process, rounded};

const WARM_UP_TICKS: u32 = 60;
/// As in `fountain.lua`.
const SPAWNS_PER_TICK: u32 = 100;

#[derive(clap::Args)]
pub struct Moving {
    /// How many scripted entities
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=400_000))]
    count: u32,
    /// How many ticks to measure
    #[arg(long, value_name = "T", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    ticks: u32,
}

#[derive(clap::Args)]
pub struct Spawning {
    /// How many entities come and go
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1000..))]
    count: u32,
}

fn start(entities: Vec<SceneEntity>) -> anyhow::Result<(Game, TempDir)> {
    super::use_threads(Some(std::num::NonZeroUsize::MIN))?;
    let spark =
        SceneEntity::new("spark", "Spark").with(Script::new("spark.lua")).with(Shape::default());
    let prefab =
        Scene::of(vec![spark.with(Collider::default()).with(RigidBody::default())]).to_text();
    let folder = tempfile::tempdir()?;
    for (file, text) in [
        ("mover.lua", include_str!("mover.lua")),
        ("spark.lua", include_str!("spark.lua")),
        ("fountain.lua", include_str!("fountain.lua")),
        ("spark.prefab.json", &prefab),
    ] {
        files::write(&folder.path().join(file), text.as_bytes())?;
    }
    let assets = Assets::new(Project::loose(folder.path())?);
    Ok((Game::start(assets, &Scene::of(entities), Setup::default())?, folder))
}

/// Returns each tick's length in milliseconds.
fn step(game: &mut Game, ticks: u32) -> anyhow::Result<Vec<f64>> {
    let tick = |_| {
        let start = Instant::now();
        game.step(&Input::default());
        let length = start.elapsed().as_secs_f64() * 1e3;
        game.take_messages().first().map_or(Ok(length), |message| bail!("{message}"))
    };
    (0..ticks).map(tick).collect()
}

pub(super) fn run_moving(&Moving { count, ticks }: &Moving) -> anyhow::Result<()> {
    let mover = |index: u32| {
        let place = Transform::at(Vec3::new((index % 100) as f32, 0.0, (index / 100) as f32));
        SceneEntity::new(index.to_string().as_str(), "Mover")
            .with(place)
            .with(Script::new("mover.lua"))
    };
    let (mut game, _folder) = start((0..count).map(mover).collect())?;
    let places =
        |game: &Game| game.world().ecs.query::<&Transform>().iter().copied().collect::<Vec<_>>();
    step(&mut game, WARM_UP_TICKS)?;
    let (before, times) = (places(&game), step(&mut game, ticks)?);
    ensure!(
        places(&game).iter().zip(before).all(|(now, before)| *now != before),
        "an entity has not moved"
    );
    let (mean, [median, p95]) =
        (rounded(times.iter().sum::<f64>() / f64::from(ticks)), percentiles(times));
    print_line(
        json!({ "count": count, "ticks": ticks, "median_ms": median, "mean_ms": mean, "p95_ms": p95 }),
    );
    Ok(())
}

pub(super) fn run_spawning(&Spawning { count }: &Spawning) -> anyhow::Result<()> {
    let (mut game, _folder) =
        start(vec![SceneEntity::new("fountain", "Fountain").with(Script::new("fountain.lua"))])?;
    let (mut peaks, mut times) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        times.extend(step(&mut game, count.div_ceil(10 * SPAWNS_PER_TICK))?);
        peaks.push(process::peak_rss_mb().map(rounded));
    }
    let (spawned, alive) = (times.len() * SPAWNS_PER_TICK as usize, game.world().count());
    print_line(
        json!({ "spawned": spawned, "alive": alive, "median_ms": percentiles(times)[0], "peak_rss_mb_by_tenth": peaks }),
    );
    Ok(())
}
