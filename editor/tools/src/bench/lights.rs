use std::time::Instant;

use glam::Vec3;
use riposte_assets::{Assets, Project, Shape, ShapeKind};
use riposte_game::{Game, Setup};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Aids, Quality, Renderer, View};
use riposte_shell::{parse_size, print_line};
use riposte_world::{Camera, PointLight, Scene, SceneEntity, Transform};

use super::{percentiles, rounded};

/// In metres.
const WIDTH: f32 = 32.0;
const RANGE: f32 = 1.5;
const COUNTS: [u32; 2] = [8, 256];
const WARM_UP: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// How many frames are timed, with each number of lights in turn
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// low, medium or high. At low, the least else hides what the lights cost
    #[arg(long, default_value = "low")]
    quality: Quality,
    /// Have every pixel visit every light
    #[arg(long)]
    without_clusters: bool,
}

/// A floor that fills the picture, with no sun, and lights that are all in view.
fn scene(count: u32) -> Scene {
    let (mut floor, mut light, eye) =
        (Shape::default(), PointLight::default(), Vec3::new(0.0, 34.0, 20.0));
    (floor.kind, light.range, light.intensity) = (ShapeKind::Plane, RANGE, 1.0);
    let wide = Transform { scale: Vec3::splat(8.0 * WIDTH), ..Transform::default() };
    let mut entities = vec![
        SceneEntity::new("floor", "Floor").with(wide).with(floor),
        SceneEntity::new("eye", "Eye")
            .with(Transform::at(eye).looking_along(-eye))
            .with(Camera::default()),
    ];
    entities.extend((0..count).map(|index| {
        let [x, z] =
            [0.754_877_7, 0.569_840_3].map(|step| ((index as f32 * step).fract() - 0.5) * WIDTH);
        let place = Transform::at(Vec3::new(x, 0.5, z));
        SceneEntity::new(index.to_string().as_str(), "Light").with(place).with(light.clone())
    }));
    Scene::of(entities)
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (assets, mut gpu) =
        (Assets::new(Project::loose(".".as_ref())?), Gpu::headless(&Options::from_env())?);
    let target = Image::target(gpu.device(), "the picture", args.size, Format::SRGB, 1)?;
    let (mut renderer, mut aids) =
        (Renderer::with_quality(gpu.device(), args.quality)?, Aids::default());
    aids.without_clusters = args.without_clusters;
    let [few, many] =
        COUNTS.map(|count| Game::start(assets.clone(), &scene(count), Setup::default()));
    let mut runs = [few?, many?].map(|game| (game, Vec::new(), 0));
    for _ in 0..WARM_UP + usize::from(args.frames) {
        for (game, times, in_view) in &mut runs {
            game.present(1.0);
            let (started, world, mut frame) = (Instant::now(), game.world(), gpu.begin_frame()?);
            renderer.draw_with(&mut frame, &world, &View::of(&world), &target, &aids)?;
            frame.submit()?;
            gpu.device().wait_idle()?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
            *in_view = renderer.statistics().lights;
        }
    }
    let [few, many] = runs.each_ref().map(|it| percentiles(it.1[WARM_UP..].into())[0]);
    print_line(serde_json::json!({
        "lights": runs.map(|it| it.2), "median_ms": [few, many], "ratio": rounded(many / few), "adapter": gpu.device().name(),
    }));
    Ok(())
}
