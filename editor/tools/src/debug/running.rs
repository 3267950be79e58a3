//! Plays the game between its stops.

use std::time::{Duration, Instant};

use anyhow::Context;
use riposte_game::{Debugger, Game, Message, Motion, Reason, VariablePath};
use riposte_shell::Playing;
use riposte_world::Input;
use serde_json::json;

use super::{Adapter, adapter::THREAD};

/// How long the game runs before the next request is looked for.
const STRETCH: Duration = Duration::from_millis(15);

pub(super) struct Run {
    pub(super) playing: Playing,
    pub(super) debugger: Debugger,
    last_tick: u64,
    is_a_test: bool,
    has_failed: bool,
    /// A bug report stops once at its end, where there is something to look at.
    waits_at_its_end: bool,
}

impl Run {
    pub(super) fn is_searching(&self) -> bool {
        self.debugger.searched_tick().is_some()
    }

    /// Does a frame's share of playing, by the clock.
    pub(super) fn play_frame(&mut self, context: &egui::Context, area: egui::Rect) {
        let Self { playing, debugger, last_tick, .. } = self;
        playing.follows_a_tape = !debugger.needs_input(&playing.game);
        playing.advance_with(context, area, 1.0, |game, input| {
            if debugger.stop().is_none() && !is_over(debugger, game, *last_tick) {
                debugger.step(game, input, &mut |_| ());
            }
        });
    }

    fn play_headless(&mut self) {
        if !is_over(&self.debugger, &self.playing.game, self.last_tick) {
            let is_new = self.debugger.needs_input(&self.playing.game) && !self.is_a_test;
            let input = if is_new { self.playing.headless_input() } else { Input::default() };
            self.debugger.step(&mut self.playing.game, &input, &mut |_| ());
        }
    }
}

fn is_over(debugger: &Debugger, game: &Game, last_tick: u64) -> bool {
    debugger.is_between_ticks()
        && (game.ticks() >= last_tick || game.has_quit() || game.has_ended_its_test())
}

impl Adapter {
    pub(super) fn wants_window(&self) -> bool {
        self.run.is_some() && self.launch.as_ref().is_some_and(|launch| !launch.is_headless)
    }

    pub(super) fn start_next_game(&mut self) {
        let breakpoints = self.all_breakpoints();
        let Some(launch) = self.launch.as_mut().filter(|_| !self.has_ended) else { return };
        let Some(setup) = launch.games.pop_front() else { return self.end() };
        if let Some(test) = &setup.test {
            self.connection.output("console", format_args!("{}: {}", test.file, test.name));
        }
        let (is_a_test, tape) = (setup.test.is_some(), launch.replay.clone());
        let waits_at_its_end =
            !is_a_test && !launch.is_plain && tape.as_ref().is_some_and(|it| it.report.is_some());
        match Debugger::start(launch.assets.clone(), &launch.scene, setup, tape, breakpoints) {
            Ok((mut game, mut debugger)) => {
                if launch.stops_on_entry && debugger.stop().is_none() {
                    debugger.go(&mut game, Motion::Into);
                }
                let (playing, last_tick) = (Playing::new(game), launch.last_tick);
                self.run = Some(Run {
                    playing,
                    debugger,
                    last_tick,
                    is_a_test,
                    has_failed: false,
                    waits_at_its_end,
                });
                self.is_running = true;
                self.take_stock();
            }
            Err(error) => {
                self.connection.output("stderr", Message::Error(error));
                self.has_failed = true;
                self.start_next_game();
            }
        }
    }

    pub(super) fn end(&mut self) {
        (self.run, self.is_running) = (None, false);
        if !std::mem::replace(&mut self.has_ended, true) {
            self.connection.event("exited", json!({ "exitCode": u8::from(self.has_failed) }));
            self.connection.event("terminated", json!({}));
        }
    }

    fn set_off(&mut self, start: impl FnOnce(&mut Debugger, &mut Game)) -> anyhow::Result<()> {
        self.apply_settings();
        let Run { playing, debugger, .. } = self.run.as_mut().context("no game is running")?;
        playing.game.assets().reload_changed();
        if debugger.follow_edits(&mut playing.game) {
            self.connection
                .output("console", "Files have been edited, so this tick starts over with them.");
        }
        start(debugger, &mut playing.game);
        (self.is_running, self.references) = (true, Vec::new());
        Ok(())
    }

    pub(super) fn go(&mut self, motion: Motion) -> anyhow::Result<()> {
        self.set_off(|debugger, game| debugger.go(game, motion))
    }

    pub(super) fn find_write(&mut self, path: &VariablePath) -> anyhow::Result<()> {
        self.set_off(|debugger, game| debugger.find_write(game, path))
    }

    pub(super) fn pause(&mut self) {
        if let Some(Run { playing, debugger, .. }) = self.run.as_mut().filter(|_| self.is_running) {
            debugger.cancel(&mut playing.game);
            self.announce_stop("pause", None);
        }
    }

    pub(super) fn apply_settings(&mut self) {
        let (breakpoints, is_plain) =
            (self.all_breakpoints(), self.launch.as_ref().is_some_and(|it| it.is_plain));
        if let Some(run) = &mut self.run {
            run.debugger.set_breakpoints(&breakpoints);
            run.debugger.stops_on_errors = self.stops_on_errors && !is_plain;
        }
    }

    /// Searches, or plays with no window, for a short while.
    pub(super) fn advance_headless(&mut self) {
        let (started, has_window) = (Instant::now(), self.wants_window());
        self.apply_settings();
        while self.is_running && !self.is_done && started.elapsed() < STRETCH {
            let Some(run) = &mut self.run else { return };
            if run.is_searching() {
                if let Some(news) = run.debugger.search(&mut run.playing.game) {
                    let reason = if run.debugger.stop().is_some() { "step" } else { "entry" };
                    return self.announce_stop(reason, Some(news));
                }
            } else if has_window {
                return;
            } else {
                run.play_headless();
            }
            self.take_stock();
        }
    }

    /// Passes on the game's messages, and says so if it has stopped or ended.
    pub(super) fn take_stock(&mut self) {
        let Some(run) = &mut self.run else { return };
        for message in run.playing.take_messages() {
            run.has_failed |= matches!(message, Message::Error(_));
            self.connection.output(
                if matches!(message, Message::Print(_)) { "stdout" } else { "stderr" },
                message,
            );
        }
        self.has_failed |= run.has_failed;
        let Some(stop) = run.debugger.stop() else {
            let is_over = is_over(&run.debugger, &run.playing.game, run.last_tick);

            if is_over && std::mem::take(&mut run.waits_at_its_end) {
                self.announce_stop(
                    "pause",
                    Some("This is where the bug report was written.".into()),
                );
            } else if is_over
                || (run.is_a_test && run.has_failed && run.debugger.is_between_ticks())
            {
                self.start_next_game();
            }
            return;
        };
        run.waits_at_its_end &=
            !matches!(stop.reason, Reason::Error(_)) || stop.tick < run.last_tick;
        let (reason, text) = match &stop.reason {
            Reason::Breakpoint => ("breakpoint", None),
            Reason::BrokenCondition(error) => {
                ("breakpoint", Some(format!("This breakpoint's condition fails: {error}")))
            }
            Reason::Step => ("step", None),
            Reason::Error(error) => ("exception", Some(error.to_string())),
            Reason::Change(text) => {
                ("data breakpoint", Some(format!("Tick {}. {text}", stop.tick)))
            }
        };
        self.announce_stop(reason, text);
    }

    fn announce_stop(&mut self, reason: &str, text: Option<String>) {
        if let Some(run) = &mut self.run {
            // A test ends at its first error, unless the user goes back to before that.
            run.has_failed &= reason == "exception";
            run.playing.rest();
        }
        let mut body = json!({ "reason": reason, "threadId": THREAD, "allThreadsStopped": true });
        if let Some(text) = text {
            if reason != "exception" {
                self.connection.output("console", &text);
            }
            body["text"] = text.into();
        }
        self.is_running = false;
        self.connection.event("stopped", body);
    }
}
