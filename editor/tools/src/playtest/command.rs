use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::ensure;
use riposte_assets::{Assets, Project};
use riposte_shell::{print_line, print_note};
use riposte_world::files;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Finding, Kind, Progress, Settings, USUAL_TICKS, playtest, report};

const USUAL_REPLAYS: &str = "replays/playtest";
const REPLAY_START: &str = "finding-";
const REPLAY_ENDING: &str = ".replay.json";
const BETWEEN_NOTES: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The scene to start in, in place of the project's first
    #[arg(long, value_name = "FILE")]
    scene: Option<String>,
    /// Decides all that the game and the bots do
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many ticks to explore for, of which there are 60 to a second of play
    #[arg(long, value_name = "N", default_value_t = USUAL_TICKS, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// Write a page with the findings, and a map of where the bots went
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,
    /// Where the findings' replays go, in place of the last playtest's [default: replays/playtest in the project]
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// How many bots play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play on this Ray cluster
    #[arg(long, value_name = "ADDRESS", conflicts_with = "jobs")]
    ray: Option<String>,
}

/// A second interruption ends the program at once.
fn interruption() -> std::io::Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}

fn save_replays(folder: &Path, findings: &[Finding]) -> riposte_world::Result<Vec<PathBuf>> {
    for old in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = old.file_name().to_string_lossy().into_owned();
        if name.starts_with(REPLAY_START) && name.ends_with(REPLAY_ENDING) {
            std::fs::remove_file(old.path()).ok();
        }
    }
    let save = |(number, finding): (usize, &Finding)| {
        let path =
            folder.join(format!("{REPLAY_START}{number}-{}{REPLAY_ENDING}", finding.kind.name()));
        finding.replay.save(&path).map(|()| path)
    };
    (1..).zip(findings).map(save).collect()
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let settings = Settings {
        scene: args.scene.clone(),
        seed: args.seed,
        ticks: args.ticks,
        jobs: args.jobs,
        is_random: false,
        ray: args.ray.clone(),
    };
    let (is_interrupted, mut noted) = (interruption()?, None::<Instant>);
    let outcome = playtest(&assets, &settings, |Progress { ticks, places, faults }| {
        if noted.is_none_or(|it| it.elapsed() > BETWEEN_NOTES) {
            noted = Some(Instant::now());
            let percent = (100 * ticks / args.ticks).min(100);
            print_note(format_args!("{percent:3}%: places {places}, errors and falls {faults}"));
        }
        !is_interrupted.load(Ordering::Relaxed)
    })?;

    let folder =
        args.replays.clone().unwrap_or_else(|| assets.project().root().join(USUAL_REPLAYS));
    let replays = save_replays(&folder, &outcome.findings)?;
    if let Some(path) = &args.report {
        files::write(path, report::page(&assets, &outcome, &replays).as_bytes())?;
    }
    let (found, Progress { ticks, places, .. }) =
        (outcome.findings.iter().zip(&replays), outcome.progress);
    if json {
        let describe = |(finding, replay): (&Finding, &PathBuf)| {
            json!({
                "kind": finding.kind.name(), "scene": &*finding.scene, "message": finding.message,
                "position": finding.position.to_array().map(|it| crate::rounded(it.into())),
                "replay": replay.to_string_lossy(), "ticks": finding.replay.ticks(),
            })
        };
        let findings = Vec::from_iter(found.map(describe));
        print_line(
            json!({ "findings": findings, "ticks": ticks, "places": places, "interrupted": outcome.was_interrupted }),
        );
    } else {
        for (Finding { kind, scene, position, message, .. }, replay) in found {
            print_line(format_args!(
                "{} at {position:.1} in {scene}\n    {message}\n    {}",
                kind.name(),
                replay.display()
            ));
        }
        let ending = if outcome.was_interrupted { " before the interruption" } else { "" };
        print_line(format_args!(
            "Findings: {}, in {ticks} ticks and {places} places{ending}",
            replays.len()
        ));
    }
    let faults = outcome.findings.iter().filter(|it| it.kind != Kind::Unreached).count();
    ensure!(faults == 0, "the playtest has found faults: {faults}, not counting what is unreached");
    Ok(())
}
