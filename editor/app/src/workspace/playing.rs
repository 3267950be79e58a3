//! Starting, stopping and keeping a play.

use std::path::PathBuf;

use riposte_documents::documents::Open;
use riposte_game::Setup;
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
            episode: None,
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
        self.play_from(origin)
    }

    /// Plays an episode of a duel, which pauses where the referee ended it.
    pub(crate) fn watch(&mut self, (scene, setup): (Scene, Setup), ticks: u64) -> Result<()> {
        self.stop();
        self.play_from(Origin {
            assets: self.assets.clone(),
            scene: scene.into(),
            setup,
            episode: Some(ticks),
        })
    }

    fn play_from(&mut self, origin: Origin) -> Result<()> {
        self.play = Some(Session::start(origin)?);
        (self.is_played, self.reveal) = (true, Some(Pane::VIEWPORT));
        Ok(())
    }

    /// Shows this tick as it would have been with the scene's files as they are now.
    pub(crate) fn rerun(&mut self) {
        let scene = self.play.as_ref().map(|it| it.origin.setup.scene_file.clone());
        if self.save_where(|path| Some(path) != scene.as_deref()) {
            self.log.clear();
            self.attempt(|it| it.play.iter_mut().try_for_each(Session::rerun));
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

    /// With no game running, it runs in one that is thrown away.
    pub(crate) fn evaluate(&mut self, code: &str) -> Result<()> {
        self.log.say(format!("> {code}"));
        if let Some(session) = &mut self.play {
            session.evaluate(code);
            return Ok(());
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

    pub(crate) fn save_replay(&mut self, path: &str) -> Result<()> {
        let file = self.vacant_file(path)?;
        if self.play.as_ref().is_some_and(|it| it.origin.episode.is_some()) {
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
