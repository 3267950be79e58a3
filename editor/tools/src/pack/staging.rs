//! Where an export lies until it is whole. The names are fixed, so that the next export finds and
//! removes what a killed one has left.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use riposte_world::{Error, Result};

use super::{blame, in_the_way};

/// No game's program has an underscore in its name.
const FOLDER: &str = "unfinished_export";
const LOCK: &str = "lock";

pub(super) struct Staging {
    folder: PathBuf,
    /// The new export's folder.
    pub(super) new: PathBuf,
    /// For the earlier export's files, until all new ones are in place.
    pub(super) old: PathBuf,
    /// It lies beside the archive that it will be, which may be on another disk than the folder.
    pub(super) archive: PathBuf,
    _lock: File,
}

impl Staging {
    /// Refuses while another export is writing to the same folder.
    pub(super) fn claim(export: &Path, archive: &Path) -> Result<Self> {
        let folder = export.join(FOLDER);
        if folder.symlink_metadata().is_ok_and(|it| !it.is_dir()) {
            return Err(in_the_way(&folder));
        }
        fs::create_dir_all(&folder).map_err(blame(&folder))?;
        let lock = File::options().append(true).create(true).open(folder.join(LOCK));
        let lock = lock.map_err(blame(&folder))?;
        // A file system that has no locks can still be exported to.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::new("another export is being written here").in_file(export));
        }
        let staging = Self {
            new: folder.join("new"),
            old: folder.join("old"),
            archive: archive.with_added_extension("unfinished"),
            folder,
            _lock: lock,
        };
        staging.clear();
        Ok(staging)
    }

    /// Whatever stays makes the next write fail, with its name and the cause.
    fn clear(&self) {
        fs::remove_dir_all(&self.new).ok();
        fs::remove_dir_all(&self.old).ok();
        fs::remove_file(&self.archive).ok();
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.clear();
        fs::remove_file(self.folder.join(LOCK)).ok();
        fs::remove_dir(&self.folder).ok();
    }
}
