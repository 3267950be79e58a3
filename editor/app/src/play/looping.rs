//! Plays a stretch of the same input again and again, with the files and the numbers as they are now.

use std::rc::Rc;

use riposte_game::{Command, Game, Snapshot};
use riposte_world::TICKS_PER_SECOND;

use super::{Session, ghost::Ghost};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// What is looped when the play is at its end.
const USUAL_TICKS: u64 = 3 * SECOND;

pub(crate) struct Loop {
    /// In completed ticks.
    pub(crate) from: u64,
    pub(crate) to: u64,
    /// None until the play has come to `from`.
    start: Option<Rc<Snapshot>>,
    pub(crate) ghost: Ghost,
    is_recording: bool,
    /// Of the assets, when a lap last began.
    generation: u64,
    /// Whether it is on its way back to a tick, after a change.
    pub(super) is_retaking: bool,
}

impl Loop {
    /// Each change plays it again from its start.
    pub(crate) const MOST_TICKS: u64 = 30 * SECOND;

    pub(super) fn holds(&self, tick: u64) -> bool {
        (self.from..=self.to).contains(&tick)
    }

    pub(super) fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub(super) fn is_outdated(&self, game: &Game) -> bool {
        self.start.is_some() && self.generation != game.assets().generation()
    }

    pub(super) fn forget_start(&mut self) {
        (self.start, self.is_recording) = (None, false);
    }

    pub(super) fn record(&mut self, game: &mut Game) {
        if self.is_recording {
            self.ghost.record(game);
        }
    }
}

impl Session {
    /// Loops from this tick on or, at the end of the play, its last seconds.
    pub(crate) fn toggle_loop(&mut self) {
        let (tick, length) = (self.tick(), self.length());
        if self.looping.take().is_some() {
            (self.is_paused, self.target) = (true, None);
        } else {
            self.set_loop(
                if tick + 1 < length { tick } else { length.saturating_sub(USUAL_TICKS) },
                length,
            );
        }
    }

    pub(crate) fn set_loop(&mut self, from: u64, to: u64) {
        let to = to.min(from + Loop::MOST_TICKS).min(self.length());
        if from < to {
            let ghost = Ghost::default();
            self.looping = Some(Loop {
                from,
                to,
                start: None,
                ghost,
                is_recording: false,
                generation: 0,
                is_retaking: false,
            });
            (self.target, self.is_paused, self.keeps_input, self.pause_at) =
                (Some(from), false, true, None);
        }
    }

    /// Makes the course that the loop takes now its ghost.
    pub(crate) fn renew_ghost(&mut self) {
        self.start_lap();
        if let Some(it) = self.looping.as_mut().filter(|it| it.start.is_some()) {
            (it.ghost, it.is_recording, self.target) = (Ghost::default(), true, Some(it.to));
            it.record(&mut self.playing.game);
        }
    }

    /// Call it when the play has come to its target: first the loop's start, and then its end, with a ghost.
    pub(super) fn set_up_loop(&mut self) {
        let (tick, Some(it)) = (self.tick(), &mut self.looping) else { return };
        it.is_retaking = false;
        if it.start.is_none() && tick != it.from {
            self.target = Some(it.from);
        } else if it.start.is_none() {
            it.start = Some(self.debugger.bookmark(&mut self.playing.game));
            it.generation = self.playing.game.assets().generation();
            if it.ghost.is_empty() {
                self.renew_ghost();
            }
        } else if std::mem::take(&mut it.is_recording) {
            self.start_lap();
        }
    }

    pub(super) fn start_lap(&mut self) {
        if let Some(Loop { start: Some(start), from, generation, .. }) = &mut self.looping {
            *generation = self.playing.game.assets().generation();
            self.debugger.start_over_from(&mut self.playing.game, start);
            self.journal.truncate(*from);
            self.show();
        }
    }

    /// Comes to this tick again from the loop's start, where a command may be added. False if nothing loops.
    pub(crate) fn retake(&mut self, command: Option<Command>) -> bool {
        let Some(it) = self.looping.as_ref().filter(|it| it.start.is_some()) else { return false };
        let (tick, is_recording) = (self.target.unwrap_or(self.tick()), it.is_recording);
        self.start_lap();
        command.into_iter().for_each(|command| self.run_command(command));
        self.target = Some(tick);
        if is_recording {
            self.renew_ghost();
        } else if let Some(it) = &mut self.looping {
            it.is_retaking = true;
        }
        true
    }

    /// Goes back to stop the debugger in the tick just passed, in which a script has failed.
    pub(super) fn stop_retake(&mut self) {
        if let Some(it) = &mut self.looping {
            it.is_retaking = false;
        }
        let tick = self.tick();
        self.start_lap();
        self.go_to_failure(tick);
    }
}
