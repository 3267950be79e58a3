//! Asks what one thing is to do to another, or with a path.

use egui::Ui;
use riposte_documents::scene::wiring::{Link, Motion};
use riposte_kinds::FileKind;
use riposte_world::EntityId;
use serde_json::Value;

use super::{answers, easy_answers};
use crate::{widgets, workspace::Workspace};

const WHENS: [(&str, &str); 6] = [
    ("used", "is used"),
    ("entered", "is entered"),
    ("left", "is left"),
    ("died", "dies"),
    ("finished", "has played"),
    ("started", "starts"),
];
const ACTIONS: [(&str, &str); 8] = [
    ("toggle", "Open or close"),
    ("open", "Open"),
    ("close", "Close"),
    ("play", "Play"),
    ("stop", "Stop"),
    ("spawn", "Spawn at"),
    ("send", "Send to"),
    ("remove", "Remove"),
];
const MOTIONS: [(Motion, &str); 4] = [
    (Motion::Rise, "Rises like a gate"),
    (Motion::Swing, "Swings like a door"),
    (Motion::Lift, "Lifts like a lid"),
    (Motion::Tilt, "Tilts like a lever"),
];

fn options(ui: &mut Ui, value: &mut Value, all: &[(&str, &str)]) {
    ui.horizontal_wrapped(|ui| {
        for (name, label) in all {
            ui.selectable_value(value, (*name).into(), *label);
        }
    });
}

/// The field that an action needs, if it needs one.
fn detail(ui: &mut Ui, workspace: &Workspace, fields: &mut Value) -> Option<&'static str> {
    let field = match fields["action"].as_str()? {
        "spawn" => "prefab",
        "send" => "message",
        _ => return None,
    };
    let mut text = fields[field].as_str().unwrap_or_default().to_owned();
    if field == "message" {
        widgets::line(ui, &mut text, "The event's name", 240.0);
    } else {
        let prefabs = || {
            workspace.pieces().filter(|it| FileKind::of(it) == FileKind::Prefab).cloned().collect()
        };
        text = widgets::pick(ui, "Prefab", &text, 320.0, prefabs).unwrap_or(text);
    }
    fields[field] = text.into();
    Some(field)
}

fn wire(ui: &mut Ui, workspace: &mut Workspace, link: &mut Link) {
    ui.heading(format!("When {}", workspace.label_of(&link.source)));
    options(ui, &mut link.fields["when"], &WHENS);
    ui.heading(format!("do this to {}", workspace.label_of(&link.target)));
    options(ui, &mut link.fields["action"], &ACTIONS);
    let needed = detail(ui, workspace, &mut link.fields);
    if workspace.needs_motion(link) {
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            MOTIONS
                .into_iter()
                .for_each(|(motion, label)| _ = ui.radio_value(&mut link.motion, motion, label))
        });
    }
    let mut once = link.fields["once"] == true;
    ui.checkbox(&mut once, "Only the first time");
    link.fields["once"] = once.into();
    if needed.is_some_and(|field| link.fields[field] == "") {
        answers(ui, &["Cancel"]);
    } else if easy_answers(ui, &["Wire them", "Cancel"]) == Some(0) {
        workspace.connect(link);
    }
}

fn along(ui: &mut Ui, workspace: &mut Workspace, [id, path]: &[EntityId; 2], spacing: &mut f32) {
    ui.heading(format!("{} and {}", workspace.label_of(id), workspace.label_of(path)));
    ui.horizontal(|ui| {
        ui.label("Spacing, for copies");
        widgets::label_of(
            ui.add(widgets::number(spacing, 0.02).range(0.0..=1000.0).suffix(" m")),
            "Spacing",
        );
        ui.weak("At 0, each copy touches the next.");
    });
    match easy_answers(
        ui,
        &[
            if workspace.has(id, "brain") { "Patrol it" } else { "Ride along it" },
            "Lay copies along it",
            "Cancel",
        ],
    ) {
        Some(0) => workspace.attempt(|it| it.send_along(id, path)),
        Some(1) => {
            workspace.selection.set([id.clone()]);
            workspace.attempt(|it| it.repeat_along(path, Some(*spacing).filter(|it| *it > 0.0)));
        }
        _ => {}
    }
}

impl Workspace {
    fn label_of(&self, id: &EntityId) -> &str {
        self.record(id).map_or("", |it| it.label())
    }

    pub(crate) fn ask_to_link(&mut self, source: EntityId, target: EntityId) {
        let pair = match [&source, &target].map(|id| self.path_of(id)) {
            [None, Some(path)] => [source, path],
            [Some(path), None] => [target, path],
            _ => {
                let mut link = self.guess_link(source, target);
                return self.ask("wire", move |ui, it| wire(ui, it, &mut link));
            }
        };
        let mut spacing = 0.0;
        self.ask("along", move |ui, it| along(ui, it, &pair, &mut spacing));
    }
}
