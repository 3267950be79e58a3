//! Names the moments of a tick, so that playing it again comes to the same one.

use std::{cell::RefCell, rc::Rc};

use riposte_script::{Interest, Moment, Observer, Stack};

/// Calls are told apart by their depth only up to this, since measuring a depth takes as long.
pub(super) const DEEPEST: usize = 100;

/// A moment of a tick, by how many of its kind have come before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spot {
    /// The start of a line, or a return into one.
    Step(u64),
    Throw(u64),
    Rule(u64),
}

impl Spot {
    /// What an observer needs, to know when it has come there.
    pub(super) fn interest(self) -> Interest {
        if matches!(self, Self::Step(_)) { Interest::Steps } else { Interest::Nothing }
    }
}

/// Which call a game has stopped in, for steps that keep to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub(super) thread: u64,
    pub(super) depth: usize,
    /// Whether the engine resumes that coroutine, so that a step goes on in it after a wait.
    pub(super) is_task: bool,
    pub(super) is_first_line: bool,
}

#[derive(Default)]
pub(super) struct Counter {
    steps: u64,
    throws: u64,
    rules: u64,
}

impl Counter {
    pub(super) fn count(&mut self, moment: Moment) -> Option<Spot> {
        let (count, spot): (_, fn(u64) -> Spot) = match moment {
            Moment::Line { .. } | Moment::Return { is_into_script: true, .. } => {
                (&mut self.steps, Spot::Step)
            }
            Moment::Throw(_) => (&mut self.throws, Spot::Throw),
            Moment::Rule(_) => (&mut self.rules, Spot::Rule),
            _ => return None,
        };
        *count += 1;
        Some(spot(*count - 1))
    }
}

type Act<R> = Box<dyn FnOnce(&Stack, Level) -> R>;

/// Does something at one spot.
pub(super) struct Visitor<R> {
    spot: Spot,
    counter: Counter,
    /// The coroutines that the engine is running, and the one that has yet to reach its first line.
    tasks: Vec<u64>,
    fresh_task: Option<u64>,
    act: Option<Act<R>>,
    pub(super) outcome: Option<R>,
}

impl<R> Visitor<R> {
    pub(super) fn new(
        spot: Spot,
        act: impl FnOnce(&Stack, Level) -> R + 'static,
    ) -> Rc<RefCell<Self>> {
        let (counter, act) = (Counter::default(), Some(Box::new(act) as Act<R>));
        Rc::new(RefCell::new(Self {
            spot,
            counter,
            tasks: Vec::new(),
            fresh_task: None,
            act,
            outcome: None,
        }))
    }
}

impl<R> Observer for Visitor<R> {
    fn interest(&self) -> Interest {
        if self.act.is_some() { self.spot.interest() } else { Interest::Nothing }
    }

    fn observe(&mut self, moment: Moment, stack: &Stack) {
        let (thread, mut is_first_line) = (stack.thread(), false);
        match moment {
            Moment::Resume { is_first } => {
                self.tasks.push(thread);
                self.fresh_task = is_first.then_some(thread);
            }
            Moment::Leave { thread: Some(_), .. } => drop(self.tasks.pop()),
            Moment::Line { .. } => is_first_line = self.fresh_task.take() == Some(thread),
            _ => {}
        }
        if self.counter.count(moment) == Some(self.spot)
            && let Some(act) = self.act.take()
        {
            let depth = stack.depth_in(thread, DEEPEST).unwrap_or(0);
            let is_task = self.tasks.last() == Some(&thread);
            self.outcome = Some(act(stack, Level { thread, depth, is_task, is_first_line }));
        }
    }
}
