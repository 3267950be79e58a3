//! Stops a script by the clock, for the few operations whose cost is not counted.
//!
//! The clock differs between machines, so each stop is noted for replays, by the number of the check
//! that made it. Checks come at the same instructions everywhere.

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

const LONGEST_TIME: Duration = Duration::from_secs(5);
/// A replay that waits this long no longer follows its recording, whatever the machine.
const LONGEST_TIME_IN_A_REPLAY: Duration = Duration::from_secs(120);

/// Times the scripts of a game, and of those that it rehearses its loads in.
pub struct Watchdog {
    pub(super) checks: Cell<u64>,
    deadline: Cell<Instant>,
    /// Sorted.
    timeouts: RefCell<Vec<u64>>,
    is_replaying: Cell<bool>,
    /// While scripts are traced, which slows them down.
    pub(super) is_patient: Cell<bool>,
    is_suspended: Cell<bool>,
}

impl Default for Watchdog {
    fn default() -> Self {
        Self {
            checks: Cell::new(0),
            deadline: Cell::new(Instant::now() + LONGEST_TIME),
            timeouts: RefCell::default(),
            is_replaying: Cell::new(false),
            is_patient: Cell::new(false),
            is_suspended: Cell::new(false),
        }
    }
}

impl Watchdog {
    /// Where scripts have been stopped by the clock.
    pub fn timeouts(&self) -> Vec<u64> {
        self.timeouts.borrow().clone()
    }

    /// Whether it goes by a recording, and not by the clock.
    pub fn is_replaying(&self) -> bool {
        self.is_replaying.get()
    }

    /// Stops scripts where a recording says or, with none, by the clock again.
    pub fn replay(&self, timeouts: Option<Vec<u64>>) {
        self.is_replaying.set(timeouts.is_some());
        if let Some(mut timeouts) = timeouts {
            timeouts.sort_unstable();
            self.timeouts.replace(timeouts);
        }
        self.go_back_to(self.checks.get());
        self.restart();
    }

    pub(super) fn go_back_to(&self, checks: u64) {
        self.checks.set(checks);
        if !self.is_replaying() {
            self.timeouts.borrow_mut().retain(|&check| check <= checks);
        }
    }

    pub(super) fn restart(&self) {
        let time = if self.is_replaying() || self.is_patient.get() {
            LONGEST_TIME_IN_A_REPLAY
        } else {
            LONGEST_TIME
        };
        self.deadline.set(Instant::now() + time);
    }

    /// Does something that makes no checks.
    pub(super) fn suspended<R>(&self, act: impl FnOnce() -> R) -> R {
        let was_suspended = self.is_suspended.replace(true);
        let outcome = act();
        self.is_suspended.set(was_suspended);
        outcome
    }

    pub(super) fn has_expired(&self) -> bool {
        if self.is_suspended.get() {
            return false;
        }
        let check = self.checks.get() + 1;
        self.checks.set(check);
        let mut timeouts = self.timeouts.borrow_mut();
        let Err(place) = timeouts.binary_search(&check) else { return true };
        let is_late = Instant::now() > self.deadline.get();
        if is_late {
            timeouts.insert(place, check);
        }
        is_late
    }
}
