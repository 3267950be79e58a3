use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use riposte_world::{Result, Scene, files};

use crate::{Project, stamp::Stamp};

/// A kind of text file that [`Assets`](crate::Assets) caches and reloads.
pub trait DataFile: Any + Send + Sync + Sized {
    /// Parses and checks the file's text.
    fn parse(text: &str) -> Result<Self>;
}

/// The same for a small file that is not text.
pub trait BinaryFile: Any + Send + Sync + Sized {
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
}

pub(crate) fn read_text<T: DataFile>(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    Ok(if stamp.exists() { Some(Arc::new(project.read(path, T::parse)?)) } else { None })
}

pub(crate) fn read_bytes<T: BinaryFile>(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    let bytes = || files::read(&project.find(path)?).map_err(|error| project.shorten(error));
    Ok(if stamp.exists() {
        Some(Arc::new(T::parse(bytes()?).map_err(|error| error.in_file(path))?))
    } else {
        None
    })
}

#[derive(Default)]
pub(crate) struct DataFiles(HashMap<(TypeId, String), Entry>);

impl DataFiles {
    pub(crate) fn get<T: Any + Send + Sync>(
        &mut self,
        project: &Project,
        path: &str,
        read: Reader,
    ) -> Result<Option<Arc<T>>> {
        let key = (TypeId::of::<T>(), path.to_owned());
        if !self.0.contains_key(&key) {
            let stamp = Stamp::of(project.resolve(path)?);
            self.0.insert(key.clone(), Entry { parsed: read(project, path, &stamp), stamp, read });
        }
        Ok(self.0[&key].parsed.clone()?.and_then(|parsed| parsed.downcast().ok()))
    }

    /// Returns an outcome for each file that changed. A broken edit leaves the last good content.
    pub(crate) fn reload_changed(&mut self, project: &Project) -> Vec<Result<()>> {
        let stale = self.0.iter_mut().filter(|(_, entry)| entry.stamp.is_stale());
        let reload = |((_, path), entry): (&(TypeId, String), &mut Entry)| {
            entry.stamp = entry.stamp.renewed();
            match (entry.read)(project, path, &entry.stamp) {
                Err(error) if entry.parsed.is_ok() => return Err(error),
                parsed => entry.parsed = parsed,
            }
            Ok(())
        };
        stale.map(reload).collect()
    }
}
