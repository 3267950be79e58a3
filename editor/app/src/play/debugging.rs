//! A play under the debugger.

use std::{rc::Rc, time::Instant};

use riposte_documents::log::Log;
use riposte_game::{Motion, VariablePath};
use riposte_world::Input;

use super::{Listing, SEEKING_TIME, Session};

impl Session {
    /// Moving forwards keeps to the input that has been recorded, as far as there is any.
    pub(crate) fn go(&mut self, motion: Motion) {
        let game = &mut self.playing.game;
        self.debugger.go(game, motion);
        (self.target, self.keeps_input) = (None, true);
        self.is_paused = self.debugger.searched_tick().is_some();
        if self.is_paused {
            return;
        }
        // Most steps end within their tick, and should not wait for the clock.
        self.debugger.step(game, &Input::default(), &mut |_| ());
        if self.debugger.is_between_ticks() {
            self.journal.record(game);
            self.is_paused = self.pause_at.take_if(|tick| *tick <= game.ticks()).is_some();
        }
        self.show();
        self.follow_stop();
    }

    /// Goes back to where a variable was last changed.
    pub(crate) fn find_write(&mut self, path: &VariablePath) {
        self.debugger.find_write(&mut self.playing.game, path);
        (self.target, self.is_paused) = (None, true);
    }

    pub(super) fn search(&mut self, log: &mut Log) {
        let (started, mut news) = (Instant::now(), None);
        while self.debugger.searched_tick().is_some() && started.elapsed() < SEEKING_TIME {
            news = self.debugger.search(&mut self.playing.game);
        }
        self.journal.seek(self.tick());
        self.show();
        let tick = self.tick();
        self.looping.take_if(|it| !it.holds(tick));
        match news {
            Some(news) => log.say(news),
            None => self.follow_stop(),
        }
    }

    pub(super) fn follow_stop(&mut self) {
        if self.debugger.stop().is_some() {
            (self.is_paused, self.has_new_stop) = (true, true);
            self.show();
        }
    }

    pub(crate) fn take_new_stop(&mut self) -> bool {
        std::mem::take(&mut self.has_new_stop) && self.debugger.stop().is_some()
    }

    pub(super) fn follow_edits(&mut self, log: &mut Log) {
        let game = &self.playing.game;
        // The debugger may have followed an edit by itself, from the middle of a lap.
        if !self.debugger.timeline.is_outdated(game)
            && !self.looping.as_ref().is_some_and(|it| it.is_outdated(game))
        {
            return;
        }
        if let Some(stop) = self.debugger.stop().filter(|_| self.looping.is_none()) {
            log.say(format!(
                "Files have been edited, so tick {} will start over with them.",
                stop.tick
            ));
        }
        if !self.retake(None) {
            self.debugger.follow_edits(&mut self.playing.game);
            self.journal.truncate(self.tick());
        }
        if self.is_paused {
            self.show();
        }
    }

    /// Lists a scope, or the parts of a variable, where the game is.
    pub(crate) fn variables(&mut self, path: &VariablePath) -> Listing {
        if std::mem::replace(&mut self.listed.1, self.revision) != self.revision {
            self.listed.0.clear();
        }
        if let Some(known) = self.listed.0.get(path) {
            return known.clone();
        }
        let listed = Rc::new(self.debugger.variables(&mut self.playing.game, path));
        if self.is_paused {
            self.playing.game.present(1.0);
        }
        self.listed.0.entry(path.clone()).or_insert(listed).clone()
    }
}
