//! A walk and a run across a large outdoor world, as its parts come and go.

use std::{path::PathBuf, time::Instant};

use anyhow::{Context, bail, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use riposte_assets::Assets;
use riposte_game::{Game, Setup};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Quality, Renderer, Shaders, View};
use riposte_shell::{parse_size, print_line, print_note};
use riposte_terrain::{Ground, Landscape};
use riposte_world::{Input, Scene, TICK_SECONDS, Transform};
use serde_json::{Value, json};

use super::{
    open_world::{self, BLOCK, PROPS_A_BLOCK, SCENE},
    percentiles, process, rounded, use_threads,
};

/// The first frames make the shaders and all that is in view, as a loading screen would.
const WARM_UP: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// How many blocks of 256 m the world is wide
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=64))]
    blocks: u32,
    /// How fast the run is, in metres a second
    #[arg(long, value_name = "V", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=600))]
    speed: u16,
    /// Stop the run after so many frames [default: at the far side]
    #[arg(long, value_name = "F", value_parser = clap::value_parser!(u32).range(10..))]
    frames: Option<u32>,
    /// The picture's size. Its commands are recorded and submitted, and draw nothing
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// low, medium or high
    #[arg(long, default_value = "high")]
    quality: Quality,
    /// Make the project in this new folder, and leave it there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

/// How many plants of one kind grow on all of a terrain.
pub(super) fn count_plants(ground: &Ground, kind: usize) -> usize {
    let half = ground.grid.size() / 2.0;
    let plots = ground.plantings[kind].plots_between(-half, half);
    let row =
        |z| (plots.min.x..=plots.max.x).filter_map(|x| ground.plant(kind, [x, z].into())).count();
    (plots.min.y..=plots.max.y).into_par_iter().map(row).sum()
}

fn step(game: &mut Game) -> anyhow::Result<()> {
    game.step(&Input::default());
    game.take_messages().first().map_or(Ok(()), |message| bail!("{message}"))
}

fn summary(times: Vec<f64>) -> Value {
    let (count, longest) = (times.len(), times.iter().copied().fold(0.0, f64::max));
    let over = times.iter().filter(|it| **it > 16.0).count();
    let [median, p95] = percentiles(times);
    json!({ "count": count, "median_ms": median, "p95_ms": p95, "longest_ms": rounded(longest), "over_16_ms": over })
}

/// Ticks until the foe is at its goal.
fn walk(game: &mut Game, [from, to]: [Vec2; 2]) -> anyhow::Result<Value> {
    let foe = game.world().find("Foe").context("the world has no foe")?;
    let (mut times, mut place, mut length) = (Vec::new(), from, 0.0);
    while place.distance(to) > 2.0 {
        ensure!(
            times.len() as f32 * TICK_SECONDS < from.distance(to),
            "the foe is stuck at {place}"
        );
        let started = Instant::now();
        step(game)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        let now = game.world().transform(foe).position.xz();
        (length, place) = (length + now.distance(place), now);
    }
    Ok(
        json!({ "apart_m": from.distance(to).round(), "walked_m": length.round(), "ticks": summary(times.split_off(WARM_UP)) }),
    )
}

/// Puts the runner at a spot, and the camera behind it.
fn place_runner(game: &mut Game, spot: Vec2) {
    let above = |spot: Vec2, height| Vec3::new(spot.x, open_world::height(spot) + height, spot.y);
    let turn = glam::Quat::from_rotation_y((spot.x / 300.0).sin());
    let eye = Transform::at(above(spot - Vec2::X * 6.0, 3.0))
        .looking_along(turn * Vec3::new(1.0, -0.1, 0.0));
    let mut world = game.world_mut();
    for (name, transform) in [("Runner", Transform::at(above(spot, 0.1))), ("Camera", eye)] {
        if let Some(entity) = world.find(name) {
            world.insert(entity, transform);
        }
    }
}

/// From the west side to the east, drawing every tick.
fn cross(game: &mut Game, side: f32, args: &Args) -> anyhow::Result<Value> {
    let mut gpu = Gpu::headless(&Options::from_env())?;
    let target = Image::target(gpu.device(), "the picture", args.size, Format::SRGB, 1)?;
    let mut renderer = Renderer::for_play(gpu.device(), args.quality, &Shaders::open(None))?;
    let (stride, start) =
        (f32::from(args.speed) * TICK_SECONDS, Vec2::new(10.0 - side / 2.0, 40.0));
    let frames = args.frames.unwrap_or(u32::MAX).min(((side - 20.0) / stride) as u32).max(10);
    place_runner(game, start);
    (0..120).try_for_each(|_| step(game))?;
    let (mut times, mut ticks, mut memory, mut entities) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for index in 0..frames {
        place_runner(game, start + Vec2::X * stride * index as f32);
        let (mut frame, started) = (gpu.begin_frame()?, Instant::now());
        frame.run_dry();
        step(game)?;
        game.present(1.0);
        let stepped = started.elapsed().as_secs_f64() * 1e3;
        renderer.draw(&mut frame, &game.world(), &View::of(&game.world()), &target)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        ticks.push(stepped);
        frame.submit()?;
        gpu.finish_frames()?;
        entities = entities.max(game.world().ecs.len());
        if (index + 1).is_multiple_of(frames / 8) {
            memory.push(process::rss_mb().map(f64::round));
        }
    }

    Ok(json!({
        "metres": (stride * frames as f32).round(),
        "frames": summary(times.split_off(WARM_UP)),
        "ticks": summary(ticks.split_off(WARM_UP)),
    "rss_mb": memory,
        "most_entities": entities,
        "draws": renderer.statistics().draws,
        "adapter": gpu.device().name(),
    }))
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(None)?;
    let (folder, side) = (tempfile::tempdir()?, args.blocks * BLOCK);
    let trip = [Vec2::ZERO, Vec2::new(0.8, -0.6) * (side as f32 / 3.0).min(1000.0)];
    print_note(format_args!("Making a world {side} m wide"));
    let assets = Assets::new(open_world::create_in(
        args.keep.as_deref().unwrap_or(folder.path()),
        side,
        trip,
    )?);

    let started = Instant::now();
    let mut game =
        Game::start(assets.clone(), &*assets.required::<Scene>(SCENE)?, Setup::default())?;
    step(&mut game)?;
    let start_ms = started.elapsed().as_millis();
    let ground = Landscape::of(&game.world())
        .and_then(|it| it.grounds.first().cloned())
        .context("the world has no terrain")?;
    // Tufts of grass come last. There are too many to count.
    let plants: usize =
        (0..ground.plantings.len() - 1).map(|kind| count_plants(&ground, kind)).sum();

    print_note("Walking");
    let walk = walk(&mut game, trip)?;
    print_note("Running");
    let run = cross(&mut game, side as f32, args)?;
    print_line(json!({
        "side_m": side,
        "plants": plants,
        "props": args.blocks.pow(2) * PROPS_A_BLOCK,
        "start_ms": start_ms,
        "walk": walk,
        "run": run,
        "peak_rss_mb": process::peak_rss_mb().map(rounded),
    }));
    Ok(())
}
