//! All that is to be asked of a new GPU: whether it draws the demo rightly, and how fast.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::ensure;
use image::{RgbaImage, imageops};
use riposte_assets::{Assets, ModelFile};
use riposte_game::{Game, Setup};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Quality, Renderer, Shaders, View};
use riposte_shell::{parse_size, print_line, print_note, save_png};
use riposte_world::{Input, Scene, files};
use serde_json::{Value, json};

use super::{crowd::Mode, crowd_scene, percentiles, rounded, use_threads};
use crate::new::{Template, create};

const SCENES: [&str; 4] = ["harbour", "house", "yard", "island"];
const HERO: &str = "assets/models/adventurer.glb";
const DENSE_HERO_VERTICES: usize = 30_000;
/// Each of [`SCENES`], from the top down, as lavapipe draws it at high quality.
const REFERENCE: &[u8] = include_bytes!("demo.png");
/// Pictures are drawn at four times this size, so that drivers' ways with an edge average out.
const THUMBNAIL: [u32; 2] = [80, 45];
/// The most that channels may differ by, out of 255: on average, and anywhere.
const TOLERANCE: (f64, u8) = (2.0, 48);

#[derive(clap::Args)]
pub struct Args {
    /// The size of the pictures that are timed
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: [u32; 2],
    /// How many characters the crowd has
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// How long each of the two is timed, though for one frame at the least
    #[arg(long, value_name = "S", default_value_t = 10)]
    seconds: u16,
    /// Save the pictures that were checked
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
}

fn start(assets: &Assets, name: &str) -> anyhow::Result<Game> {
    let mut setup = Setup::default();
    setup.scene_file = format!("assets/scenes/{name}.scene.json");
    let scene = assets.required::<Scene>(&setup.scene_file)?;
    let mut game = Game::start(assets.clone(), &scene, setup)?;
    for _ in 0..60 {
        game.step(&Input::default());
    }
    game.present(1.0);
    Ok(game)
}

fn thumbnails(gpu: &mut Gpu, assets: &Assets) -> anyhow::Result<Vec<u8>> {
    let (mut renderer, mut all) =
        (Renderer::for_play(gpu.device(), Quality::High, &Shaders::default())?, Vec::new());
    let size @ [width, height] = THUMBNAIL.map(|side| 4 * side);
    for name in SCENES {
        let game = start(assets, name)?;
        let pixels = renderer.capture(gpu, &game.world(), &View::of(&game.world()), size)?;
        let picture = RgbaImage::from_raw(width, height, pixels).unwrap_or_default();
        all.extend(imageops::thumbnail(&picture, THUMBNAIL[0], THUMBNAIL[1]).into_raw());
    }
    Ok(all)
}

/// The mean and the greatest difference in each scene.
fn differences(found: &[u8]) -> anyhow::Result<Vec<(f64, u8)>> {
    let reference = image::load_from_memory(REFERENCE)?.into_rgba8().into_raw();
    ensure!(found.len() == reference.len(), "the reference picture has the wrong size");
    let gaps = Vec::from_iter(found.iter().zip(reference).map(|(a, b)| a.abs_diff(b)));
    let measure = |gaps: &[u8]| {
        let mean = gaps.iter().copied().map(f64::from).sum::<f64>() / gaps.len() as f64;
        (rounded(mean), gaps.iter().copied().max().unwrap_or_default())
    };
    Ok(gaps.chunks(gaps.len() / SCENES.len()).map(measure).collect())
}

/// Frames overlap on the GPU as they do in a window, and each steps a tick.
fn time(gpu: &mut Gpu, game: &mut Game, quality: Quality, args: &Args) -> anyhow::Result<Value> {
    let target = Image::target(gpu.device(), "the picture", args.size, Format::SRGB, 1)?;
    let mut renderer = Renderer::for_play(gpu.device(), quality, &Shaders::default())?;
    let mut draw = |gpu: &mut Gpu| -> anyhow::Result<f64> {
        let mut frame = gpu.begin_frame()?;
        let started = Instant::now();
        game.step(&Input::default());
        game.present(1.0);
        frame.time_passes()?;
        renderer.draw(&mut frame, &game.world(), &View::of(&game.world()), &target)?;
        let engine_ms = started.elapsed().as_secs_f64() * 1e3;
        frame.submit()?;
        Ok(engine_ms)
    };
    draw(gpu)?;
    gpu.finish_frames()?;
    let (started, mut engine) = (Instant::now(), Vec::new());
    while engine.is_empty() || started.elapsed() < Duration::from_secs(args.seconds.into()) {
        engine.push(draw(gpu)?);
        // On a driver this slow, a queue of frames would take minutes to drain.
        if gpu.device().is_software() {
            gpu.finish_frames()?;
        }
    }
    gpu.finish_frames()?;
    let frame_ms = started.elapsed().as_secs_f64() * 1e3 / engine.len() as f64;
    // A frame's times are read when its turn comes round again.
    for _ in 0..2 {
        gpu.begin_frame()?.submit()?;
    }
    let passes = gpu.pass_times().iter().map(|(name, time)| (name, rounded((*time).into())));
    Ok(json!({
        "frames": engine.len(),
        "frames_a_second": rounded(1e3 / frame_ms),
        "frame_ms": rounded(frame_ms),
        "engine_ms": percentiles(engine)[0],
        "passes_ms": BTreeMap::from_iter(passes),
        "triangles": renderer.statistics().triangles,
    }))
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(None)?;
    let (folder, mut gpu) = (tempfile::tempdir()?, Gpu::headless(&Options::from_env())?);
    let assets = Assets::new(create(folder.path(), Template::Demo)?);
    print_note(format_args!("Checking the demo's pictures on {}", gpu.device().name()));
    let pictures = thumbnails(&mut gpu, &assets)?;
    if let Some(path) = &args.screenshot {
        save_png(path, [THUMBNAIL[0], THUMBNAIL[1] * SCENES.len() as u32], &pictures)?;
    }
    let differences = differences(&pictures)?;

    print_note(format_args!("Timing {} characters", args.count));
    let (mut crowd, _) = crowd_scene::start(&assets, HERO, args.count, Mode::Render)?;
    crowd_scene::allow_levels_of_detail(&mut crowd);
    let crowd = time(&mut gpu, &mut crowd, Quality::Low, args)?;

    print_note("Timing the demo");
    files::write(&folder.path().join(HERO), &riposte_art::dense_adventurer())?;
    let assets = Assets::new(assets.project().clone());
    let vertices: usize = assets.model(HERO)?.primitives.iter().map(|it| it.positions.len()).sum();
    ensure!(vertices >= DENSE_HERO_VERTICES, "the hero has only {vertices} vertices");
    let mut demo = start(&assets, SCENES[0])?;
    // Its added vertices lie in its faces, so a simpler mesh would always stand in.
    for file in demo.world_mut().ecs.query_mut::<&mut ModelFile>() {
        file.levels_of_detail &= &*file.path != HERO;
    }
    let demo = time(&mut gpu, &mut demo, Quality::High, args)?;

    print_line(json!({
        "adapter": gpu.device().name(),
        "differences": BTreeMap::from_iter(SCENES.into_iter().zip(&differences)),
        "hero_vertices": vertices,
        "demo": demo,
        "crowd": crowd,
    }));
    let is_wrong = |(_, (mean, most)): &(_, (f64, u8))| *mean > TOLERANCE.0 || *most > TOLERANCE.1;
    let wrong = Vec::from_iter(SCENES.into_iter().zip(differences).filter(is_wrong).map(|it| it.0));
    ensure!(
        wrong.is_empty(),
        "this GPU draws {} wrongly; see it with --screenshot",
        wrong.join(", ")
    );
    Ok(())
}
