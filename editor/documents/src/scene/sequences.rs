//! Scrubbing a sequence in the preview, and turning what is then done to the scene into keys.

use std::sync::Arc;

use riposte_kinds::FileKind;
use riposte_sim::{Sequence, SequencePlayer};
use riposte_world::EntityId;
use serde_json::{Value, json};

use crate::{
    Gesture, OpenProject,
    documents::{Draft, FieldChange, UndoTarget, json_path},
};

/// The current sequence, held at a time.
#[derive(Clone)]
pub struct Scrub {
    /// The entity that plays it.
    pub owner: EntityId,
    pub sequence: Arc<Sequence>,
    pub time: f32,
    /// Whether a change to a field with no track makes one.
    pub is_recording: bool,
}

impl PartialEq for Scrub {
    fn eq(&self, other: &Self) -> bool {
        self.owner == other.owner
            && self.time == other.time
            && Arc::ptr_eq(&self.sequence, &other.sequence)
    }
}

/// A time in its file form, to the millisecond.
pub fn seconds(time: f32) -> Value {
    json!((f64::from(time) * 1e3).round() / 1e3)
}

/// Gives a track a key at a time, or that key another value. Returns its place.
pub fn set_key(track: &mut Value, time: f32, value: Value) -> usize {
    let time_of = |key: &Value| key["time"].as_f64().unwrap_or_default() as f32;
    let mut keys = track["keys"].as_array().cloned().unwrap_or_default();
    let place =
        keys.iter().position(|key| (time_of(key) - time).abs() < 1e-3).unwrap_or_else(|| {
            let place = keys.iter().position(|key| time_of(key) > time).unwrap_or(keys.len());
            keys.insert(place, json!({ "time": seconds(time) }));
            place
        });
    json_path::set(&mut keys[place], &["value"], Some(value));
    json_path::set(track, &["keys"], Some(keys.into()));
    place
}

impl OpenProject {
    /// The entity that plays a sequence: one at or above the selection, or else the first.
    pub fn player_of(&self, path: &str) -> Option<EntityId> {
        let world = &self.preview.sim.world;
        let selected = self
            .selection
            .primary()
            .and_then(|id| self.entity(id))
            .into_iter()
            .flat_map(|it| world.lineage(it));
        let plays = |entity: &_| {
            world.ecs.get::<&SequencePlayer>(*entity).is_ok_and(|it| *it.file == *path)
        };
        world.id(selected.chain(world.in_order::<&SequencePlayer>()).find(plays)?)
    }

    /// What a track calls an entity. Below the owner that is its name, so that copies can share the
    /// sequence. Elsewhere it is its id, which a new name does not change.
    pub fn track_target(&self, owner: &EntityId, id: &EntityId) -> String {
        let (world, Some(owner), Some(entity)) =
            (&self.preview.sim.world, self.entity(owner), self.entity(id))
        else {
            return id.to_string();
        };
        let name =
            if entity == owner { String::new() } else { world.name(entity).unwrap_or_default() };
        let is_below = world.lineage(entity).any(|above| above == owner);
        if is_below && Sequence::find(world, owner, &name) == Ok(entity) {
            name
        } else {
            id.to_string()
        }
    }

    /// A field's value as the scene has it, with no sequence.
    pub fn authored_value(&self, id: &EntityId, field: &str) -> Option<Value> {
        let (component, field) = field.split_once('.')?;
        let own = json_path::get_in(&self.record(id)?.components, &[component, field]);
        own.or(self.registry.get(component).ok()?.defaults().get(field)).cloned()
    }

    /// The place of the scrubbed sequence's track for a field.
    fn track_for(&self, scrub: &Scrub, change: &FieldChange) -> Option<usize> {
        let (world, owner) = (&self.preview.sim.world, self.entity(&scrub.owner)?);
        let is_its = |track: &riposte_sim::Track| {
            track.field == change.field
                && Sequence::find(world, owner, &track.target).ok() == self.entity(&change.entity)
        };
        scrub.sequence.tracks.iter().rposition(is_its)
    }

    /// What a draft does, if that is meant for the scrubbed sequence. A change to a keyed field always
    /// is, since the scene's own value is not on show.
    pub(super) fn as_keys(&self, draft: &Draft) -> Option<Vec<FieldChange>> {
        let (scrub, changes) = (self.preview.scrub.as_ref()?, draft.field_changes()?);
        let is_own =
            |it: &FieldChange| it.field.starts_with("sequence.") && it.entity == scrub.owner;
        let is_meant =
            scrub.is_recording || changes.iter().any(|it| self.track_for(scrub, it).is_some());
        (is_meant && !changes.iter().any(is_own)).then(|| changes.to_vec())
    }

    pub(super) fn set_keys(&mut self, changes: Vec<FieldChange>, gesture: Option<Gesture>) -> bool {
        let (Some(mut scrub), Some(document)) =
            (self.preview.scrub.clone(), self.documents.data[FileKind::Sequence].current())
        else {
            return false;
        };
        let mut content = document.content().clone();
        for change in changes {
            let place = self.track_for(&scrub, &change).unwrap_or_else(|| {
let mut track = json!({ "target": self.track_target(&scrub.owner, &change.entity), "field": change.field });
// A new track starts from what the scene has.
if let Some(first) = self.authored_value(&change.entity, &change.field) { set_key(&mut track, 0.0, first); }
json_path::push(&mut content, &["tracks"], track)
});
            set_key(&mut content["tracks"][place], scrub.time, change.value);
        }
        let Some(sequence) = self.log.check(riposte_assets::DataFile::parse(&content.to_string()))
        else {
            return false;
        };
        scrub.sequence = Arc::new(sequence);
        self.preview.scrub = Some(scrub);
        if let Some(document) = self.documents.data[FileKind::Sequence].current_mut() {
            document.push("Set a key", content, gesture);
        }
        self.undo_target = UndoTarget::Data(FileKind::Sequence);
        self.follow_documents();
        true
    }

    /// For an edit that goes by where things are, which must be where the scene has them.
    pub(super) fn stop_scrubbing(&mut self) {
        if self.preview.scrub.take().is_some() {
            self.follow_documents();
        }
    }
}
