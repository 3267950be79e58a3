//! A play that can be gone back in. A game repeats exactly, so going to a tick is restoring a snapshot
//! and playing the input since.

use std::{collections::VecDeque, rc::Rc};

use riposte_assets::Assets;
use riposte_sim::{Message, Phase, Slots};
use riposte_world::{Input, Result, Scene};

use crate::{Command, Game, History, Replay, Setup, Snapshot};

/// How many snapshots are kept near where the user has lately been.
const MOST_RECENT: usize = 16;

/// The input and the snapshots of one game. Opening its scene counts as tick 0.
pub struct Timeline {
    /// All that has come into the play from outside. What is added has no hashes, which take time.
    tape: Replay,
    scene: Scene,
    unopened: Rc<Snapshot>,
    history: History,
    recent: VecDeque<Rc<Snapshot>>,
    /// Where files were last edited. Earlier ticks would now come out otherwise.
    floor: Option<Rc<Snapshot>>,
    /// That of the assets then.
    generation: u64,
    /// Whether the game is in no state of the play, so that a snapshot must be restored.
    is_astray: bool,
    /// The player's folder, while the game works on a copy of it.
    disk: Option<Slots>,
    /// The last tick that has had its chance to write there.
    furthest: u64,
    /// How many ticks came from a file, with the places where their scripts ran out of time.
    recorded: u64,
    /// Whether that file's hashes no longer apply.
    has_diverged: bool,
}

impl Timeline {
    /// Also returns what has kept the scene from opening whole.
    pub(super) fn start(
        assets: Assets,
        scene: &Scene,
        setup: Setup,
        tape: Replay,
    ) -> Result<(Game, Self, Result<()>)> {
        let generation = assets.generation();
        let (mut game, scene) = Game::prepare(assets, scene, setup)?;
        let unopened = Rc::new(game.snapshot());
        let opened = game.open(&scene, tape.test.as_ref());
        let timeline = Self {
            history: History::new(&game, History::USUAL_BUDGET),
            recorded: tape.ticks(),
            tape,
            scene: scene.into_owned(),
            unopened,
            recent: VecDeque::new(),
            floor: None,
            generation,
            is_astray: false,
            disk: None,
            furthest: 0,
            has_diverged: false,
        };
        Ok((game, timeline, opened))
    }

    /// Its input and commands.
    pub fn tape(&self) -> &Replay {
        &self.tape
    }

    /// How many ticks it holds.
    pub fn length(&self) -> u64 {
        self.tape.ticks()
    }

    /// Adds a tick to its end.
    pub fn extend(&mut self, input: &Input) {
        self.tape.record_input(input);
    }

    /// The fewest completed ticks that it can go back to, since files have been edited.
    pub fn earliest(&self) -> u64 {
        self.floor.as_ref().map_or(0, |floor| floor.ticks())
    }

    /// The first tick that can be played again.
    pub(super) fn first_tick(&self) -> u64 {
        self.floor.as_ref().map_or(0, |floor| floor.ticks() + 1)
    }

    /// Whether files have been edited since the game last took them up.
    pub fn is_outdated(&self, game: &Game) -> bool {
        self.generation != game.sim.borrow().assets.generation()
    }

    /// Goes to a snapshot, from which the play goes on with the files and the commands as they are now.
    pub(super) fn start_over_from(&mut self, game: &mut Game, snapshot: Rc<Snapshot>) {
        self.restore(game, &snapshot);
        self.recent.clear();
        if Rc::ptr_eq(&snapshot, &self.unopened) {
            let opened = game.open(&self.scene, self.tape.test.as_ref());
            game.with_sim(|sim| sim.report(opened.err()));
            self.history = History::new(game, History::USUAL_BUDGET);
        } else if self.is_outdated(game) || snapshot.ticks() < self.earliest() {
            self.floor = Some(snapshot);
        }
        self.note_edits(game);
    }

    /// The same from where the game is.
    pub(super) fn start_over(&mut self, game: &mut Game) {
        self.floor = Some(game.snapshot().into());
        self.note_edits(game);
    }

    fn note_edits(&mut self, game: &mut Game) {
        (self.generation, self.is_astray) = (game.sim.borrow().assets.generation(), false);
        self.forget_later_states(game.ticks());
        self.tape.run_commands(game);
    }

    fn forget_later_states(&mut self, ticks: u64) {
        self.history.truncate(ticks);
        self.recent.retain(|it| it.ticks() <= ticks);
        (self.furthest, self.has_diverged) = (self.furthest.min(ticks), true);
    }

    /// Forgets the input and the states that come after where the game is.
    pub(super) fn cut(&mut self, game: &Game) {
        self.tape.truncate(game.ticks());
        self.recorded = self.recorded.min(game.ticks());
        self.forget_later_states(game.ticks());
    }

    pub(super) fn run_command(&mut self, game: &mut Game, command: Command) {
        self.forget_later_states(game.ticks());
        self.go_live(game);
        self.tape.record_command(game.ticks(), command);
        self.tape.run_commands(game);
    }

    /// A tick that is played again must find the saved games as they were, and must not write them again.
    pub(super) fn set_disk_aside(&mut self, game: &mut Game) {
        if game.slots().is_on_disk() {
            self.disk = Some(game.slots().clone());
            game.detach_slots();
        }
    }

    fn restore(&mut self, game: &mut Game, snapshot: &Snapshot) {
        self.set_disk_aside(game);
        game.replay_timeouts(Some(game.timeouts()));
        game.restore(snapshot).expect("a timeline follows one game");
    }

    /// For what has not been played before: scripts go by the clock, and saves go to the disk if that still has what the game has.
    fn go_live(&mut self, game: &mut Game) {
        if game.ticks() >= self.recorded {
            game.replay_timeouts(None);
        }
        if let Some(disk) = self.disk.take().filter(|disk| disk.has_files_of(&game.slots())) {
            game.with_sim(|sim| sim.slots = disk);
        }
    }

    /// The latest snapshot that is not after a number of ticks.
    pub(super) fn snapshot_before(&self, ticks: u64) -> Rc<Snapshot> {
        let near = self.recent.iter().chain(&self.floor).filter(|it| it.ticks() <= ticks);
        let spread = self.history.before(ticks);
        near.chain([spread])
            .min_by_key(|it| std::cmp::Reverse(it.ticks()))
            .unwrap_or(spread)
            .clone()
    }

    /// Gets as near to a number of completed ticks as it can without playing.
    pub(super) fn jump_towards(&mut self, game: &mut Game, ticks: u64) {
        let snapshot = self.snapshot_before(ticks);
        if self.is_astray || ticks < game.ticks() || snapshot.ticks() > game.ticks() {
            self.restore(game, &snapshot);
            self.is_astray = false;
            quietly(game, |game| self.tape.run_commands(game));
        }
    }

    /// Goes to the end of a tick, however long that takes. No message comes of it.
    pub(super) fn go_to(&mut self, game: &mut Game, ticks: u64) {
        self.jump_towards(game, ticks);
        while game.ticks() < ticks {
            quietly(game, |game| {
                self.play(game, game.ticks() + 1, &mut |_| ());
                self.accept(game);
            });
            // Someone who steps back is likely to step back again.
            if (ticks + 1 - game.ticks()).is_power_of_two() {
                self.mark(game);
            }
        }
    }

    /// Goes to just before a tick.
    pub(super) fn go_before(&mut self, game: &mut Game, tick: u64) {
        match tick.checked_sub(1) {
            Some(ticks) => self.go_to(game, ticks),
            None => {
                self.restore(game, &self.unopened.clone());
                self.is_astray = true;
            }
        }
    }

    /// The same, and returns a snapshot of the game there.
    pub(super) fn snapshot_before_tick(&mut self, game: &mut Game, tick: u64) -> Rc<Snapshot> {
        self.go_before(game, tick);
        if tick == 0 { self.unopened.clone() } else { self.mark(game) }
    }

    /// A snapshot of where the game is, which is kept for a while.
    pub(super) fn mark(&mut self, game: &Game) -> Rc<Snapshot> {
        let known = self.recent.iter().position(|it| it.ticks() == game.ticks());
        let known = known.and_then(|place| self.recent.remove(place));
        let snapshot = known.unwrap_or_else(|| game.snapshot().into());
        self.recent.truncate(MOST_RECENT - 1);
        self.recent.push_front(snapshot.clone());
        snapshot
    }

    /// Plays the tick that the game is just before. It is astray until it is [accepted](Self::accept).
    pub(super) fn play(&mut self, game: &mut Game, tick: u64, ended: &mut dyn FnMut(Phase)) {
        self.is_astray = true;
        if tick == 0 {
            // What is wrong with the scene is among the messages.
            game.open(&self.scene, self.tape.test.as_ref()).ok();
        } else {
            game.step_observed(&self.tape.input(tick), ended);
        }
    }

    /// Lets the next tick save to the disk, unless it has before.
    pub(super) fn prepare_for(&mut self, game: &mut Game, tick: u64) {
        if tick > self.furthest {
            self.go_live(game);
        }
    }

    /// Notes that a tick has run its saves.
    pub(super) fn note_saves_of(&mut self, tick: u64) {
        self.furthest = self.furthest.max(tick);
    }

    /// Makes the tick that has just been played part of the play.
    pub(super) fn accept(&mut self, game: &mut Game) {
        self.is_astray = false;
        self.history.record(game);
        if !self.has_diverged
            && !game.is_repeating.get()
            && let Err(error) = self.tape.verify(game)
        {
            self.has_diverged = true;
            game.with_sim(|sim| sim.messages.push(Message::Warning(error)));
        }
        self.tape.run_commands(game);
    }

    /// Says that the game has been changed in a way that is no part of the play.
    pub(super) fn lead_astray(&mut self) {
        self.is_astray = true;
    }
}

/// Plays what has been played before, and returns its messages in place of adding them to the game's.
pub(super) fn quietly<R>(game: &mut Game, act: impl FnOnce(&mut Game) -> R) -> (R, Vec<Message>) {
    let was_repeating = game.is_repeating.replace(true);
    let outcome = apart(game, act);
    game.is_repeating.set(was_repeating);
    outcome
}

/// Returns the messages that come of something, in place of adding them to the game's.
pub(super) fn apart<R>(game: &mut Game, act: impl FnOnce(&mut Game) -> R) -> (R, Vec<Message>) {
    let earlier = game.take_messages();
    let outcome = act(game);
    let own = game.take_messages();
    game.with_sim(|sim| sim.messages = earlier);
    (outcome, own)
}
