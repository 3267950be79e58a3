use std::{fs, path::PathBuf, time::SystemTime};

/// A file, with the time and length that it had when it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    path: PathBuf,
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    /// A file as it is now. It need not exist.
    pub fn of(path: PathBuf) -> Self {
        let state = fs::metadata(&path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        Self { path, state }
    }

    /// Whether the file has changed, appeared or gone since.
    pub fn is_stale(&self) -> bool {
        *self != self.renewed()
    }

    /// The same file as it is now.
    pub(crate) fn renewed(&self) -> Self {
        Self::of(self.path.clone())
    }

    pub(crate) fn exists(&self) -> bool {
        self.state.is_some()
    }
}
