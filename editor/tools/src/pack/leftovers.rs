//! What a killed export of format version 1 has left under random, hidden names.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

/// Where a zip file's first name starts.
const FIRST_NAME: usize = 30;

fn temporary_entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    let is_temporary = |name: &str| name.len() == 10 && name.starts_with(".tmp");
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_temporary))
}

/// Each has the unfinished export in `new`, and may have parts of the one before it in `old`, with
/// the user's files among them.
pub(super) fn folders(export: &Path) -> Vec<PathBuf> {
    let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|it| it.is_dir());
    let is_part = |entry: fs::DirEntry| {
        is_folder(&entry) && matches!(entry.file_name().to_str(), Some("new" | "old"))
    };
    let has_only_parts =
        |folder: &PathBuf| folder.read_dir().is_ok_and(|inside| inside.flatten().all(is_part));
    temporary_entries(export).filter(is_folder).map(|it| it.path()).filter(has_only_parts).collect()
}

/// Removes those folders, and the unfinished archives of the game called `top` beside the export.
pub(super) fn remove(folders: &[PathBuf], export: &Path, top: &str) {
    if folders.is_empty() {
        return;
    }
    let name = format!("{top}/");
    for entry in temporary_entries(export.parent().unwrap_or(export)) {
        let mut start = vec![0; FIRST_NAME + name.len()];
        let is_read = entry.file_type().is_ok_and(|it| it.is_file())
            && File::open(entry.path()).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        if is_read && start.starts_with(b"PK\x03\x04") && start.ends_with(name.as_bytes()) {
            fs::remove_file(entry.path()).ok();
        }
    }
    for folder in folders {
        fs::remove_dir_all(folder).ok();
    }
}
