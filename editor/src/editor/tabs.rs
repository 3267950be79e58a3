//! Opening, creating, saving and closing files.

use riposte_world::{Error, Result, files};

use super::{
    dialogs::{Dialog, Leaving},
    documents::Open,
    files::{FileKind, file_name, moves::check_path},
    history::UndoTarget,
    panes::Pane,
    preferences,
    workspace::{Errand, Workspace},
};

impl Workspace {
    fn current_path(&self) -> Option<String> {
        self.documents.scenes.current().map(|it| it.path().to_owned())
    }

    /// Does something that may put another scene on show. Each keeps its own view and selection.
    pub(crate) fn change_tabs<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.current_path();
        self.view.selected = self.selection.ids().cloned().collect();
        self.memory.views.extend(before.clone().map(|path| (path, self.view.clone())));
        let outcome = change(self);
        if self.current_path() != before {
            self.stop();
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

    fn show_file(&mut self, path: &str, as_text: bool) -> Result<Pane> {
        let project = self.assets.project().clone();
        let (pane, target) = match FileKind::of(path) {
            kind if kind.is_binary() => {
                self.errand = Some(Errand::ShowFile(path.into()));
                return project.find(path).map(|_| Pane::Assets);
            }
            FileKind::Scene | FileKind::Prefab if !as_text => {
                self.change_tabs(|it| it.documents.scenes.show(&project, path, None))?;
                (Pane::Viewport, UndoTarget::Scene)
            }
            FileKind::Graph if !as_text => self
                .documents
                .graphs
                .show(&project, path, None)
                .map(|()| (Pane::Graph, UndoTarget::Graph))?,
            FileKind::Tree if !as_text => {
                self.documents.trees.show(&project, path, None)?;
                (Pane::Tree, UndoTarget::Tree)
            }
            FileKind::Effect if !as_text => {
                self.documents.effects.show(&project, path, None)?;
                (Pane::Effect, UndoTarget::Effect)
            }
            FileKind::Card if !as_text => {
                self.documents.texts.show(&project, path, None)?;
                (Pane::Dialogue, UndoTarget::Text)
            }
            _ => self
                .documents
                .texts
                .show(&project, path, None)
                .map(|()| (Pane::Code, UndoTarget::Text))?,
        };
        self.undo_target = target;
        Ok(pane)
    }

    /// Shows a file in the pane for its kind.
    pub(crate) fn open(&mut self, path: &str) {
        let pane = self.show_file(path, false);
        self.reveal = self.log.check(pane);
    }

    /// Shows the place of an error: its line as text, if it has one.
    pub(crate) fn open_place_of(&mut self, error: &Error) {
        let Some(path) = error.file().and_then(|it| it.to_str()) else { return };
        let pane = self.show_file(path, error.line().is_some());
        self.reveal = self.log.check(pane);
        self.errand = error.line().map(Errand::GoToLine).or(self.errand.take());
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
                log.check(match FileKind::of(path) {
                    FileKind::Script | FileKind::Card | FileKind::Shader => {
                        documents.texts.show(&project, path, None)
                    }
                    FileKind::Graph => documents.graphs.show(&project, path, None),
                    FileKind::Tree => documents.trees.show(&project, path, None),
                    FileKind::Effect => documents.effects.show(&project, path, None),
                    _ => documents.scenes.show(&project, path, None),
                });
            }
        });
    }

    /// Writes what the editor remembers.
    pub(crate) fn remember(&mut self) -> Result<()> {
        self.change_tabs(|_| ());
        let documents = &self.documents;
        let shown = [
            documents.scenes.current().map(Open::path),
            documents.graphs.current().map(Open::path),
            documents.trees.current().map(Open::path),
            documents.effects.current().map(Open::path),
            documents.texts.current().map(Open::path),
        ];
        let is_kept = |path: &&str| {
            matches!(
                FileKind::of(path),
                FileKind::Scene
                    | FileKind::Prefab
                    | FileKind::Graph
                    | FileKind::Script
                    | FileKind::Card
                    | FileKind::Tree
                    | FileKind::Effect
                    | FileKind::Shader
            )
        };
        self.memory.open = documents
            .all()
            .map(Open::path)
            .chain(shown.into_iter().flatten())
            .filter(is_kept)
            .map(str::to_owned)
            .collect();
        preferences::write(
            &self.home.of_project(self.assets.project()).join("memory.json"),
            &self.memory,
        )?;
        preferences::write(&self.home.preferences(), &self.preferences)
    }

    pub(crate) fn check_vacant(&self, path: &str) -> Result<()> {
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
    pub(crate) fn create_file(&mut self, path: &str, text: &str) -> Result<()> {
        self.check_vacant(path)?;
        files::write(&self.assets.project().resolve(path)?, text.as_bytes())
            .map_err(|error| error.renamed(path))?;
        self.list_files();
        self.assets.reload_changed();
        Ok(())
    }

    /// Saves the documents with some paths, and returns whether all of them are saved now.
    pub(crate) fn save_where(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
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
        // A conflict has a question of its own.
        if let Some((error, _)) = failures.iter().find(|(_, is_conflict)| !is_conflict) {
            self.dialog = Some(Dialog::NotSaved(error.clone()));
        }
        failures.is_empty()
    }

    /// Goes ahead, after asking about unsaved work if there is any.
    pub(crate) fn leave(&mut self, leaving: Leaving) {
        if self.documents.unsaved().any(|it| leaving.drops(it.path())) {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.leave_anyway(leaving);
        }
    }

    pub(crate) fn leave_anyway(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Tab(path) => self.change_tabs(|it| it.documents.close(&path)),
            Leaving::Editor(exit) => self.exit = Some(exit),
        }
    }

    /// Opens a file in the user's own editor. Its path is never seen by a shell.
    pub(crate) fn open_outside(&mut self, path: &str, line: usize) -> Result<()> {
        self.save_where(|it| it == path);
        let file = self.assets.project().find(path)?;
        let fill = |word: &str| {
            word.replace("{line}", &line.to_string()).replace("{file}", &file.to_string_lossy())
        };
        let mut words: Vec<_> =
            self.preferences.outside_editor.split_whitespace().map(fill).collect();
        if words.is_empty() {
            return opener::open(&file).map_err(|error| {
                Error::new(format!("{error}; name an editor in File > Preferences"))
            });
        }
        words.extend((!self.preferences.outside_editor.contains("{file}")).then(|| fill("{file}")));
        let child = std::process::Command::new(&words[0]).args(&words[1..]).spawn();
        let mut child =
            child.map_err(|error| Error::new(format!("cannot start `{}`: {error}", words[0])))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
