//! Times small projects that each stress one thing. They are played by `run`, so that another build,
//! which may lack this benchmark, can play them in turn.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, ensure};
use riposte_shell::print_line;
use riposte_world::files;
use serde_json::{Value, json};

use super::table::summary;

#[derive(clap::Args)]
pub struct Args {
    /// Another `riposte`, to run in turn with this one
    #[arg(long, value_name = "PROGRAM")]
    beside: Option<PathBuf>,
    /// How often each is run
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    runs: u32,
    /// Only the work whose name holds this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
}

const LOOPS: u32 = 10_000;
const WEAPONS: u64 = 100_000;

struct Work {
    name: &'static str,
    entities: fn() -> Vec<Value>,
    /// A run of the first many ticks is taken from one of the second. With 0, the whole run counts.
    ticks: [u32; 2],
    /// What a second of that difference comes to, and in which unit.
    unit: (f64, &'static str),
}

fn script(work: &str, count: u32) -> Value {
    json!({ "path": "costs.lua", "properties": { "work": work, "count": count } })
}

fn one(work: &str, count: u32) -> Vec<Value> {
    vec![json!({ "script": script(work, count), "widget": { "text": "Health" } })]
}

/// On a square grid, 3 m apart.
fn many(count: u32, components: Value) -> Vec<Value> {
    let side = count.isqrt();
    let place = |index: u32| {
        let mut components = components.clone();
        components["transform"] = json!({ "position": [index % side * 3, 0, index / side * 3] });
        components
    };
    (0..count).map(place).collect()
}

fn lockers(count: u32) -> Vec<Value> {
    many(count, json!({ "fighter": {}, "script": script("lock_on", 1) }))
}

fn searchers(count: u32) -> Vec<Value> {
    [many(count, json!({ "script": script("with", 1) })), vec![json!({ "sun": {} })]].concat()
}

fn all_work() -> Vec<Work> {
    let per_tick = |name, ticks: u32, entities| Work {
        name,
        entities,
        ticks: [2, 2 + ticks],
        unit: (1e3 / f64::from(ticks), "ms a tick"),
    };
    let per_call = |name, entities| Work {
        unit: (1e6 / f64::from(100 * LOOPS), "µs a call"),
        ..per_tick(name, 100, entities)
    };
    let once = |name, ticks, entities| Work { name, entities, ticks, unit: (1.0, "s") };
    vec![
        per_call("get of a widget", || one("get", LOOPS)),
        per_call("set of a widget", || one("set", LOOPS)),
        per_tick("lock_on by each of 200", 200, || lockers(200)),
        per_tick("lock_on by each of 2,000", 20, || lockers(2000)),
        per_tick("world.with by each of 200", 1000, || searchers(200)),
        per_tick("world.with by each of 2,000", 100, || searchers(2000)),
        per_tick("30,000 props that stand still", 3000, || {
            many(30_000, json!({ "shape": {}, "collider": {} }))
        }),
        once("despawning 100,000 children", [1, 2], || one("despawn", 100_000)),
        once("a shuffled sheet of 100,000 weapons", [0, 1], || one("weapons", 1)),
        per_tick("recording 100,000 Lua records", 600, || one("records", 100_000)),
    ]
}

impl Work {
    fn write_project(&self, folder: &Path) -> riposte_world::Result<()> {
        let record = |(components, id): (Value, u32)| json!({ "id": id.to_string(), "components": components });
        let entities = Vec::from_iter((self.entities)().into_iter().zip(0..).map(record));
        let write = |file: &str, text: &str| files::write(&folder.join(file), text.as_bytes());
        write("riposte.toml", "version = 1\nname = 'Costs'\nstart_scene = 'main.scene.json'\n")?;
        write("main.scene.json", &json!({ "version": 1, "entities": entities }).to_string())?;
        if self.name.contains("weapons") {
            // A step that shares no factor with the count meets every number once.
            let rows =
                (0..WEAPONS).map(|row| format!("w{},10,5,5,0.3,1,0.1,1\n", row * 61_803 % WEAPONS));
            let header = "name,damage,cost,guard_cost,knockback,length,radius,weight\n";
            write("assets/weapons.csv", &(header.to_owned() + &String::from_iter(rows)))?;
        }
        write("costs.lua", include_str!("costs.lua"))
    }

    /// None if the game has reported an error.
    fn measure(&self, program: &Path, folder: &Path) -> anyhow::Result<Option<f64>> {
        let mut seconds = [0.0; 2];
        for (ticks, seconds) in self.ticks.into_iter().zip(&mut seconds).filter(|it| it.0 > 0) {
            let mut command = Command::new(program);
            command.args(["run", "--headless", "--ticks", &ticks.to_string()]).arg(folder);
            if self.name.starts_with("recording") {
                command.arg("--record").arg(folder.join("replay.json"));
            }
            let started = Instant::now();
            let output = command
                .output()
                .with_context(|| format!("{}: cannot be started", program.display()))?;
            if !output.status.success() {
                return Ok(None);
            }
            *seconds = started.elapsed().as_secs_f64();
        }
        Ok(Some((seconds[1] - seconds[0]).max(0.0) * self.unit.0))
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut chosen = all_work();
    chosen.retain(|work| work.name.contains(&args.filter));
    ensure!(!chosen.is_empty(), "no work has `{}` in its name", args.filter);
    let programs =
        Vec::from_iter([std::env::current_exe()?].into_iter().chain(args.beside.clone()));
    print_line("| Work | This build | The other |\n| --- | --- | --- |");
    for work in chosen {
        let (folder, mut figures) = (tempfile::tempdir()?, [Vec::new(), Vec::new()]);
        work.write_project(folder.path())?;
        for _ in 0..args.runs {
            for (program, figures) in programs.iter().zip(&mut figures) {
                figures.push(work.measure(program, folder.path())?);
            }
        }
        let cells = figures.map(|figures| {
            let figures = Option::<Vec<_>>::from_iter(figures);
            figures.map_or("fails".into(), |figures| summary(figures, work.unit.1))
        });
        print_line(format_args!("| {} | {} |", work.name, cells.join(" | ")));
    }
    Ok(())
}
