//! Reads the files that a model refers to.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use riposte_world::{Error, Result, files};

use super::Budget;
use crate::{Project, project::tidy};

pub(crate) type Bytes = Arc<Vec<u8>>;

pub(crate) struct LinkedFiles<'a> {
    folder: PathBuf,
    within: Option<&'a Project>,
    budget: Budget,
    pub(super) read: BTreeMap<PathBuf, Bytes>,
}

impl<'a> LinkedFiles<'a> {
    /// `model` is absolute. Given a project, nothing outside it is read.
    pub(super) fn of(model: &Path, within: Option<&'a Project>) -> Self {
        let folder = model.parent().unwrap_or(model).to_owned();
        Self { folder, within, budget: Budget::default(), read: BTreeMap::new() }
    }

    /// Where a path from the model's folder leads, if that may be read.
    pub(crate) fn resolve(&self, relative: &str) -> Result<PathBuf> {
        let has_scheme = relative.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || relative.starts_with('/') {
            return Err(Error::new(format!(
                "`{relative}` is not a relative path; put the file beside the model and export again"
            )));
        }
        let path = tidy(&self.folder.join(relative));
        if let Some(project) = self.within {
            project.confine(&path).map_err(|error| error.within(relative))?;
        }
        Ok(path)
    }

    pub(crate) fn fetch(&mut self, relative: &str) -> Result<Bytes> {
        let path = self.resolve(relative)?;
        if let Some(known) = self.read.get(&path) {
            return Ok(known.clone());
        }
        // The model stays the file at fault, since it is the one that the user named.
        let bytes = files::read(&path).map_err(|error| Error::new(error.renamed(relative)))?;
        self.budget.charge(bytes.len(), 1)?;
        Ok(self.read.entry(path).or_insert(Arc::new(bytes)).clone())
    }
}
