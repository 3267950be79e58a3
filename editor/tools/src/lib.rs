//! The command-line tools, one file each.

#![expect(missing_docs, reason = "only the editor and its tools use this crate")]

mod arenas;
pub mod bake;
pub mod balance;
pub mod bench;
mod check;
mod cluster;
mod debug;
pub mod duel;
mod farm;
mod get_model;
mod html;
mod inspect;
pub mod new;
pub mod pack;
pub mod playtest;
mod posed_model;
mod python;
mod reference;
pub mod render;
pub mod strings;
pub mod talk;
mod test;
mod train;

use clap::{Subcommand, error::ErrorKind};

#[derive(Subcommand)]
pub enum Command {
    /// Create a project
    New(new::Args),
    /// Play a project
    Run(riposte_shell::RunArgs),
    /// Find broken references, bad data and syntax errors
    Check(check::Args),
    /// Run a project's Lua tests, with no window
    Test(test::Args),
    /// Have bots play a project, and report errors, falls, traps and what they never reach
    Playtest(playtest::Args),
    /// Serve the Debug Adapter Protocol, for VS Code, Neovim and other editors
    Debug(debug::Args),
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
    /// Play the duels and playtests that a cluster hands over standard input
    #[command(hide = true)]
    Worker(cluster::worker::Args),
    /// Gather a project's texts for translators, and bring its catalogs up to date
    Strings(strings::Args),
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
    /// Print a reference that is generated from the engine
    Reference(reference::Args),
}

impl Command {
    pub fn run(&self, json: bool) -> anyhow::Result<()> {
        match self {
            Self::New(args) => new::run(args, json),
            Self::Run(args) => riposte_shell::run(args, json),
            Self::Check(args) => check::run(args, json),
            Self::Test(args) => test::run(args, json),
            Self::Playtest(args) => playtest::run(args, json),
            Self::Debug(args) => debug::run(args),
            Self::Pack(args) => pack::run(args, json),
            Self::Balance(args) => balance::run(args, json),
            Self::Duel(args) => duel::run(args, json),
            Self::Train(args) => train::run(args, json),
            Self::Arenas(args) => arenas::run(args),
            Self::Worker(args) => cluster::worker::run(args),
            Self::Strings(args) => strings::run(args, json),
            Self::Talk(args) => talk::run(args, json),
            Self::Farm(args) => farm::run(args, json),
            Self::GetModel(args) => get_model::run(args, json),
            Self::Inspect(args) => inspect::run(args, json),
            Self::Render(args) => render::run(args, json),
            Self::Bake(args) => bake::run(args, json),
            Self::Reference(args) => reference::run(args, json),
        }
    }
}

/// Exits with status 2, as for any mistake that clap finds itself.
pub fn wrong_usage(cause: &str) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

fn error_json(error: &riposte_world::Error) -> serde_json::Value {
    let file = error.file().map(|file| file.to_string_lossy());
    let frame = |frame: &riposte_world::StackFrame| {
        let (file, line) = frame.place.clone().unzip();
        serde_json::json!({ "file": file, "line": line, "name": frame.name })
    };
    let trace = Vec::from_iter(error.trace().iter().map(frame));
    serde_json::json!({ "file": file, "line": error.line(), "message": error.to_string(), "trace": trace })
}

pub fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn inert_cell(text: &str) -> String {
    format!("{}{text}", if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" })
}
