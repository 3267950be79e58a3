//! The command-line tools, one file each.

pub(crate) mod bench;
pub(crate) mod inspect;
pub(crate) mod new;
mod posed_model;
pub(crate) mod reference;
pub(crate) mod render;

use clap::{CommandFactory, error::ErrorKind};

/// Exits with status 2, as for any mistake that clap finds itself.
pub(crate) fn wrong_usage(cause: &str) -> ! {
    crate::Arguments::command().error(ErrorKind::ArgumentConflict, cause).exit()
}
