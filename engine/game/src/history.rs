use std::rc::Rc;

use crate::{Game, Snapshot};

/// A second of play.
const FIRST_INTERVAL: u64 = 60;

/// Snapshots of a play, evenly spread, for rewinding. When they outgrow their budget, every other one goes.
pub struct History {
    /// In the order of their ticks. The first always stays.
    snapshots: Vec<Rc<Snapshot>>,
    /// In ticks.
    interval: u64,
    budget: usize,
}

impl History {
    /// The budget that the editor gives it, in bytes.
    pub const USUAL_BUDGET: usize = 512 << 20;

    /// Starts with the game as it is. The budget is in bytes.
    pub fn new(game: &Game, budget: usize) -> Self {
        Self { snapshots: vec![game.snapshot().into()], interval: FIRST_INTERVAL, budget }
    }

    /// Call it after each tick.
    pub fn record(&mut self, game: &Game) {
        let is_new = self.snapshots.last().is_some_and(|last| last.ticks() < game.ticks());
        if !is_new || !game.ticks().is_multiple_of(self.interval) {
            return;
        }
        self.snapshots.push(game.snapshot().into());
        while self.snapshots.len() > 1 && self.bytes() > self.budget {
            self.interval *= 2;
            let first = self.snapshots[0].ticks();
            self.snapshots
                .retain(|it| it.ticks() == first || it.ticks().is_multiple_of(self.interval));
        }
    }

    /// The latest snapshot that is not after a tick, or else the first.
    pub fn before(&self, tick: u64) -> &Rc<Snapshot> {
        &self.snapshots[self.count_up_to(tick) - 1]
    }

    /// Forgets what came after a tick, when the play goes another way from there.
    pub fn truncate(&mut self, tick: u64) {
        self.snapshots.truncate(self.count_up_to(tick));
    }

    fn count_up_to(&self, tick: u64) -> usize {
        self.snapshots.partition_point(|it| it.ticks() <= tick).max(1)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.snapshots.iter().map(|it| it.bytes()).sum()
    }
}
