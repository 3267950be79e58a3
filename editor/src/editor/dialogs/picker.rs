//! Chooses files to import, or a project. It needs no desktop portal, so it works on a bare X server too.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use egui::{Button, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Project;

use crate::editor::{
    files::{FileKind, imports::folder_for},
    theme, widgets,
};

const LIST_HEIGHT: f32 = 340.0;

/// A path as people type or paste it.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or(text.into())
}

#[derive(Default)]
pub(crate) struct Picker {
    wants_project: bool,
    folder: PathBuf,
    typed: String,
    /// Each with whether it can be chosen. Folders to go into come first.
    entries: Vec<(bool, PathBuf)>,
    chosen: BTreeSet<PathBuf>,
    problem: String,
    has_been_shown: bool,
}

impl Picker {
    pub(crate) fn for_files(folder: &Path) -> Self {
        Self::default().starting_in(folder)
    }

    pub(crate) fn for_project(folder: &Path) -> Self {
        Self { wants_project: true, ..Self::default() }.starting_in(folder)
    }

    fn starting_in(mut self, folder: &Path) -> Self {
        self.enter(if folder.is_dir() { folder } else { Path::new(".") });
        self
    }

    fn is_choice(&self, path: &Path) -> bool {
        if self.wants_project {
            path.join(Project::FILE).exists() || path.ends_with(Project::FILE)
        } else {
            path.is_file()
        }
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
        let visible = listing
            .flatten()
            .filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|it| it.path());
        let offered = visible
            .filter(|path| path.is_dir() || (!self.wants_project && folder_for(path).is_some()));
        self.entries = offered.map(|path| (self.is_choice(&path), path)).collect();
        self.entries
            .sort_by_key(|(is_choice, path)| (*is_choice, path.to_string_lossy().to_lowercase()));
        (self.typed, self.problem, self.folder) =
            (folder.display().to_string(), String::new(), folder);
    }

    /// Returns the paths once they have been confirmed.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Vec<PathBuf>> {
        ui.set_width(620.0);
        ui.heading(if self.wants_project { "Open a project" } else { "Import" });
        let mut opened = ui.horizontal(|ui| self.path_bar(ui)).inner;
        egui::Frame::canvas(ui.style()).show(ui, |ui| opened = self.list(ui).or(opened.take()));
        match (self.problem.as_str(), self.wants_project) {
            ("", true) => ui.weak("Click a project, or type its folder's path and press Enter."),
            ("", false) => ui.weak("Click files to choose them, or type a path and press Enter. Files can also be dropped on the window."),
            (problem, _) => widgets::problem(ui, problem),
        };
        let is_confirmed = ui.horizontal(|ui| self.buttons(ui)).inner;
        match opened.map(|it| self.folder.join(it)) {
            Some(choice) if self.is_choice(&choice) => drop(self.chosen.insert(choice)),
            Some(folder) => {
                self.enter(&folder);
                return None;
            }
            None => is_confirmed.then_some(())?,
        }
        Some(self.chosen.iter().cloned().collect())
    }

    fn path_bar(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let up = widgets::tool(ui, icons::ARROW_UP, "Up", false).clicked();
        let field = widgets::line(ui, &mut self.typed, "Path", f32::INFINITY);
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_been_shown, true) {
            widgets::select_text(ui.ctx(), field.id, 0..self.typed.chars().count());
        }
        up.then(|| "..".into()).or(widgets::is_entered(&field).then(|| typed_path(&self.typed)))
    }

    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut opened = None;
        let list = ScrollArea::vertical()
            .id_salt(&self.folder)
            .min_scrolled_height(LIST_HEIGHT)
            .max_height(LIST_HEIGHT);
        list.auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            self.entries.len(),
            |ui, shown| {
                for (is_choice, path) in &self.entries[shown] {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let icon = match (is_choice, self.wants_project) {
                        (false, _) => icons::FOLDER,
                        (true, true) => icons::SWORD,
                        (true, false) => FileKind::of(&name).icon(),
                    };
                    let row = widgets::row(ui, icon, &name, self.chosen.contains(path));
                    if row.double_clicked() || (row.clicked() && (self.wants_project || !is_choice))
                    {
                        opened = Some(path.clone());
                    } else if row.clicked() && !self.chosen.remove(path) {
                        self.chosen.insert(path.clone());
                    }
                }
            },
        );
        opened
    }

    /// Returns whether the choice was confirmed.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().interact_size.y = 26.0;
        let mut is_confirmed = false;
        if !self.wants_project {
            let import =
                Button::new(format!("Import {} chosen", self.chosen.len())).fill(theme::CHOSEN);
            is_confirmed = ui.add_enabled(!self.chosen.is_empty(), import).clicked();
            if ui
                .button("Import this folder")
                .on_hover_text("Every model and sound in it and below it")
                .clicked()
            {
                is_confirmed = self.chosen.insert(self.folder.clone());
            }
        }
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_confirmed
    }
}
