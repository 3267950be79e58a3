//! Keeps a copy of unsaved work outside the project, and finds those of editors that have crashed.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
};

use riposte_world::{Error, Result, files, json};
use serde::{Deserialize, Serialize};

use super::Documents;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Unsaved {
    pub path: String,
    pub(super) is_text: bool,
    /// The file as it was, which tells whether it has changed since.
    pub(super) base: Arc<str>,
    pub text: String,
    #[serde(default)]
    pub(super) tiles: Vec<super::tiles::UnsavedTile>,
}

#[derive(Serialize, Deserialize)]
struct Copy {
    version: u64,
    drafts: Vec<Unsaved>,
}

/// The work of an editor that is no longer running.
pub struct Orphan {
    pub drafts: Vec<Unsaved>,
    file: PathBuf,
    _lock: File,
}

impl Orphan {
    pub fn discard(self) {
        remove(&self.file);
    }
}

pub struct Recovery {
    file: PathBuf,
    /// Tells other editors that this one is alive. The system lets go of it however the program ends.
    lock: Option<File>,
    /// The documents and states that the copy holds.
    kept: Vec<(String, u64)>,
    writer: Option<JoinHandle<Result<()>>>,
}

fn lock(file: &Path) -> std::io::Result<File> {
    file.parent().map(fs::create_dir_all).transpose()?;
    let lock = File::create(file.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

fn remove(file: &Path) {
    // What stays behind is offered again, which loses nothing.
    fs::remove_file(file).and_then(|()| fs::remove_file(file.with_extension("lock"))).ok();
}

impl Recovery {
    pub fn new(folder: &Path) -> Self {
        let file = folder.join(format!("{:016x}.json", fastrand::u64(..)));
        Self { file, lock: None, kept: Vec::new(), writer: None }
    }

    pub fn orphans(&self) -> Vec<Result<Orphan>> {
        let all = self
            .file
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten()
            .map(|it| it.path());
        let copies = all.filter(|file| file.extension().is_some_and(|it| it == "json"));
        let read = |(lock, file): (File, PathBuf)| {
            let text = fs::read_to_string(&file).map_err(Error::new);
            let copy = text.and_then(|text| json::parse_versioned::<Copy>(&text, VERSION));
            Ok(Orphan {
                drafts: copy.map_err(|error| error.in_file(&file))?.drafts,
                file,
                _lock: lock,
            })
        };
        copies.filter_map(|file| Some((lock(&file).ok()?, file))).map(read).collect()
    }

    fn wait(&mut self) -> Result<()> {
        self.writer
            .take()
            .map_or(Ok(()), |it| it.join().unwrap_or(Err(Error::new("autosave failed"))))
    }

    /// Starts to bring the copy up to date, on another thread, unless that is still at work.
    pub fn keep(&mut self, documents: &Documents) -> Result<()> {
        if self.writer.as_ref().is_some_and(|it| !it.is_finished()) {
            return Ok(());
        }
        self.wait()?;
        let wanted: Vec<_> =
            documents.unsaved().map(|it| (it.path().to_owned(), it.state())).collect();
        if std::mem::replace(&mut self.kept, wanted) == self.kept {
            return Ok(());
        } else if self.kept.is_empty() {
            self.discard();
            return Ok(());
        } else if self.lock.is_none() {
            self.lock = Some(lock(&self.file).map_err(|error| {
                Error::new(format!("cannot autosave: {error}")).in_file(&self.file)
            })?);
        }
        let (file, snapshots) =
            (self.file.clone(), Vec::from_iter(documents.unsaved().map(|it| it.snapshot())));
        self.writer = Some(thread::spawn(move || {
            let copy =
                Copy { version: VERSION, drafts: snapshots.into_iter().map(|it| it()).collect() };
            files::write(&file, &serde_json::to_vec(&copy).map_err(Error::new)?)
        }));
        Ok(())
    }

    /// Returns once the copy is up to date.
    pub fn flush(&mut self, documents: &Documents) -> Result<()> {
        self.wait().ok();
        self.kept = vec![Default::default()];
        self.keep(documents).and_then(|()| self.wait())
    }

    /// For when the user has saved or given up everything.
    pub fn discard(&mut self) {
        self.wait().ok();
        remove(&self.file);
        self.lock = None;
    }
}
