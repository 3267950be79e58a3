//! The questions that the editor asks, one at a time.

mod export;
pub(crate) mod import_settings;
mod losses;
mod naming;
mod palette;
mod picker;

use std::collections::BTreeSet;

use egui::{Align2, Context, Id, Modal, Ui};
use riposte_world::Error;

pub(crate) use losses::Leaving;
pub(crate) use naming::Purpose;
pub(crate) use palette::Palette;
pub(crate) use picker::{Picker, typed_path};

use super::{documents::Orphan, theme, widgets, workspace::Workspace};

pub(crate) enum Dialog {
    Recover(Vec<Orphan>),
    NotSaved(Error),
    Unsaved(Leaving),
    /// A path, and the files that name it.
    Delete(String, BTreeSet<String>),
    Naming(naming::Naming),
    Import(Picker),
    ImportSettings(import_settings::Settings),
    /// The folder, as typed.
    Export(String),
    Palette(Palette),
    Preferences,
}

/// A row of answers, of which the first is the suggested one. Each closes the dialog.
fn answers(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(10.0);
    let row = ui.horizontal(|ui| {
        let button = |(index, label): (usize, &&str)| {
            let fill = if index == 0 { theme::CHOSEN } else { theme::RAISED };
            ui.add(egui::Button::new(*label).fill(fill).min_size([80.0, 26.0].into()))
                .clicked()
                .then_some(index)
        };
        labels.iter().enumerate().filter_map(button).min()
    });
    row.inner.inspect(|_| ui.close())
}

fn preferences(ui: &mut Ui, workspace: &mut Workspace) {
    ui.heading("Preferences");
    ui.label("Outside editor. Leave it empty for the system's choice.");
    widgets::line(
        ui,
        &mut workspace.preferences.outside_editor,
        "code --goto {file}:{line}",
        f32::INFINITY,
    );
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label("Size of the interface");
        for zoom in [0.8, 1.0, 1.25, 1.5, 2.0] {
            if ui
                .selectable_label(ui.ctx().zoom_factor() == zoom, format!("{:.0}%", zoom * 100.0))
                .clicked()
            {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
    });
    answers(ui, &["Done"]);
}

impl Dialog {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match self {
            Self::Recover(orphans) => losses::recover(ui, workspace, orphans),
            Self::NotSaved(error) => losses::not_saved(ui, workspace, error),
            Self::Unsaved(leaving) => losses::unsaved(ui, workspace, leaving),
            Self::Delete(path, users) => losses::delete(ui, workspace, path, users),
            Self::Naming(naming) => naming.show(ui, workspace),
            Self::ImportSettings(settings) => settings.show(ui, workspace),
            Self::Palette(palette) => palette.show(ui, workspace),
            Self::Export(folder) => export::show(ui, workspace, folder),
            Self::Preferences => preferences(ui, workspace),
            Self::Import(picker) => {
                for path in picker.show(ui).inspect(|_| ui.close()).into_iter().flatten() {
                    workspace.preferences.import_folder = path
                        .parent()
                        .filter(|it| it.to_str().is_some())
                        .map(Into::into)
                        .unwrap_or_default();
                    workspace.attempt(|it| it.imports.add(path));
                }
            }
        }
    }
}

impl Workspace {
    pub(crate) fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.documents.all().any(|it| it.has_conflict())
    }

    pub(crate) fn ask_to_delete(&mut self, path: &str) {
        let users = self.users_of(path);
        self.dialog = self.log.check(users).map(|users| Dialog::Delete(path.into(), users));
    }
}

pub(super) fn show(context: &Context, workspace: &mut Workspace) {
    if !workspace.is_asking() {
        return;
    }
    // A game must not keep the cursor, or take what is typed.
    workspace.play.iter_mut().for_each(|it| it.is_paused = true);
    let mut dialog = workspace.dialog.take();
    let id = Id::new(("dialog", dialog.as_ref().map(std::mem::discriminant)));
    let area = Modal::default_area(id)
        .anchor(Align2::CENTER_TOP, [0.0, context.content_rect().height() * 0.16]);
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    let modal = Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(500.0);
        match &mut dialog {
            Some(dialog) => dialog.show(ui, workspace),
            None => losses::conflict(ui, workspace),
        }
    });
    // An answer may have led to another question.
    workspace.dialog = workspace.dialog.take().or(dialog.filter(|_| !modal.should_close()));
}
