//! Lets only some of those who are after one target attack it at once.

use std::cmp::Reverse;

use crate::{Ai, mind::Mind};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Turn {
    /// How many may have a turn at once, if its tree has asked in this tick.
    asked: Option<u32>,
    /// In ticks.
    pub(crate) waited: u32,
    pub(crate) is_held: bool,
    /// Whether its tree has begun on it.
    is_used: bool,
}

impl Turn {
    /// One that a saved game holds.
    pub(crate) fn held() -> Self {
        Self { asked: Some(1), is_held: true, ..Self::default() }
    }

    /// Returns whether it has the turn. `is_new` is false while the node goes on running.
    pub(crate) fn ask(&mut self, at_once: u32, is_new: bool) -> bool {
        if is_new && self.is_used {
            *self = Self::default();
        }
        (self.asked, self.is_used) = (Some(at_once), self.is_held);
        self.is_held
    }
}

impl Ai {
    /// Hands free turns to those who have waited longest, and takes them from those who no longer ask.
    pub(crate) fn allot_turns(&mut self) {
        let mut askers = Vec::<(&mut Mind, u32)>::new();
        for mind in self.minds.values_mut() {
            match mind.turn.asked.take().filter(|_| mind.senses.target.is_some()) {
                Some(at_once) => askers.push((mind, at_once)),
                None => mind.turn = Turn::default(),
            }
        }
        askers.sort_by_key(|(mind, _)| {
            let nearness = mind.senses.view.distance().to_bits();
            (mind.senses.target, !mind.turn.is_held, Reverse(mind.turn.waited), nearness)
        });
        for group in askers.chunk_by_mut(|a, b| a.0.senses.target == b.0.senses.target) {
            let mut held = 0;
            for (mind, at_once) in group {
                mind.turn.is_held |= held < *at_once;
                held += u32::from(mind.turn.is_held);
                mind.turn.waited = mind.turn.waited.saturating_add(1);
            }
        }
    }
}
