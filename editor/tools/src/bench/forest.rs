//! Whole frames of a forest on level ground, as the eye turns above it.

use std::{path::PathBuf, time::Instant};

use anyhow::Context;
use glam::{Quat, Vec3};
use riposte_game::{Game, Setup};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Quality, Renderer, Shaders, View};
use riposte_shell::{parse_size, print_line, save_png};
use riposte_terrain::Landscape;
use riposte_world::{Camera, Input, Scene, Transform};
use serde_json::json;

use super::{
    open_world::{entity, part_of_terrain},
    percentiles, use_threads,
    world::count_plants,
};
use crate::posed_model::loose_assets;

/// In metres.
const SPACING: f32 = 5.0;
const WARM_UP: u16 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// About how many trees
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=250_000))]
    count: u32,
    /// The tree: a model's file, or built-in foliage
    #[arg(long, value_name = "FILE", default_value = "tree")]
    model: String,
    /// How high the eye is, in metres
    #[arg(long, value_name = "Y", default_value_t = 25)]
    height: u16,
    /// How many frames are timed. The eye turns once in them
    #[arg(long, value_name = "F", default_value_t = 24, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    frames: u16,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// low, medium or high
    #[arg(long, default_value = "low")]
    quality: Quality,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
}

fn scene(args: &Args) -> riposte_world::Result<Scene> {
    let side = (args.count as f32).sqrt().ceil() * SPACING;
    let light = Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.0));
    let trees = json!({ "model": args.model, "spacing": SPACING, "distance": side });
    let entities = [
        entity("Sun", Vec3::ZERO, json!({ "transform": light, "sun": { "shadow_distance": 100 } })),
        entity(
            "Terrain",
            Vec3::ZERO,
            json!({ "terrain": { "size": [side, 1, side], "spacing": SPACING } }),
        ),
        part_of_terrain("Trees", "foliage", &trees),
    ];
    Scene::parse(&json!({ "version": 1, "entities": entities }).to_string())
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(None)?;
    let mut game = Game::start(loose_assets()?, &scene(args)?, Setup::default())?;
    let mut gpu = Gpu::headless(&Options::from_env())?;
    let target = Image::target(gpu.device(), "the picture", args.size, Format::SRGB, 1)?;
    let mut renderer = Renderer::for_play(gpu.device(), args.quality, &Shaders::open(None))?;
    let mut times = Vec::new();
    for index in 1..=WARM_UP + args.frames {
        let turns = (f32::from(index) - f32::from(WARM_UP)) / f32::from(args.frames);
        let ahead =
            Quat::from_rotation_y(turns * std::f32::consts::TAU) * Vec3::new(0.0, -0.25, -1.0);
        let eye = Transform::at(Vec3::Y * f32::from(args.height)).looking_along(ahead);
        let (mut frame, started) = (gpu.begin_frame()?, Instant::now());
        game.step(&Input::default());
        game.present(1.0);
        renderer.draw(&mut frame, &game.world(), &View::new(eye, &Camera::default()), &target)?;
        frame.submit()?;
        gpu.finish_frames()?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    if let Some(problem) = game.take_messages().first() {
        anyhow::bail!("{problem}");
    }
    if let Some(path) = &args.screenshot {
        save_png(path, args.size, &gpu.begin_frame()?.submit_and_read(&target)?)?;
    }
    let ground = Landscape::of(&game.world())
        .and_then(|it| it.grounds.first().cloned())
        .context("the forest has no ground")?;
    let ([median, p95], statistics) =
        (percentiles(times.split_off(WARM_UP.into())), renderer.statistics());
    print_line(json!({
        "trees": count_plants(&ground, 0),
        "median_ms": median,
        "p95_ms": p95,
        "draws": statistics.draws,
        "triangles": statistics.triangles,
        "adapter": gpu.device().name(),
    }));
    Ok(())
}
