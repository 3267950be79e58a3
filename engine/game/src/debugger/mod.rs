//! A debugger that never holds a game still in the middle of a tick.
//!
//! A stop is only a place: a tick, and a count of moments into it. To show anything there, the tick is
//! played again from a snapshot, looked at on the way, and thrown away. So a step back costs what a step
//! forward does, and nothing that is typed into the debugger can change the game.

mod scan;
mod search;
mod spots;
mod timeline;
mod writes;

use std::{cell::RefCell, rc::Rc};

use riposte_assets::Assets;
use riposte_script::{Observer, Scope, Stack, Variable, VariablePath};
use riposte_sim::{Message, Phase, Simulation};
use riposte_world::{EntityId, Error, Input, Result, Scene, StackFrame, fail};

use crate::{Command, Game, Replay, Setup, Snapshot};
pub use scan::Breakpoint;
use scan::{Goal, Scan};
use search::Search;
use spots::{Level, Spot, Visitor};
pub use timeline::Timeline;
use timeline::{apart, quietly};

/// How to go on from where a game is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// To the next breakpoint.
    Continue,
    /// To the next line of this call, even if that comes after a wait.
    Over,
    /// To the next line that runs.
    Into,
    /// To the next line after this call.
    Out,
    /// To the line of this call that ran before, or else to its caller's.
    Back,
    /// To the line that ran before.
    BackInto,
    /// To the breakpoint that was passed last.
    ContinueBack,
}

/// Why a game has stopped.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// It has come to a breakpoint.
    Breakpoint,
    /// It has come to one whose condition fails with an error.
    BrokenCondition(Error),
    /// It has made a step.
    Step,
    /// An error has been thrown, which no script catches.
    Error(Error),
    /// A variable is changed here, as the text says.
    Change(String),
}

#[derive(Clone, Copy)]
struct Position {
    tick: u64,
    spot: Spot,
}

/// Where a game has stopped. Meanwhile its world is as it was at that moment, and only the debugger may step it.
pub struct Stop {
    /// The tick that is under way. It is 0 while the first scene is opened.
    pub tick: u64,
    /// Why.
    pub reason: Reason,
    /// Innermost first. There are none in one of the engine's own rules.
    pub frames: Vec<StackFrame>,
    /// The entity whose script is running.
    pub entity: Option<EntityId>,
    spot: Spot,
    level: Level,
    /// How many of the tick's prints and errors have been told.
    told: usize,
    before: Rc<Snapshot>,
}

/// Plays one game forwards and backwards.
pub struct Debugger {
    /// What has been played.
    pub timeline: Timeline,
    /// Whether it stops at an error that no script catches.
    pub stops_on_errors: bool,
    breakpoints: Rc<[Breakpoint]>,
    stop: Option<Stop>,
    /// Whether the next step is to go on from the stop.
    is_leaving: bool,
    goal: Goal,
    search: Option<Search>,
}

/// The messages from one count of prints and errors to another. A warning may come only the first time that a tick is played.
fn between(messages: Vec<Message>, from: usize, to: usize) -> impl Iterator<Item = Message> {
    let mut count = 0;
    messages.into_iter().filter(move |message| {
        let is_counted = !matches!(message, Message::Warning(_));
        count += usize::from(is_counted);
        !is_counted || (from < count && count <= to)
    })
}

fn count_told(messages: &[Message]) -> usize {
    messages.iter().filter(|it| !matches!(it, Message::Warning(_))).count()
}

impl Debugger {
    /// Starts a game, which may stop at once. With a tape, that has its first input.
    pub fn start(
        assets: Assets,
        scene: &Scene,
        setup: Setup,
        tape: Option<Replay>,
        breakpoints: Vec<Breakpoint>,
    ) -> Result<(Game, Self)> {
        let tape = tape.unwrap_or_else(|| Replay::of(&setup));
        let (mut game, timeline, opened) = Timeline::start(assets, scene, setup, tape)?;
        let breakpoints: Rc<[_]> = breakpoints.into();
        let (stop, search) = (None, None);
        let mut debugger = Self {
            timeline,
            stops_on_errors: true,
            breakpoints,
            stop,
            is_leaving: false,
            goal: Goal::None,
            search,
        };
        let has_failed =
            game.sim.borrow().messages.iter().any(|it| matches!(it, Message::Error(_)));
        if has_failed || !debugger.breakpoints.is_empty() {
            game.with_sim(|sim| sim.messages.retain(|it| matches!(it, Message::Warning(_))));
            debugger.scan_tick(&mut game, 0, None, &mut |_| ());
        } else {
            debugger.timeline.accept(&mut game);
        }
        // What no script has thrown, such as a missing model, leaves nothing to debug.
        match opened {
            Err(error) if error.trace().is_empty() || debugger.stop.is_none() => Err(error),
            _ => Ok((game, debugger)),
        }
    }

    /// They hold from the next step on.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) {
        if *self.breakpoints != *breakpoints {
            self.breakpoints = breakpoints.into();
        }
    }

    /// Where the game has stopped, unless it is between two ticks or has been told to go on.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref().filter(|_| !self.is_leaving)
    }

    /// Whether the game is at the end of a tick, with no stop to leave and no search under way.
    pub fn is_between_ticks(&self) -> bool {
        self.stop.is_none() && self.search.is_none()
    }

    /// How many ticks the game has completed.
    pub fn ticks(&self, game: &Game) -> u64 {
        match self.search.as_ref().map(|it| it.origin.as_ref()).or(self.stop.as_ref().map(Ok)) {
            Some(Ok(stop)) => stop.tick.saturating_sub(1),
            Some(Err(ticks)) => *ticks,
            None => game.ticks(),
        }
    }

    /// Whether the tape has no input yet for the tick that the next [`step`](Self::step) plays.
    pub fn needs_input(&self, game: &Game) -> bool {
        self.stop.as_ref().map_or(game.ticks() + 1, |stop| stop.tick) > self.timeline.length()
    }

    /// Sets off. A motion forwards is made by the next calls of [`step`](Self::step), and one backwards by those of [`search`](Self::search).
    pub fn go(&mut self, game: &mut Game, motion: Motion) {
        self.cancel(game);
        self.follow_edits(game);
        if matches!(motion, Motion::Back | Motion::BackInto | Motion::ContinueBack) {
            return self.search_for_line(game, motion);
        }
        self.goal = Goal::of(motion, self.stop.as_ref().map(|stop| stop.level));
        self.is_leaving = true;
    }

    /// Gives up the motion that is under way. A search goes back to where it began.
    pub fn cancel(&mut self, game: &mut Game) {
        (self.goal, self.is_leaving) = (Goal::None, false);
        match self.search.take().map(|search| search.origin) {
            Some(Ok(stop)) if self.timeline.is_outdated(game) => {
                self.timeline.start_over_from(game, stop.before)
            }
            Some(Ok(Stop { tick, spot, reason, .. })) => {
                self.halt(game, Position { tick, spot }, reason)
            }
            Some(Err(ticks)) => self.timeline.go_to(game, ticks),
            None => {}
        }
    }

    /// Takes up files that have been edited, and says whether any had. A tick that has stopped starts over with them.
    pub fn follow_edits(&mut self, game: &mut Game) -> bool {
        if !self.timeline.is_outdated(game) {
            return false;
        }
        self.cancel(game);
        match self.stop.take() {
            Some(stop) => self.timeline.start_over_from(game, stop.before),
            None => self.timeline.start_over(game),
        }
        true
    }

    /// Leaves a stop or a search for the end of the last whole tick.
    fn step_out_of_tick(&mut self, game: &mut Game) {
        self.cancel(game);
        self.follow_edits(game);
        if let Some(stop) = self.stop.take() {
            self.timeline.go_to(game, stop.tick.saturating_sub(1));
        }
    }

    /// Forgets the input that comes after the last whole tick, so that the play can go another way.
    pub fn cut(&mut self, game: &mut Game) {
        self.step_out_of_tick(game);
        self.timeline.cut(game);
    }

    /// Runs a command after the last whole tick. It becomes part of the play, so that a rewind and a replay run it too.
    pub fn run_command(&mut self, game: &mut Game, command: Command) {
        self.step_out_of_tick(game);
        self.timeline.run_command(game, command);
    }

    /// Gets as near to a number of completed ticks as snapshots allow. [`pass_tick`](Self::pass_tick) goes the rest of the way.
    pub fn jump_towards(&mut self, game: &mut Game, ticks: u64) {
        self.step_out_of_tick(game);
        self.timeline.jump_towards(game, ticks.max(self.timeline.earliest()));
    }

    /// Plays the next tick of the tape, and stops for nothing.
    pub fn pass_tick(&mut self, game: &mut Game) {
        self.step_out_of_tick(game);
        let tick = game.ticks() + 1;
        self.timeline.prepare_for(game, tick);
        self.timeline.play(game, tick, &mut |_| ());
        self.timeline.note_saves_of(tick);
        self.timeline.accept(game);
    }

    /// A snapshot of the game after its last whole tick, to [start over from](Self::start_over_from).
    pub fn bookmark(&mut self, game: &mut Game) -> Rc<Snapshot> {
        self.step_out_of_tick(game);
        self.timeline.mark(game)
    }

    /// Goes back to a bookmark, from which the same input is then played with the files as they are now.
    pub fn start_over_from(&mut self, game: &mut Game, bookmark: &Rc<Snapshot>) {
        (self.stop, self.search) = (None, None);
        quietly(game, |game| self.timeline.start_over_from(game, bookmark.clone()));
    }

    /// Plays the next tick, or the rest of the one that has stopped, as far as the next stop. The input is used
    /// only past the tape's end. It says what each stretch of the tick was for, as [`Game::step_observed`] does.
    pub fn step(&mut self, game: &mut Game, input: &Input, ended: &mut dyn FnMut(Phase)) {
        self.follow_edits(game);
        if self.needs_input(game) {
            self.timeline.extend(input);
        }
        let origin = self.stop.take();
        let tick = origin.as_ref().map_or(game.ticks() + 1, |stop| stop.tick);
        self.is_leaving = false;
        self.scan_tick(game, tick, origin, ended);
    }

    fn scan_tick(
        &mut self,
        game: &mut Game,
        tick: u64,
        origin: Option<Stop>,
        ended: &mut dyn FnMut(Phase),
    ) {
        let (from, origin) = (origin.as_ref().map_or(0, |it| it.told), origin.map(|it| it.spot));
        let scan = Scan::new(&self.breakpoints, self.goal, origin, false);
        self.timeline.go_before(game, tick);
        self.timeline.prepare_for(game, tick);
        let play = |game: &mut Game| self.timeline.play(game, tick, ended);
        let ((), mut messages) = apart(game, |game| game.observed_by(scan.clone(), play));
        let scan = &mut *scan.borrow_mut();
        self.goal = scan.goal;
        if !scan.is_cut_short {
            self.timeline.note_saves_of(tick);
        }

        let uncaught = scan.throws.iter().filter(|_| self.stops_on_errors).find_map(|(spot, thrown)| {
            let is_it = |it: &Message| matches!(it, Message::Error(error) if error.trace() == thrown.trace());
            let untold = |place: &usize| count_told(&messages[..=*place]) > from && is_it(&messages[*place]);
            let place = (0..messages.len()).find(untold)?;
            let Message::Error(error) = &messages[place] else { return None };
            Some((*spot, Reason::Error(error.clone()), count_told(&messages[..=place])))
        });
        let mut to = usize::MAX;
        if let Some((spot, reason, least)) =
            uncaught.or(scan.found.take().map(|(spot, reason)| (spot, reason, 0)))
        {
            self.halt(game, Position { tick, spot }, reason);
            if let Some(stop) = &mut self.stop {
                stop.told = stop.told.max(least).max(from);
                to = stop.told;
            }
        } else if tick == 0 {
            self.timeline.go_to(game, 0);
        } else if scan.is_tainted {
            self.timeline.go_before(game, tick);
            ((), messages) = quietly(game, |game| self.pass_tick(game));
        } else {
            messages.extend(apart(game, |game| self.timeline.accept(game)).1);
        }
        game.with_sim(|sim| sim.messages.extend(between(messages, from, to)));
    }

    /// Plays a tick again for an observer, and leaves the game astray.
    fn repeat(&mut self, game: &mut Game, tick: u64, observer: Rc<RefCell<dyn Observer>>) {
        self.timeline.go_before(game, tick);
        self.timeline.set_disk_aside(game);
        quietly(game, |game| {
            game.observed_by(observer, |game| self.timeline.play(game, tick, &mut |_| ()))
        });
    }

    /// None if the tick has not come there again.
    fn visit<R: 'static>(
        &mut self,
        game: &mut Game,
        Position { tick, spot }: Position,
        act: impl FnOnce(&Stack, Level) -> R + 'static,
    ) -> Option<R> {
        let visitor = Visitor::new(spot, move |stack, level| {
            let outcome = act(stack, level);
            // The rest of the tick is thrown away, so it need not load a scene.
            stack.simulation().inspect(|sim| sim.borrow_mut().requests.clear());
            outcome
        });
        self.repeat(game, tick, visitor.clone());
        visitor.borrow_mut().outcome.take()
    }

    fn halt(&mut self, game: &mut Game, position: Position, reason: Reason) {
        let (Position { tick, spot }, before) =
            (position, self.timeline.snapshot_before_tick(game, position.tick));
        (self.goal, self.is_leaving) = (Goal::None, false);
        let sight = self.visit(game, position, move |stack, level| {
            let shown = stack.simulation()?.borrow().clone();
            let (frames, entity, told) =
                (stack.frames(), stack.entity(), count_told(&shown.messages));
            Some((Stop { tick, reason, frames, entity, spot, level, told, before }, shown))
        });
        match sight.flatten() {
            Some((stop, shown)) => {
                self.stop = Some(stop);
                show(game, shown);
            }
            None => {
                self.timeline.go_to(game, tick);
                game.with_sim(|sim| sim.messages.push(Message::Warning(unrepeatable(tick))));
            }
        }
    }

    /// Where the variables of one of the stop's frames are, each with a title.
    pub fn scopes(&self, frame: usize) -> Vec<(&'static str, Scope)> {
        let mut scopes = Vec::new();
        if let Some(StackFrame { place: Some((file, _)), is_call: true, .. }) =
            self.stop().and_then(|it| it.frames.get(frame))
        {
            scopes.extend([
                ("Locals", Scope::Locals(frame)),
                ("Upvalues", Scope::Upvalues(frame)),
                ("File", Scope::File(file.clone())),
            ]);
        }
        scopes.extend(
            self.stop()
                .and_then(|stop| stop.entity.clone())
                .map(|id| ("Entity", Scope::Entity(id))),
        );
        scopes.push(("game.data", Scope::GameData));
        scopes
    }

    /// Lists a scope, or the parts of a variable, where the game is. Whatever an expression does is undone.
    pub fn variables(&mut self, game: &mut Game, path: &VariablePath) -> Result<Vec<Variable>> {
        if self.search.is_some() {
            fail!("the debugger is going backwards");
        }
        self.follow_edits(game);
        if let Some(Stop { tick, spot, .. }) = self.stop {
            let blank =
                game.with_sim(|sim| Simulation::new(sim.assets.clone(), sim.registry.clone(), ""));
            let (shown, path) = (show(game, blank), path.clone());
            let listed =
                self.visit(game, Position { tick, spot }, move |stack, _| stack.variables(&path));
            show(game, shown);
            return listed.unwrap_or_else(|| Err(unrepeatable(tick)));
        } else if !matches!(path.scope, Scope::Expression(..)) {
            return game.variables(path);
        }
        let ticks = self.timeline.mark(game).ticks();
        self.timeline.set_disk_aside(game);
        let (listed, _) = quietly(game, |game| game.variables(path));
        self.timeline.lead_astray();
        self.timeline.go_to(game, ticks);
        listed
    }
}

fn unrepeatable(tick: u64) -> Error {
    Error::new(format!(
        "tick {tick} has not come out the same again; does a script go by a weak table's contents, or by its use of memory?"
    ))
}

/// Puts another state in the place of a game's, which it returns. Unread messages stay.
fn show(game: &mut Game, mut shown: Simulation) -> Simulation {
    game.with_sim(|sim| {
        shown.messages = std::mem::take(&mut sim.messages);
        std::mem::replace(sim, shown)
    })
}
