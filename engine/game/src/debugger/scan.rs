//! Looks through one tick for a line to stop at.

use std::{cell::RefCell, rc::Rc};

use riposte_script::{Interest, Moment, Observer, Stack};
use riposte_world::{EntityId, Error};
use serde::{Deserialize, Serialize};

use super::{
    Motion, Reason,
    spots::{Counter, DEEPEST, Level, Spot},
};
use crate::game::AFTER_EVENTS;

/// A line to stop before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    /// The script, as the project spells it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Lua that must be true there. If it is empty, the game always stops.
    pub condition: String,
    /// The id or the name of the only entity whose script stops there.
    pub entity: Option<String>,
}

impl Breakpoint {
    /// One that always stops.
    pub fn new(file: &str, line: usize) -> Self {
        Self { file: file.into(), line, condition: String::new(), entity: None }
    }
}

/// Which lines to stop at, besides breakpoints.
#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    None,
    AnyLine,
    /// Those of a call, and of its callers.
    Within(Level),
}

impl Goal {
    pub(super) fn of(motion: Motion, level: Option<Level>) -> Self {
        let level = level.filter(|it| (1..DEEPEST).contains(&it.depth));
        match (motion, level) {
            (Motion::Continue | Motion::ContinueBack, _) => Self::None,
            (Motion::Over, Some(level)) => Self::Within(level),
            (Motion::Out, Some(level)) => Self::Within(Level { depth: level.depth - 1, ..level }),
            (Motion::Back, Some(level)) if !level.is_first_line => Self::Within(level),
            _ => Self::AnyLine,
        }
    }

    fn accepts_line(self, stack: &Stack) -> bool {
        let Self::Within(Level { thread, depth, is_task, .. }) = self else {
            return matches!(self, Self::AnyLine);
        };
        match stack.depth_in(thread, depth + 1) {
            Some(found) if stack.thread() == thread => found <= depth,
            // Another coroutine runs within the call, unless that is over.
            Some(found) => found == 0,
            None => !is_task,
        }
    }

    /// Once the callback that a step began in is over, the next line is any.
    fn follow(&mut self, moment: Moment, stack: &Stack) {
        let Self::Within(Level { thread, .. }) = *self else { return };
        let is_over = match moment {
            Moment::Return { is_from_script: true, .. } => stack.depth_in(thread, 1) == Some(0),
            Moment::Leave { thread: left, has_ended } => has_ended && left == Some(thread),
            _ => false,
        };
        if is_over {
            *self = Self::AnyLine;
        }
    }
}

/// Finds the first stop after a spot or, going backwards, the last one before it. With no spot, that is in the whole tick.
pub(super) struct Scan {
    breakpoints: Rc<[Breakpoint]>,
    pub(super) goal: Goal,
    is_backwards: bool,
    origin: Option<Spot>,
    is_open: bool,
    is_over: bool,
    counter: Counter,
    pub(super) found: Option<(Spot, Reason)>,
    /// The errors on the way, of which scripts may have caught some.
    pub(super) throws: Vec<(Spot, Error)>,
    /// Whether a condition may have changed the game, so that this run of the tick must be thrown away.
    pub(super) is_tainted: bool,
    /// Whether the tick has been kept from saving and loading, for that reason or for a stop.
    pub(super) is_cut_short: bool,
}

impl Scan {
    pub(super) fn new(
        breakpoints: &Rc<[Breakpoint]>,
        goal: Goal,
        origin: Option<Spot>,
        is_backwards: bool,
    ) -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self {
            breakpoints: breakpoints.clone(),
            goal,
            is_backwards,
            origin,
            is_open: is_backwards || origin.is_none(),
            is_over: false,
            counter: Counter::default(),
            found: None,
            throws: Vec::new(),
            is_tainted: false,
            is_cut_short: false,
        }))
    }

    fn breakpoint_at(&mut self, file: &str, line: usize, stack: &Stack) -> Option<Reason> {
        let here = self.breakpoints.iter().filter(|it| it.line == line && it.file == file);
        for breakpoint in
            here.filter(|it| it.entity.as_ref().is_none_or(|wanted| is_running(wanted, stack)))
        {
            if breakpoint.condition.trim().is_empty() {
                return Some(Reason::Breakpoint);
            }
            let verdict = stack.check(&breakpoint.condition);
            self.is_tainted |= verdict.may_have_effects;
            match verdict.outcome {
                Ok(false) => {}
                Ok(true) => return Some(Reason::Breakpoint),
                Err(error) => {
                    return Some(Reason::BrokenCondition(error.in_file(file).at_line(line)));
                }
            }
        }
        None
    }

    fn consider(&mut self, spot: Option<Spot>, moment: Moment, stack: &Stack) {
        match (moment, spot) {
            (Moment::Line { file, line }, Some(spot)) => {
                let step = self.goal.accepts_line(stack).then_some(Reason::Step);
                if let Some(reason) = self.breakpoint_at(file, line, stack).or(step) {
                    (self.found, self.is_over) = (Some((spot, reason)), !self.is_backwards);
                }
            }
            (Moment::Throw(error), Some(spot)) => self.throws.push((spot, error.clone())),
            _ if !self.is_backwards => self.goal.follow(moment, stack),
            _ => {}
        }
    }
}

fn is_running(wanted: &str, stack: &Stack) -> bool {
    let has_the_name = |id: &EntityId| {
        let sim = stack.simulation()?;
        let world = &sim.borrow().world;
        Some(world.name(world.entity(id)?)? == wanted)
    };
    stack.entity().is_some_and(|id| id == wanted.into() || has_the_name(&id) == Some(true))
}

impl Observer for Scan {
    fn interest(&self) -> Interest {
        match self.goal {
            _ if self.is_over => Interest::Nothing,
            Goal::None if self.breakpoints.is_empty() => {
                self.origin.map_or(Interest::Nothing, Spot::interest)
            }
            _ => Interest::Steps,
        }
    }

    fn observe(&mut self, moment: Moment, stack: &Stack) {
        let spot = self.counter.count(moment);
        if spot.is_some() && spot == self.origin {
            (self.is_open, self.is_over) = (true, self.is_backwards);
        } else if self.is_open && !self.is_over {
            self.consider(spot, moment, stack);
        }
        // A run that is thrown away must not write a save.
        if matches!(moment, Moment::Rule(AFTER_EVENTS))
            && (self.is_over || (self.is_tainted && !self.is_backwards))
            && let Some(sim) = stack.simulation()
        {
            sim.borrow_mut().requests.clear();
            self.is_cut_short = true;
        }
    }
}
