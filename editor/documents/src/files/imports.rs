use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use riposte_assets::{Assets, import_model};
use riposte_kinds::{FileKind, Kind};
use riposte_world::{Error, Result, fail, files};

const MOST_FILES: usize = 5000;

/// Files that are being imported, one after another, on another thread.
#[derive(Default)]
pub struct Imports {
    waiting: VecDeque<PathBuf>,
    running: Option<(PathBuf, JoinHandle<Result<String>>)>,
}

/// Where a kind of file goes, if it can be imported.
pub fn folder_for(file: &Path) -> Option<&'static str> {
    Kind::of(&file.file_name()?.to_string_lossy()).folder
}

/// Nothing is overwritten: the same content is reused, and other content gets a new name.
fn import(assets: &Assets, file: &Path) -> Result<String> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let Some(folder) = folder_for(file) else {
        return Err(Error::new(
            "is no model, sound, image, script or other file that Riposte reads",
        )
        .in_file(file));
    };
    if FileKind::of(&name) == FileKind::Model {
        return import_model(assets, file);
    }
    let (bytes, (stem, extension)) = (files::read(file)?, name.split_once('.').unwrap_or_default());
    let mut path = format!("{folder}/{name}");
    for attempt in 2.. {
        let target = assets.project().resolve(&path)?;
        if !target.exists() {
            files::write(&target, &bytes)?;
        }
        if files::read(&target)? == bytes {
            break;
        }
        path = format!("{folder}/{stem}-{attempt}.{extension}");
    }
    Ok(path)
}

impl Imports {
    /// A folder stands for the models and sounds in it. Its pictures count only if it has no models, whose own they would be.
    pub fn add(&mut self, path: PathBuf) -> Result<()> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![path.clone()], 0);
        let too_many = || {
            Error::new(format!("{}: an import is limited to {MOST_FILES} files", path.display()))
        };
        while let Some(next) = pending.pop() {
            let kind = FileKind::of(&next.to_string_lossy());
            match next.read_dir() {
                Ok(entries) if next == path || !next.is_symlink() => {
                    pending.extend(entries.flatten().map(|it| it.path()))
                }
                _ if next == path
                    || matches!(kind, FileKind::Model | FileKind::Sound | FileKind::Image) =>
                {
                    found.push(next)
                }
                _ => {}
            }
            seen += 1;
            if seen + pending.len() > 20 * MOST_FILES {
                return Err(too_many());
            }
        }
        let kind_of = |file: &PathBuf| FileKind::of(&file.to_string_lossy());
        if found.iter().any(|file| kind_of(file) == FileKind::Model) {
            found.retain(|file| kind_of(file) != FileKind::Image);
        }
        if found.len() > MOST_FILES {
            return Err(too_many());
        } else if found.is_empty() {
            fail!("{}: has no models, sounds or pictures in it", path.display());
        }
        found.sort();
        self.waiting.extend(found);
        Ok(())
    }

    pub fn remaining(&self) -> usize {
        self.waiting.len() + usize::from(self.running.is_some())
    }

    /// Starts the next import if it can, and returns the outcome of one that has ended.
    pub fn poll(&mut self, assets: &Assets) -> Option<Result<String>> {
        let ended = self.running.take_if(|(_, thread)| thread.is_finished());
        if self.running.is_none()
            && let Some(file) = self.waiting.pop_front()
        {
            let assets = assets.clone();
            self.running = Some((file.clone(), thread::spawn(move || import(&assets, &file))));
        }
        ended.map(|(file, thread)| {
            thread.join().unwrap_or_else(|_| Err(Error::new("could not be imported").in_file(file)))
        })
    }
}
