//! Adding tracks and keys, and saying what a track is for.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_documents::{documents::json_path, scene::sequences::set_key};
use riposte_sim::{Sequence, Track, TrackKind};
use riposte_world::{Camera, EntityId};
use serde_json::{Value, json};

use super::{Editing, SequencePane};
use crate::widgets;

pub(super) const KINDS: [(TrackKind, &str, &str); 5] = [
    (TrackKind::Camera, icons::VIDEO_CAMERA, "Camera cuts"),
    (TrackKind::Clip, icons::PERSON_SIMPLE_RUN, "Clips"),
    (TrackKind::Sound, icons::SPEAKER_HIGH, "Sounds"),
    (TrackKind::Subtitle, icons::SUBTITLES, "Subtitles"),
    (TrackKind::Event, icons::LIGHTNING, "Events"),
];

impl Editing<'_> {
    /// The entity that a track or a cut means by a name.
    pub(super) fn find(&self, name: &str) -> Option<EntityId> {
        let world = &self.workspace.preview.sim.world;
        world.id(Sequence::find(world, world.entity(self.owner)?, name).ok()?)
    }

    /// What the user calls that entity.
    pub(super) fn label(&self, name: &str) -> String {
        self.find(name)
            .and_then(|id| self.workspace.record(&id))
            .map_or(name, |it| it.label())
            .into()
    }

    pub(super) fn title(&self, track: &Track) -> String {
        let what = KINDS
            .iter()
            .find(|it| it.0 == track.kind)
            .map_or(track.field.trim_start_matches("transform."), |it| it.2);
        match track.kind {
            TrackKind::Camera | TrackKind::Subtitle => what.into(),
            _ => format!("{}: {what}", self.label(&track.target)),
        }
    }

    /// The scene's cameras, each with what a cut calls it.
    pub(super) fn cameras(&self) -> Vec<(String, String)> {
        let world = &self.workspace.preview.sim.world;
        let ids = world.in_order::<&Camera>().into_iter().filter_map(|it| world.id(it));
        // An empty name is the game's camera.
        ids.map(|id| {
            (
                self.label(id.as_str()),
                Some(self.workspace.track_target(self.owner, &id))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(".".into()),
            )
        })
        .collect()
    }

    /// What a new key of a track starts with.
    fn first_value(&self, track: &Track, time: f32) -> Value {
        let (workspace, target) = (self.workspace, self.find(&track.target));
        match track.kind {
            TrackKind::Field => {
                let keyed = track
                    .field_in(&workspace.registry)
                    .ok()
                    .and_then(|(_, field)| track.value_at(field, time));
                keyed
                    .or_else(|| workspace.authored_value(&target?, &track.field))
                    .unwrap_or_default()
            }
            TrackKind::Camera => {
                let mut cameras = self.cameras().into_iter().map(|it| it.1);
                let selected = cameras
                    .clone()
                    .find(|name| self.find(name).as_ref() == workspace.selection.primary());
                selected.or(cameras.next_back()).unwrap_or_default().into()
            }
            TrackKind::Clip => target
                .and_then(|id| workspace.clip_names(&id).into_iter().next())
                .unwrap_or_default()
                .into(),
            _ => "".into(),
        }
    }
}

impl SequencePane {
    pub(super) fn add_key(&mut self, editing: &mut Editing, place: usize, track: &Track) {
        let value = editing.first_value(track, self.time);
        self.chosen =
            Some((place, set_key(&mut editing.content["tracks"][place], self.time, value)));
    }

    /// The inside of the menu. Tracks are for the selected entity, or else for the one that plays the sequence.
    pub(super) fn add_track(&mut self, ui: &mut Ui, editing: &mut Editing) {
        let workspace = editing.workspace;
        let Some(record) = workspace.record(workspace.selection.primary().unwrap_or(editing.owner))
        else {
            return;
        };
        let (target, mut new) = (workspace.track_target(editing.owner, &record.id), None);
        for (kind, icon, label) in KINDS {
            let is_aimed = matches!(kind, TrackKind::Clip | TrackKind::Sound | TrackKind::Event)
                && !target.is_empty();
            let is_possible = kind != TrackKind::Clip || workspace.has(&record.id, "animator");
            if ui.add_enabled_ui(is_possible, |ui| widgets::button(ui, icon, label)).inner.clicked()
            {
                new = Some(if is_aimed {
                    json!({ "kind": kind, "target": target })
                } else {
                    json!({ "kind": kind })
                });
            }
        }
        ui.separator();
        ui.weak(format!("A field of {}", record.label()));
        for component in workspace
            .registry
            .types()
            .iter()
            .filter(|it| it.name() == "transform" || workspace.has(&record.id, it.name()))
        {
            let menu = ui.menu_button(widgets::readable(component.name()), |ui| {
for field in component.fields() {
let button = widgets::named(ui.button(widgets::readable(&field.name)), &format!("Key {}", field.name));
if button.clicked() { new = Some(json!({ "target": target, "field": format!("{}.{}", component.name(), field.name) })); }
}
});
            widgets::named(menu.response, &format!("Fields of {}", component.name()));
        }
        if let Some((new, track)) = new.and_then(|new| {
            Some((new.clone(), riposte_world::json::from_value::<Track>(new).ok()?))
        }) {
            let place = json_path::push(editing.content, &["tracks"], new);
            self.add_key(editing, place, &track);
        }
    }
}
