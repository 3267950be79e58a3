mod action;
mod debugging;
mod models;
mod opening;
mod pane;
mod playing;
mod rehearsal;
mod tuning;
mod view;

use std::{
    any::TypeId,
    collections::HashSet,
    ops::{Deref, DerefMut},
    thread::JoinHandle,
};

use egui::{Id, Pos2, Rect, Ui, Vec2};
use riposte_assets::Assets;
use riposte_documents::{
    OpenProject,
    documents::Open,
    memory,
    scene::{Posed, picking, sequences::Scrub},
};
use riposte_sim::Message;
use riposte_tools::bake::bake;
use riposte_world::{Entity, Error, Result, World};

use crate::{
    play::{Session, journal::Journal},
    preferences::Preferences,
    profile::Profile,
    thumbnails::Thumbnails,
};

pub(crate) use action::{Action, CTRL, CTRL_SHIFT, PLAIN, Reach, action};
pub(crate) use debugging::{Debugging, describe_stop};
pub(crate) use pane::{Pane, PaneKind, PaneUi, Region};
pub(crate) use view::Side;

/// What a pane is asked to do when it is next shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Errand {
    Rename,
    Find,
    GoToLine(usize),
    /// The same, without taking the keyboard.
    ShowLine(usize),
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

/// A question that is on show. Closing its `Ui` ends it.
pub(crate) struct Dialog {
    pub(crate) id: Id,
    pub(crate) show: Box<ShowDialog>,
    /// Whether it draws a window of its own.
    pub(crate) is_window: bool,
}

type ShowDialog = dyn FnMut(&mut Ui, &mut Workspace);

/// How the scene's widgets are shown while it is edited.
pub(crate) struct Screen {
    /// Its width over its height.
    pub(crate) shape: f32,
    /// A catalog's code, or empty for the texts as they are written.
    pub(crate) language: String,
    pub(crate) is_hidden: bool,
}

/// All that the panes share: the open project, and the state of the interface around it.
pub(crate) struct Workspace {
    pub(crate) open: OpenProject,
    pub(crate) panes: &'static [PaneKind],
    /// Each takes up one of the viewport's tools.
    pub(crate) tool_actions: Vec<Action>,
    /// None for the first.
    pub(crate) tool: Option<TypeId>,
    /// Where the scene or the game was last shown, in points.
    pub(crate) picture_area: Rect,
    /// What the preview is to hold after this frame.
    pub(crate) next_pose: Option<Posed>,
    pub(crate) next_scrub: Option<Scrub>,
    /// The model or prefab that has just been clicked in Assets, for a tool that paints with one.
    pub(crate) chosen_piece: Option<String>,
    pub(crate) screen: Screen,
    pub(crate) rehearsal: rehearsal::Rehearsal,
    pub(crate) debug_view: Option<riposte_render::DebugView>,
    pub(crate) play: Option<Session>,
    pub(crate) last_journal: Journal,
    pub(crate) debugging: Debugging,
    /// The latest, whose map the viewport shows.
    pub(crate) playtest: Option<std::rc::Rc<riposte_tools::playtest::Outcome>>,
    /// Those of the running game, or else of the last one.
    pub(crate) tunings: Vec<tuning::Tuning>,
    pub(crate) clipboard: String,
    pub(crate) preferences: Preferences,
    pub(crate) profile: Profile,
    pub(crate) thumbnails: Thumbnails,
    /// Each ends with something to tell the user.
    pub(crate) jobs: Vec<JoinHandle<Result<String>>>,
    pub(crate) dialog: Option<Dialog>,
    /// The pane that was last clicked, which decides what keys such as Delete mean.
    pub(crate) focus: Pane,
    /// A pane to bring to the front.
    pub(crate) reveal: Option<Pane>,
    pub(crate) errand: Option<Errand>,
    pub(crate) exit: Option<Exit>,
}

impl Deref for Workspace {
    type Target = OpenProject;

    fn deref(&self) -> &OpenProject {
        &self.open
    }
}

impl DerefMut for Workspace {
    fn deref_mut(&mut self) -> &mut OpenProject {
        &mut self.open
    }
}

impl Workspace {
    pub(crate) fn new(
        mut open: OpenProject,
        panes: &'static [PaneKind],
        tool_actions: Vec<Action>,
    ) -> Self {
        let mut preferences: Preferences =
            open.log.check(memory::read(&open.home.preferences())).unwrap_or_default();
        preferences.note_recent(open.assets.project().root());
        Self {
            debugging: open.log.check(memory::read(&Debugging::file(&open))).unwrap_or_default(),
            tunings: Vec::new(),
            playtest: None,
            open,
            panes,
            tool_actions,
            preferences,
            tool: None,
            picture_area: Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0)),
            next_pose: None,
            next_scrub: None,
            chosen_piece: None,
            screen: Screen { shape: 16.0 / 9.0, language: String::new(), is_hidden: false },
            rehearsal: Default::default(),
            debug_view: None,
            play: None,
            last_journal: Journal::default(),
            clipboard: String::new(),
            profile: Profile::default(),
            thumbnails: Thumbnails::default(),
            jobs: Vec::new(),
            dialog: None,
            focus: Pane::VIEWPORT,
            reveal: None,
            errand: None,
            exit: None,
        }
    }

    /// Writes what the editor remembers.
    pub(crate) fn remember(&mut self) -> Result<()> {
        self.remember_tabs()?;
        self.debugging.remember(&self.open)?;
        memory::write(&self.home.preferences(), &self.preferences)
    }

    pub(crate) fn ask(&mut self, name: &str, show: impl FnMut(&mut Ui, &mut Self) + 'static) {
        self.dialog =
            Some(Dialog { id: Id::new(("dialog", name)), show: Box::new(show), is_window: false });
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.documents.all().any(|it| it.has_conflict())
    }

    /// Does something that may fail, and logs the failure.
    pub(crate) fn attempt(&mut self, act: impl FnOnce(&mut Self) -> Result<()>) {
        let outcome = act(self);
        self.log.check(outcome);
    }

    /// On another thread, from the scene as it is now.
    pub(crate) fn bake_probes(&mut self) {
        let Some(path) = self.documents.scenes.current().map(|it| it.path().to_owned()) else {
            return;
        };
        self.name_probes(&path);
        let Some(content) = self.scene() else { return };
        let (scene, assets) = (content.scene.clone(), Assets::new(self.assets.project().clone()));
        riposte_terrain::Drafts::set(&assets, self.unsaved_tiles());
        self.log.say("Baking…".to_owned());
        self.is_baking = true;
        self.jobs.push(std::thread::spawn(move || {
            bake(assets, &scene, &path).map(|written| match written.is_empty() {
                true => "This scene has nothing to bake. Add a light volume, or a probe.".into(),
                false => format!("Baked {}", written.join(", ")),
            })
        }));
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

    /// Follows the documents, and takes in what other threads and the game have to say.
    pub(crate) fn catch_up(&mut self) {
        let OpenProject { imports, assets, log, .. } = &mut self.open;
        if let Some(path) = imports.poll(assets).and_then(|it| log.check(it)) {
            self.log.say(format!("Imported {path}"));
            self.list_files();
            (self.reveal, self.errand) = (Some(Pane::ASSETS), Some(Errand::ShowFile(path)));
        }
        for job in self.jobs.extract_if(.., |it| it.is_finished()) {
            match job.join().unwrap_or_else(|_| Err(Error::new("a task has failed"))) {
                Ok(news) => self.open.log.say(news),
                Err(error) => self.open.log.fail(error),
            }
        }
        self.is_baking &= !self.jobs.is_empty();
        if let Some(session) = &mut self.play {
            for message in session.playing.take_messages() {
                // It waits at the place, with the cursor free to click the error.
                if matches!(message, Message::Error(_))
                    && !std::mem::replace(&mut session.is_paused, true)
                {
                    self.reveal = Some(Pane::CONSOLE);
                }
                self.open.log.add(message);
            }
        }
        self.follow_debugger();
        let has_quit = |it: &Session| {
            it.playing.game.has_quit() && !it.is_paused && !it.is_busy() && it.looping.is_none()
        };
        if self.play.as_ref().is_some_and(|it| has_quit(it) || !self.is_played) {
            self.stop();
        }
        self.follow_documents();
    }
}
