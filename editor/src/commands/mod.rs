//! The command-line tools, one file each.

pub(crate) mod arenas;
pub(crate) mod bake;
pub(crate) mod balance;
pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod duel;
pub(crate) mod farm;
pub(crate) mod get_model;
pub(crate) mod inspect;
pub(crate) mod new;
pub(crate) mod pack;
mod posed_model;
pub(crate) mod reference;
pub(crate) mod render;
pub(crate) mod talk;
pub(crate) mod test;
pub(crate) mod train;

use clap::{CommandFactory, error::ErrorKind};

/// Exits with status 2, as for any mistake that clap finds itself.
pub(crate) fn wrong_usage(cause: &str) -> ! {
    crate::Arguments::command().error(ErrorKind::ArgumentConflict, cause).exit()
}

fn error_json(error: &riposte_world::Error) -> serde_json::Value {
    let file = error.file().map(|file| file.to_string_lossy());
    serde_json::json!({ "file": file, "line": error.line(), "message": error.to_string() })
}

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// A spreadsheet would run a cell that starts like a formula.
pub(crate) fn inert_cell(text: &str) -> String {
    format!("{}{text}", if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" })
}
