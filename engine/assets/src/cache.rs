use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
};

use riposte_world::{Error, Resources, Result};

use crate::{
    ImportSettings, Material, MaterialFile, Model, Project, Shape,
    data::{DataFile, DataFiles},
    decoding::{Progress, Source},
    split_model_path,
    stamp::Stamp,
};

/// Whether to wait for a model that is not loaded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    /// Load it now. A simulation always does, so that it repeats exactly.
    Wait,
    /// Start another thread on it, and carry on without it.
    InBackground,
}

/// A project's loaded assets. Clones share them, across threads too.
#[derive(Clone)]
pub struct Assets {
    project: Arc<Project>,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Default)]
struct Cache {
    by_path: HashMap<String, Entry>,
    by_content: HashMap<u128, Weak<Model>>,
    shapes: HashMap<String, Weak<Model>>,
    data: DataFiles,
    /// Dropped at any edit, since each depends on several files.
    materials: HashMap<String, Arc<Material>>,
    /// What stands in for some materials' files.
    material_drafts: HashMap<String, Arc<MaterialFile>>,
    in_background: Vec<String>,
    decoding: BTreeMap<String, Arc<Progress>>,
    notices: Vec<Error>,
    /// Why each file that a picture has gone without could not be read.
    unshown: HashMap<String, Error>,
    generation: u64,
    /// For each file that has been edited, the generation that its latest edit began.
    versions: HashMap<String, u64>,
    models_read: u64,
    derived: Resources,
}

impl Cache {
    fn note_edit(&mut self, path: &str) {
        self.generation += 1;
        self.materials.clear();
        self.versions.insert(path.to_owned(), self.generation);
    }
}

struct Entry {
    model: Result<Arc<Model>>,
    read_from: Vec<Stamp>,
}

impl Assets {
    /// An empty cache.
    pub fn new(project: Project) -> Self {
        Self { project: Arc::new(project), cache: Arc::default() }
    }

    /// The project whose files these are.
    pub fn project(&self) -> &Project {
        &self.project
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The model at a path in the project, loaded if need be. A path may end in `#` and the name or
    /// index of one of the file's scenes.
    pub fn model(&self, path: &str) -> Result<Arc<Model>> {
        let known = self.cache().by_path.get(path).map(|entry| entry.model.clone());
        known.unwrap_or_else(|| self.load(path))
    }

    /// Of threads that race to read a model, the first wins. A second copy would pass for a reload,
    /// and disturb a game that has started with the first.
    fn load(&self, path: &str) -> Result<Arc<Model>> {
        let mut read_from = Vec::new();
        let model = self.read(path, &mut read_from).map_err(|error| self.project.shorten(error));
        let mut cache = self.cache();
        cache.models_read += u64::from(!cache.by_path.contains_key(path));
        cache.by_path.entry(path.to_owned()).or_insert(Entry { model, read_from }).model.clone()
    }

    /// As [`model`](Self::model), but none while it loads in the background.
    pub fn request_model(&self, path: &str, loading: Loading) -> Option<Result<Arc<Model>>> {
        if loading == Loading::InBackground && !self.cache().by_path.contains_key(path) {
            self.reload_in_background(path);
            return None;
        }
        Some(self.model(path))
    }

    /// Reads a model again. If that fails where it once worked, the old model stays, with a notice.
    pub(crate) fn reload(&self, path: &str) -> Result<Arc<Model>> {
        let mut read_from = Vec::new();
        let loaded = self.read(path, &mut read_from).map_err(|error| self.project.shorten(error));
        let mut cache = self.cache();
        if cache.by_path.contains_key(path) {
            cache.note_edit(path);
        }
        let model = match (loaded, cache.by_path.remove(path)) {
            (Err(error), Some(Entry { model: Ok(old), read_from: before })) => {
                cache.notices.push(error);
                read_from = before.into_iter().map(|stamp| stamp.renewed()).collect();
                Ok(old)
            }
            (loaded, _) => loaded,
        };
        cache.by_path.insert(path.to_owned(), Entry { model: model.clone(), read_from });
        cache.models_read += 1;
        model
    }

    fn read(&self, path: &str, read_from: &mut Vec<Stamp>) -> Result<Arc<Model>> {
        let (file, scene) =
            split_model_path(path).map_or((path, None), |(file, scene)| (file, Some(scene)));
        let file = self.project.resolve(file)?;
        // Stamped before it is read, so that a write during the read is noticed.
        read_from.push(Stamp::of(file.clone()));
        read_from.push(Stamp::of(file.with_extension(ImportSettings::EXTENSION)));
        // A missing buffer or image that turns up later changes its folder.
        let folder = file.parent().map(|folder| Stamp::of(folder.to_owned()));
        let mut source = Source::open(&file, Some(&self.project))
            .inspect_err(|_| read_from.extend(folder.clone()))?;
        read_from.extend(folder.filter(|_| source.lacks_files()));
        source.scene = scene.map(str::to_owned);
        read_from.extend(source.files[1..].iter().map(|(file, _)| Stamp::of(file.clone())));
        self.decode(&source, path)
    }

    /// Decodes a source, unless a model with the same content is in memory.
    pub(crate) fn decode(&self, source: &Source, label: &str) -> Result<Arc<Model>> {
        let hash = source.content_hash();
        if let Some(known) = self.cache().by_content.get(&hash).and_then(Weak::upgrade) {
            return Ok(known);
        }
        let progress = self.cache().decoding.entry(label.to_owned()).or_default().clone();
        let decoded = source.decode(&progress);
        let mut cache = self.cache();
        cache.decoding.remove(label);
        let model = Arc::new(decoded?);
        cache.by_content.retain(|_, model| model.strong_count() > 0);
        cache.by_content.insert(hash, Arc::downgrade(&model));
        cache
            .notices
            .extend(model.warnings.iter().map(|warning| Error::new(warning).in_file(label)));
        Ok(model)
    }

    fn reload_in_background(&self, path: &str) {
        let mut cache = self.cache();
        if cache.in_background.iter().any(|loading| loading == path) {
            return;
        }
        cache.in_background.push(path.to_owned());
        let (assets, path) = (self.clone(), path.to_owned());
        thread::spawn(move || {
            // The outcome reaches its users through the cache.
            assets.reload(&path).ok();
            assets.cache().in_background.retain(|loading| *loading != path);
        });
    }

    /// A small text file of the project, parsed; none if there is no such file.
    pub fn data<T: DataFile>(&self, path: &str) -> Result<Option<Arc<T>>> {
        self.cache().data.text(&self.project, path)
    }

    /// Has [`data`](Self::data) give some content in place of a file's, until that is edited. Call it before any game starts.
    pub fn stand_in<T: DataFile>(&self, path: &str, content: T) -> Result<()> {
        self.cache().data.stand_in(&self.project, path, content)
    }

    /// As [`required`](Self::required), for a file that is not text.
    pub fn binary<T: crate::BinaryFile>(&self, path: &str) -> Result<Arc<T>> {
        let parsed = self.cache().data.binary(&self.project, path);
        parsed?.ok_or_else(|| self.project.missing(path))
    }

    /// What lies in a folder, which need not exist. A file that comes or goes there counts as an edit.
    pub fn listing(&self, path: &str) -> Result<Arc<crate::Listing>> {
        self.cache().data.listing(&self.project, path)
    }

    /// For a file that only a picture needs. What is wrong with it becomes a notice, once.
    pub fn for_show<T: crate::BinaryFile>(&self, path: &str) -> Option<Arc<T>> {
        if path.is_empty() {
            return None;
        }
        let parsed = self.cache().data.binary(&self.project, path);
        let mut cache = self.cache();
        if let Ok(Some(file)) = parsed {
            cache.unshown.remove(path);
            return Some(file);
        }
        let known = cache.unshown.get(path).cloned();
        let error = parsed.err().or(known.clone()).unwrap_or_else(|| self.project.missing(path));
        if known.as_ref() != Some(&error) {
            cache.unshown.insert(path.into(), error.clone());
            cache.notices.push(error);
        }
        None
    }

    /// As [`data`](Self::data), for a file that must exist.
    pub fn required<T: DataFile>(&self, path: &str) -> Result<Arc<T>> {
        self.data(path)?.ok_or_else(|| self.project.missing(path))
    }

    /// A material's file, with its pictures and its shader.
    pub fn material(&self, path: &str) -> Result<Arc<Material>> {
        if let Some(known) = self.cache().materials.get(path) {
            return Ok(known.clone());
        }
        let draft = self.cache().material_drafts.get(path).cloned();
        let file = draft.map_or_else(|| self.required(path), Ok)?;
        let material = file.load(self).map_err(|error| error.in_file(path))?;
        Ok(self.cache().materials.entry(path.into()).or_insert(material.into()).clone())
    }

    /// Has materials that an editor has not saved stand in for their files. Others no longer do.
    pub fn set_material_drafts(&self, drafts: HashMap<String, Arc<MaterialFile>>) {
        let mut cache = self.cache();
        let old = std::mem::replace(&mut cache.material_drafts, drafts.clone());
        for path in
            old.keys().chain(drafts.keys()).filter(|path| old.get(*path) != drafts.get(*path))
        {
            cache.note_edit(path);
        }
    }

    /// Reads again whatever has changed on disk: data files now, and models in the background.
    pub fn reload_changed(&self) {
        let outcomes = self.cache().data.reload_changed(&self.project);
        for outcome in outcomes {
            match outcome {
                Ok(path) => self.cache().note_edit(&path),
                Err(error) => self.cache().notices.push(error),
            }
        }
        let is_stale = |(_, entry): &(&String, &Entry)| entry.read_from.iter().any(Stamp::is_stale);
        let stale: Vec<String> =
            self.cache().by_path.iter().filter(is_stale).map(|(path, _)| path.clone()).collect();
        stale.iter().for_each(|path| self.reload_in_background(path));
    }

    /// The models that are loading, each with how far it has come, from 0 to 1.
    pub fn in_progress(&self) -> BTreeMap<String, f32> {
        let cache = self.cache();
        let waiting = cache.in_background.iter().map(|path| (path.clone(), 0.0));
        waiting
            .chain(
                cache.decoding.iter().map(|(path, progress)| (path.clone(), progress.fraction())),
            )
            .collect()
    }

    /// The warnings and failed reloads since the last call.
    pub fn take_notices(&self) -> Vec<Error> {
        std::mem::take(&mut self.cache().notices)
    }

    /// A number that grows whenever a file that has been read has changed. Reading one for the first
    /// time does not count, so a game does not depend on what others have loaded before it.
    pub fn generation(&self) -> u64 {
        self.cache().generation
    }

    /// The same for one file: 0 until it is edited, and larger after each edit.
    pub fn version(&self, path: &str) -> u64 {
        self.cache().versions.get(path).copied().unwrap_or(0)
    }

    /// Drops the models and other binary files that nothing else holds. They are read again if needed.
    pub fn evict_unused(&self) {
        self.evict_models(|_| true);
        let mut cache = self.cache();
        cache.materials.clear();
        cache.data.evict_unused();
    }

    /// The same for the models at some paths.
    pub fn evict_models(&self, counts: impl Fn(&str) -> bool) {
        let mut cache = self.cache();
        // Files with the same content share a model.
        let mut paths = HashMap::<_, usize>::new();
        for model in cache.by_path.values().flat_map(|entry| &entry.model) {
            *paths.entry(Arc::as_ptr(model)).or_default() += 1;
        }
        let is_unused = |model: &Arc<Model>| Arc::strong_count(model) == paths[&Arc::as_ptr(model)];
        let unused = cache
            .by_path
            .iter()
            .filter(|(path, it)| counts(path) && it.model.as_ref().is_ok_and(is_unused));
        for path in Vec::from_iter(unused.map(|(path, _)| path.clone())) {
            cache.by_path.remove(&path);
        }
    }

    /// How many times a model has been read.
    pub fn models_read(&self) -> u64 {
        self.cache().models_read
    }

    /// Where a system keeps what it has worked out from these assets, for every game that uses them.
    pub fn derived<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.cache().derived.get_or_insert_with(Arc::<T>::default).clone()
    }

    pub(crate) fn shape(&self, shape: &Shape) -> Arc<Model> {
        let mut cache = self.cache();
        let key = format!("{shape:?}");
        cache.shapes.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            if cache.shapes.len() == cache.shapes.capacity() {
                cache.shapes.retain(|_, model| model.strong_count() > 0);
            }
            let model = Arc::new(shape.to_model());
            cache.shapes.insert(key, Arc::downgrade(&model));
            model
        })
    }
}
