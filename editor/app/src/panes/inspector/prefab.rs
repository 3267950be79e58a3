//! The prefab that an entity belongs to, and how this placing of it differs.

use egui::{Align, Label, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_documents::{
    files::{file_name, stem},
    scene::prefabs::Override,
};
use riposte_world::EntityId;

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

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, id: &EntityId) {
    let Some(placer) = workspace.placer_of(id).filter(|_| workspace.selection.ids().len() == 1)
    else {
        return;
    };
    let (path, changes) = (placer.prefab.clone().unwrap_or_default(), workspace.overrides(placer));
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6).show(ui, |ui| {
        let line = |ui: &mut Ui, text: RichText, hint: &str, buttons: &mut dyn FnMut(&mut Ui)| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    buttons(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(text).truncate()).on_hover_text(hint)
                    });
                })
            });
        };
        line(
            ui,
            RichText::new(format!("{} {}", icons::PACKAGE, stem(&path))).color(theme::PREFAB),
            file_name(&path),
            &mut |ui| {
                if ui.button("Unpack").on_hover_text("Turn it into plain entities").clicked() {
                    workspace.unpack(id);
                }
                if ui.button("Open prefab").clicked() {
                    workspace.open(&path);
                }
            },
        );
        if changes.len() > 1 {
            line(ui, RichText::new(format!("{} overrides", changes.len())).weak(), "", &mut |ui| {
                buttons(ui, workspace, &changes, "all overrides")
            });
        }
        for change in &changes {
            let text = describe(workspace, change);
            line(ui, RichText::new(&text), &change.value.to_string(), &mut |ui| {
                buttons(ui, workspace, std::slice::from_ref(change), &text)
            });
        }
    });
}
