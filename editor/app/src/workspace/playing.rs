//! Starting, stopping and keeping a play.

use std::path::{Path, PathBuf};

use riposte_documents::documents::Open;
use riposte_game::{Command, Replay, Setup, TestName};
use riposte_shell::{fresh_seed, usual_slots};
use riposte_world::{Error, Result, Scene};

use super::{Pane, Workspace};
use crate::play::{Origin, Session, journal::Journal};

impl Workspace {
    fn origin(&self) -> Result<Origin> {
        let document =
            self.documents.scenes.current().ok_or_else(|| Error::new("no scene is open"))?;
        let mut setup = Setup::default();
        (setup.registry, setup.scene_file) = (self.registry.clone(), document.path().to_owned());
        Ok(Origin {
            assets: self.assets.clone(),
            scene: document.content().scene.clone(),
            setup,
            is_episode: false,
        })
    }

    /// Plays the scene as it is. All else is saved first, since a game reads that from disk.
    pub(crate) fn start_playing(&mut self) -> Result<()> {
        self.log.clear();
        let mut origin = self.origin()?;
        if !self.save_where(|path| path != origin.setup.scene_file) {
            return Ok(());
        }
        (origin.setup.slots, origin.setup.seed) =
            (usual_slots(self.assets.project()), fresh_seed());
        self.play_from(origin, None).map(drop)
    }

    /// Plays an episode of a duel, which pauses where the referee ended it.
    pub(crate) fn watch(&mut self, (scene, setup): (Scene, Setup), ticks: u64) -> Result<()> {
        self.stop();
        let origin =
            Origin { assets: self.assets.clone(), scene: scene.into(), setup, is_episode: true };
        self.play_from(origin, None)?.pause_at = Some(ticks);
        Ok(())
    }

    fn play_from(&mut self, origin: Origin, tape: Option<Replay>) -> Result<&mut Session> {
        let session = Session::start(origin, tape, &self.debugging.breakpoints)?;
        (self.is_played, self.reveal) = (true, Some(Pane::VIEWPORT));
        self.tunings.clear();
        Ok(self.play.insert(session))
    }

    /// Plays a game whose scene, or test, is read from the disk.
    fn play_saved(&mut self, mut setup: Setup, tape: Option<Replay>) -> Result<&mut Session> {
        self.stop();
        if !self.save_where(|_| true) {
            return Err(Error::new("That needs the project's files to be saved."));
        }
        let (assets, start_scene) =
            (self.assets.clone(), self.assets.project().start_scene().to_owned());
        let scene = setup.read_scene(assets.project())?.into();
        if setup.test.is_none() && assets.project().find(&setup.scene_file).is_ok() {
            self.show_file(&setup.scene_file, false)?;
        } else if self.scene().is_none() {
            self.show_file(&start_scene, false)?;
        }
        setup.registry = self.registry.clone();
        self.play_from(Origin { assets, scene, setup, is_episode: false }, tape)
    }

    /// Runs a test from its start, with the breakpoints.
    pub(crate) fn debug_test(&mut self, test: &TestName) -> Result<()> {
        self.log.clear();
        self.play_saved(Setup::default().for_test(test), None).map(drop)
    }

    /// Plays a replay from its start, or goes to the failure of one that is a bug report.
    pub(crate) fn play_replay(&mut self, replay: Replay) -> Result<()> {
        self.log.clear();
        let (report, ticks) = (replay.report.clone(), replay.ticks());
        let session = self.play_saved(replay.setup(), Some(replay))?;
        session.pause_at = Some(ticks);
        if let Some(report) = report {
            session.go_to_failure(ticks);
            report.log.into_iter().for_each(|line| self.log.say(format!("| {line}")));
            self.log.say(format!("Reported at tick {ticks}: {}", report.reason));
        }
        Ok(())
    }

    pub(crate) fn open_replay(&mut self, file: &Path) {
        self.attempt(|it| it.play_replay(Replay::load(file)?).map_err(|error| error.in_file(file)));
    }

    /// Shows this tick as it would have been with the scene's files as they are now.
    pub(crate) fn rerun(&mut self) {
        let scene = self.play.as_ref().map(|it| it.origin.setup.scene_file.clone());
        if self.save_where(|path| Some(path) != scene.as_deref()) {
            self.log.clear();
            let again =
                |session: &mut Session| if session.retake(None) { Ok(()) } else { session.rerun() };
            self.attempt(|it| it.play.iter_mut().try_for_each(again));
        }
    }

    /// The game ran on a copy, so there is nothing to restore.
    pub(crate) fn stop(&mut self) {
        if let Some(session) = self.play.take() {
            self.last_journal = session.journal;
            self.open.is_played = false;
            self.open.selection.retain(|id| self.open.preview.sim.world.entity(id).is_some());
        }
    }

    /// With no game running, it runs in one that is thrown away. So it does where the debugger has stopped.
    pub(crate) fn evaluate(&mut self, code: &str) -> Result<()> {
        self.log.say(format!("> {code}"));
        match &mut self.play {
            Some(session) if session.debugger.stop().is_some() => {
                let answer = self.evaluate_in_frame(code)?;
                self.log.say(answer);
                return Ok(());
            }
            Some(session) => {
                session.run_command(Command::Lua(code.into()));
                return Ok(());
            }
            None => {}
        }
        let mut game = self.origin()?.start()?;
        game.evaluate(code);
        game.take_messages().into_iter().for_each(|message| self.log.add(message));
        Ok(())
    }

    /// That of the running game, or else of the last one.
    pub(crate) fn journal(&self) -> &Journal {
        self.play.as_ref().map_or(&self.last_journal, |session| &session.journal)
    }

    fn vacant_file(&self, path: &str) -> Result<PathBuf> {
        let file = self.assets.project().resolve(path)?;
        if file.exists() {
            Err(Error::new("already exists; choose another name").in_file(path))
        } else {
            Ok(file)
        }
    }

    pub(crate) fn export_journal(&mut self, path: &str) -> Result<()> {
        // The mark tells a spreadsheet that it is UTF-8.
        riposte_world::files::write(
            &self.vacant_file(path)?,
            &["\u{feff}".as_bytes(), &self.journal().to_csv()?].concat(),
        )?;
        self.log.say(format!("Saved {path}"));
        Ok(())
    }

    pub(crate) fn export_trace(&mut self, path: &str) -> Result<()> {
        let trace = self.profile.scripts.clone().unwrap_or_default().borrow().trace();
        riposte_world::files::write(&self.vacant_file(path)?, &trace)?;
        self.log.say(format!("Saved {path}. Perfetto opens it."));
        Ok(())
    }

    pub(crate) fn save_replay(&mut self, path: &str) -> Result<()> {
        let file = self.vacant_file(path)?;
        if self.play.as_ref().is_some_and(|it| it.origin.is_episode) {
            return Err(Error::new(
                "An episode needs no replay: its brains and its seed play it again.",
            ));
        } else if !self.save_where(|_| true) {
            return Err(Error::new("A replay needs the project's files to be saved."));
        }
        self.jobs.extend(self.play.as_ref().map(|session| session.write_replay(file, path.into())));
        Ok(())
    }
}
