//! Reads a model's file and every file that it refers to.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use percent_encoding::percent_decode_str;
use riposte_world::{Error, Result, fail, files};
use xxhash_rust::xxh3::Xxh3;

use super::{Budget, container, convert_each, schema};
use crate::{Project, project::tidy};

type Bytes = Arc<Vec<u8>>;

/// A model's bytes, not yet decoded.
pub(crate) struct Source {
    pub(super) document: schema::Document,
    pub(super) buffers: Vec<Bytes>,
    /// The encoded bytes of each image that has a URI.
    pub(super) images: Vec<Option<Bytes>>,
    /// The name or index of the scene to show, if it is not the default one.
    pub(crate) scene: Option<String>,
    shown_path: PathBuf,
    /// The model's own file and then those that it refers to, by absolute path.
    pub(crate) files: Vec<(PathBuf, Bytes)>,
}

impl Source {
    /// Reads everything. Given a project, refuses to read outside it.
    pub(crate) fn open(path: &Path, within: Option<&Project>) -> Result<Self> {
        Self::open_unnamed(path, within).map_err(|error| error.in_file(path))
    }

    fn open_unnamed(path: &Path, within: Option<&Project>) -> Result<Self> {
        let bytes = Arc::new(files::read(path)?);
        let (document, binary) = container::parse(&bytes)?;
        let absolute = path.canonicalize().map_err(Error::new)?;
        let mut fetcher = Fetcher {
            folder: absolute.parent().unwrap_or(&absolute).to_owned(),
            within,
            budget: Budget::default(),
            read: HashMap::new(),
        };
        let buffers = convert_each(&document.buffers, "buffer", |index, buffer| {
            let data = match (&buffer.uri, binary) {
                // Only readers that lack the extension need a fallback.
                _ if buffer.extensions.meshopt.fallback => return Ok(Bytes::default()),
                (Some(uri), _) => fetcher.fetch(uri)?,
                (None, Some(binary)) if index == 0 => Arc::new(binary.to_vec()),
                (None, _) if is_only_compressed(&document, index) => return Ok(Bytes::default()),
                (None, _) => fail!("is missing: it has no `uri` and no binary chunk"),
            };
            if data.len() < buffer.byte_length {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
                let (name, wanted) = (name.unwrap_or("its data"), buffer.byte_length);
                fail!("{name} is cut short: it has {} of its {wanted} bytes", data.len());
            }
            Ok(data)
        })?;
        let images = convert_each(&document.images, "image", |_, image| {
            image.uri.as_deref().map(|uri| fetcher.fetch(uri)).transpose()
        })?;
        let mut files: Vec<_> = fetcher.read.into_iter().collect();
        files.sort_by(|a, b| a.0.cmp(&b.0));
        files.insert(0, (absolute, bytes.clone()));
        Ok(Self { document, buffers, images, scene: None, shown_path: path.to_owned(), files })
    }

    pub(super) fn path(&self) -> &Path {
        &self.shown_path
    }

    /// Equal for two sources exactly when they would decode to the same model.
    pub(crate) fn content_hash(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for (_, bytes) in &self.files {
            hasher.update(&bytes.len().to_le_bytes());
            hasher.update(bytes);
        }
        hasher.update(self.scene.as_deref().unwrap_or_default().as_bytes());
        hasher.digest128()
    }
}

/// Whether every view of a buffer has its real data elsewhere, compressed.
fn is_only_compressed(document: &schema::Document, buffer: usize) -> bool {
    let mut views = document.buffer_views.iter().filter(|view| view.buffer == buffer);
    views.all(|view| view.extensions.meshopt.is_some())
}

struct Fetcher<'a> {
    folder: PathBuf,
    within: Option<&'a Project>,
    budget: Budget,
    read: HashMap<PathBuf, Bytes>,
}

impl Fetcher<'_> {
    fn fetch(&mut self, uri: &str) -> Result<Bytes> {
        if let Ok(data) = data_url::DataUrl::process(uri) {
            let (bytes, _) = data.decode_to_vec().map_err(|_| Error::new("has damaged base64"))?;
            return Ok(Arc::new(bytes));
        }
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let has_scheme = relative.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || relative.starts_with('/') {
            fail!("`{uri}` is not a relative path; put the file beside the model and export again");
        }
        let path = tidy(&self.folder.join(&relative));
        if let Some(known) = self.read.get(&path) {
            return Ok(known.clone());
        }
        if let Some(project) = self.within {
            project.confine(&path).map_err(|error| error.within(&relative))?;
        }
        // The model stays the file at fault, since it is the one that the user named.
        let bytes = files::read(&path).map_err(|error| Error::new(error.renamed(&relative)))?;
        self.budget.charge(bytes.len(), 1)?;
        Ok(self.read.entry(path).or_insert(Arc::new(bytes)).clone())
    }
}
