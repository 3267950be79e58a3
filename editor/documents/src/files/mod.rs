//! The project's files: bringing in, moving and deleting them.

pub mod imports;
pub mod moves;
pub mod references;
mod renames;

pub use riposte_kinds::{file_name, stem};

pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
