//! Times what a large level costs: its navmesh, its colliders, and piles.

use std::time::Instant;

use anyhow::{Context, ensure};
use glam::{Quat, Vec3};
use riposte_assets::{Assets, Loading, ModelFile, Shape, attach_visuals};
use riposte_navigation::{LinkKinds, Navigation, RandomLevel};
use riposte_physics::{Character, Collider, ColliderShape, Physics, RigidBody};
use riposte_shell::print_line;
use riposte_world::{Entity, Transform, World};

use super::{percentiles, process, rounded, use_threads};
use crate::posed_model::loose_assets;

const TRIES: usize = 200;

#[derive(clap::Args)]
pub struct Baking {
    /// How many plots of 10 m the level has along each side
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=200))]
    plots: u16,
    /// Which level
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct Copying {
    /// The model that each copy's `mesh` collider is fitted to
    #[arg(long, value_name = "FILE")]
    model: String,
    /// How many copies
    #[arg(long, value_name = "N", default_value_t = 3000)]
    count: u16,
}

fn timed<R>(work: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn follow(world: &mut World, physics: &mut Physics, assets: &Assets) -> anyhow::Result<()> {
    attach_visuals(world, assets, Loading::Wait).into_iter().try_for_each(Err)?;
    physics.sync(world);
    Ok(())
}

fn spawn_box(world: &mut World, position: Vec3, scale: Vec3) -> Entity {
    let entity = world.spawn("Box", Transform { scale, ..Transform::at(position) });
    world.insert(entity, Shape::default());
    world.insert(entity, Collider::default());
    entity
}

pub(super) fn run_baking(args: &Baking) -> anyhow::Result<()> {
    use_threads(None)?;
    let (mut world, mut physics, mut navigation) =
        (World::default(), Physics::default(), Navigation::default());
    let (assets, side) =
        (loose_assets()?, RandomLevel::spawn(&mut world, args.seed, args.plots).side);
    follow(&mut world, &mut physics, &assets)?;
    let (baked, bake_ms) = timed(|| navigation.sync(&world, &mut physics));
    baked?;
    let (again, cached_ms) = timed(|| Navigation::default().sync(&world, &mut physics));
    again?;

    let mut random = fastrand::Rng::with_seed(args.seed);
    let mut place = || Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * (side - 2.0);
    let (mut tiles, mut ticks, mut paths) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..TRIES {
        let (mesh, from, to) =
            (navigation.usual().context("no navmesh was baked")?, place(), place());
        let (route, time) = timed(|| mesh.route(from, to, LinkKinds::ALL));
        paths.extend(route.map(|_| time));

        spawn_box(&mut world, from + Vec3::Y, Vec3::new(1.0, 2.0, 0.2));
        follow(&mut world, &mut physics, &assets)?;
        let before = navigation.baked_tiles();
        while navigation.baked_tiles() == before || navigation.stale_tiles() > 0 {
            let count = navigation.baked_tiles();
            let (updated, time) = timed(|| navigation.update(&world, &mut physics));
            updated?;
            ensure!(navigation.baked_tiles() > count, "a new door changed no tile");
            ticks.push(time);
            tiles.extend((navigation.baked_tiles() == count + 1).then_some(time));
        }
    }
    let mesh = navigation.usual().context("no navmesh was baked")?;
    let spread = |times: Vec<f64>| (!times.is_empty()).then(|| percentiles(times));
    print_line(serde_json::json!({
        "side": side,
        "threads": rayon::current_num_threads(),
        "colliders": physics.fixtures().count() - TRIES,
        "polygons": mesh.outlines().count(),
        "links": mesh.links().count(),
        "bake_ms": rounded(bake_ms),
        "cached_ms": rounded(cached_ms),
        "one_tile_ms": spread(tiles),
        "tick_ms": spread(ticks),
        "path_ms": spread(paths),
    }));
    Ok(())
}

pub(super) fn run_copying(args: &Copying) -> anyhow::Result<()> {
    let (assets, mut world, mut physics) = (loose_assets()?, World::default(), Physics::default());
    let model = assets.model(&args.model)?;
    let mut collider = Collider::default();
    collider.shape = ColliderShape::Mesh;
    let (followed, time) = timed(|| {
        for index in 0..args.count {
            let position = Vec3::new((index % 64).into(), 0.0, (index / 64).into()) * 20.0;
            let copy = world.spawn(
                "Copy",
                Transform {
                    rotation: Quat::from_rotation_y(index.into()),
                    ..Transform::at(position)
                },
            );
            world.insert(copy, ModelFile::new(&args.model));
            world.insert(copy, collider.clone());
        }
        follow(&mut world, &mut physics, &assets).map(|()| physics.step(&mut world))
    });
    followed?;
    print_line(serde_json::json!({
        "count": args.count,
        "triangles": model.triangles(&model.parts, &model.rest_pose).1.len(),
        "start_ms": rounded(time),
        "peak_rss_mb": process::peak_rss_mb().map(rounded),
    }));
    Ok(())
}

pub(super) fn run_piles() -> anyhow::Result<()> {
    use_threads(None)?;
    let assets = loose_assets()?;
    let pile = |count: u32, spawn: fn(&mut World)| -> anyhow::Result<_> {
        let (mut world, mut physics) = (World::default(), Physics::default());
        spawn_box(&mut world, Vec3::NEG_Y / 2.0, Vec3::new(100.0, 1.0, 100.0));
        (0..count).for_each(|_| spawn(&mut world));
        follow(&mut world, &mut physics, &assets)?;
        let times = Vec::from_iter((0..300).map(|_| {
            world.events.clear();
            timed(|| physics.step(&mut world)).1
        }));
        let longest = rounded(times.iter().copied().fold(0.0, f64::max));
        Ok(
            serde_json::json!({ "count": count, "tick_ms": percentiles(times), "longest_ms": longest }),
        )
    };
    let characters = pile(100, |world| {
        let person = world.spawn("Person", Transform::default());
        world.insert(person, Character::default());
    })?;
    let bodies = pile(1000, |world| {
        let body = spawn_box(world, Vec3::Y / 4.0, Vec3::splat(0.5));
        world.insert(body, RigidBody::default());
    })?;
    print_line(serde_json::json!({ "characters": characters, "bodies": bodies }));
    Ok(())
}
