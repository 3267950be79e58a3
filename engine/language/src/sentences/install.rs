//! Getting a sentence model from a hub or a folder.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use riposte_world::{Error, Result, fail, files};

use super::{
    FILES, KEPT_VECTORS, SentenceModel,
    hub::{self, Hub},
    pooling::{self, Pooling},
};

/// Names the hub's model and the commit that the folder's files are from.
const SOURCE: &str = "source.txt";

fn all_files() -> impl Iterator<Item = &'static str> {
    FILES.into_iter().chain(pooling::FILES).chain([SOURCE])
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::new(error).in_file(path))
        }
        _ => Ok(()),
    }
}

fn create_parent(path: &Path) -> Result<()> {
    fs::create_dir_all(path.with_file_name("")).map_err(|error| Error::new(error).in_file(path))
}

/// Returns false if there is no such file.
fn copy(from: &Path, to: &Path) -> Result<bool> {
    let mut file = match File::open(from) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        opened => opened.map_err(Error::new)?,
    };
    // `fs::copy` would keep a cache's read-only permissions.
    let mut copy = File::create(to).map_err(Error::new)?;
    io::copy(&mut file, &mut copy).and_then(|_| copy.sync_all()).map_err(Error::new)?;
    Ok(true)
}

/// Where a model is gathered. Its name is fixed, so that a run finds what a killed one left.
struct Staging {
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    fn beside(folder: &Path) -> Result<Self> {
        let blame = |error| Error::new(error).in_file(folder);
        let path = std::path::absolute(folder).map_err(blame)?.with_added_extension("incomplete");
        fs::create_dir_all(&path).map_err(blame)?;
        let lock = File::create(path.join("lock")).map_err(blame)?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::new("another get-model is installing into it").in_file(folder));
        }
        all_files().try_for_each(|name| remove(&path.join(name)))?;
        Ok(Self { folder: path, _lock: lock })
    }

    fn can_resume(&self) -> bool {
        FILES.iter().any(|name| self.folder.join(name).with_added_extension(hub::PARTIAL).exists())
    }

    /// Its errors name files as they are in the source.
    fn gather(&self, source: &str, begin: &mut dyn FnMut(&str)) -> Result<()> {
        let mut hub = if Path::new(source).is_dir() { None } else { Some(Hub::new(source)?) };
        let mut fetch = |name: &str| {
            let (from, to) = (Path::new(source).join(name), self.folder.join(name));
            create_parent(&to)?;
            let fetched = match &mut hub {
                Some(hub) => hub.download(name, &to),
                None => copy(&from, &to),
            };
            fetched.map_err(|error| error.in_file(from))
        };
        let in_source = |error: Error| {
            let name = error.file().and_then(|it| it.strip_prefix(&self.folder).ok());
            let file = Path::new(source).join(name.unwrap_or(Path::new("")));
            error.renamed(file)
        };
        // These come first, so that a model is refused for them before its weights are fetched.
        for name in pooling::FILES {
            fetch(name)?;
        }
        Pooling::declared_in(&self.folder).map_err(in_source)?;
        for name in FILES {
            begin(name);
            if !fetch(name)? {
                return Err(Error::new("no such file").in_file(Path::new(source).join(name)));
            }
        }
        SentenceModel::open(&self.folder)
            .and_then(|it| it.embed(&["Hello."]))
            .map_err(in_source)?;
        hub.map_or(Ok(()), |hub| files::write(&self.folder.join(SOURCE), hub.source().as_bytes()))
    }

    /// Whatever else the folder holds is left alone.
    fn move_into(&self, folder: &Path) -> Result<()> {
        remove(&folder.join(KEPT_VECTORS))?;
        for name in all_files() {
            let (from, to) = (self.folder.join(name), folder.join(name));
            if from.exists() {
                create_parent(&to)?;
                fs::rename(from, &to).map_err(|error| Error::new(error).in_file(&to))?;
            } else {
                remove(&to)?;
            }
        }
        Ok(())
    }
}

impl SentenceModel {
    /// Copies a model into a folder, from another or from the hub's `OWNER/NAME[@REVISION]`, and says
    /// as it begins each large file. What the folder held is replaced only by a model that runs. A
    /// download that breaks off goes on from there the next time.
    pub fn install(source: &str, folder: &Path, begin: &mut dyn FnMut(&str)) -> Result<Self> {
        let staging = Staging::beside(folder)?;
        let outcome = staging.gather(source, begin).and_then(|()| staging.move_into(folder));
        if let Err(error) = &outcome
            && staging.can_resume()
        {
            let kept = staging.folder.display();
            fail!("{error}; the next try goes on from the part that is kept in {kept}");
        }
        fs::remove_dir_all(&staging.folder).ok();
        outcome.and_then(|()| Self::open(folder))
    }

    /// `OWNER/NAME@COMMIT`, if it was installed from a hub.
    pub fn source(&self) -> Option<String> {
        files::read_text(&self.folder.join(SOURCE)).ok()
    }
}
