use egui::{Button, ProgressBar, Sense, Ui};

use super::{DraggedFile, Panes};
use crate::editor::{
    dialogs::{Leaving, NewFile},
    operations::{FileKind, file_name},
};

const GROUPS: [(FileKind, &str, &str); 4] = [
    (FileKind::Model, "Models", "Drag it into the viewport, or double-click, to place it."),
    (
        FileKind::Script,
        "Scripts",
        "Drag it onto an entity, or double-click to attach it to the selected one.",
    ),
    (
        FileKind::Graph,
        "Animation graphs",
        "Drag it onto an entity, or double-click to attach it to the selected one.",
    ),
    (FileKind::Scene, "Scenes", "Double-click to open it."),
];

pub(super) fn show(ui: &mut Ui, panes: &mut Panes) {
    if !panes.workspace.is_editing() {
        ui.disable();
    }
    ui.horizontal(|ui| {
        if ui
            .button("Import…")
            .on_hover_text("Copy .glb and .gltf models into the project")
            .clicked()
        {
            panes.dialogs.pick_models();
        }
        if ui.button("New script…").clicked() {
            panes.dialogs.name_file(NewFile::Script);
        }
    });
    for (path, done) in panes.workspace.assets.in_progress() {
        ui.add(ProgressBar::new(done).text(file_name(&path)));
    }
    let files = panes.workspace.files.clone();
    for (kind, heading, hint) in GROUPS {
        let paths: Vec<&String> =
            files.iter().filter(|path| FileKind::of(path) == Some(kind)).collect();
        if paths.is_empty() {
            continue;
        }
        egui::CollapsingHeader::new(heading).default_open(true).show(ui, |ui| {
            for path in paths {
                let is_open = path == panes.workspace.document.path();
                let row = ui.add(
                    Button::selectable(is_open, file_name(path))
                        .truncate()
                        .sense(Sense::click_and_drag()),
                );
                row.dnd_set_drag_payload(DraggedFile(path.clone()));
                if row.on_hover_text(format!("{path}\n{hint}")).double_clicked() {
                    activate(panes, kind, path);
                }
            }
        });
    }
}

fn activate(Panes { workspace, viewport, dialogs }: &mut Panes, kind: FileKind, path: &str) {
    match (kind, workspace.selection().map(|selected| selected.id.clone())) {
        (FileKind::Model, _) => workspace.place_model(path, viewport.middle(workspace)),
        (FileKind::Scene, _) => dialogs.leave(Leaving::Open(path.to_owned())),
        (_, Some(selected)) => workspace.attach(&selected, path),
        (_, None) => workspace.log.say(format!("Select an entity to attach {path} to.")),
    }
}
