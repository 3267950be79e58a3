use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use glam::{Affine3A, Quat};
use riposte_assets::{Assets, Model, Track, split_model_path};
use riposte_world::{Error, Result, fail};
use rustc_hash::FxHashMap;

use super::{
    Cue, anatomy::Anatomy, humanoid::Humanoid, notes::Notes, socket::unscaling, strike::fit_cues,
};
use crate::{
    Animator,
    playing::Tumbles,
    retargeting::{Mapping, Retargeted, copy_tracks, retarget},
    sampling::{LocalPose, PackedClip},
};

/// A clip, ready to play on one rig.
pub(crate) struct RigClip {
    pub(crate) name: Arc<str>,
    pub(crate) duration: f32,
    pub(crate) tracks: Vec<Track>,
    pub(crate) packed: PackedClip,
    pub(crate) cues: Vec<Cue>,
    /// See [`Retargeted::step_time`].
    pub(crate) step_time: Option<f32>,
    /// For each node, worked out if its turning ever turns an entity.
    pub(crate) tumbles: Vec<OnceLock<Tumbles>>,
}

impl RigClip {
    fn new(model: &Model, name: &str, duration: f32, moves: Retargeted, cues: Vec<Cue>) -> Self {
        Self {
            name: name.into(),
            duration,
            packed: PackedClip::new(model, &moves.tracks),
            tracks: moves.tracks,
            cues,
            step_time: moves.step_time,
            tumbles: model.nodes.iter().map(|_| OnceLock::new()).collect(),
        }
    }
}

/// A model with the notes beside it.
#[derive(Clone)]
pub(crate) struct Annotated {
    pub(crate) path: Arc<str>,
    pub(crate) model: Arc<Model>,
    pub(super) notes: Option<Arc<Notes>>,
}

impl Annotated {
    pub(super) fn load(assets: &Assets, path: &str) -> Result<Self> {
        let (model, notes_path) = (assets.model(path)?, Notes::path_for(path));
        let notes = assets.data::<Notes>(&notes_path)?;
        for clip in notes.iter().flat_map(|notes| notes.clips.keys()) {
            model.clip_named(clip).map_err(|error| error.in_file(&notes_path))?;
        }
        Ok(Self { path: path.into(), model, notes })
    }

    fn is_current(&self, assets: &Assets) -> bool {
        Self::load(assets, &self.path).is_ok_and(|now| now.is(self))
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && self.notes.as_ref().map(Arc::as_ptr) == other.notes.as_ref().map(Arc::as_ptr)
    }
}

/// The file that a clip comes from, and its name.
type ClipKey = (Arc<str>, String);

/// The clips that any game has prepared, by the model that they are for. Each has that model and its own.
#[derive(Default)]
struct Prepared(Mutex<HashMap<(Arc<str>, ClipKey), PreparedClip>>);

type PreparedClip = (Annotated, Annotated, Arc<RigClip>);

/// A model's skeleton and its clips, shared by every entity that shows it.
pub(crate) struct Rig {
    own: Annotated,
    /// Each node's parent, and `u32::MAX` for a root.
    pub(crate) parents: Vec<u32>,
    pub(crate) rest: LocalPose,
    /// The first node with each name.
    by_name: FxHashMap<String, usize>,
    /// What takes each node's scale at rest out of it.
    pub(super) unscalings: Vec<Affine3A>,
    humanoid: OnceLock<Result<Humanoid>>,
    anatomy: OnceLock<Result<Anatomy>>,
    /// Each with the model that it came from. Clips are prepared on first use.
    clips: Mutex<HashMap<ClipKey, (Annotated, Arc<RigClip>)>>,
    /// For each model that clips have come from, how this one follows it, if both are humanoids.
    mappings: Mutex<HashMap<Arc<str>, Result<Arc<Mapping>>>>,
}

impl Rig {
    fn new(own: Annotated) -> Self {
        let parents =
            own.model.nodes.iter().map(|node| node.parent.map_or(u32::MAX, |parent| parent as u32));
        let (parents, rest) = (parents.collect(), LocalPose::rest(&own.model));
        let (nodes, at_rest) = (own.model.nodes.iter(), &own.model.rest_pose.nodes);
        Self {
            by_name: nodes.enumerate().rev().map(|(index, it)| (it.name.clone(), index)).collect(),
            unscalings: at_rest.iter().map(unscaling).collect(),
            own,
            parents,
            rest,
            humanoid: OnceLock::new(),
            anatomy: OnceLock::new(),
            clips: Mutex::default(),
            mappings: Mutex::default(),
        }
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.own.model
    }

    pub(super) fn humanoid(&self) -> Result<&Humanoid> {
        self.humanoid.get_or_init(|| Humanoid::of(&self.own)).as_ref().map_err(Error::clone)
    }

    pub(super) fn anatomy(&self) -> Result<&Anatomy> {
        let fit = || Anatomy::of(self.model(), self.humanoid()?);
        self.anatomy.get_or_init(fit).as_ref().map_err(Error::clone)
    }

    /// The node with a name or, failing that, with that humanoid role.
    pub(crate) fn joint(&self, name: &str) -> Result<usize> {
        // Sockets ask on every tick, often by role, and the model's error takes long to word.
        let node = self.by_name.get(name).copied();
        match node.map_or_else(|| self.humanoid().map(|it| it.joint(name)), |it| Ok(Some(it)))? {
            Some(joint) => Ok(joint),
            None => self.model().node_named(name),
        }
    }

    /// The clip that a name stands for under an animator's settings.
    pub(crate) fn clip_for(
        &self,
        assets: &Assets,
        settings: &Animator,
        name: &str,
    ) -> Result<Arc<RigClip>> {
        let Some(other) = settings.clips.get(name).filter(|other| !other.is_empty()) else {
            return self.clip(assets, &settings.library, name);
        };
        let lends = |library: Arc<Model>| library.clip_named(other).is_ok();
        let is_lent = !settings.library.is_empty()
            && self.model().clip_named(other).is_err()
            && (self.model().clips.is_empty() || assets.model(&settings.library).is_ok_and(lends));
        let library = if is_lent { &settings.library } else { "" };
        let clip =
            self.clip(assets, library, other).map_err(|error| error.within("animator.clips"))?;
        // Without the windows of the clip that it replaces, an attack would never land.
        Ok(match self.clip(assets, &settings.library, name) {
            Ok(replaced) if clip.cues.is_empty() && !replaced.cues.is_empty() => {
                let moves = Retargeted { tracks: clip.tracks.clone(), step_time: clip.step_time };
                Arc::new(RigClip::new(
                    self.model(),
                    &clip.name,
                    clip.duration,
                    moves,
                    fit_cues(self, &replaced, &clip),
                ))
            }
            _ => clip,
        })
    }

    /// The clip that a name stands for: `FILE#NAME`, a file's first, one of the library's, or the model's own.
    pub(crate) fn clip(&self, assets: &Assets, library: &str, name: &str) -> Result<Arc<RigClip>> {
        let own_has = || self.model().clip_named(name).is_ok();
        let library_has = || Result::<_>::Ok(assets.model(library)?.clip_named(name).is_ok());
        let (file, name) = match split_model_path(name) {
            Some(split) => split,
            None if !library.is_empty() && library_has()? => (library, name),
            None if Model::is_file(name) && !own_has() => return self.first_clip(assets, name),
            None if library.is_empty() || own_has() => (&*self.own.path, name),
            None => (library, name),
        };
        let mut clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (Arc::from(file), name.to_owned());
        if let Some((_, known)) = clips.get(&key) {
            return Ok(known.clone());
        }
        let source =
            if file == &*self.own.path { self.own.clone() } else { Annotated::load(assets, file)? };
        let (shared, shared_key) =
            (assets.derived::<Prepared>(), (self.own.path.clone(), key.clone()));
        let mut shared = shared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let clip = match shared.get(&shared_key).filter(|it| it.0.is(&self.own) && it.1.is(&source))
        {
            Some((.., known)) => known.clone(),
            None => {
                let clip = Arc::new(self.prepare(&source, name)?);
                shared.insert(shared_key, (self.own.clone(), source.clone(), clip.clone()));
                clip
            }
        };
        drop(shared);
        if !Arc::ptr_eq(&source.model, self.model()) {
            // Sockets go by it, and a skeleton that is no humanoid has the axes of its like anyway.
            self.mapping(&source).ok();
        }
        clips.insert(key, (source, clip.clone()));
        Ok(clip)
    }

    fn first_clip(&self, assets: &Assets, file: &str) -> Result<Arc<RigClip>> {
        match assets.model(file)?.clips.first() {
            Some(clip) => self.clip(assets, "", &format!("{file}#{}", clip.name)),
            None => fail!("`{file}` has no clips"),
        }
    }

    fn mapping(&self, source: &Annotated) -> Result<Arc<Mapping>> {
        let mut mappings = self.mappings.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || Mapping::new(source, &self.own).map(Arc::new);
        mappings.entry(source.path.clone()).or_insert_with(make).clone()
    }

    /// Turns a joint's axes into those of its counterpart in a library, once a clip has come from that.
    pub(crate) fn axes_in(&self, library: &str, joint: usize) -> Quat {
        let mappings = self.mappings.lock().unwrap_or_else(PoisonError::into_inner);
        match mappings.get(library) {
            Some(Ok(mapping)) => mapping.counterpart_axes(joint),
            _ => Quat::IDENTITY,
        }
    }

    fn prepare(&self, source: &Annotated, name: &str) -> Result<RigClip> {
        let is_own = source.path == self.own.path;
        let name_file = |error: Error| if is_own { error } else { error.within(&source.path) };
        let clip = &source.model.clips[source.model.clip_named(name).map_err(name_file)?];
        let as_it_is = match Arc::ptr_eq(&source.model, self.model()) {
            true => Some(clip.tracks.clone()),
            false => copy_tracks(clip, &source.model, self.model()),
        };
        let moves = match as_it_is {
            Some(tracks) => Retargeted { tracks, step_time: None },
            None => retarget(clip, &*self.mapping(source)?),
        };
        let marks = source.notes.as_ref().and_then(|notes| notes.clips.get(name));
        let cues = marks.map(|marks| marks.cues(clip.duration)).unwrap_or_default();
        Ok(RigClip::new(self.model(), name, clip.duration, moves, cues))
    }

    fn is_current(&self, assets: &Assets) -> bool {
        let clips = self.clips.lock().unwrap_or_else(PoisonError::into_inner);
        self.own.is_current(assets) && clips.values().all(|(source, _)| source.is_current(assets))
    }
}

/// The rig of each model in use.
#[derive(Clone, Default)]
pub(crate) struct Rigs {
    by_path: HashMap<Arc<str>, Arc<Rig>>,
    generation: u64,
}

impl Rigs {
    pub(crate) fn evict_unused_clips(assets: &Assets) {
        let prepared = assets.derived::<Prepared>();
        let mut clips = prepared.0.lock().unwrap_or_else(PoisonError::into_inner);
        clips.retain(|_, (.., clip)| Arc::strong_count(clip) > 1);
    }

    pub(crate) fn get(&mut self, assets: &Assets, path: &Arc<str>) -> Result<Arc<Rig>> {
        if std::mem::replace(&mut self.generation, assets.generation()) != self.generation {
            self.by_path.retain(|_, rig| rig.is_current(assets));
        }
        if let Some(known) = self.by_path.get(path) {
            return Ok(known.clone());
        }
        let rig = Arc::new(Rig::new(Annotated::load(assets, path)?));
        self.by_path.insert(path.clone(), rig.clone());
        Ok(rig)
    }
}
