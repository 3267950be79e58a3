//! Chooses files to import, or a project. It needs no desktop portal, so it works on a bare X server too.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Ui};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use egui_phosphor::regular as icons;
use riposte_documents::files::imports::folder_for;

use crate::widgets;

/// A path as people type or paste it.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or(text.into())
}

pub(crate) struct Picker {
    dialog: FileDialog,
    hint: &'static str,
    typed: String,
    has_been_shown: bool,
}

impl Picker {
    fn new(title: &str, hint: &'static str, folder: &Path) -> Self {
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(if folder.is_dir() { folder } else { Path::new(".") }.into())
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([900.0, 460.0])
            .show_new_folder_button(false)
            .show_pinned_folders(false)
            .default_file_icon(icons::FILE)
            .default_folder_icon(icons::FOLDER)
            .device_icon(icons::HARD_DRIVE)
            .path_edit_icon(icons::PENCIL_SIMPLE);
        dialog.set_right_panel_width(220.0);
        Self { dialog, hint, typed: String::new(), has_been_shown: false }
    }

    pub(crate) fn for_files(folder: &Path) -> Self {
        let hint = "A folder stands for its models and sounds, and for its pictures if it has no models. Files can also be dropped on the window.";
        let mut picker = Self::new("Import", hint, folder);
        let (name, filter) =
            ("What Riposte reads", Filter::new(|path: &Path| folder_for(path).is_some()));
        picker.dialog = picker.dialog.add_file_filter(name, filter).default_file_filter(name);
        picker.dialog.pick_multiple();
        picker
    }

    pub(crate) fn for_replay(folder: &Path) -> Self {
        let hint = "A bug report opens at its failure. The file can also be dropped on the window.";
        let mut picker = Self::new("Open a replay or a bug report", hint, folder);
        picker.dialog.pick_file();
        picker
    }

    pub(crate) fn for_project(folder: &Path) -> Self {
        let mut picker =
            Self::new("Open a project", "A project is a folder with a riposte.toml in it.", folder);
        picker.dialog.pick_directory();
        picker
    }

    /// Returns the paths once it has been closed: none if it was cancelled.
    pub(crate) fn show(&mut self, context: &Context) -> Option<Vec<PathBuf>> {
        let mut is_entered = false;
        self.dialog.update_with_right_panel_ui(context, &mut |ui: &mut Ui, _: &mut FileDialog| {
            ui.label("Or type a path, and press Enter:");
            let field = widgets::line(ui, &mut self.typed, "Path", f32::INFINITY);
            if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_been_shown, true) {
                field.request_focus();
            }
            is_entered = widgets::is_entered(&field) && !self.typed.trim().is_empty();
            ui.weak(self.hint);
        });
        match self.dialog.state() {
            _ if is_entered => Some(vec![typed_path(&self.typed)]),
            DialogState::Open => None,
            DialogState::Picked(path) => Some(vec![path.clone()]),
            DialogState::PickedMultiple(paths) => Some(paths.clone()),
            DialogState::Closed | DialogState::Cancelled => Some(Vec::new()),
        }
    }
}
