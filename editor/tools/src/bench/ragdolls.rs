//! Ragdolls that never come to rest, under a rain of arrows. `docs/performance.md` describes the workload.

use std::{num::NonZeroUsize, time::Instant};

use anyhow::bail;
use glam::Vec3;
use riposte_assets::{Assets, Shape};
use riposte_combat::{CombatEvent, Happening, Projectile, ProjectileState};
use riposte_game::{Game, Phase, Setup};
use riposte_physics::Collider;
use riposte_shell::print_line;
use riposte_sim::{Message, Simulation};
use riposte_world::{Input, Result, Scene, SceneEntity, Transform, json::to_value};
use serde_json::{Map, json};

use super::{percentiles, use_threads};
use crate::new::{Template, create};

const WARM_UP_TICKS: u32 = 240;
/// Between neighbours, in metres.
const SPACING: f32 = 2.0;
/// Each ragdoll is thrown up this often, in ticks.
const KICK_EVERY: u64 = 45;

#[derive(clap::Args)]
pub struct Args {
    /// How many ragdolls
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(0..=10_000))]
    count: u32,
    /// How many arrows are in flight
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(0..=100_000))]
    arrows: u32,
    /// How many ticks to measure
    #[arg(long, value_name = "T", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    ticks: u32,
    /// How many threads work [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

fn scene(count: u32, side: u32) -> Scene {
    let guard = |index: u32| {
        let place =
            Transform::at(Vec3::new((index % side) as f32, 0.0, (index / side) as f32) * SPACING);
        let mut record =
            SceneEntity::placing(index.to_string().as_str(), "assets/prefabs/guard.prefab.json")
                .with(place);
        let changes = [
            ("brain", json!(null)),
            ("fighter", json!({ "max_health": 1e6 })),
            ("ragdoll", json!({ "limp": true })),
        ];
        record.components.extend(changes.map(|(name, fields)| (name.into(), fields)));
        record
    };
    let slab = Transform { scale: Vec3::new(1000.0, 1.0, 1000.0), ..Transform::at(Vec3::Y * -0.5) };
    let ground = SceneEntity::new("ground", "Ground").with(slab).with(Shape::default());
    Scene::of((0..count).map(guard).chain([ground.with(Collider::default())]).collect())
}

fn flying(world: &riposte_world::World) -> usize {
    world.ecs.query::<&Projectile>().iter().filter(|it| it.state == ProjectileState::Flying).count()
}

/// Makes up for the arrows that have landed. They come down among the ragdolls, and stick for a while.
fn shoot(
    sim: &mut Simulation,
    wanted: usize,
    width: f32,
    random: &mut fastrand::Rng,
) -> Result<()> {
    for _ in flying(&sim.world)..wanted {
        let place =
            Vec3::new(random.f32() * width, 1.0 + 30.0 * random.f32(), random.f32() * width - 25.0);
        let placement = Map::from_iter([("position".into(), to_value(&place))]);
        let (members, _) = sim.instantiate("assets/prefabs/arrow.prefab.json", placement)?;
        if let Ok(arrow) = sim.world.ecs.query_one_mut::<&mut Projectile>(members[0]) {
            (arrow.velocity, arrow.lifetime) = (Vec3::new(0.0, 4.0, 11.0), 3.5);
        }
    }
    Ok(())
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(args.threads)?;
    let (folder, side) =
        (tempfile::tempdir()?, f64::from(args.count).sqrt().ceil().max(1.0) as u32);
    let assets = Assets::new(create(folder.path(), Template::ActionRpg)?);
    let mut game = Game::start(assets, &scene(args.count, side), Setup::default())?;
    let (arrows, mut random) = (args.arrows as usize, fastrand::Rng::with_seed(0));
    game.add_simulation_system(move |sim| {
        for (entity, turn) in sim.physics.limp_entities().into_iter().zip(sim.ticks..) {
            if turn % KICK_EVERY == 0 {
                let impulse =
                    Vec3::new(random.f32() * 80.0 - 40.0, 300.0, random.f32() * 80.0 - 40.0);
                let at = sim.world.world_transform(entity).transform_point3(Vec3::Z * 0.5);
                sim.physics.apply_impulse(entity, impulse, Some(at)).ok();
            }
        }
        let outcome = shoot(sim, arrows, side as f32 * SPACING, &mut random);
        sim.report(outcome.err());
    });
    let (mut times, mut hits, mut in_flight) = ([const { Vec::new() }; 3], 0, 0);
    for tick in 0..WARM_UP_TICKS + args.ticks {
        let (mut spent, mut mark) = ([0.0; 3], Instant::now());
        game.step_observed(&Input::default(), &mut |phase| {
            let time = std::mem::replace(&mut mark, Instant::now()).elapsed().as_secs_f64() * 1e3;
            let shares = [true, phase == Phase::Physics, phase == Phase::Combat];
            spent.iter_mut().zip(shares).for_each(|(sum, counts)| *sum += time * f64::from(counts));
        });
        if tick >= WARM_UP_TICKS {
            times.iter_mut().zip(spent).for_each(|(all, time)| all.push(time));
            hits += game
                .world()
                .events
                .of::<CombatEvent>()
                .filter(|it| it.1.what == Happening::Hurt)
                .count();
            in_flight += flying(&game.world());
        }
        if let Some(error) = game.take_messages().iter().find(|it| matches!(it, Message::Error(_)))
        {
            bail!("{error}");
        }
    }
    let [[median, p95], [physics, _], [combat, _]] = times.map(percentiles);
    print_line(json!({
        "count": args.count,
        "mean_arrows_in_flight": in_flight / args.ticks as usize,
        "hits": hits,
        "median_ms": median,
        "p95_ms": p95,
        "systems_ms": { "physics": physics, "combat": combat },
        "state_hash": format!("{:016x}", game.state_hash()),
    }));
    Ok(())
}
