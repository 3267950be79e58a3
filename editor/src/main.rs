//! `riposte`: the editor and the command-line tools.

mod commands;
mod editor;
mod kinds;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use clap::{Parser, Subcommand};
use commands::{
    arenas, bake, balance, bench, check, duel, farm, get_model, inspect, new, pack, reference,
    render, talk, test, train,
};

/// A game engine for third-person action games. With no command, it opens the editor.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The folder of the project to edit [default: the current one]
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as JSON, and nothing else to standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Create a project
    New(new::Args),
    /// Play a project
    Run(riposte_shell::RunArgs),
    /// Find broken references, bad data and syntax errors
    Check(check::Args),
    /// Run a project's Lua tests, with no window
    Test(test::Args),
    /// Export a game, as a folder and an archive
    Pack(pack::Args),
    /// Show what the rules of stamina and needs yield
    Balance(balance::Args),
    /// Have two brains fight, and report how each did
    Duel(duel::Args),
    /// Train a policy, and export it into the project
    Train(train::Args),
    /// Serve duels to the Python environments, over standard input and output
    #[command(hide = true)]
    Arenas(arenas::Args),
    /// Talk to a character: each line of input is a choice's number, or free text
    Talk(talk::Args),
    /// Search a character's choices for dominant ones, loops that keep paying and unreachable secrets
    Farm(farm::Args),
    /// Install the sentence model that understands free text
    GetModel(get_model::Args),
    /// Describe a glTF model
    Inspect(inspect::Args),
    /// Draw a glTF model to a PNG file, with no window
    Render(render::Args),
    /// Take the pictures that a project's probes light their rooms with
    Bake(bake::Args),
    /// Measure the engine's speed
    #[command(subcommand)]
    Bench(bench::Benchmark),
    /// Print a reference that is generated from the engine
    Reference(reference::Args),
}

/// Lua makes and frees many small blocks, which the system's allocator scatters.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let started = Instant::now();
    let Arguments { project, command, json } = Arguments::parse();
    riposte_shell::exit_status(match (command, project) {
        (None, project) => editor::open(project.as_deref()),
        (Some(_), Some(_)) => commands::wrong_usage("a project's folder goes after the command"),
        (Some(Command::New(args)), _) => new::run(&args, json),
        (Some(Command::Run(args)), _) => riposte_shell::run(&args, json),
        (Some(Command::Check(args)), _) => check::run(&args, json),
        (Some(Command::Test(args)), _) => test::run(&args, json),
        (Some(Command::Pack(args)), _) => pack::run(&args, json),
        (Some(Command::Balance(args)), _) => balance::run(&args, json),
        (Some(Command::Duel(args)), _) => duel::run(&args, json),
        (Some(Command::Train(args)), _) => train::run(&args, json),
        (Some(Command::Arenas(args)), _) => arenas::run(&args),
        (Some(Command::Talk(args)), _) => talk::run(&args, json),
        (Some(Command::Farm(args)), _) => farm::run(&args, json),
        (Some(Command::GetModel(args)), _) => get_model::run(&args, json),
        (Some(Command::Inspect(args)), _) => inspect::run(&args, json),
        (Some(Command::Render(args)), _) => render::run(&args, json),
        (Some(Command::Bake(args)), _) => bake::run(&args, json),
        (Some(Command::Bench(benchmark)), _) => bench::run(&benchmark, started),
        (Some(Command::Reference(args)), _) => reference::run(&args, json),
    })
}
