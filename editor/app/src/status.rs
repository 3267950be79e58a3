//! The bar at the bottom: the latest message, what is loading, and counts.

use egui::{Align, Label, Layout, ProgressBar, Sense, Ui};
use riposte_documents::files::file_name;

use crate::{
    panes::styled,
    workspace::{Pane, Workspace},
};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let count = workspace.with_world(|world| world.count());
            ui.weak(format!("{} selected of {count}", workspace.selection.ids().len()));
            if workspace.imports.remaining() > 0 {
                ui.label(format!("Importing: {} left", workspace.imports.remaining()));
            }
            if let Some((path, done)) = workspace.assets.in_progress().pop_first() {
                ui.add(ProgressBar::new(done).desired_width(200.0).text(file_name(&path)));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let Some((message, _)) = workspace.log.lines.back() else { return };
                let first_line = message.to_string().lines().next().unwrap_or_default().to_owned();
                if ui
                    .add(Label::new(styled(message, first_line)).truncate().sense(Sense::click()))
                    .clicked()
                {
                    workspace.reveal = Some(Pane::CONSOLE);
                }
            });
        });
    });
}
