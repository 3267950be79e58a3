//! `riposte test`.

mod coverage;
mod junit;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use riposte_assets::{Assets, Project};
use riposte_game::{Coverage, Setup, TestName, TestOptions, TestOutcome, run_tests};
use riposte_shell::{parse_rollback, print_line, print_note};
use riposte_world::files;
use serde_json::{Value, json};

const USUAL_REPLAYS: &str = "replays/failures";
/// In letters, so that a replay's name fits any file system.
const LONGEST_STEM: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Run only the tests with this in their name or their file's path
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Decides every random number
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// After every tick, go back this many ticks and play them again, and fail if anything differs
    #[arg(long, value_name = "N", value_parser = parse_rollback)]
    check_rollback: Option<u16>,
    /// Show what every test has printed, and not only those that fail
    #[arg(long)]
    show_output: bool,
    /// How many tests run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Report which lines of the project's scripts have run
    #[arg(long)]
    coverage: bool,
    /// Write that coverage as an LCOV file
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Where each failure's replay is left [default: replays/failures in the project]
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
}

/// The hash keeps apart the tests whose names come to the same letters.
fn replay_name(TestName { file, name, repeat }: &TestName) -> String {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String =
        words.flat_map(|word| word.chars().chain(['-'])).take(LONGEST_STEM).collect();
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{file}\n{name}\n{repeat}").as_bytes());
    format!("{}{:08x}.replay.json", stem.to_lowercase(), hash as u32)
}

/// Writes a failure's replay, and deletes the one that a test which now passes has left before.
fn keep_replay(folder: &Path, outcome: &TestOutcome) -> Option<PathBuf> {
    let path = folder.join(replay_name(&outcome.test));
    let Some(replay) = &outcome.replay else {
        std::fs::remove_file(path).ok();
        return None;
    };
    replay
        .save(&path)
        .map_err(|error| print_note(format_args!("warning: {error}")))
        .ok()
        .map(|()| path)
}

fn describe(outcome: &TestOutcome, replay: Option<&Path>, shows_output: bool) -> String {
    let TestOutcome { test: TestName { file, name, .. }, failure, output, .. } = outcome;
    let printed = output.iter().filter(|_| shows_output || failure.is_some());
    let mut lines = Vec::from_iter(printed.map(|line| format!("| {line}")));
    lines.extend(failure.iter().map(|error| format!("{error}{}", error.trace_text())));
    lines.extend(replay.map(|path| format!("Its replay is {}", path.display())));
    let details: String =
        lines.iter().flat_map(|it| it.lines()).map(|line| format!("\n        {line}")).collect();
    format!("{:8}{file}: {name}{details}", if failure.is_some() { "FAILED" } else { "ok" })
}

fn to_json(outcome: &TestOutcome, replay: Option<&Path>) -> Value {
    let TestOutcome { test, failure, output, ticks, rollbacks, .. } = outcome;
    json!({
        "file": test.file, "name": test.name, "ticks": ticks, "rollbacks": rollbacks, "output": output,
        "failure": failure.as_ref().map(super::error_json),
        "replay": replay.map(Path::to_string_lossy),
    })
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let (assets, mut setup) = (Assets::new(Project::open(&args.project)?), Setup::default());
    setup.seed = args.seed;
    let counts_lines = args.coverage || args.lcov.is_some();
    let options = TestOptions {
        filter: args.filter.clone(),
        rollback: args.check_rollback,
        jobs: args.jobs,
        counts_lines,
    };
    let replays =
        args.replays.clone().unwrap_or_else(|| assets.project().root().join(USUAL_REPLAYS));
    let tell = |text: String| if json { print_note(text) } else { print_line(text) };
    let (mut outcomes, mut tests, mut lines) = (Vec::new(), Vec::new(), Coverage::default());
    run_tests(&assets, &setup, &options, |mut outcome| {
        let replay = keep_replay(&replays, &outcome);
        tell(describe(&outcome, replay.as_deref(), args.show_output));
        tests.push(to_json(&outcome, replay.as_deref()));
        lines.add(&std::mem::take(&mut outcome.coverage));
        (outcome.inputs, outcome.replay) = (Vec::new(), None);
        outcomes.push(outcome);
    });

    let lines = counts_lines.then(|| lines.by_file(&assets));
    lines.iter().for_each(|lines| tell(coverage::table(lines)));
    let failed = outcomes.iter().filter(|it| it.failure.is_some()).count();
    let passed = tests.len() - failed;
    ensure!(
        !tests.is_empty() || args.filter.is_empty(),
        "no test has `{}` in its name or its path",
        args.filter
    );
    match json {
        true => {
            let coverage = lines.as_ref().map(coverage::to_json);
            print_line(
                json!({ "passed": passed, "failed": failed, "tests": tests, "coverage": coverage }),
            )
        }
        false if tests.is_empty() => {
            print_line("No tests found. They go in scripts/, in files named *_test.lua.")
        }
        false => print_line(format_args!("{passed} passed, {failed} failed")),
    }
    if let Some(path) = &args.junit {
        files::write(path, &junit::document(&outcomes)?)?;
    }
    if let Some((path, lines)) = args.lcov.as_ref().zip(lines.as_ref()) {
        files::write(path, coverage::lcov(lines).as_bytes())?;
    }
    ensure!(failed == 0, "{failed} of {} tests failed", tests.len());
    Ok(())
}
