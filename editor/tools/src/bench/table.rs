//! Runs the other benchmarks, and a peer's, each in a process of its own, and prints one table.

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
    /// A program that takes the flags of `bench crowd`, to run in turn with it
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<PathBuf>,
    /// The demo, for battles and duels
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

struct Work<'a> {
    name: &'static str,
    /// The benchmark and its flags.
    words: String,
    /// The flag that takes a path, and that path.
    path: Option<(&'static str, &'a Path)>,
    figures: &'static [Figure],
}

fn all_work(args: &Args) -> Vec<Work<'_>> {
    let (threads, project) = (args.threads, Some(("--project", &*args.project)));
    let crowd = |name, mode: &str, model, count: u32, frames: u32| Work {
        name,
        words: format!("crowd --mode {mode} --count {count} --frames {frames} --threads {threads}"),
        path: Some(("--model", model)),
        figures: if mode == "sim" { SIM } else { RENDER },
    };
    let battle = |name, count: u32, figures| Work {
        name,
        words: format!("battle --count {count} --threads {threads}"),
        path: project,
        figures,
    };
    let speed = &[("speed", "/times_real_time", "× real time")];
    vec![
        crowd("sim, 1,000 foxes", "sim", &*args.fox, 1000, 300),
        crowd("sim, 1,000 knights", "sim", &args.knight, 1000, 200),
        crowd("sim, 10,000 foxes", "sim", &args.fox, 10_000, 100),
        crowd("render, 1,000 foxes", "render", &args.fox, 1000, 15),
        crowd("render, 100 knights", "render", &args.knight, 100, 15),
        battle("battle, 100 fighters", 100, TICK),
        battle("battle, 1,000 fighters", 1000, SYSTEMS),
        battle("battle, 10,000 fighters", 10_000, TICK),
        Work { name: "duels", words: "duels".into(), path: project, figures: speed },
        Work {
            name: "editor, 10,000 entities",
            words: "editor".into(),
            path: None,
            figures: EDITOR,
        },
    ]
}

impl Work<'_> {
    /// Returns the line that a program prints, given all words but the first few.
    fn measure(&self, mut program: Command, skipped: usize) -> anyhow::Result<Value> {
        program.args(self.words.split(' ').skip(skipped));
        self.path.iter().for_each(|(flag, path)| _ = program.arg(flag).arg(path));
        program.env("MESA_SHADER_CACHE_DISABLE", "true").stderr(Stdio::inherit());
        let name = Path::new(program.get_program()).display().to_string();
        let output = program.output().with_context(|| format!("{name}: cannot be started"))?;
        ensure!(output.status.success(), "{name}: failed at `{}`", self.name);
        serde_json::from_slice(&output.stdout).with_context(|| format!("{name}: printed no JSON"))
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
        "| Work | Figure | Riposte | Peer | Peer ÷ Riposte |\n| --- | --- | --- | --- | --- |",
    );
    for work in chosen {
        let (mut own, mut peers) = (Vec::new(), Vec::new());
        for _ in 0..args.runs {
            if let Some(peer) = args.peer.as_ref().filter(|_| work.words.starts_with("crowd")) {
                peers.push(work.measure(Command::new(peer), 1)?);
            }
            let mut this = Command::new(std::env::current_exe()?);
            this.arg("bench");
            own.push(work.measure(this, 0)?);
        }
        for (index, (figure, place, unit)) in work.figures.iter().enumerate() {
            let read = |lines: &[Value]| -> Vec<_> {
                lines.iter().filter_map(|it| it.pointer(place)?.as_f64()).collect()
            };
            let (own, peers) = (read(&own), read(&peers));
            let ratios = peers.iter().zip(&own).map(|(peer, own)| peer / own).collect();
            let cells =
                [summary(own, unit), summary(peers, unit), summary(ratios, "×")].join(" | ");
            print_line(format!(
                "| {} | {figure} | {cells} |",
                if index == 0 { work.name } else { "" }
            ));
        }
    }
    Ok(())
}
