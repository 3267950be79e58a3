use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use glam::{Affine3A, Quat};
use riposte_assets::{Assets, Model, Track, split_model_path};
use riposte_world::{Error, Result};
use rustc_hash::FxHashMap;

use super::{
    Cue,
    humanoid::Humanoid,
    notes::Notes,
    retarget::{counterpart_axes, retarget},
    socket::unscaling,
};
use crate::sampling::{LocalPose, PackedClip};

/// A clip, ready to play on one rig.
pub(crate) struct RigClip {
    pub(crate) name: Arc<str>,
    pub(crate) duration: f32,
    pub(crate) tracks: Vec<Track>,
    pub(crate) packed: PackedClip,
    pub(crate) cues: Vec<Cue>,
}

/// A model with the notes beside it.
#[derive(Clone)]
pub(super) struct Annotated {
    pub(super) path: Arc<str>,
    pub(super) model: Arc<Model>,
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
    /// Each with the model that it came from. Clips are prepared on first use.
    clips: Mutex<HashMap<ClipKey, (Annotated, Arc<RigClip>)>>,
    /// For each model that clips have come from, what turns each node's axes into that model's.
    axes: Mutex<HashMap<Arc<str>, Vec<Quat>>>,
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
            clips: Mutex::default(),
            axes: Mutex::default(),
        }
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.own.model
    }

    fn humanoid(&self) -> Result<&Humanoid> {
        self.humanoid.get_or_init(|| Humanoid::of(&self.own)).as_ref().map_err(Error::clone)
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

    /// The clip that a name stands for: `FILE#NAME`, one of the library's, or the model's own.
    pub(crate) fn clip(&self, assets: &Assets, library: &str, name: &str) -> Result<Arc<RigClip>> {
        let own_has = || self.model().clip_named(name).is_ok();
        let (file, name) = match split_model_path(name) {
            Some(split) => split,
            None if library.is_empty() => (&*self.own.path, name),
            None if assets.model(library)?.clip_named(name).is_err() && own_has() => {
                (&*self.own.path, name)
            }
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
            let mut axes = self.axes.lock().unwrap_or_else(PoisonError::into_inner);
            // A skeleton that is no humanoid can share clips only with its like, whose axes it has.
            let find = || counterpart_axes(&source, &self.own).unwrap_or_default();
            axes.entry(source.path.clone()).or_insert_with(find);
        }
        clips.insert(key, (source, clip.clone()));
        Ok(clip)
    }

    /// Turns a joint's axes into those of its counterpart in a library, once a clip has come from that.
    pub(crate) fn axes_in(&self, library: &str, joint: usize) -> Quat {
        let axes = self.axes.lock().unwrap_or_else(PoisonError::into_inner);
        axes.get(library).and_then(|it| it.get(joint).copied()).unwrap_or_default()
    }

    fn prepare(&self, source: &Annotated, name: &str) -> Result<RigClip> {
        let clip = &source.model.clips[source.model.clip_named(name)?];
        let tracks = match Arc::ptr_eq(&source.model, self.model()) {
            true => clip.tracks.clone(),
            false => retarget(clip, source, &self.own)?,
        };
        let marks = source.notes.as_ref().and_then(|notes| notes.clips.get(name));
        Ok(RigClip {
            name: name.into(),
            duration: clip.duration,
            packed: PackedClip::new(self.model(), &tracks),
            cues: marks.map(|marks| marks.cues(clip.duration)).unwrap_or_default(),
            tracks,
        })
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
