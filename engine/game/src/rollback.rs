//! Checks snapshots: after every tick, goes back some ticks and plays them again.

use std::{collections::VecDeque, fmt};

use riposte_sim::StateHashes;

use crate::{Game, Snapshot};

/// Where playing again has come to another state than the first time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RollbackDifference {
    /// The first tick that has ended otherwise.
    pub tick: u64,
    /// The tick that the game had gone back to.
    pub from: u64,
    /// The systems whose states differ.
    pub systems: Vec<&'static str>,
}

impl fmt::Display for RollbackDifference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { tick, from, .. }, systems) = (self, self.systems.join(", "));
        write!(out, "after a rollback to tick {from}, tick {tick} differs in: {systems}")?;
        if self.systems.contains(&"scripts") {
            write!(out, "; does a script go by a weak table's contents, or by its use of memory?")?;
        }
        Ok(())
    }
}

/// All that is done to the game for one tick.
type Play = Box<dyn Fn(&mut Game)>;

struct Tick {
    before: Snapshot,
    play: Play,
    after: StateHashes,
}

/// Plays a game's ticks, each with a rollback.
pub struct RollbackCheck {
    depth: usize,
    latest: VecDeque<Tick>,
    rollbacks: u64,
}

impl RollbackCheck {
    /// The most ticks that commands go back: each is a snapshot to keep, and a tick to play again.
    pub const DEEPEST: u16 = 600;

    /// It goes back `depth` ticks, or as many as there have been.
    pub fn new(depth: u16) -> Self {
        Self { depth: depth.max(1).into(), latest: VecDeque::new(), rollbacks: 0 }
    }

    /// How many times it has gone back.
    pub fn rollbacks(&self) -> u64 {
        self.rollbacks
    }

    /// Plays one tick by a function, goes back, and calls the functions of those ticks again.
    /// The player's files are [detached](Game::detach_slots), and messages come only once.
    pub fn step(
        &mut self,
        game: &mut Game,
        play: impl Fn(&mut Game) + 'static,
    ) -> Result<(), RollbackDifference> {
        game.detach_slots();
        let before = game.snapshot();
        play(game);
        if self.latest.len() == self.depth {
            self.latest.pop_front();
        }
        self.latest.push_back(Tick { before, play: Box::new(play), after: game.state_hashes() });
        self.rollbacks += 1;

        let (messages, was_replaying) = (game.take_messages(), game.watchdog.is_replaying());
        game.replay_timeouts(Some(game.timeouts()));
        let outcome = self.play_again(game);
        if !was_replaying {
            game.replay_timeouts(None);
        }
        game.take_messages();
        game.with_sim(|sim| sim.messages = messages);
        outcome
    }

    fn play_again(&self, game: &mut Game) -> Result<(), RollbackDifference> {
        let first = &self.latest[0].before;
        game.restore(first).expect("a check follows one game");
        for tick in &self.latest {
            (tick.play)(game);
            let systems = game.state_hashes().differences(&tick.after);
            if !systems.is_empty() {
                return Err(RollbackDifference {
                    tick: game.ticks(),
                    from: first.ticks(),
                    systems,
                });
            }
        }
        Ok(())
    }
}
