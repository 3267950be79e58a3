//! Opening, creating, saving and closing files.

use riposte_kinds::{FileKind, Form};
use riposte_world::{Error, Result, files};

use crate::{
    OpenProject,
    documents::{Open, UndoTarget},
    files::{file_name, moves::check_path},
    memory,
    scene::picking,
};

fn target_of(path: &str) -> UndoTarget {
    match FileKind::of(path) {
        FileKind::Scene | FileKind::Prefab => UndoTarget::Scene,
        FileKind::Notes | FileKind::Other => UndoTarget::Text,
        kind if kind.kind().form == Form::Json => UndoTarget::Data(kind),
        _ => UndoTarget::Text,
    }
}

impl OpenProject {
    fn current_path(&self) -> Option<String> {
        self.documents.scenes.current().map(|it| it.path().to_owned())
    }

    /// Does something that may put another scene on show. Each keeps its own view and selection.
    pub fn change_tabs<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.current_path();
        self.view.selected = self.selection.ids().cloned().collect();
        self.memory.views.extend(before.clone().map(|path| (path, self.view.clone())));
        let outcome = change(self);
        if self.current_path() != before {
            self.is_played = false;
            let known = self.current_path().and_then(|path| self.memory.views.get(&path).cloned());
            self.view = known.clone().unwrap_or_default();
            self.selection.set(self.view.selected.drain(..));
            self.follow_documents();
            if known.is_none() {
                self.frame_new_scene();
            }
        }
        outcome
    }

    /// A prefab is framed and unfolded, since it may be of any size.
    fn frame_new_scene(&mut self) {
        if let Some(root) = self.top_level() {
            self.view
                .camera
                .frame(picking::extent(&self.preview.sim.world, std::slice::from_ref(&root)));
            self.view.expanded.insert(root);
        }
    }

    /// Opens a file as the document that suits its kind, or as text.
    pub fn show_file(&mut self, path: &str, as_text: bool) -> Result<()> {
        let (project, target) = (
            self.assets.project().clone(),
            if as_text { UndoTarget::Text } else { target_of(path) },
        );
        match target {
            UndoTarget::Scene => {
                self.change_tabs(|it| it.documents.scenes.show(&project, path, None))?
            }
            UndoTarget::Data(kind) => self.documents.data[kind].show(&project, path, None)?,
            _ => self.documents.texts.show(&project, path, None)?,
        }
        self.undo_target = target;
        Ok(())
    }

    pub(crate) fn reopen_tabs(&mut self) {
        let project = self.assets.project().clone();
        let mut paths: Vec<_> = self
            .memory
            .open
            .iter()
            .filter(|path| project.root().join(path).exists())
            .cloned()
            .collect();
        if paths
            .iter()
            .all(|path| !matches!(FileKind::of(path), FileKind::Scene | FileKind::Prefab))
        {
            paths.push(project.start_scene().into());
        }
        self.change_tabs(|Self { documents, log, .. }| {
            for path in &paths {
                log.check(match target_of(path) {
                    UndoTarget::Text if FileKind::of(path) != FileKind::Other => {
                        documents.texts.show(&project, path, None)
                    }
                    UndoTarget::Data(kind) => documents.data[kind].show(&project, path, None),
                    _ => documents.scenes.show(&project, path, None),
                });
            }
        });
    }

    /// Writes which tabs are open, and how each scene is looked at.
    pub fn remember_tabs(&mut self) -> Result<()> {
        self.change_tabs(|_| ());
        let paths = self.documents.all().map(Open::path).chain(self.documents.shown());
        let is_kept = |path: &&str| {
            !matches!(
                FileKind::of(path),
                FileKind::Notes | FileKind::ImportSettings | FileKind::Other
            )
        };
        self.memory.open = paths.filter(is_kept).map(str::to_owned).collect();
        memory::write(
            &self.home.of_project(self.assets.project()).join("memory.json"),
            &self.memory,
        )
    }

    pub fn check_vacant(&self, path: &str) -> Result<()> {
        check_path(path)?;
        match self
            .assets
            .project()
            .files()
            .iter()
            .find(|it| it.to_lowercase() == path.to_lowercase())
        {
            Some(taken) => Err(Error::new("already exists; choose another name").in_file(taken)),
            None => Ok(()),
        }
    }

    /// Adds a file to the project, unless one is already there.
    pub fn create_file(&mut self, path: &str, text: &str) -> Result<()> {
        self.check_vacant(path)?;
        files::write(&self.assets.project().resolve(path)?, text.as_bytes())
            .map_err(|error| error.renamed(path))?;
        self.list_files();
        self.assets.reload_changed();
        Ok(())
    }

    /// Saves the documents with some paths. Returns each failure, with whether it is a conflict.
    pub fn save(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<(Error, bool)> {
        let (mut saved, mut failures) = (Vec::new(), Vec::new());
        for document in self.documents.all_mut().filter(|it| !it.is_saved() && is_wanted(it.path()))
        {
            match document.save(self.assets.project()) {
                Ok(()) => {
                    saved.push(document.path().to_owned());
                    // A scene's own problems are found as it is edited, and still hold.
                    if matches!(FileKind::of(document.path()), FileKind::Script | FileKind::Card) {
                        self.log.forget(document.path());
                    }
                }
                Err(error) => failures.push((error, document.has_conflict())),
            }
        }
        if !saved.is_empty() {
            let names = Vec::from_iter(saved.iter().map(|path| file_name(path)));
            self.log.say(format!("Saved {}", names.join(", ")));
        }
        failures.extend(self.save_renames(&saved).err().map(|error| (error, false)));
        self.follow_disk();
        failures.iter().for_each(|(error, _)| self.log.fail(error.clone()));
        failures
    }
}
