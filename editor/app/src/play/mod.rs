//! Playing the scene in the editor, and going back and forth in that play.

mod debugging;
pub(crate) mod ghost;
pub(crate) mod journal;
mod looping;

use std::{
    collections::HashMap,
    path::PathBuf,
    rc::Rc,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use riposte_assets::Assets;
use riposte_documents::log::Log;
use riposte_game::{
    Breakpoint, Command, Debugger, Game, Message, Replay, Setup, Variable, VariablePath,
};
use riposte_shell::Playing;
use riposte_world::{Input, Result, Scene};

use crate::profile::Profile;
use journal::Journal;
pub(crate) use looping::Loop;

/// How much of a frame goes into catching up, so that the window goes on answering.
const SEEKING_TIME: Duration = Duration::from_millis(60);

type Listing = Rc<Result<Vec<Variable>>>;

/// All that a play starts from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) assets: Assets,
    pub(crate) scene: Arc<Scene>,
    pub(crate) setup: Setup,
    /// Whether it is an episode of a duel, whose scene is in no file.
    pub(crate) is_episode: bool,
}

impl Origin {
    pub(crate) fn start(&self) -> Result<Game> {
        Game::start(self.assets.clone(), &self.scene, self.setup.clone())
    }

    fn debug(&self, tape: Option<Replay>, breakpoints: &[Breakpoint]) -> Result<(Game, Debugger)> {
        Debugger::start(
            self.assets.clone(),
            &self.scene,
            self.setup.clone(),
            tape,
            breakpoints.into(),
        )
    }
}

pub(crate) struct Session {
    pub(crate) playing: Playing,
    pub(crate) debugger: Debugger,
    pub(crate) is_paused: bool,
    /// A tick after which it pauses, once.
    pub(crate) pause_at: Option<u64>,
    pub(crate) speed: f32,
    /// Whether it is seen through the editor's camera.
    pub(crate) has_free_camera: bool,
    /// Grows whenever the game may have changed.
    pub(crate) revision: u64,
    pub(crate) journal: Journal,
    pub(crate) origin: Origin,
    pub(crate) looping: Option<Loop>,
    /// Whether the input that has been recorded is played to its end, before the player has a say.
    keeps_input: bool,
    /// The tick that the user has asked for, until it is reached.
    target: Option<u64>,
    /// Whether the debugger has stopped since the editor last asked.
    has_new_stop: bool,
    /// What has been listed, and the revision that it is of.
    listed: (HashMap<VariablePath, Listing>, u64),
}

impl Session {
    pub(crate) fn start(
        mut origin: Origin,
        tape: Option<Replay>,
        breakpoints: &[Breakpoint],
    ) -> Result<Self> {
        // A rerun must find the saved games as they were, and must not write them again.
        let (slots, keeps_input) = (origin.setup.slots.detached(), tape.is_some());
        let (game, debugger) = origin.debug(tape, breakpoints)?;
        origin.setup.slots = slots;
        let mut session = Self {
            playing: Playing::new(game),
            debugger,
            is_paused: false,
            pause_at: None,
            speed: 1.0,
            has_free_camera: false,
            revision: 0,
            journal: Journal::default(),
            origin,
            looping: None,
            keeps_input,
            target: None,
            has_new_stop: false,
            listed: Default::default(),
        };
        session.follow_stop();
        Ok(session)
    }

    /// How many ticks have been completed.
    pub(crate) fn tick(&self) -> u64 {
        self.debugger.ticks(&self.playing.game)
    }

    /// How many ticks have been played.
    pub(crate) fn length(&self) -> u64 {
        self.debugger.timeline.length()
    }

    pub(crate) fn target(&self) -> Option<u64> {
        self.target
    }

    /// Whether it is on its way to a tick, or the debugger is going backwards.
    pub(crate) fn is_busy(&self) -> bool {
        self.target.is_some() || self.debugger.searched_tick().is_some()
    }

    /// Whether the player's keys and mouse reach the game.
    pub(crate) fn is_live(&self) -> bool {
        let is_recorded = self.keeps_input && self.tick() < self.length();
        !(self.is_paused
            || self.is_busy()
            || is_recorded
            || self.looping.is_some()
            || self.origin.setup.test.is_some())
    }

    /// Pauses or, from the end of a tick, lets the player take over. From a stop it goes on with what was recorded.
    pub(crate) fn toggle_pause(&mut self) {
        if self.debugger.stop().is_some() {
            return self.go(riposte_game::Motion::Continue);
        }
        let was_searching = self.debugger.searched_tick().is_some();
        self.debugger.cancel(&mut self.playing.game);
        self.is_paused = !self.is_paused || was_searching;
        self.keeps_input = self.looping.is_some();
        self.show();
    }

    /// Pauses, and heads for a tick. One past the end is played with no input.
    pub(crate) fn seek(&mut self, tick: u64) {
        if tick > self.length() {
            self.debugger.timeline.extend(&Input::default());
        }
        self.looping.take_if(|it| !it.holds(tick));
        (self.is_paused, self.target) = (true, Some(tick.min(self.length())));
    }

    /// Plays the recorded input from just before a tick, so that the debugger stops at an error in it, and pauses after it.
    pub(crate) fn go_to_failure(&mut self, tick: u64) {
        if tick > 0 {
            (self.target, self.pause_at, self.is_paused) = (Some(tick - 1), Some(tick), false);
        }
    }

    /// Plays the same input again up to this tick, with the files as they are now.
    pub(crate) fn rerun(&mut self) -> Result<()> {
        let tick = self.target.unwrap_or(self.tick());
        self.restart()?;
        self.seek(tick);
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        let (game, debugger) =
            self.origin.debug(Some(self.debugger.timeline.tape().clone()), &[])?;
        (self.playing, self.debugger, self.journal) =
            (Playing::new(game), debugger, Journal::default());
        self.looping.iter_mut().for_each(Loop::forget_start);
        Ok(())
    }

    /// It becomes part of the play, so that a rewind and a replay run it too.
    pub(crate) fn run_command(&mut self, command: Command) {
        self.debugger.run_command(&mut self.playing.game, command);
        self.journal.truncate(self.tick());
        self.show();
    }

    fn show(&mut self) {
        self.playing.rest();
        self.playing.game.present(1.0);
        self.revision += 1;
    }

    fn catch_up(&mut self, target: u64, log: &mut Log) -> Result<()> {
        // Snapshots from before an edit would mix the old files with the new.
        if target < self.debugger.timeline.earliest() {
            self.restart()?;
        }
        let is_one_step = target == self.tick() + 1;
        let (game, started) = (&mut self.playing.game, Instant::now());
        let is_ghost_due = self.looping.as_ref().is_some_and(Loop::is_recording);
        let nearest = if is_one_step || is_ghost_due { self.debugger.ticks(game) } else { target };
        self.debugger.jump_towards(game, nearest);
        let is_retaking = self.looping.as_ref().is_some_and(|it| it.is_retaking);
        while game.ticks() < target && started.elapsed() < SEEKING_TIME {
            self.debugger.pass_tick(game);
            self.journal.record(game);
            self.looping.iter_mut().for_each(|it| it.record(game));
            let messages = game.take_messages();
            let is_a_failure =
                |it: &Message| matches!(it, Message::Error(error) if !error.trace().is_empty());
            if is_retaking && messages.iter().any(is_a_failure) {
                self.stop_retake();
                return Ok(());
            }
            messages
                .into_iter()
                .filter(|it| is_one_step || !matches!(it, Message::Print(_)))
                .for_each(|it| log.add(it));
        }
        if self.target.take_if(|_| game.ticks() == target).is_some() {
            self.set_up_loop();
        }
        self.journal.seek(self.tick());
        self.show();
        Ok(())
    }

    /// Does a frame's share of playing, seeking or searching. `area` is where the game is shown.
    pub(crate) fn advance(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        profile: &mut Profile,
        log: &mut Log,
    ) {
        self.follow_edits(log);
        if let Some(target) = self.target {
            if let Err(error) = self.catch_up(target, log) {
                log.fail(error);
                (self.target, self.looping) = (None, None);
            }
            context.request_repaint();
        } else if self.debugger.searched_tick().is_some() {
            self.search(log);
            context.request_repaint();
        } else if self.is_paused {
            self.playing.rest();
        } else {
            self.play_frame(context, area, profile);
        }
    }

    fn play_frame(&mut self, context: &egui::Context, area: egui::Rect, profile: &mut Profile) {
        if !self.keeps_input && self.debugger.is_between_ticks() {
            self.debugger.cut(&mut self.playing.game);
            self.journal.truncate(self.tick());
        }
        self.playing.follows_a_tape = !self.is_live();
        let lap_end = self.looping.as_ref().map_or(u64::MAX, |it| it.to);
        self.playing.advance_with(context, area, self.speed, |game, input| {
            if self.is_paused
                || self.debugger.stop().is_some()
                || self.debugger.ticks(game) >= lap_end
            {
                return;
            }
            profile.step(game, &mut self.debugger, input);
            if self.debugger.is_between_ticks() {
                self.journal.record(game);
                self.is_paused = self.pause_at.take_if(|tick| *tick <= game.ticks()).is_some()
                    || game.has_ended_its_test();
            }
        });
        self.revision += 1;
        self.journal.seek(self.tick());
        self.follow_stop();
        if !self.is_paused && self.tick() >= lap_end {
            self.start_lap();
        }
    }

    /// Plays up to this tick again, on another thread, from the files on disk.
    pub(crate) fn write_replay(&self, file: PathBuf, name: String) -> JoinHandle<Result<String>> {
        let (mut origin, tape) = (self.origin.clone(), self.debugger.timeline.tape().clone());
        let ticks = self.debugger.stop().map_or(self.tick(), |stop| stop.tick);
        origin.assets = Assets::new(origin.assets.project().clone());
        thread::spawn(move || {
            let (mut game, mut replay) = (origin.start()?, Replay::of(&origin.setup));
            for tick in 0..ticks {
                tape.commands(tick)
                    .for_each(|command| replay.record_command(tick, command.clone()));
                tape.run_commands(&mut game);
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
