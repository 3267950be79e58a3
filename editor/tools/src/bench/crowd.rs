//! The workload of an animated crowd.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{bail, ensure};
use riposte_assets::Pose;
use riposte_game::Game;
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Renderer, View};
use riposte_shell::{parse_size, print_line, save_png};
use riposte_world::Input;

use super::{crowd_scene, percentiles, process, rounded, use_threads};
use crate::{posed_model::loose_assets, wrong_usage};

const WARM_UP_FRAMES: usize = 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Mode {
    /// Sample every clip and compute every node's world transform
    Sim,
    /// Also draw, and wait for the GPU
    Render,
    /// As `sim`, with each a character that walks on a floor
    Walk,
}

#[derive(clap::Args)]
pub struct Args {
    /// A skinned, animated model. Its first clip plays
    #[arg(long, value_name = "FILE")]
    model: String,
    /// How many characters
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// How many frames to measure
    #[arg(long, value_name = "F", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// What a frame does
    #[arg(long)]
    mode: Mode,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// How many threads animate [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

struct Drawing {
    renderer: Renderer,
    target: Image,
    gpu: Gpu,
}

impl Drawing {
    fn new(size: [u32; 2]) -> riposte_gpu::Result<Self> {
        let gpu = Gpu::headless(&Options::from_env())?;
        let target = Image::target(gpu.device(), "the picture", size, Format::SRGB, 1)?;
        Ok(Self { renderer: Renderer::new(gpu.device(), false)?, target, gpu })
    }

    /// Returns when it began to wait.
    fn draw(&mut self, game: &Game) -> riposte_gpu::Result<Instant> {
        let mut frame = self.gpu.begin_frame()?;
        self.renderer.draw(&mut frame, &game.world(), &View::of(&game.world()), &self.target)?;
        let recorded = Instant::now();
        frame.submit()?;
        self.gpu.device().wait_idle().map(|()| recorded)
    }

    fn pixels(&mut self) -> riposte_gpu::Result<Vec<u8>> {
        self.gpu.begin_frame()?.submit_and_read(&self.target)
    }
}

/// Runs one frame to its end, and returns its length in milliseconds, and that of the engine's part.
fn frame(game: &mut Game, drawing: &mut Option<Drawing>) -> anyhow::Result<[f64; 2]> {
    let start = Instant::now();
    game.step(&Input::default());
    game.present(1.0);
    let (recorded, end) = (drawing.as_mut().map(|it| it.draw(game)).transpose()?, Instant::now());
    Ok([end, recorded.unwrap_or(end)].map(|it| (it - start).as_secs_f64() * 1e3))
}

/// How many nodes are posed, and a sum that changes only if they move.
fn survey_poses(game: &Game) -> (usize, f64) {
    let world = game.world();
    let mut poses = world.ecs.query::<&Pose>();
    let nodes = poses.iter().flat_map(|pose| &pose.nodes);
    nodes.fold((0, 0.0), |(count, sum), node| {
        (count + 1, sum + f64::from(node.translation.element_sum()))
    })
}

pub(super) fn run(args: &Args, started: Instant) -> anyhow::Result<()> {
    if args.screenshot.is_some() && args.mode != Mode::Render {
        wrong_usage("--screenshot needs --mode render");
    }
    use_threads(args.threads)?;
    let assets = loose_assets()?;
    let (mut game, scale) = crowd_scene::start(&assets, &args.model, args.count, args.mode)?;
    let mut drawing = (args.mode == Mode::Render).then(|| Drawing::new(args.size)).transpose()?;

    frame(&mut game, &mut drawing)?;
    let first_frame = started.elapsed();
    if let Some(drawing) = &mut drawing {
        // The ground and the background are blue.
        ensure!(
            drawing.pixels()?.chunks(4).any(|pixel| pixel[0] >= pixel[2] && pixel[0] > 16),
            "no character was drawn"
        );
    }
    (0..WARM_UP_FRAMES).try_for_each(|_| frame(&mut game, &mut drawing).map(drop))?;

    let ((animated_nodes, sum_before), cpu_before) = (survey_poses(&game), process::cpu_ms());
    let times = (0..args.frames)
        .map(|_| frame(&mut game, &mut drawing))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let cpu_ms = process::cpu_ms()
        .zip(cpu_before)
        .map(|(after, before)| (after - before) / f64::from(args.frames));
    let peak_rss_mb = process::peak_rss_mb();
    if survey_poses(&game).1 == sum_before {
        bail!("{}: no joint moved during the measured frames", args.model);
    }
    ensure!(
        args.mode != Mode::Walk || crowd_scene::have_walked(&game),
        "the characters have not walked on the floor"
    );
    if let (Some(drawing), Some(path)) = (&mut drawing, &args.screenshot) {
        save_png(path, args.size, &drawing.pixels()?)?;
    }

    let [[median, p95], [engine, _]] =
        [0, 1].map(|part| percentiles(times.iter().map(|it| it[part]).collect()));
    print_line(serde_json::json!({
        "model": Path::new(&args.model).file_name().unwrap_or_default().to_string_lossy(),
        "mode": match args.mode { Mode::Sim => "sim", Mode::Render => "render", Mode::Walk => "walk" },
        "count": args.count,
        "frames": args.frames,
        "threads": rayon::current_num_threads(),
        "median_ms": median,
        "p95_ms": p95,
        "engine_ms": engine,
        "cpu_ms": cpu_ms.map(rounded),
        "first_frame_ms": first_frame.as_millis(),
        "peak_rss_mb": peak_rss_mb.map(rounded),
        "scale": riposte_world::json::to_value(&scale),
        "animated_nodes": animated_nodes,
        "adapter": drawing.as_ref().map(|drawing| drawing.gpu.device().name()),
    }));
    Ok(())
}
