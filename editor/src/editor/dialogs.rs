//! The questions that the editor asks.

use std::path::PathBuf;

use egui::{Context, Id, Key, Modal, Ui, ViewportCommand};
use riposte_world::{Result, fail};

use super::{model_picker::ModelPicker, workspace::Workspace};
use crate::commands::new::EMPTY_SCENE;

/// Something that would drop the open scene.
pub(super) enum Leaving {
    Quit,
    Open(String),
}

#[derive(Clone, Copy)]
pub(super) enum NewFile {
    Scene,
    Script,
}

struct Naming {
    kind: NewFile,
    name: String,
    problem: String,
}

#[derive(Default)]
pub(super) struct Dialogs {
    picker: Option<ModelPicker>,
    /// Where the picker was last.
    folder: PathBuf,
    leaving: Option<Leaving>,
    naming: Option<Naming>,
}

impl Dialogs {
    pub(super) fn is_open(&self) -> bool {
        self.picker.is_some() || self.leaving.is_some() || self.naming.is_some()
    }

    pub(super) fn pick_models(&mut self) {
        self.picker = Some(ModelPicker::new(&self.folder));
    }

    /// Goes ahead, after asking about unsaved work if there is any.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        self.leaving = Some(leaving);
    }

    pub(super) fn name_file(&mut self, kind: NewFile) {
        self.naming = Some(Naming { kind, name: String::new(), problem: String::new() });
    }

    pub(super) fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        if let Some(picker) = &mut self.picker {
            let modal = Modal::new(Id::new("import")).show(context, |ui| picker.show(ui));
            if modal.inner.is_some() || modal.should_close() {
                (self.folder, self.picker) = (picker.folder().to_owned(), None);
            }
            modal.inner.into_iter().flatten().for_each(|file| workspace.imports.add(file));
        }

        if let Some(mut naming) = self.naming.take() {
            let modal = Modal::new(Id::new("naming")).show(context, |ui| naming.ask(ui));
            match modal.inner.then(|| naming.create(workspace)) {
                Some(Ok(next)) => self.leaving = next,
                Some(Err(error)) => {
                    self.naming = Some(Naming { problem: error.to_string(), ..naming })
                }
                None if modal.should_close() => {}
                None => self.naming = Some(naming),
            }
        }

        if let Some(leaving) = self.leaving.take() {
            let answer = if workspace.document.is_saved() {
                Some(true)
            } else {
                ask_to_save(context, workspace)
            };
            match (answer, leaving) {
                (None, leaving) => self.leaving = Some(leaving),
                (Some(false), _) => {}
                (Some(true), Leaving::Quit) => context.send_viewport_cmd(ViewportCommand::Close),
                (Some(true), Leaving::Open(path)) => workspace.open_scene(&path),
            }
        }
    }
}

/// Whether to go ahead, once the user has said. A save that fails stops it.
fn ask_to_save(context: &Context, workspace: &mut Workspace) -> Option<bool> {
    let mut answer = None;
    let modal = Modal::new(Id::new("unsaved")).show(context, |ui| {
        ui.label(format!("{} has changes that are not saved.", workspace.document.path()));
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            if ui.button("Save changes").clicked() {
                answer = Some(workspace.save());
            }
            if ui.button("Discard changes").clicked() {
                answer = Some(true);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    answer.or(modal.should_close().then_some(false))
}

impl Naming {
    /// Returns whether the name has been confirmed.
    fn ask(&mut self, ui: &mut Ui) -> bool {
        let question = ui.label(match self.kind {
            NewFile::Scene => "Name of the new scene",
            NewFile::Script => "Name of the new script",
        });
        ui.text_edit_singleline(&mut self.name).labelled_by(question.id).request_focus();
        if !self.problem.is_empty() {
            ui.colored_label(ui.visuals().error_fg_color, &self.problem);
        }
        let buttons = ui
            .horizontal(|ui| [ui.button("Create").clicked(), ui.button("Cancel").clicked()])
            .inner;
        if buttons[1] {
            ui.close();
        }
        buttons[0] || ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn create(&self, workspace: &mut Workspace) -> Result<Option<Leaving>> {
        let (folder, extension, text) = match self.kind {
            NewFile::Scene => ("assets/scenes", ".scene.json", EMPTY_SCENE),
            NewFile::Script => ("scripts", ".lua", include_str!("../../templates/script.lua")),
        };
        let name = self.name.trim().trim_end_matches(extension);
        if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\']) {
            fail!("Type a name that has no slash and does not start with a dot.");
        }
        let path = format!("{folder}/{name}{extension}");
        workspace.create_file(&path, text)?;
        workspace.log.say(format!("Created {path}"));
        Ok(matches!(self.kind, NewFile::Scene).then_some(Leaving::Open(path)))
    }
}
