//! Chooses model files to import. It needs no desktop portal, so it works on a bare X server too.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use egui::{Atom, Button, Key, ScrollArea, TextEdit, Ui};

use super::operations::FileKind;

const SIZE: [f32; 2] = [620.0, 340.0];

pub(super) struct ModelPicker {
    folder: PathBuf,
    typed: String,
    /// Each with whether it is a model, not a folder. Folders come first.
    entries: Vec<(bool, PathBuf)>,
    chosen: BTreeSet<PathBuf>,
    problem: String,
    is_new: bool,
}

impl ModelPicker {
    pub(super) fn new(folder: &Path) -> Self {
        let (typed, entries, chosen, problem) = Default::default();
        let mut picker =
            Self { folder: folder.to_owned(), typed, entries, chosen, problem, is_new: true };
        picker.enter(Path::new("."));
        picker
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Lists a folder, which may be relative to the one on show.
    fn enter(&mut self, folder: &Path) {
        let listing = self
            .folder
            .join(folder)
            .canonicalize()
            .and_then(|folder| Ok((folder.read_dir()?, folder)));
        let (listing, folder) = match listing {
            Ok(listed) => listed,
            Err(error) => return self.problem = format!("{}: {error}", folder.display()),
        };
        let offered = listing.flatten().filter_map(|entry| {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let is_wanted = path.is_dir() || FileKind::of(&name) == Some(FileKind::Model);
            (is_wanted && !name.starts_with('.')).then(|| (!path.is_dir(), path))
        });
        self.entries = offered.collect();
        self.entries
            .sort_by_key(|(is_model, path)| (*is_model, path.to_string_lossy().to_lowercase()));
        (self.typed, self.problem, self.folder) =
            (folder.display().to_string(), String::new(), folder);
    }

    /// Returns the files once they have been confirmed.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Vec<PathBuf>> {
        ui.set_width(SIZE[0]);
        ui.heading("Import models");
        let mut opened = self.path_bar(ui);
        egui::Frame::canvas(ui.style()).show(ui, |ui| {
            let list = ScrollArea::vertical()
                .id_salt(&self.folder)
                .min_scrolled_height(SIZE[1])
                .max_height(SIZE[1]);
            list.auto_shrink(false).show(ui, |ui| opened = self.list(ui).or(opened.take()));
        });
        match self.problem.as_str() {
            "" => ui.weak("Click models to choose them, or type a file's path and press Enter."),
            problem => ui.colored_label(ui.visuals().error_fg_color, problem),
        };
        let confirmed = ui.horizontal(|ui| self.buttons(ui)).inner;
        match opened {
            Some(file) if self.folder.join(&file).is_file() => {
                self.chosen.insert(self.folder.join(file));
            }
            Some(folder) => {
                self.enter(&folder);
                return None;
            }
            None if confirmed => {}
            None => return None,
        }
        Some(self.chosen.iter().cloned().collect())
    }

    fn path_bar(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let bar = ui.horizontal(|ui| {
            let (up, label) = (ui.button("⬆ Up").clicked(), ui.label("Path"));
            let mut field =
                TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
            let response = field.response.response.labelled_by(label.id);
            if std::mem::take(&mut self.is_new) {
                // Selected, so that typing replaces it.
                field
                    .state
                    .cursor
                    .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
                field.state.store(ui.ctx(), response.id);
                response.request_focus();
            }
            let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let typed = self.typed.trim().trim_matches(['"', '\'']);
            let at_home =
                typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            up.then(|| "..".into()).or(entered.then(|| at_home.unwrap_or(typed.into())))
        });
        bar.inner
    }

    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut opened = None;
        for (is_model, path) in &self.entries {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let label = if *is_model { name.into_owned() } else { format!("🗀 {name}") };
            let button = Button::selectable(self.chosen.contains(path), (label, Atom::grow()));
            let row = ui.add(button.min_size([ui.available_width(), 0.0].into()));
            if row.double_clicked() {
                opened = Some(path.clone());
            } else if row.clicked() && *is_model && !self.chosen.remove(path) {
                self.chosen.insert(path.clone());
            }
        }
        opened
    }

    /// Returns whether the choice was confirmed.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        let import = Button::new(format!("Import {} chosen", self.chosen.len()));
        let confirmed = ui.add_enabled(!self.chosen.is_empty(), import).clicked();
        if ui.button("Choose all here").clicked() {
            self.chosen.extend(
                self.entries.iter().filter(|(is_model, _)| *is_model).map(|(_, path)| path.clone()),
            );
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        confirmed
    }
}
