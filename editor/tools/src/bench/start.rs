use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::{Context, ensure};
use riposte_shell::print_line;

use super::{percentiles, rounded};

#[derive(clap::Args)]
pub struct Args {
    /// An exported game's executable
    executable: PathBuf,
    /// How many starts are timed, after one that warms the caches
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

/// From before the process exists until it has shown its first tick in a window, and has ended.
pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (saves, name) = (tempfile::tempdir()?, args.executable.display());
    let start = |_| {
        let (mut command, started) =
            (Command::new(std::path::absolute(&args.executable)?), Instant::now());
        let output = command.args(["--ticks", "1", "--saves"]).arg(saves.path()).output();
        let output = output.with_context(|| format!("{name} cannot be started"))?;
        ensure!(
            output.status.success(),
            "{name}: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    let times = (0..=args.runs).map(start).collect::<anyhow::Result<Vec<_>>>()?;
    let [median, p95] = percentiles(times[1..].into());
    print_line(
        serde_json::json!({ "first_ms": rounded(times[0]), "median_ms": median, "p95_ms": p95 }),
    );
    Ok(())
}
