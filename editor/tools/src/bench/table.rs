//! Runs the other benchmarks, and those of other engines, each in a process of its own, and prints one table.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use riposte_shell::print_line;
use serde_json::Value;

use super::percentiles;

#[derive(clap::Args)]
pub struct Args {
    /// The glTF sample fox
    #[arg(long, value_name = "FILE")]
    fox: PathBuf,
    /// KayKit's knight
    #[arg(long, value_name = "FILE")]
    knight: PathBuf,
    /// A program that takes the flags of `bench crowd`, such as one on Bevy, to run in turn with it
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<PathBuf>,
    /// A Godot program that takes `--mode sim|render|walk|scripts`, `--count`, `--frames` and `--model`
    #[arg(long, value_name = "PROGRAM")]
    godot: Option<PathBuf>,
    /// The demo, for battles, duels, snapshots and the debugger
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// How often each is run
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    runs: u32,
    /// How many threads each program gets
    #[arg(long, value_name = "T", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    threads: u32,
    /// Only the work whose name holds this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
}

/// What is read from a benchmark's line: its name, its place there, and its unit.
type Figure = (&'static str, &'static str, &'static str);

const FRAME: Figure = ("frame", "/median_ms", "ms");
const MEMORY: Figure = ("peak memory", "/peak_rss_mb", "MiB");
const SIM: &[Figure] = &[FRAME, MEMORY];
const RENDER: &[Figure] = &[
    FRAME,
    ("of that, before the driver", "/engine_ms", "ms"),
    ("first frame", "/first_frame_ms", "ms"),
    MEMORY,
];
const TICK: &[Figure] = &[("tick", "/median_ms", "ms")];
const SYSTEMS: &[Figure] = &[
    TICK[0],
    ("brains", "/systems_ms/brains", "ms"),
    ("combat", "/systems_ms/combat", "ms"),
    ("animation", "/systems_ms/animation", "ms"),
    ("physics", "/systems_ms/physics", "ms"),
    ("the rest", "/systems_ms/other", "ms"),
    ("posing for a picture", "/present_ms", "ms"),
];
const EDITOR: &[Figure] = &[
    ("open", "/open_ms", "ms"),
    FRAME,
    ("moving one", "/moving_ms", "ms"),
    ("save", "/save_ms", "ms"),
];
const SNAPSHOTS: &[Figure] = &[
    ("tick", "/tick_ms", "ms"),
    ("a snapshot and a restore", "/snapshot_and_restore_ms", "ms"),
    ("a rewind", "/median_rewind_ms", "ms"),
];
const DEBUGGER: &[Figure] = &[
    ("a step back", "/step_back_ms", "ms"),
    ("a step into the tick before", "/step_back_across_ticks_ms", "ms"),
];
const NAVMESH: &[Figure] = &[("bake", "/bake_ms", "ms"), ("from the cache", "/cached_ms", "ms")];
const WORLD: &[Figure] = &[
    ("frame, before the driver", "/run/frames/median_ms", "ms"),
    ("the longest", "/run/frames/longest_ms", "ms"),
    MEMORY,
];

struct Work<'a> {
    name: &'static str,
    /// The benchmark and its flags.
    words: String,
    /// The flag that takes a path, and that path.
    path: Option<(&'static str, &'a Path)>,
    figures: &'static [Figure],
    /// The arguments with which Godot does the same, if it can.
    godot: Option<String>,
}

fn all_work(args: &Args) -> Vec<Work<'_>> {
    let (threads, project) = (args.threads, Some(("--project", &*args.project)));
    let plain = |name, words: &str, path, figures| Work {
        name,
        words: words.into(),
        path,
        figures,
        godot: None,
    };
    let in_godot = |mode: &str, count: u32, frames: u32| {
        let driver = match mode {
            "render" => "--rendering-driver vulkan --audio-driver Dummy",
            _ => "--headless",
        };
        Some(format!("{driver} --fixed-fps 60 -- --mode {mode} --count {count} --frames {frames}"))
    };
    let crowd = |name, mode: &str, model, count: u32, frames: u32| Work {
        name,
        words: format!("crowd --mode {mode} --count {count} --frames {frames} --threads {threads}"),
        path: Some(("--model", model)),
        figures: if mode == "render" { RENDER } else { SIM },
        godot: in_godot(mode, count, frames),
    };
    let battle = |name, count: u32, figures| {
        plain(name, &format!("battle --count {count} --threads {threads}"), project, figures)
    };
    vec![
        crowd("sim, 1,000 foxes", "sim", &*args.fox, 1000, 300),
        crowd("sim, 1,000 knights", "sim", &args.knight, 1000, 200),
        crowd("sim, 10,000 foxes", "sim", &args.fox, 10_000, 30),
        crowd("walk, 1,000 foxes", "walk", &args.fox, 1000, 200),
        crowd("render, 1,000 foxes", "render", &args.fox, 1000, 8),
        crowd("render, 100 knights", "render", &args.knight, 100, 8),
        Work {
            godot: in_godot("scripts", 5000, 600),
            ..plain("scripts, 5,000 entities", "scripts", None, TICK)
        },
        battle("battle, 100 fighters", 100, TICK),
        battle("battle, 1,000 fighters", 1000, SYSTEMS),
        battle("battle, 10,000 fighters", 10_000, TICK),
        plain("50 ragdolls and 500 arrows", &format!("ragdolls --threads {threads}"), None, TICK),
        plain("duels", "duels", project, &[("speed", "/times_real_time", "× real time")]),
        plain("navmesh, 200 m", "navmesh", None, NAVMESH),
        plain("props, 30,000", "props", None, &[("frame, before the driver", "/engine_ms", "ms")]),
        plain("forest, 100,000 trees", "forest --frames 4", None, &[FRAME]),
        plain("world, 8 km", "world", None, WORLD),
        plain("widgets, 1,000", "widgets", None, &[("frame", "/frame_ms", "ms")]),
        plain("snapshots, the demo's island", "snapshots --ticks 18000", project, SNAPSHOTS),
        plain("debugger, the demo's island", "debugger --ticks 18000", project, DEBUGGER),
        plain("editor, 10,000 entities", "editor", None, EDITOR),
    ]
}

impl Work<'_> {
    /// Returns the last line of JSON that a program prints.
    fn measure(&self, program: &Path, words: &str) -> anyhow::Result<Value> {
        let (mut command, name) = (Command::new(program), program.display());
        command.args(words.split(' '));
        if let Some((flag, path)) = self.path {
            command.arg(flag).arg(path);
        }
        command.env("MESA_SHADER_CACHE_DISABLE", "true").stderr(Stdio::inherit());
        let output = command.output().with_context(|| format!("{name}: cannot be started"))?;
        ensure!(output.status.success(), "{name}: failed at `{}`", self.name);
        let mut lines = output.stdout.rsplit(|byte| *byte == b'\n');
        lines
            .find_map(|line| serde_json::from_slice(line).ok())
            .with_context(|| format!("{name}: printed no JSON"))
    }

    /// The peer's and then Godot's program and arguments, where they do this work.
    fn rivals<'a>(&'a self, args: &'a Args) -> [Option<(&'a Path, &'a str)>; 2] {
        let flags = self.words.strip_prefix("crowd ").filter(|it| !it.contains("--mode walk"));
        [args.peer.as_deref().zip(flags), args.godot.as_deref().zip(self.godot.as_deref())]
    }
}

/// The median to three digits, with the range if there is one.
pub(super) fn summary(mut numbers: Vec<f64>, unit: &str) -> String {
    numbers.sort_by(f64::total_cmp);
    let [Some(&least), Some(&most)] = [numbers.first(), numbers.last()] else {
        return String::new();
    };
    let median = percentiles(numbers)[0];
    let decimals = [100.0, 10.0, 1.0].iter().filter(|it| median < **it).count();
    let [median, least, most] = [median, least, most].map(|it| format!("{it:.decimals$}"));
    let space = if unit.starts_with('×') { "" } else { " " };
    let range = if least == most { String::new() } else { format!(" ({least}–{most})") };
    format!("{median}{space}{unit}{range}")
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut chosen = all_work(args);
    chosen.retain(|it| it.name.contains(&args.filter));
    ensure!(!chosen.is_empty(), "no work has `{}` in its name", args.filter);
    print_line(
        "| Work | Figure | Riposte | Peer | Peer ÷ Riposte | Godot | Godot ÷ Riposte |\n\
         | --- | --- | --- | --- | --- | --- | --- |",
    );
    for work in chosen {
        let (mut own, mut rivals) = (Vec::new(), [Vec::new(), Vec::new()]);
        for _ in 0..args.runs {
            for (lines, rival) in rivals.iter_mut().zip(work.rivals(args)) {
                if let Some((program, words)) = rival {
                    lines.push(work.measure(program, words)?);
                }
            }
            own.push(work.measure(&std::env::current_exe()?, &format!("bench {}", work.words))?);
        }
        for (index, (figure, place, unit)) in work.figures.iter().enumerate() {
            let read = |lines: &[Value]| -> Vec<_> {
                lines.iter().filter_map(|it| it.pointer(place)?.as_f64()).collect()
            };
            let own = read(&own);
            let mut cells = summary(own.clone(), unit);
            for theirs in rivals.iter().map(|lines| read(lines)) {
                let ratios = theirs.iter().zip(&own).map(|(theirs, own)| theirs / own).collect();
                cells += &format!(" | {} | {}", summary(theirs, unit), summary(ratios, "×"));
            }
            print_line(format!(
                "| {} | {figure} | {cells} |",
                if index == 0 { work.name } else { "" }
            ));
        }
    }
    Ok(())
}
