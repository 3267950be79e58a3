//! The engine's own part of a frame, as the eye walks among props that stand still.

use std::time::Instant;

use glam::{Quat, Vec3};
use riposte_assets::{ModelFile, Shape, ShapeKind};
use riposte_game::{Game, Setup};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Quality, Renderer, Shaders, View};
use riposte_shell::print_line;
use riposte_world::{Camera, Color, Input, Scene, SceneEntity, Sun, TICK_SECONDS, Transform};

use super::{percentiles, use_threads};
use crate::posed_model::loose_assets;

/// In metres, and in metres a second.
const SPACING: f32 = 3.0;
const SPEED: f32 = 4.0;
const WARM_UP: usize = 3;
/// The driver's work is not timed, so it is kept small.
const SIZE: [u32; 2] = [320, 180];

#[derive(clap::Args)]
pub struct Args {
    /// How many props
    #[arg(long, value_name = "N", default_value_t = 30_000, value_parser = clap::value_parser!(u32).range(1..=400_000))]
    count: u32,
    /// The prop [default: boxes and ramps in eight colours]
    #[arg(long, value_name = "FILE")]
    model: Option<String>,
    /// How many frames are timed
    #[arg(long, value_name = "F", default_value_t = 120, value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
    /// low, medium or high
    #[arg(long, default_value = "high")]
    quality: Quality,
}

fn start(args: &Args) -> anyhow::Result<Game> {
    let light = Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.0));
    let scene = Scene::of(vec![SceneEntity::new("sun", "Sun").with(light).with(Sun::default())]);
    let assets = loose_assets()?;
    args.model.as_ref().map(|path| assets.model(path)).transpose()?;
    let mut game = Game::start(assets, &scene, Setup::default())?;
    let side = f64::from(args.count).sqrt().ceil() as u32;
    for index in 0..args.count {
        let [x, z] =
            [index % side, index / side].map(|it| (it as f32 - side as f32 / 2.0) * SPACING);
        let (mut world, rotation) = (game.world_mut(), Quat::from_rotation_y(index as f32));
        let prop =
            world.spawn("Prop", Transform { rotation, ..Transform::at(Vec3::new(x, 0.5, z)) });
        let mut shape = Shape::default();
        shape.kind = [ShapeKind::Box, ShapeKind::Ramp][index as usize / 8 % 2];
        shape.color = Color([(index % 8) as f32 / 8.0, 0.5, 0.5]);
        match &args.model {
            Some(path) => world.insert(prop, ModelFile::new(path)),
            None => world.insert(prop, shape),
        }
    }
    Ok(game)
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(None)?;
    let (mut game, mut gpu) = (start(args)?, Gpu::headless(&Options::from_env())?);
    let target = Image::target(gpu.device(), "the picture", SIZE, Format::SRGB, 1)?;
    let (mut renderer, mut times) =
        (Renderer::for_play(gpu.device(), args.quality, &Shaders::open(None))?, Vec::new());
    for _ in 0..WARM_UP + usize::from(args.frames) {
        let (mut frame, started) = (gpu.begin_frame()?, Instant::now());
        game.step(&Input::default());
        game.present(1.0);
        let seconds = game.ticks() as f32 * TICK_SECONDS;
        let eye = Transform {
            rotation: Quat::from_rotation_y(seconds / 2.0),
            ..Transform::at(Vec3::new(1.5, 2.0, -SPEED * seconds))
        };
        renderer.draw(&mut frame, &game.world(), &View::new(eye, &Camera::default()), &target)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        frame.submit()?;
        gpu.finish_frames()?;
    }
    let ([median, p95], statistics) = (percentiles(times[WARM_UP..].into()), renderer.statistics());
    print_line(serde_json::json!({
        "count": args.count,
        "engine_ms": median,
        "p95_ms": p95,
        "still": statistics.still,
        "visible": statistics.visible,
        "draws": statistics.draws,
        "adapter": gpu.device().name(),
    }));
    Ok(())
}
