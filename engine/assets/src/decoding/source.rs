//! Reads a model's file, its settings and every file that it refers to, and decodes them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use riposte_world::{Error, Result, fail, files};
use xxhash_rust::xxh3::Xxh3;

use super::{Bytes, LinkedFiles, Progress, check_drawn_size, detail, name_clips};
use crate::{ImportSettings, Model, Project, fbx, gltf, has_extension};

enum Content {
    Gltf(Box<gltf::File>),
    Fbx(fbx::File),
}

/// A model's bytes, not yet decoded.
pub(crate) struct Source {
    content: Content,
    settings: ImportSettings,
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
        if bytes.starts_with(b"version https://git-lfs") {
            fail!("is a Git LFS pointer, not a model; run `git lfs pull`");
        }
        let absolute = path.canonicalize().map_err(Error::new)?;
        let mut linked = LinkedFiles::of(&absolute, within);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let content = if has_extension(&name, "fbx") || has_extension(&name, "obj") {
            Content::Fbx(fbx::File::open(&bytes, &name, &mut linked)?)
        } else {
            Content::Gltf(Box::new(gltf::File::open(&bytes, &mut linked)?))
        };
        let settings = ImportSettings::beside(path, within)?;
        let files = [(absolute, bytes)].into_iter().chain(linked.read).collect();
        Ok(Self { content, settings, scene: None, shown_path: path.to_owned(), files })
    }

    /// Whether it does without a file that it names.
    pub(crate) fn lacks_files(&self) -> bool {
        matches!(&self.content, Content::Fbx(file) if file.lacks_files())
    }

    /// Equal for two sources exactly when they would decode to the same model.
    pub(crate) fn content_hash(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for (_, bytes) in &self.files {
            hasher.update(&bytes.len().to_le_bytes());
            hasher.update(bytes);
        }
        hasher.update(format!("{:?}", (&self.scene, &self.settings)).as_bytes());
        hasher.digest128()
    }

    pub(crate) fn decode(&self, progress: &Progress) -> Result<Model> {
        self.decode_unnamed(progress).map_err(|error| error.in_file(&self.shown_path))
    }

    fn decode_unnamed(&self, progress: &Progress) -> Result<Model> {
        let mut model = match (&self.content, self.scene.as_deref()) {
            (Content::Gltf(file), scene) => file.decode(scene, progress)?,
            (Content::Fbx(file), None) => file.decode(progress)?,
            (Content::Fbx(_), Some(scene)) => fail!("has no scene `{scene}`"),
        };
        check_drawn_size(&model)?;
        name_clips(&mut model.clips);
        self.settings.apply(&mut model)?;
        model.primitives.par_iter_mut().for_each(|it| it.detail_levels = detail::levels(it));
        Ok(model)
    }
}

/// The buffers, images and material libraries that a model of a project reads.
pub fn linked_files(project: &Project, model: &str) -> Result<Vec<String>> {
    let source = Source::open(&project.find(model)?, Some(project));
    let source = source.map_err(|error| project.shorten(error))?;
    Ok(source.files[1..].iter().filter_map(|(file, _)| project.relative(file)).collect())
}
