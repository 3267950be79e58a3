//! The content of a `*.save.json` file: what play has changed in a scene.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use riposte_ai::Memory;
use riposte_animation::Bookmark;
use riposte_combat::SavedFighter;
use riposte_dialogue::SavedDialogue;
use riposte_physics::Momentum;
use riposte_script::{SavedTable, SavedTween};
use riposte_world::{EntityId, Sound, Transform, WallTime, json::is_default};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

pub(super) const VERSION: u64 = 2;

/// A component's fields, or some of them.
pub(super) type Fields = Map<String, Value>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    pub(super) version: u64,
    /// The project's own number for it.
    pub(super) save_version: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) time: Option<WallTime>,
    pub(super) played_ticks: u64,
    pub(super) scene: String,
    /// Whether it holds every entity as spawned, since the scene's file was gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_whole: bool,
    /// Of the scene and the scripts as they were, to tell whether the game has been patched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) digest: Option<String>,
    /// The moves of files that its paths already follow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) moves: Vec<String>,
    pub(super) spawn_count: u64,
    pub(super) random: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) music: Option<Sound>,
    /// Those that scripts have defined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) actions: Vec<(String, Value)>,
    #[serde(default)]
    pub(super) data: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tables: Vec<SavedTable>,
    #[serde(default)]
    pub(super) dialogue: Talking,
    pub(super) entities: BTreeMap<EntityId, Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) subscenes: BTreeMap<EntityId, SavedSubscene>,
}

/// What play has done to a subscene, by the id of the entity that holds it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedSubscene {
    pub(super) scene: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_here: bool,
    /// The entities that were not below the holder when it went. They are the world's own from then on.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) departed: BTreeSet<EntityId>,
    /// While it is here, only what has found no place.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) entities: BTreeMap<EntityId, Record>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Talking {
    pub(super) state: SavedDialogue,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) speaker: Option<EntityId>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_shown: bool,
}

/// What play has done to one entity. One that it has done nothing to has no record.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Record {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) spawned: Option<Spawn>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) despawned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    /// Null for one that play has taken from its parent.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "present")]
    pub(super) parent: Option<Option<EntityId>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) added_tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) removed_tags: Vec<String>,
    /// Components that it did not have, with the fields that are not at their defaults.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) added: BTreeMap<String, Fields>,
    /// Components that it had, with the fields that differ.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) changed: BTreeMap<String, Fields>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) removed: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) settled: Settled,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) space: Option<Space>,
    /// Its script's path, if that had started.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) script: Option<String>,
    /// That script's saved fields, where they are not as they started.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) fields: Fields,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) tweens: Vec<SavedTween>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) momentum: Option<Momentum>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) animation: Option<Bookmark>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) fighter: Option<SavedFighter>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) brain: Option<Memory>,
}

/// Tells a null from a field that is left out.
fn present<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Option<EntityId>>, D::Error> {
    Option::deserialize(value).map(Some)
}

/// How play has made an entity.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Spawn {
    /// Lower for an older one.
    pub(super) order: usize,
    /// None if it was made empty.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) prefab: Option<String>,
    /// The fields of the prefab's transform that were given.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) placement: Fields,
}

/// The authored place of something that has only come to rest there. If a patch moves it, it moves.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settled {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) position: Option<Vec3>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) rotation: Option<Quat>,
}

/// What the transform that play has given an entity is relative to, for when a patch gives it another parent.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Space {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) parent: Option<EntityId>,
    /// In the world.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) transform: Transform,
}

impl Record {
    /// Whether a player would miss anything if it were left out.
    pub(super) fn has_progress(&self) -> bool {
        let has_moved = |field: &String| match field.as_str() {
            "position" => self.settled.position.is_none(),
            "rotation" => self.settled.rotation.is_none(),
            _ => true,
        };
        self.spawned.is_some()
            || self.despawned
            || self.name.is_some()
            || self.parent.is_some()
            || !(self.added_tags.is_empty() && self.removed_tags.is_empty())
            || !(self.added.is_empty() && self.removed.is_empty() && self.fields.is_empty())
            || self.changed.iter().any(|(name, it)| name != "transform" || it.keys().any(has_moved))
            || self.fighter.as_ref().is_some_and(SavedFighter::has_progress)
            || self.brain.as_ref().is_some_and(Memory::has_progress)
    }

    /// Takes over what an earlier load could not restore, where play has put nothing newer.
    pub(super) fn carry(&mut self, left: &Self) {
        for (name, fields) in &left.added {
            fill(self.added.entry(name.clone()).or_default(), fields);
        }
        for (name, fields) in &left.changed {
            let own = self.added.get_mut(name);
            fill(own.unwrap_or_else(|| self.changed.entry(name.clone()).or_default()), fields);
        }
        if let Some(animation) = &left.animation {
            self.animation.get_or_insert_default().carry(animation);
        }
        for (name, value) in &left.fields {
            self.fields.entry(name).or_insert_with(|| value.clone());
        }
        self.despawned |= left.despawned;
        self.name = self.name.take().or_else(|| left.name.clone());
        self.parent = self.parent.take().or_else(|| left.parent.clone());
        self.added_tags.extend_from_slice(&left.added_tags);
        self.removed_tags.extend_from_slice(&left.removed_tags);
        self.removed.extend_from_slice(&left.removed);
        if left.fighter.is_some() && !self.fighter.as_ref().is_some_and(SavedFighter::has_progress)
        {
            self.fighter.clone_from(&left.fighter);
        }
        if left.brain.is_some() && !self.brain.as_ref().is_some_and(Memory::has_progress) {
            self.brain.clone_from(&left.brain);
        }
    }
}

/// Adds the entries that are not there, at every level.
pub(super) fn fill(fields: &mut Fields, more: &Fields) {
    for (name, value) in more {
        match (fields.get_mut(name), value) {
            (None, _) => drop(fields.insert(name.clone(), value.clone())),
            (Some(Value::Object(inner)), Value::Object(more)) => fill(inner, more),
            _ => {}
        }
    }
}
