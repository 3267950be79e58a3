//! The menu bar, with the play controls in its middle.

use egui::{Align, Layout, RichText, Ui};
use glam::Vec3;
use riposte_documents::scene::presets;

use crate::{
    actions, theme, widgets,
    workspace::{Action, Workspace},
};

pub(crate) fn items(ui: &mut Ui, workspace: &mut Workspace, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|action| action.item(ui, workspace));
    }
}

/// With no place, things go in the middle of the view.
pub(crate) fn presets(ui: &mut Ui, workspace: &mut Workspace, place: Option<Vec3>) {
    for preset in presets::all() {
        if widgets::button(ui, theme::preset_icon(preset.name), preset.name).clicked() {
            let place = place.unwrap_or_else(|| workspace.middle());
            workspace.add_preset(&preset, place);
        }
    }
}

pub(crate) fn child_presets(ui: &mut Ui, workspace: &mut Workspace) {
    for preset in presets::all() {
        if widgets::button(ui, theme::preset_icon(preset.name), preset.name).clicked() {
            workspace.add_child(&preset);
        }
    }
}

fn play_controls(ui: &mut Ui, workspace: &mut Workspace) {
    let (action, color) = if workspace.is_editing() {
        (actions::PLAY, theme::PLAYING)
    } else {
        (actions::STOP, theme::ACCENT)
    };
    let button =
        egui::Button::new(RichText::new(format!("{} {}", action.icon, action.label)).color(color))
            .fill(theme::RAISED);
    let button =
        ui.add_enabled((action.is_possible)(workspace), button.min_size([72.0, 0.0].into()));
    if widgets::named(button, action.label).on_hover_text(action.shortcut(ui.ctx())).clicked() {
        (action.run)(workspace);
    }
    actions::PAUSE.tool(ui, workspace, workspace.play.as_ref().is_some_and(|it| it.is_paused));
    actions::STEPS.iter().for_each(|action| action.tool(ui, workspace, false));
    if let Some(session) = &mut workspace.play {
        let label = ui.weak("Time scale");
        ui.add(widgets::number(&mut session.speed, 0.01).range(0.05..=8.0).suffix("×"))
            .labelled_by(label.id);
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (name, groups) in actions::MENUS {
            ui.menu_button(name, |ui| {
                items(ui, workspace, groups);
                if name == "View" {
                    ui.menu_button("Tools", |ui| {
                        items(ui, workspace, &[&workspace.tool_actions.clone()])
                    });
                }
            });
            if name == "Edit" {
                let can_add = workspace.is_editing() && workspace.scene().is_some();
                ui.add_enabled_ui(can_add, |ui| {
                    ui.menu_button("Add", |ui| presets(ui, workspace, None))
                });
            }
        }
        ui.add_space((ui.max_rect().center().x - ui.cursor().left() - 90.0).max(0.0));
        play_controls(ui, workspace);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let export = egui::Button::new((actions::EXPORT.icon, "Export"));
            let export = ui.add_enabled((actions::EXPORT.is_possible)(workspace), export);
            if widgets::named(export, "Export").clicked() {
                (actions::EXPORT.run)(workspace);
            }
            let text = format!(
                "{} Search commands and files    {}",
                egui_phosphor::regular::MAGNIFYING_GLASS,
                actions::PALETTE.shortcut(ui.ctx())
            );
            if ui.button(RichText::new(text).weak()).clicked() {
                (actions::PALETTE.run)(workspace);
            }
        });
    });
}
