//! The prefab that an entity belongs to, and how this placing of it differs.

use egui::{Align, Label, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_documents::{
    files::{file_name, stem},
    scene::prefabs::Override,
};
use riposte_world::{EntityId, SceneEntity};

use crate::{
    theme,
    widgets::{self, readable},
    workspace::Workspace,
};

fn describe(workspace: &Workspace, Override { entity, path, value }: &Override) -> String {
    let owner = workspace.record(entity).map_or(format!("{entity} (gone)"), |it| it.label().into());
    let verb = if path.len() > 1 {
        ""
    } else if value.is_null() {
        " removed"
    } else {
        " added"
    };
    format!("{owner}: {}{verb}", readable(&path.join(" ")))
}

fn buttons(ui: &mut Ui, workspace: &mut Workspace, changes: &[Override], name: &str) {
    if widgets::tool(ui, icons::ARROW_COUNTER_CLOCKWISE, &format!("Revert {name}"), false).clicked()
    {
        workspace.revert(
            "Revert",
            &Vec::from_iter(changes.iter().map(|it| (it.entity.clone(), it.path.clone()))),
        );
    }
    if widgets::tool(ui, icons::UPLOAD_SIMPLE, &format!("Apply {name}"), false).clicked() {
        workspace.attempt(|it| it.apply_overrides(changes));
    }
}

/// Text, with buttons at its right.
fn line(ui: &mut Ui, text: RichText, hint: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(text).truncate()).on_hover_text(hint)
            });
        })
    });
}

fn well() -> egui::Frame {
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6)
}

fn only_placer<'a>(workspace: &'a Workspace, id: &EntityId) -> Option<&'a SceneEntity> {
    workspace.placer_of(id).filter(|_| workspace.selection.ids().len() == 1)
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, id: &EntityId) {
    let Some(path) = only_placer(workspace, id).and_then(|it| it.prefab.clone()) else { return };
    let name = RichText::new(format!("{} {}", icons::PACKAGE, stem(&path))).color(theme::PREFAB);
    well().show(ui, |ui| {
        line(ui, name, file_name(&path), |ui| {
            if ui.button("Unpack").on_hover_text("Turn it into plain entities").clicked() {
                workspace.unpack(id);
            }
            if ui.button("Open prefab").clicked() {
                workspace.open(&path);
            }
        })
    });
}

/// They go below the fields, which would otherwise move under the pointer as the list grows.
pub(super) fn show_overrides(ui: &mut Ui, workspace: &mut Workspace, id: &EntityId) {
    let changes =
        only_placer(workspace, id).map(|placer| workspace.overrides(placer)).unwrap_or_default();
    if changes.is_empty() {
        return;
    }
    well().show(ui, |ui| {
        if changes.len() > 1 {
            let count = RichText::new(format!("{} overrides", changes.len())).weak();
            line(ui, count, "", |ui| buttons(ui, workspace, &changes, "all overrides"));
        }
        for change in &changes {
            let text = describe(workspace, change);
            line(ui, RichText::new(&text), &change.value.to_string(), |ui| {
                buttons(ui, workspace, std::slice::from_ref(change), &text)
            });
        }
    });
}
