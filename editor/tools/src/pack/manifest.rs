//! `game/export.json`, which tells a later export what an earlier one wrote.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read},
    path::Path,
};

use riposte_shell::{EXPORT_FOLDER, EXPORT_MARK};
use riposte_world::{Result, files, json};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

const VERSION: u64 = 2;

/// A file with its content, so that one which the user has changed is the user's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    /// From the export's folder.
    pub(super) path: String,
    hash: String,
}

impl Entry {
    pub(super) fn read(path: &str, mut content: impl Read) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        io::copy(&mut content, &mut hasher)?;
        Ok(Self { path: path.into(), hash: format!("{:032x}", hasher.digest128()) })
    }

    /// None for anything but a plain file that can be read.
    pub(super) fn of_file(path: &str, file: &Path) -> Option<Self> {
        file.symlink_metadata().ok().filter(|it| it.is_file())?;
        Self::read(path, File::open(file).ok()?).ok()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u64,
    pub(super) executable: String,
    /// Version 1 has none.
    #[serde(default)]
    pub(super) files: BTreeSet<Entry>,
}

impl Manifest {
    pub(super) fn new(executable: &str, files: BTreeSet<Entry>) -> Self {
        Self { version: VERSION, executable: executable.into(), files }
    }

    /// From the export's folder.
    pub(super) fn path() -> String {
        format!("{EXPORT_FOLDER}/{EXPORT_MARK}")
    }

    /// That of the export in a folder, if there is one.
    pub(super) fn find(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Self::path());
        if !path.exists() {
            return Ok(None);
        }
        let manifest = json::parse_versioned(&files::read_text(&path)?, VERSION);
        manifest.map(Some).map_err(|error| error.in_file(&path))
    }

    pub(super) fn to_text(&self) -> String {
        json::to_text(&json::to_value(self))
    }
}
