use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use riposte_world::{Error, Result, Scene, files};

use crate::{Project, stamp::Stamp};

/// A kind of text file that [`Assets`](crate::Assets) caches and reloads.
pub trait DataFile: Any + Send + Sync + Sized {
    /// Parses and checks the file's text.
    fn parse(text: &str) -> Result<Self>;
}

/// The same for a small file that is not text.
pub trait BinaryFile: Any + Send + Sync + Sized {
    /// A longer file is refused unread.
    const MOST_BYTES: u64 = files::MAX_BINARY_BYTES;

    /// Parses and checks the file's bytes.
    fn parse(bytes: Vec<u8>) -> Result<Self>;
}

impl DataFile for Scene {
    fn parse(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

type Parsed = Result<Option<Arc<dyn Any + Send + Sync>>>;

type Reader = fn(&Project, &str, &Stamp) -> Parsed;

struct Entry {
    parsed: Parsed,
    stamp: Stamp,
    read: Reader,
    is_binary: bool,
}

fn read_text<T: DataFile>(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    Ok(if stamp.exists() { Some(Arc::new(project.read(path, T::parse)?)) } else { None })
}

fn read_bytes<T: BinaryFile>(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    let bytes = || {
        files::read_at_most(&project.find(path)?, T::MOST_BYTES)
            .map_err(|error| project.shorten(error))
    };
    Ok(if stamp.exists() {
        Some(Arc::new(T::parse(bytes()?).map_err(|error| error.in_file(path))?))
    } else {
        None
    })
}

/// The names of what lies in a folder, sorted.
#[derive(Default)]
#[non_exhaustive]
pub struct Listing {
    /// Those of its files.
    pub files: Vec<String>,
    /// Those of its folders.
    pub folders: Vec<String>,
}

fn read_folder(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    if !stamp.exists() {
        return Ok(None);
    }
    let (unreadable, mut listing) =
        (|error| Error::new(format!("cannot be read: {error}")).in_file(path), Listing::default());
    for entry in project.resolve(path)?.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let names = if entry.path().is_dir() { &mut listing.folders } else { &mut listing.files };
        names.extend(entry.file_name().into_string().ok().filter(|it| !it.starts_with('.')));
    }
    listing.files.sort();
    listing.folders.sort();
    Ok(Some(Arc::new(listing)))
}

#[derive(Default)]
pub(crate) struct DataFiles(HashMap<(TypeId, String), Entry>);

impl DataFiles {
    pub(crate) fn text<T: DataFile>(
        &mut self,
        project: &Project,
        path: &str,
    ) -> Result<Option<Arc<T>>> {
        self.get(project, path, read_text::<T>, false)
    }

    pub(crate) fn binary<T: BinaryFile>(
        &mut self,
        project: &Project,
        path: &str,
    ) -> Result<Option<Arc<T>>> {
        self.get(project, path, read_bytes::<T>, true)
    }

    pub(crate) fn listing(&mut self, project: &Project, path: &str) -> Result<Arc<Listing>> {
        Ok(self.get(project, path, read_folder, false)?.unwrap_or_default())
    }

    pub(crate) fn stand_in<T: DataFile>(
        &mut self,
        project: &Project,
        path: &str,
        content: T,
    ) -> Result<()> {
        let stamp = Stamp::of(project.resolve(path)?);
        let entry = Entry {
            parsed: Ok(Some(Arc::new(content))),
            stamp,
            read: read_text::<T>,
            is_binary: false,
        };
        self.0.insert((TypeId::of::<T>(), path.to_owned()), entry);
        Ok(())
    }

    /// Text files stay. They are small, and their edits must be noticed while nothing holds them.
    pub(crate) fn evict_unused(&mut self) {
        self.0.retain(|_, entry| match &entry.parsed {
            Ok(Some(parsed)) if entry.is_binary => Arc::strong_count(parsed) > 1,
            _ => true,
        });
    }

    fn get<T: Any + Send + Sync>(
        &mut self,
        project: &Project,
        path: &str,
        read: Reader,
        is_binary: bool,
    ) -> Result<Option<Arc<T>>> {
        let key = (TypeId::of::<T>(), path.to_owned());
        if !self.0.contains_key(&key) {
            let stamp = Stamp::of(project.resolve(path)?);
            self.0.insert(
                key.clone(),
                Entry { parsed: read(project, path, &stamp), stamp, read, is_binary },
            );
        }
        Ok(self.0[&key].parsed.clone()?.and_then(|parsed| parsed.downcast().ok()))
    }

    /// Returns the path of each file that changed, or its error. A broken edit leaves the last good content.
    pub(crate) fn reload_changed(&mut self, project: &Project) -> Vec<Result<String>> {
        let stale = self.0.iter_mut().filter(|(_, entry)| entry.stamp.is_stale());
        let reload = |((_, path), entry): (&(TypeId, String), &mut Entry)| {
            entry.stamp = entry.stamp.renewed();
            match (entry.read)(project, path, &entry.stamp) {
                Err(error) if entry.parsed.is_ok() => return Err(error),
                parsed => entry.parsed = parsed,
            }
            Ok(path.clone())
        };
        stale.map(reload).collect()
    }
}
