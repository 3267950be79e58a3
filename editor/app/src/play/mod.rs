//! Playing the scene in the editor, and going back and forth in that play.
//!
//! A game repeats exactly, so going to a tick is restoring a snapshot and playing the input since.

pub(crate) mod journal;

use std::{
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use riposte_assets::Assets;
use riposte_documents::log::Log;
use riposte_game::{Game, History, Message, Replay, Setup};
use riposte_shell::Playing;
use riposte_world::{Input, Result, Scene};

use crate::profile::Profile;
use journal::Journal;

/// How much of a frame goes into catching up, so that the window goes on answering.
const SEEKING_TIME: Duration = Duration::from_millis(60);

/// All that a play starts from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) assets: Assets,
    pub(crate) scene: Arc<Scene>,
    pub(crate) setup: Setup,
    /// For an episode of a duel, whose scene is in no file: its length in ticks.
    pub(crate) episode: Option<u64>,
}

impl Origin {
    pub(crate) fn start(&self) -> Result<Game> {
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
    pub(crate) origin: Origin,
    /// All that has come into the play from outside. It has no hashes, which take time.
    tape: Replay,
    history: History,
    /// That of the assets when the history began.
    generation: u64,
    /// The tick that the user has asked for, until it is reached.
    target: Option<u64>,
    /// A new game on its way to an earlier tick, and that tick.
    rerun: Option<(Game, u64)>,
}

/// Snapshots are taken before this, since more may be typed at their tick.
fn evaluate_commands(tape: &Replay, game: &mut Game) {
    tape.commands(game.ticks()).for_each(|code| game.evaluate(code));
}

impl Session {
    pub(crate) fn start(mut origin: Origin) -> Result<Self> {
        let (generation, game) = (origin.assets.generation(), origin.start()?);
        // A rerun must find the saved games as they were, and must not write them again.
        origin.setup.slots = origin.setup.slots.detached();
        let Setup { scene_file, seed, slots, .. } = &origin.setup;
        Ok(Self {
            history: History::new(&game, History::USUAL_BUDGET),
            playing: Playing::new(game),
            tape: Replay::new(scene_file, *seed, slots),
            is_paused: false,
            speed: 1.0,
            has_free_camera: false,
            revision: 0,
            journal: Journal::default(),
            origin,
            generation,
            target: None,
            rerun: None,
        })
    }

    pub(crate) fn tick(&self) -> u64 {
        self.playing.game.ticks()
    }

    /// How many ticks have been played.
    pub(crate) fn length(&self) -> u64 {
        self.tape.ticks()
    }

    pub(crate) fn target(&self) -> Option<u64> {
        self.target
    }

    /// Pauses, and heads for a tick. One past the end is played with no input.
    pub(crate) fn seek(&mut self, tick: u64) {
        if tick > self.length() {
            self.tape.record_input(&Input::default());
            if self.tick() + 1 == self.length() {
                self.playing.game.replay_timeouts(None);
            }
        }
        (self.is_paused, self.target) = (true, Some(tick.min(self.length())));
    }

    /// Plays the same input again up to this tick, with the files as they are now.
    pub(crate) fn rerun(&mut self) -> Result<()> {
        let tick = self.target.unwrap_or(self.tick());
        let (generation, mut game) = (self.origin.assets.generation(), self.origin.start()?);
        (self.history, self.generation) = (History::new(&game, History::USUAL_BUDGET), generation);
        evaluate_commands(&self.tape, &mut game);
        self.rerun = Some((game, tick));
        self.journal = Journal::default();
        self.seek(tick);
        Ok(())
    }

    /// It becomes part of the play, so that a rewind and a replay do it too.
    pub(crate) fn evaluate(&mut self, code: &str) {
        self.forget_future_states();
        self.tape.record_command(self.tick(), code);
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
            evaluate_commands(&self.tape, game);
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
            game.step(&self.tape.input(game.ticks() + 1));
            self.journal.record(game);
            self.history.record(game);
            evaluate_commands(&self.tape, game);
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
                self.tape.record_input(input);
                profile.step(game, input);
                self.journal.record(game);
                self.history.record(game);
                self.is_paused = end == Some(game.ticks());
            });
            self.revision += 1;
        }
    }

    /// Plays up to this tick again, on another thread, from the files on disk.
    pub(crate) fn write_replay(&self, file: PathBuf, name: String) -> JoinHandle<Result<String>> {
        let (mut origin, tape, ticks) = (self.origin.clone(), self.tape.clone(), self.tick());
        origin.assets = Assets::new(origin.assets.project().clone());
        thread::spawn(move || {
            let (mut game, Setup { scene_file, seed, slots, .. }) =
                (origin.start()?, &origin.setup);
            let mut replay = Replay::new(scene_file, *seed, slots);
            for tick in 0..ticks {
                for code in tape.commands(tick) {
                    replay.record_command(tick, code);
                    game.evaluate(code);
                }
                let input = tape.input(tick + 1);
                game.step(&input);
                replay.record(&game, &input);
            }
            replay.finish(&game);
            replay
                .save(&file)
                .map(|()| format!("Saved {name}. To watch it: riposte run --replay \"{name}\""))
        })
    }
}
