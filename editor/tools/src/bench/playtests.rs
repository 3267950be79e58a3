//! How many planted faults a playtest finds, and whether it reports any where there are none.

use std::{path::PathBuf, time::Instant};

use riposte_assets::Assets;
use riposte_shell::{print_line, print_note};
use serde_json::{Value, json};

use super::{faulty_level, rounded};
use crate::{
    new::{Template, create},
    playtest::{Finding, Kind, Settings, USUAL_TICKS, playtest},
};

/// How near a finding must be to its fault, in metres.
const NEAR: f32 = 4.0;

#[derive(clap::Args)]
pub struct Args {
    /// How many levels, each with five faults
    #[arg(long, value_name = "N", default_value_t = 4)]
    levels: u64,
    /// The first level's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u64,
    /// Each playtest's budget
    #[arg(long, value_name = "T", default_value_t = USUAL_TICKS)]
    ticks: u64,
    /// Leave the levels in this folder, as projects
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

fn measure(args: &Args, is_spoilt: bool, is_random: bool) -> anyhow::Result<Value> {
    let (mut planted, mut missed, mut others, mut longest) = (0, Vec::new(), Vec::new(), 0.0_f64);
    for seed in args.first..args.first + args.levels {
        let scratch = tempfile::tempdir()?;
        let folder = args.keep.as_deref().filter(|_| !is_random).unwrap_or(scratch.path());
        let project = create(
            &folder.join(format!("{}-{seed}", if is_spoilt { "spoilt" } else { "whole" })),
            Template::ThirdPerson,
        )?;
        let faults = faulty_level::write(&project, seed, is_spoilt)?;
        let (settings, started) = (
            Settings { scene: None, seed: 0, ticks: args.ticks, jobs: None, is_random, ray: None },
            Instant::now(),
        );
        let mut findings = playtest(&Assets::new(project), &settings, |_| true)?.findings;
        longest = longest.max(started.elapsed().as_secs_f64());
        planted += faults.len();
        for fault in faults {
            let is_it =
                |it: &Finding| it.kind == fault.kind && it.position.distance(fault.position) < NEAR;
            match findings.iter().position(is_it) {
                Some(place) => drop(findings.remove(place)),
                None => missed.push(format!("level {seed}: {}", fault.name)),
            }
        }
        // What lies behind a locked door is rightly unreached.
        findings.retain(|it| {
            !(is_spoilt && it.kind == Kind::Unreached && it.message.contains("Treasure"))
        });
        others.extend(findings.iter().map(|it| {
            format!("level {seed}: {} at {:.0}: {}", it.kind.name(), it.position, it.message)
        }));
        print_note(format_args!("level {seed}: {:.0} s", started.elapsed().as_secs_f64()));
    }
    Ok(
        json!({ "planted": planted, "found": planted - missed.len(), "missed": missed, "other_findings": others, "longest_seconds": rounded(longest) }),
    )
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (spoilt, whole, random) =
        (measure(args, true, false)?, measure(args, false, false)?, measure(args, true, true)?);
    print_line(json!({ "spoilt": spoilt, "whole": whole, "random_input": random }));
    Ok(())
}
