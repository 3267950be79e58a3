use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};
use riposte_assets::{Assets, Loading, Model, ModelFile, Panorama, Pose, Project, attach_visuals};
use riposte_render::{Projection, View};
use riposte_shell::{parse_size, print_line, save_screenshot};
use riposte_world::{Bounds, Camera, Color, Environment, Error, Result, Sun, Transform, World};

use crate::posed_model::{self, PosedModel, finite};

const FIELD_OF_VIEW: f32 = 30.0;
/// The share of the picture's width or height that the model fills.
const FILL: f32 = 0.9;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    posed: posed_model::Args,
    /// The file to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "800x800", value_parser = parse_size)]
    size: [u32; 2],
    /// Leave all but the model at alpha 0
    #[arg(long)]
    transparent: bool,
    /// How far round from the model's front to look from, in degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 25.0, allow_negative_numbers = true, value_parser = finite)]
    yaw: f32,
    /// Look through one of the model's own cameras
    #[arg(long, value_name = "INDEX", conflicts_with = "yaw")]
    camera: Option<usize>,
    /// Light it by an equirectangular Radiance picture alone, and show that behind it
    #[arg(long, value_name = "HDR")]
    sky: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let PosedModel { assets, model, pose } = args.posed.load()?;
    let bounds = Some(model.bounds(&model.parts, &pose)).filter(|bounds| bounds.size().is_finite());
    let bounds = bounds.unwrap_or(Bounds::around([Vec3::ZERO]));
    let mut view = match args.camera {
        Some(index) => {
            own_camera(&model, &pose, index).map_err(|error| error.in_file(&args.posed.model))?
        }
        None => framing(
            &model,
            &pose,
            bounds.center(),
            args.yaw.to_radians(),
            args.size[0] as f32 / args.size[1] as f32,
        ),
    };
    view.transparent = args.transparent;

    let mut world = World::default();
    let subject = world.spawn("", Transform::default());
    let mut file = ModelFile::new(&args.posed.model);
    file.levels_of_detail = false;
    world.insert(subject, file);
    world.insert(subject, pose);
    match &args.sky {
        Some(sky) => add_sky(&mut world, sky, bounds)?,
        None => add_studio(&mut world, &view, bounds),
    }
    attach_visuals(&mut world, &assets, Loading::Wait).into_iter().try_for_each(Err)?;
    save_screenshot(&args.output, args.size, &world, &view)?;
    if json {
        print_line(
            serde_json::json!({ "output": args.output.to_string_lossy(), "size": args.size }),
        );
    }
    Ok(())
}

/// At the size of the model, whatever that is.
fn environment_for(bounds: Bounds) -> Environment {
    let mut environment = Environment::default();
    environment.occlusion_radius = (bounds.size().length() * 0.1).max(1e-6);
    environment
}

fn add_sky(world: &mut World, file: &Path, bounds: Bounds) -> Result<()> {
    let file = std::path::absolute(file).map_err(|error| Error::new(error).in_file(file))?;
    // The world's skies come from the first assets that it is given.
    let assets = Assets::new(Project::loose(file.parent().unwrap_or(&file))?);
    let mut environment = environment_for(bounds);
    environment.sky_file = file.file_name().unwrap_or_default().to_string_lossy().into();
    environment.ambient = 1.0;
    assets.binary::<Panorama>(&environment.sky_file)?;
    world.resources.get_or_insert_with(|| assets);
    let sky = world.spawn("", Transform::default());
    world.insert(sky, environment);
    Ok(())
}

/// A plain backdrop, and a sun over the viewer's left shoulder.
pub fn add_studio(world: &mut World, view: &View, bounds: Bounds) {
    let shining = view.eye.rotation * Vec3::new(0.55, -0.6, -0.75);
    let studio = world.spawn("", Transform::default().looking_along(shining));
    let (mut sun, mut environment) = (Sun::default(), environment_for(bounds));
    sun.shadow_distance =
        2.0 * (view.eye.position.distance(bounds.center()) + bounds.size().length());
    (environment.sky, environment.background) = (false, Color([0.24, 0.26, 0.3]));
    world.insert(studio, sun);
    world.insert(studio, environment);
}

/// Backs away from a point until every vertex is in the picture.
fn framing(model: &Model, pose: &Pose, middle: Vec3, yaw: f32, aspect: f32) -> View {
    let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-0.25);
    let slope = (FIELD_OF_VIEW.to_radians() / 2.0).tan() * FILL;
    let needed = |point: &Vec3| {
        let seen = rotation.inverse() * (*point - middle);
        // The second term keeps a vertex that points at the eye clear of the near plane.
        seen.z + ((seen.x.abs() / aspect).max(seen.y.abs()) / slope).max(seen.z)
    };
    let mut distance = 1e-4_f32;
    for part in &model.parts {
        model.deform(part, pose, |_, points| {
            distance = points.iter().map(needed).fold(distance, f32::max)
        });
    }
    let mut camera = Camera::default();
    (camera.field_of_view, camera.near) = (FIELD_OF_VIEW, distance / 100.0);
    View::new(
        Transform { rotation, ..Transform::at(middle + rotation * Vec3::Z * distance) },
        &camera,
    )
}

fn own_camera(model: &Model, pose: &Pose, index: usize) -> Result<View> {
    let mut cameras: Vec<_> = model.cameras.iter().collect();
    cameras.sort_by_key(|camera| model.nodes[camera.node].index_in_file);
    let camera = cameras
        .get(index)
        .ok_or_else(|| Error::new(format!("has no camera {index}; it has {}", cameras.len())))?;
    let mut view = View::new(Transform::from_matrix(&pose.nodes[camera.node]), &Camera::default());
    view.near = camera.near.max(1e-4);
    view.projection = match camera.field_of_view {
        Some(angle) => Projection::Perspective { field_of_view: angle.clamp(1e-3, 3.1) },
        None => Projection::Orthographic {
            half_height: camera.half_height.abs().max(1e-4),
            far: camera.far.min(1e7).max(view.near * 2.0),
        },
    };
    Ok(view)
}
