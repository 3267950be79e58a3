use std::{collections::HashSet, rc::Rc, sync::Arc, thread::JoinHandle};

use riposte_assets::{Assets, Project, Stamp};
use riposte_sim::{Message, Simulation};
use riposte_world::{Entity, Error, Registry, Result, World};

use super::{
    declared::Declared,
    dialogs::Dialog,
    documents::{Documents, Recovery, SceneContent},
    files::{imports::Imports, moves::FileHistory},
    history::{Link, UndoTarget},
    log::Log,
    panes::Pane,
    play::{Session, journal::Journal},
    preferences::{self, Home, Memory, Preferences, SceneView},
    profile::Profile,
    scene::{Posed, Preview, Selection},
    viewport::{Tool, picking},
};

/// What a pane is asked to do when it is next shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Errand {
    Rename,
    Find,
    GoToLine(usize),
    RunTests,
    ShowFile(String),
    ResetLayout,
    PublishClipboard,
}

/// Why the editor is to end, once nothing is unsaved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exit {
    Quit,
    StartScreen,
}

/// All that the panes share.
pub(crate) struct Workspace {
    pub(crate) assets: Assets,
    pub(crate) registry: Arc<Registry>,
    /// The project's files, as last listed.
    pub(crate) files: Rc<[String]>,
    pub(crate) documents: Documents,
    pub(crate) file_history: FileHistory,
    pub(crate) links: Vec<Link>,
    pub(crate) undo_target: UndoTarget,
    pub(crate) recovery: Recovery,
    pub(crate) preview: Preview,
    /// What the preview is to hold after this frame.
    pub(crate) next_pose: Option<Posed>,
    pub(crate) rehearsal: super::scene::rehearsal::Rehearsal,
    pub(crate) debug_view: Option<riposte_render::DebugView>,
    pub(crate) play: Option<Session>,
    pub(crate) last_journal: Journal,
    pub(crate) selection: Selection,
    pub(crate) view: SceneView,
    pub(crate) tool: Tool,
    pub(crate) clipboard: String,
    pub(crate) home: Home,
    pub(crate) preferences: Preferences,
    pub(crate) memory: Memory,
    pub(crate) log: Log,
    pub(crate) profile: Profile,
    pub(crate) imports: Imports,
    /// Each ends with something to tell the user.
    pub(crate) jobs: Vec<JoinHandle<Result<String>>>,
    pub(crate) declared: Declared,
    pub(crate) dialog: Option<Dialog>,
    /// The pane that was last clicked, which decides what keys such as Delete mean.
    pub(crate) focus: Pane,
    /// A pane to bring to the front.
    pub(crate) reveal: Option<Pane>,
    pub(crate) errand: Option<Errand>,
    pub(crate) exit: Option<Exit>,
    settings_stamp: Stamp,
}

impl Workspace {
    /// Writes nothing into the project. What cannot be opened is in the log.
    pub(crate) fn new(project: Project, home: Home) -> Self {
        let (mut log, folder) = (Log::default(), home.of_project(&project));
        let (assets, registry) = (Assets::new(project), Arc::new(riposte_game::registry()));
        let mut workspace = Self {
            preferences: log.check(preferences::read(&home.preferences())).unwrap_or_default(),
            memory: log.check(preferences::read(&folder.join("memory.json"))).unwrap_or_default(),
            recovery: Recovery::new(&folder.join("unsaved")),
            preview: Preview::new(Simulation::new(assets.clone(), registry.clone(), ""), 0),
            settings_stamp: Stamp::of(assets.project().root().join(Project::FILE)),
            focus: Pane::Viewport,
            next_pose: None,
            rehearsal: Default::default(),
            debug_view: None,
            last_journal: Journal::default(),
            assets,
            registry,
            files: Default::default(),
            documents: Default::default(),
            file_history: Default::default(),
            links: Default::default(),
            undo_target: Default::default(),
            play: Default::default(),
            selection: Default::default(),
            view: Default::default(),
            tool: Default::default(),
            clipboard: Default::default(),
            home,
            log,
            profile: Default::default(),
            imports: Default::default(),
            jobs: Default::default(),
            declared: Default::default(),
            dialog: Default::default(),
            reveal: Default::default(),
            errand: Default::default(),
            exit: Default::default(),
        };
        workspace.list_files();
        workspace.reopen_tabs();
        workspace.preferences.note_recent(workspace.assets.project().root());
        let orphans: Vec<_> = workspace
            .recovery
            .orphans()
            .into_iter()
            .filter_map(|it| workspace.log.check(it))
            .collect();
        workspace.dialog = (!orphans.is_empty()).then_some(Dialog::Recover(orphans));
        workspace
    }

    pub(crate) fn scene(&self) -> Option<&SceneContent> {
        self.documents.scenes.current().map(|it| it.content())
    }

    /// Looks at the world that is on show: the game's, or else the preview's.
    pub(crate) fn with_world<R>(&self, look: impl FnOnce(&World) -> R) -> R {
        match &self.play {
            Some(session) => look(&session.playing.game.world()),
            None => look(&self.preview.sim.world),
        }
    }

    /// Differs whenever the world that is on show may.
    pub(crate) fn revision(&self) -> (u64, Option<u64>) {
        (self.preview.revision, self.play.as_ref().map(|it| it.revision))
    }

    /// In the world that is on show. A game's own camera sees everything.
    pub(crate) fn hidden_entities(&self) -> HashSet<Entity> {
        self.with_world(|world| {
            picking::subtrees(world, self.view.hidden.iter().filter(|_| self.has_own_camera()))
        })
    }

    /// Does something that may fail, and logs the failure.
    pub(crate) fn attempt(&mut self, act: impl FnOnce(&mut Self) -> Result<()>) {
        let outcome = act(self);
        self.log.check(outcome);
    }

    /// Brings the preview up to date.
    pub(crate) fn follow_documents(&mut self) {
        let before = self.preview.structure;
        // A probe that is being baked has no file yet.
        let is_early = |it: &Message| matches!(it, Message::Warning(it) if it.file().is_some_and(|it| it.starts_with("assets/probes")));
        let messages = self.preview.follow(&self.documents.scenes).into_iter();
        messages.filter(|it| self.jobs.is_empty() || !is_early(it)).for_each(|it| self.log.add(it));
        if self.preview.structure != before && self.is_editing() {
            self.selection.retain(|id| self.preview.sim.world.entity(id).is_some());
        }
    }

    /// Also takes in what other threads and the game have to say.
    pub(crate) fn catch_up(&mut self) {
        if let Some(path) = self.imports.poll(&self.assets).and_then(|it| self.log.check(it)) {
            self.log.say(format!("Imported {path}"));
            self.list_files();
            (self.reveal, self.errand) = (Some(Pane::Assets), Some(Errand::ShowFile(path)));
        }
        for job in self.jobs.extract_if(.., |it| it.is_finished()) {
            let outcome = job.join().unwrap_or_else(|_| Err(Error::new("a task has failed")));
            self.log.check(outcome).into_iter().for_each(|text| self.log.say(text));
        }
        if let Some(session) = &mut self.play {
            for message in session.playing.take_messages() {
                // It waits at the place, with the cursor free to click the error.
                if matches!(message, Message::Error(_))
                    && !std::mem::replace(&mut session.is_paused, true)
                {
                    self.reveal = Some(Pane::Console);
                }
                self.log.add(message);
            }
        }
        if self.play.as_ref().is_some_and(|it| it.playing.game.has_quit()) {
            self.stop();
        }
        self.follow_documents();
    }

    /// Returns whether the list changed. Annotations are for the language server, and are left out.
    pub(crate) fn list_files(&mut self) -> bool {
        let files = self
            .assets
            .project()
            .files()
            .into_iter()
            .filter(|it| !it.starts_with("scripts/types/"));
        let files: Rc<[String]> = files.collect();
        let has_changed = files != self.files;
        if has_changed {
            self.files = files;
        }
        has_changed
    }

    /// Forgets every asset, and reads the settings again.
    pub(crate) fn reload_project(&mut self) {
        self.settings_stamp = Stamp::of(self.assets.project().root().join(Project::FILE));
        let project = self.log.check(Project::open(self.assets.project().root()));
        self.assets = Assets::new(project.unwrap_or(self.assets.project().clone()));
        self.preview = Preview::new(
            Simulation::new(self.assets.clone(), self.registry.clone(), ""),
            self.preview.revision + 1,
        );
        self.declared = Declared::default();
        self.list_files();
        self.follow_documents();
    }

    /// Takes up what other programs have changed, and returns whether they had.
    pub(crate) fn follow_disk(&mut self) -> bool {
        let mut has_changed = self.list_files();
        if self.settings_stamp.is_stale() && self.is_editing() {
            self.reload_project();
        }
        self.assets.reload_changed();
        for document in self.documents.all_mut() {
            has_changed |=
                self.log.check(document.follow_disk(self.assets.project())).unwrap_or(true);
        }
        has_changed
    }
}
