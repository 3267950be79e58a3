//! `riposte-player`: plays a project. It holds no editor code.

use std::process::ExitCode;

use clap::Parser;
use riposte_shell::RunArgs;

/// Plays a Riposte project.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    run: RunArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let Arguments { run, json } = Arguments::parse();
    riposte_shell::exit_status(riposte_shell::run(&run, json))
}
