//! `riposte-player`: plays a project. It holds no editor code.

#![windows_subsystem = "windows"]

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

/// Lua makes and frees many small blocks, which the system's allocator scatters.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    riposte_shell::attach_console();
    let Arguments { run, json } = Arguments::parse();
    riposte_shell::exit_status(riposte_shell::run(&run, json))
}
