//! `riposte`: the editor, and the way to the command-line tools.
//!
//! Each open file is a document that only edits change. The picture is a preview built from the
//! current scene, and Play runs a game on a copy.

mod actions;
mod bench;
mod dialogs;
mod dragging;
mod editor;
mod keyboard;
mod menu;
mod panes;
mod picker;
mod play;
mod preferences;
mod profile;
mod start;
mod status;
mod tab_bar;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod viewport;
mod widgets;
mod window;
mod workspace;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use clap::{Parser, Subcommand};

/// A game engine for third-person action games. With no command, it opens the editor.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The folder of the project to edit [default: the current one]
    project: Option<PathBuf>,
    /// A replay to play in the editor, or a bug report to open at its failure
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as JSON, and nothing else to standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Tool(riposte_tools::Command),
    /// Measure the engine's speed
    #[command(subcommand)]
    Bench(Benchmark),
}

#[derive(Subcommand)]
enum Benchmark {
    #[command(flatten)]
    Engine(riposte_tools::bench::Benchmark),
    /// Open, show, edit and save a large scene in the editor, with no window. Prints one line of JSON
    Editor(bench::Args),
}

/// Lua makes and frees many small blocks, which the system's allocator scatters.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let started = Instant::now();
    let Arguments { project, replay, command, json } = Arguments::parse();
    riposte_shell::exit_status(match (command, project) {
        (None, project) => window::open(project.as_deref(), replay.as_deref()),
        (Some(_), _) if replay.is_some() => {
            riposte_tools::wrong_usage("`--replay` goes after the command")
        }
        (Some(_), Some(_)) => {
            riposte_tools::wrong_usage("a project's folder goes after the command")
        }
        (Some(Command::Tool(command)), _) => command.run(json),
        (Some(Command::Bench(Benchmark::Editor(args))), _) => bench::run(&args),
        (Some(Command::Bench(Benchmark::Engine(benchmark))), _) => {
            riposte_tools::bench::run(&benchmark, started)
        }
    })
}
