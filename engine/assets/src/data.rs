use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use riposte_world::{Result, Scene};

use crate::{Project, stamp::Stamp};

/// A kind of text file that [`Assets`](crate::Assets) caches and reloads.
pub trait DataFile: Any + Send + Sync + Sized {
    /// Parses and checks the file's text.
    fn parse(text: &str) -> Result<Self>;
}

impl DataFile for Scene {
    fn parse(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

type Parsed = Result<Option<Arc<dyn Any + Send + Sync>>>;

struct Entry {
    parsed: Parsed,
    stamp: Stamp,
    read: fn(&Project, &str, &Stamp) -> Parsed,
}

fn read<T: DataFile>(project: &Project, path: &str, stamp: &Stamp) -> Parsed {
    Ok(if stamp.exists() { Some(Arc::new(project.read(path, T::parse)?)) } else { None })
}

#[derive(Default)]
pub(crate) struct DataFiles(HashMap<(TypeId, String), Entry>);

impl DataFiles {
    pub(crate) fn get<T: DataFile>(
        &mut self,
        project: &Project,
        path: &str,
    ) -> Result<Option<Arc<T>>> {
        let key = (TypeId::of::<T>(), path.to_owned());
        if !self.0.contains_key(&key) {
            let stamp = Stamp::of(project.resolve(path)?);
            self.0.insert(
                key.clone(),
                Entry { parsed: read::<T>(project, path, &stamp), stamp, read: read::<T> },
            );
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
