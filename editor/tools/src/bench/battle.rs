//! Two armies in the demo's fighters, in an ordinary game. `docs/performance.md` describes the workload.

use std::{
    collections::VecDeque, f32::consts::PI, num::NonZeroUsize, path::PathBuf, time::Instant,
};

use anyhow::{bail, ensure};
use glam::{Quat, Vec3};
use riposte_assets::{Assets, Project, Shape};
use riposte_combat::{CombatEvent, Happening};
use riposte_game::{Game, Phase, Setup};
use riposte_physics::Collider;
use riposte_shell::print_line;
use riposte_sim::Message;
use riposte_world::{Input, Scene, SceneEntity, TICKS_PER_SECOND, Transform};
use serde_json::json;

use super::{percentiles, process, rounded, use_threads};

const FIGHTER: &str = "assets/prefabs/fighter.prefab.json";
/// Between neighbours, in metres.
const SPACING: f32 = 3.0;
/// By then all have closed in.
const WARM_UP_TICKS: u32 = 120;
const SYSTEMS: [(&str, &[Phase]); 5] = [
    ("brains", &[Phase::Brains]),
    ("combat", &[Phase::Combat]),
    ("animation", &[Phase::Animation]),
    ("physics", &[Phase::Physics]),
    ("other", &[Phase::Scripts, Phase::Events, Phase::Other]),
];

#[derive(clap::Args)]
pub struct Args {
    /// How many fighters
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    count: u32,
    /// How many ticks to measure
    #[arg(long, value_name = "T", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    ticks: u32,
    /// A project with `assets/prefabs/fighter.prefab.json`, as the demo has
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// How many threads work [default: one a core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

/// Rows of the two teams take turns and face each other, so that every fighter has a foe at hand.
fn scene(count: u32) -> Scene {
    let side = f64::from(count).sqrt().ceil() as u32;
    let coordinate = |cell: u32| SPACING * (cell as f32 - (side - 1) as f32 / 2.0);
    let fighter = |index: u32| {
        let (column, row) = (index % side, index / side);
        let place = Transform {
            rotation: Quat::from_rotation_y(PI * (row % 2) as f32),
            ..Transform::at(Vec3::new(coordinate(column), 0.0, coordinate(row)))
        };
        let mut record = SceneEntity::new(index.to_string().as_str(), "Fighter").with(place);
        record.prefab = Some(FIGHTER.into());
        let team = ["red", "blue"][row as usize % 2];
        let brain = ["aggressive", "defensive"][(row + column) as usize % 2];
        record.components.insert("fighter".into(), json!({ "team": team }));
        record.components.insert("brain".into(), json!({ "file": brain }));
        record
    };
    let width = SPACING * side as f32 + 100.0;
    let slab = Transform { scale: Vec3::new(width, 1.0, width), ..Transform::at(Vec3::Y * -0.5) };
    let ground = SceneEntity::new("ground", "Ground").with(slab).with(Shape::default());
    Scene::of((0..count).map(fighter).chain([ground.with(Collider::default())]).collect())
}

fn milliseconds_since(start: &mut Instant) -> f64 {
    let before = std::mem::replace(start, Instant::now());
    (*start - before).as_secs_f64() * 1e3
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    use_threads(args.threads)?;
    let assets = Assets::new(Project::open(&args.project)?);
    let mut game = Game::start(assets, &scene(args.count), Setup::default())?;
    let (mut ticks, mut poses, mut by_system) = (Vec::new(), Vec::new(), Vec::new());
    let (mut fallen, mut hits, mut deaths) = (VecDeque::new(), 0, 0);
    for tick in 0..WARM_UP_TICKS + args.ticks {
        let (mut spent, mut mark) = ([0.0; SYSTEMS.len()], Instant::now());
        game.step_observed(&Input::default(), &mut |phase| {
            let system = SYSTEMS.iter().position(|it| it.1.contains(&phase));
            spent[system.unwrap_or(SYSTEMS.len() - 1)] += milliseconds_since(&mut mark);
        });
        game.present(0.5);
        let is_measured = tick >= WARM_UP_TICKS;
        if is_measured {
            poses.push(milliseconds_since(&mut mark));
            ticks.push(spent.iter().sum());
            by_system.push(spent);
        }
        for (entity, event) in game.world().events.of::<CombatEvent>() {
            hits += u32::from(is_measured && event.what == Happening::Hit);
            deaths += u32::from(is_measured && event.what == Happening::Died);
            fallen.extend((event.what == Happening::Died).then_some((tick, entity)));
        }
        // A field of corpses would cost less and less.
        while let Some((_, entity)) = fallen.pop_front_if(|it| tick - it.0 >= TICKS_PER_SECOND) {
            game.with_fighter(entity, |it| it.revive())?;
        }
        if let Some(error) = game.take_messages().iter().find(|it| matches!(it, Message::Error(_)))
        {
            bail!("{error}");
        }
    }
    ensure!(hits > 0, "no blow landed during the measured ticks");
    let median_of = |system: usize| percentiles(by_system.iter().map(|it| it[system]).collect())[0];
    let systems = SYSTEMS.iter().enumerate().map(|(at, it)| (it.0.into(), median_of(at).into()));
    let [median, p95] = percentiles(ticks);
    print_line(json!({
        "count": args.count,
        "ticks": args.ticks,
        "threads": rayon::current_num_threads(),
        "median_ms": median,
        "p95_ms": p95,
        "systems_ms": serde_json::Map::from_iter(systems),
        "present_ms": percentiles(poses)[0],
        "hits": hits,
        "deaths": deaths,
        "peak_rss_mb": process::peak_rss_mb().map(rounded),
        "state_hash": format!("{:016x}", game.state_hash()),
    }));
    Ok(())
}
