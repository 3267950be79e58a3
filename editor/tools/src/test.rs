use std::path::PathBuf;

use anyhow::ensure;
use riposte_assets::{Assets, Project};
use riposte_game::{Setup, TestOutcome, run_tests};
use riposte_shell::{parse_rollback, print_line, print_note};
use serde_json::json;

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
}

fn describe(TestOutcome { file, name, failure, output, .. }: &TestOutcome) -> String {
    let Some(failure) = failure else { return format!("ok      {file}: {name}") };
    let printed: String = output.iter().map(|line| format!("\n        | {line}")).collect();
    format!("FAILED  {file}: {name}{printed}\n        {failure}")
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let (assets, mut setup) = (Assets::new(Project::open(&args.project)?), Setup::default());
    setup.seed = args.seed;
    let (mut tests, mut failed) = (Vec::new(), 0);
    run_tests(&assets, &setup, &args.filter, args.check_rollback, |outcome| {
        if json {
            print_note(describe(&outcome))
        } else {
            print_line(describe(&outcome))
        }
        let TestOutcome { file, name, failure, output, ticks, rollbacks, .. } = outcome;
        failed += usize::from(failure.is_some());
        let failure = failure.as_ref().map(super::error_json);
        tests.push(json!({ "file": file, "name": name, "ticks": ticks, "rollbacks": rollbacks, "output": output, "failure": failure }));
    });
    let passed = tests.len() - failed;
    match json {
        true => print_line(json!({ "passed": passed, "failed": failed, "tests": tests })),
        false if tests.is_empty() => {
            print_line("No tests found. They go in scripts/, in files named *_test.lua.")
        }
        false => print_line(format_args!("{passed} passed, {failed} failed")),
    }
    ensure!(failed == 0, "{failed} of {} tests failed", tests.len());
    Ok(())
}
