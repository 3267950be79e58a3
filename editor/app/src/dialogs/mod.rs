//! The questions that the editor asks, one at a time.

mod arranging;
mod export;
pub(crate) mod import_settings;
mod linking;
mod losses;
mod naming;
mod palette;

use egui::{Align2, Context, Id, Modal, Ui, UiBuilder};

use crate::{
    picker::Picker,
    theme, widgets,
    workspace::{Dialog, Workspace},
};

pub(crate) use losses::Leaving;
pub(crate) use naming::Purpose;
pub(crate) use palette::Palette;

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

/// The same where the first can be undone, so that Enter may give it.
fn easy_answers(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    // A field that Enter has just left counts as the one that had the key.
    let id = ui.id().with("was typing");
    let is_typing = ui.ctx().text_edit_focused();
    let was_typing =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, true), is_typing));
    let is_entered = !was_typing && !is_typing && widgets::take_key(ui, egui::Key::Enter);
    answers(ui, labels).or_else(|| is_entered.then(|| ui.close()).map(|()| 0))
}

pub(crate) fn preferences(ui: &mut Ui, workspace: &mut Workspace) {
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

impl Workspace {
    pub(crate) fn ask_for_replay(&mut self) {
        let project = self.assets.project();
        let reports = riposte_shell::usual_reports(project).filter(|folder| folder.is_dir());
        let mut picker = Picker::for_replay(reports.as_deref().unwrap_or(project.root()));
        let show = move |ui: &mut Ui, workspace: &mut Self| {
            for path in picker.show(ui.ctx()).inspect(|_| ui.close()).into_iter().flatten() {
                workspace.open_replay(&workspace.assets.project().root().join(path));
            }
        };
        self.dialog = Some(Dialog { id: Id::new("replay"), show: Box::new(show), is_window: true });
    }

    pub(crate) fn ask_to_import(&mut self) {
        let mut picker = Picker::for_files(&self.preferences.import_folder);
        let show = move |ui: &mut Ui, workspace: &mut Self| {
            for path in picker.show(ui.ctx()).inspect(|_| ui.close()).into_iter().flatten() {
                // JSON cannot hold a path that is no text.
                let folder = path.parent().filter(|it| it.to_str().is_some());
                workspace.preferences.import_folder = folder.map(Into::into).unwrap_or_default();
                workspace.attempt(|it| it.imports.add(path));
            }
        };
        self.dialog = Some(Dialog { id: Id::new("import"), show: Box::new(show), is_window: true });
    }
}

pub(super) fn show(context: &Context, workspace: &mut Workspace) {
    if !workspace.is_asking() {
        return;
    }
    // A game must not keep the cursor, or take what is typed.
    workspace.play.iter_mut().for_each(|it| it.is_paused = true);
    let mut dialog = workspace.dialog.take();
    let id = dialog.as_ref().map_or(Id::new("conflict"), |it| it.id);
    if let Some(mut window) = dialog.take_if(|it| it.is_window) {
        let mut ui = Ui::new(context.clone(), id, UiBuilder::new().closable());
        (window.show)(&mut ui, workspace);
        workspace.dialog = (!ui.should_close()).then_some(window);
        return;
    }
    let area = Modal::default_area(id)
        .anchor(Align2::CENTER_TOP, [0.0, context.content_rect().height() * 0.16]);
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    let modal = Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(500.0);
        match &mut dialog {
            Some(dialog) => (dialog.show)(ui, workspace),
            None => losses::conflict(ui, workspace),
        }
    });
    // An answer may have led to another question.
    workspace.dialog = workspace.dialog.take().or(dialog.filter(|_| !modal.should_close()));
}
