//! Playing the scene in the editor, and going back and forth in that play.
//!
//! A game repeats exactly, so going to a tick is restoring a snapshot and playing the input since.

pub(crate) mod journal;
mod tape;

use std::{
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use riposte_assets::Assets;
use riposte_game::{Game, History, Message, Replay, Setup};
use riposte_shell::{Playing, fresh_seed, usual_slots};
use riposte_world::{Error, Input, Result, Scene};

use super::{documents::Open, log::Log, panes::Pane, profile::Profile, workspace::Workspace};
use journal::Journal;
use tape::Tape;

/// How much of a frame goes into catching up, so that the window goes on answering.
const SEEKING_TIME: Duration = Duration::from_millis(60);

/// All that a play starts from.
#[derive(Clone)]
struct Origin {
    assets: Assets,
    scene: Arc<Scene>,
    setup: Setup,
    /// For an episode of a duel, whose scene is in no file: its length in ticks.
    episode: Option<u64>,
}

impl Origin {
    fn start(&self) -> Result<Game> {
        Game::start(self.assets.clone(), &self.scene, self.setup.clone())
    }
}

pub(crate) struct Session {
    pub(crate) playing: Playing,
    pub(crate) is_paused: bool,
    pub(crate) speed: f32,
    /// Whether it is seen through the editor's camera.
    pub(crate) has_free_camera: bool,
    /// Grows whenever the game may have changed.
    pub(crate) revision: u64,
    pub(crate) journal: Journal,
    origin: Origin,
    tape: Tape,
    history: History,
    /// That of the assets when the history began.
    generation: u64,
    /// The tick that the user has asked for, until it is reached.
    target: Option<u64>,
    /// A new game on its way to an earlier tick, and that tick.
    rerun: Option<(Game, u64)>,
}

impl Session {
    pub(crate) fn tick(&self) -> u64 {
        self.playing.game.ticks()
    }

    /// How many ticks have been played.
    pub(crate) fn length(&self) -> u64 {
        self.tape.length()
    }

    pub(crate) fn target(&self) -> Option<u64> {
        self.target
    }

    /// Pauses, and heads for a tick. One past the end is played with no input.
    pub(crate) fn seek(&mut self, tick: u64) {
        if tick > self.length() {
            self.tape.push(&Input::default());
            if self.tick() + 1 == self.length() {
                self.playing.game.replay_timeouts(None);
            }
        }
        (self.is_paused, self.target) = (true, Some(tick.min(self.length())));
    }

    /// Plays the same input again up to this tick, with the files as they are now.
    fn rerun(&mut self) -> Result<()> {
        let tick = self.target.unwrap_or(self.tick());
        let (generation, mut game) = (self.origin.assets.generation(), self.origin.start()?);
        (self.history, self.generation) = (History::new(&game, History::USUAL_BUDGET), generation);
        self.tape.evaluate_commands(&mut game);
        self.rerun = Some((game, tick));
        self.journal = Journal::default();
        self.seek(tick);
        Ok(())
    }

    /// It becomes part of the play, so that a rewind and a replay do it too.
    pub(crate) fn evaluate(&mut self, code: &str) {
        self.forget_future_states();
        self.tape.push_command(self.tick(), code);
        self.playing.game.evaluate(code);
        self.show();
    }

    /// The play is about to go another way from this tick.
    fn forget_future_states(&mut self) {
        if self.rerun.is_none() {
            self.history.truncate(self.tick());
            self.journal.truncate(self.tick());
        }
        self.playing.game.replay_timeouts(None);
    }

    /// Gets as near to a tick as it can without playing.
    fn jump_towards(&mut self, target: u64) -> Result<()> {
        let (game, snapshot) = (&mut self.playing.game, self.history.before(target));
        // Snapshots from before an edit would mix the old files with the new.
        if self.generation != self.origin.assets.generation() {
            return if target < game.ticks() { self.rerun() } else { Ok(()) };
        }
        if target < game.ticks() || snapshot.ticks() > game.ticks() {
            // A rewind must find the saved games as they were, and must not write them again.
            game.detach_slots();
            game.replay_timeouts(Some(game.timeouts()));
            game.restore(snapshot)?;
            self.tape.evaluate_commands(game);
        }
        Ok(())
    }

    fn show(&mut self) {
        self.playing.rest();
        self.playing.game.present(1.0);
        self.revision += 1;
    }

    fn catch_up(&mut self, target: u64, log: &mut Log) -> Result<()> {
        let is_one_step = target == self.tick() + 1;
        if self.rerun.is_none() && !is_one_step {
            self.jump_towards(target)?;
        }
        // A rerun keeps its goal while the user drags on, so that something is shown now and then.
        let (game, goal) = self
            .rerun
            .as_mut()
            .map_or((&mut self.playing.game, target), |(game, goal)| (game, *goal));
        let started = Instant::now();
        while game.ticks() < goal && started.elapsed() < SEEKING_TIME {
            self.tape.step(game, &mut self.journal, &mut self.history);
            let messages = game.take_messages().into_iter();
            messages
                .filter(|it| is_one_step || !matches!(it, Message::Print(_)))
                .for_each(|it| log.add(it));
        }
        if let Some((game, _)) = self.rerun.take_if(|(game, goal)| game.ticks() >= *goal) {
            self.playing = Playing::new(game);
        }
        self.target.take_if(|_| self.rerun.is_none() && self.playing.game.ticks() == target);
        self.journal.seek(self.rerun.as_ref().map_or(self.tick(), |(game, _)| game.ticks()));
        self.show();
        Ok(())
    }

    /// Does a frame's share of playing or of seeking. `area` is where the game is shown.
    pub(crate) fn advance(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        profile: &mut Profile,
        log: &mut Log,
    ) {
        if let Some(target) = self.target {
            if let Err(error) = self.catch_up(target, log) {
                log.fail(error);
                self.target = None;
            }
            context.request_repaint();
        } else if self.is_paused {
            self.playing.rest();
        } else {
            self.tape.truncate(self.tick());
            self.forget_future_states();
            let end = self.origin.episode.filter(|it| *it > self.tick());
            self.playing.advance_with(context, area, self.speed, |game, input| {
                if self.is_paused {
                    return;
                }
                self.tape.push(input);
                profile.step(game, input);
                self.journal.record(game);
                self.history.record(game);
                self.is_paused = end == Some(game.ticks());
            });
            self.revision += 1;
        }
    }

    /// Plays up to this tick again, on another thread, from the files on disk.
    fn write_replay(&self, file: PathBuf, name: String) -> JoinHandle<Result<String>> {
        let (mut origin, tape, ticks) = (self.origin.clone(), self.tape.clone(), self.tick());
        origin.assets = Assets::new(origin.assets.project().clone());
        thread::spawn(move || {
            let (mut game, Setup { scene_file, seed, slots, .. }) =
                (origin.start()?, &origin.setup);
            let mut replay = Replay::new(scene_file, *seed, slots);
            for tick in 0..ticks {
                for code in tape.commands(tick) {
                    replay.record_command(code);
                    game.evaluate(code);
                }
                game.step(tape.input(tick));
                replay.record(&game, tape.input(tick));
            }
            replay.finish(&game);
            replay
                .save(&file)
                .map(|()| format!("Saved {name}. To watch it: riposte run --replay \"{name}\""))
        })
    }
}

impl Workspace {
    pub(crate) fn is_editing(&self) -> bool {
        self.play.is_none()
    }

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

    fn play_from(&mut self, mut origin: Origin) -> Result<()> {
        let (tape, target, rerun, is_paused, has_free_camera, revision) = Default::default();
        let (generation, game) = (origin.assets.generation(), origin.start()?);
        let history = History::new(&game, History::USUAL_BUDGET);
        let playing = Playing::new(game);
        // A rerun must find the saved games as they were, and must not write them again.
        origin.setup.slots = origin.setup.slots.detached();
        self.play = Some(Session {
            playing,
            is_paused,
            speed: 1.0,
            journal: Journal::default(),
            has_free_camera,
            revision,
            origin,
            tape,
            history,
            generation,
            target,
            rerun,
        });
        self.reveal = Some(Pane::Viewport);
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
            self.selection.retain(|id| self.preview.sim.world.entity(id).is_some());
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
