use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

use riposte_game::{
    Clock, Game, Message, Preload, Profiler, Replay, RollbackCheck, RollbackDifference,
};
use riposte_language::{Services, Settings};
use riposte_render::View;
use riposte_world::{Error, Input, WallTime};

use crate::{
    EXPORT_MARK, Lens, controls,
    cursor::Cursor,
    drawing,
    hud::{Hud, Showing},
    keyboard::Keyboard,
    pads::Pads,
    reports::Reporter,
    screen,
    speakers::Speakers,
};

/// A game too slow for the clock slows down, and the window goes on answering.
const LONGEST_FRAME: Duration = Duration::from_millis(200);

/// A game that runs against the clock, with a window's input, sound and interface.
pub struct Playing {
    /// The game.
    pub game: Game,
    /// Whether the caller plays recorded input for now, so that the player's has no say.
    pub follows_a_tape: bool,
    pub(crate) hud: Hud,
    pub(crate) reporter: Option<Reporter>,
    pub(crate) profiler: Option<Rc<RefCell<Profiler>>>,
    /// Those that the reporter has seen.
    messages: Vec<Message>,
    is_exported: bool,
    pub(crate) recording: Option<Replay>,
    /// Takes the place of the player.
    pub(crate) replay: Option<Replay>,
    pub(crate) divergence: Option<Error>,
    pub(crate) rollback: Option<RollbackCheck>,
    pub(crate) rollback_difference: Option<RollbackDifference>,
    clock: Clock,
    input: Input,
    last_frame: Option<f64>,
    cursor: Cursor,
    devices: Option<(Keyboard, Pads)>,
    /// The input of a tick that waits for the next scene's files.
    unfinished: Option<Input>,
    speakers: Speakers,
    pub(crate) services: Services,
}

impl Playing {
    /// The clock starts, and devices are opened, with the first frame.
    pub fn new(mut game: Game) -> Self {
        let (hud, recording, replay, divergence, clock, input, last_frame, cursor, devices) =
            Default::default();
        let speakers = Speakers::new(&mut game);
        game.photograph_saves(screen::photograph);
        Self {
            is_exported: game.assets().project().root().join(EXPORT_MARK).is_file(),
            game,
            follows_a_tape: false,
            reporter: None,
            profiler: None,
            messages: Vec::new(),
            hud,
            recording,
            replay,
            divergence,
            clock,
            input,
            last_frame,
            cursor,
            devices,
            unfinished: None,
            speakers,
            rollback: None,
            rollback_difference: None,
            services: Services::new(Settings::from_env()),
        }
    }

    pub(crate) fn is_over(&self, last_tick: u64) -> bool {
        self.game.ticks() >= last_tick
            || self.game.has_quit()
            || self.divergence.is_some()
            || self.rollback_difference.is_some()
    }

    /// Only where the game's own count has drifted, so that a replay's input stays small.
    pub(crate) fn tell_time(&mut self) {
        let (now, own) = (chrono::Local::now(), self.game.clock());
        let now = WallTime { unix: now.timestamp(), utc_offset: now.offset().local_minus_utc() };
        if now.unix.abs_diff(own.unix) > 1 || now.utc_offset != own.utc_offset {
            self.input.set_clock(now);
        }
    }

    fn is_live(&self) -> bool {
        self.replay.is_none() && !self.follows_a_tape
    }

    /// The next tick's input when there is no window: only a model's reply, which it waits for.
    /// There is no frame to hold up, and a run should not depend on the clock.
    pub fn headless_input(&mut self) -> Input {
        if self.is_live() {
            self.input.set_answer(&self.services.wait(self.game.dialogue().request()));
        }
        let input = self.input.clone();
        self.input.end_tick();
        input
    }

    pub(crate) fn step_headless(&mut self) {
        self.input = self.headless_input();
        self.begin_step();
        self.end_step();
    }

    /// Otherwise a tick can wait for the next scene's files.
    fn plays_whole_ticks(&self) -> bool {
        self.rollback.is_some() || self.profiler.is_some()
    }

    fn begin_step(&mut self) {
        let replayed = self.replay.as_ref().map(|replay| replay.input(self.game.ticks() + 1));
        let input = replayed.unwrap_or_else(|| self.input.clone());
        let commands = self.replay.iter().flat_map(|replay| replay.commands(self.game.ticks()));
        let commands = Vec::from_iter(commands.cloned());
        if let Some(recording) = &mut self.recording {
            commands.iter().for_each(|it| recording.record_command(recording.ticks(), it.clone()));
        }
        if let Some(reporter) = &mut self.reporter {
            reporter.begin_tick(&input);
        }
        let (given, is_whole) = (input.clone(), self.plays_whole_ticks());
        let play = move |game: &mut Game| {
            commands.iter().for_each(|command| game.run_command(command));
            game.begin_step(&given);
            if is_whole {
                game.end_step();
            }
        };
        match (&mut self.rollback, &self.profiler) {
            (Some(check), _) => self.rollback_difference = check.step(&mut self.game, play).err(),
            (None, Some(profiler)) => Profiler::measure(profiler, &mut self.game, play),
            (None, None) => play(&mut self.game),
        }
        self.unfinished = Some(input);
        self.input.end_tick();
    }

    /// Ends the tick that has been begun, if there is one.
    pub(crate) fn end_step(&mut self) {
        let Some(input) = self.unfinished.take() else { return };
        if !self.plays_whole_ticks() {
            self.game.end_step();
        }
        if let Some(reporter) = &mut self.reporter {
            let messages = self.game.take_messages();
            reporter.end_tick(&self.game, &input, &messages);
            self.messages.extend(messages);
        }
        if let Some(recording) = &mut self.recording {
            recording.record(&self.game, &input);
        }
        self.divergence = self.replay.as_ref().and_then(|replay| replay.verify(&self.game).err());
    }

    /// Steps as many ticks as are due, but not past `last_tick`, and readies the picture. `area` is
    /// where the game is shown. It stops within a tick that goes to another scene, and starts to read that.
    pub(crate) fn advance(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        last_tick: u64,
    ) -> Option<Preload> {
        let mut preload = None;
        self.run_frame(context, area, 1.0, &mut |playing| {
            if preload.is_none() && !playing.is_over(last_tick) {
                playing.begin_step();
                preload = playing.game.preload();
                if preload.is_none() {
                    playing.end_step();
                }
            }
        });
        preload
    }

    /// A frame in which no time passes for the game. Keys that are held stay so, and the rest is dropped.
    pub(crate) fn wait(&mut self, context: &egui::Context, area: egui::Rect) {
        self.run_frame(context, area, 0.0, &mut |_| ());
        self.input.end_tick();
        self.last_frame = None;
    }

    /// Steps as many ticks as are due, with a factor on time, and readies the picture. `area` is where
    /// the game is shown. `step` is to step the game, once a tick.
    pub fn advance_with(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        speed: f32,
        mut step: impl FnMut(&mut Game, &Input),
    ) {
        self.run_frame(context, area, speed, &mut |playing| {
            step(&mut playing.game, &playing.input);
            playing.input.end_tick();
        });
        context.request_repaint();
    }

    /// Frees the cursor, lets go of all keys, falls silent, and stops the clock until the next advance.
    pub fn rest(&mut self) {
        (self.cursor, self.input, self.last_frame) = Default::default();
        self.hud.typing.is_live = false;
        self.speakers.silence();
        if let Some((_, pads)) = &mut self.devices {
            pads.rumble([0.0; 2]);
        }
    }

    fn run_frame(
        &mut self,
        context: &egui::Context,
        area: egui::Rect,
        speed: f32,
        step: &mut dyn FnMut(&mut Self),
    ) {
        let (is_in_field, is_captured) =
            (self.hud.typing.has_keyboard(context), self.cursor.is_held());
        let keyboard = [!context.egui_wants_keyboard_input(), is_in_field];
        self.hud.typing.submitted.take().into_iter().for_each(|text| self.input.submit(text));
        self.hud.typing.is_live = self.is_live();
        let now = context.input(|state| {
            controls::gather(state, area, keyboard, is_captured, &mut self.input);
            self.input.point_at(
                self.hud.pointed(&state.pointer, &self.game.world()).filter(|_| !is_captured),
            );
            state.time
        });
        let is_focused = context.input(|state| state.focused);
        let (keyboard, pads) =
            self.devices.get_or_insert_with(|| (Keyboard::query(), Pads::open()));
        context.input(|state| keyboard.learn(state));
        pads.gather(&mut self.input, is_focused);
        pads.rumble(if is_focused && speed > 0.0 { self.game.rumble() } else { [0.0; 2] });
        let labels = keyboard.labels().chain(pads.labels()).collect();
        if *self.game.labels() != labels {
            self.input.set_labels(labels);
        }
        let seconds = self.last_frame.replace(now).map_or(0.0, |before| now - before);
        self.tell_time();
        let started = Instant::now();
        for _ in 0..self.clock.advance(seconds as f32 * speed) {
            if started.elapsed() > LONGEST_FRAME {
                break;
            }
            if self.is_live() {
                self.input.set_answer(&self.services.poll(self.game.dialogue().request()));
            }
            step(self);
        }
        self.game.present(self.clock.between_ticks());
        if self.is_live() {
            self.game.show_mouse_look(&self.input);
        }
        self.speakers.update(&self.game);
        self.cursor.update(context, area, self.game.captures_cursor() && self.is_live());
    }

    /// Whether the mouse belongs to the game alone.
    pub fn holds_cursor(&self) -> bool {
        self.cursor.is_held()
    }

    /// Draws the game's interface over its picture.
    pub fn paint(&mut self, painter: &egui::Painter, area: egui::Rect) {
        let (sim, prompts) = (&*self.game.simulation(), &self.game.prompts());
        let world_to_clip = View::of(&sim.world).world_to_clip(area.aspect_ratio());
        self.hud.paint(
            painter,
            &Showing { sim, area, world_to_clip, prompts, forced: &[], language: None },
        );
        self.paint_drawing(painter, &Lens::new(View::of(&sim.world), area));
        if let Some(notice) = self.reporter.as_ref().and_then(Reporter::notice) {
            let place = area.center_top() + egui::vec2(0.0, 12.0);
            drawing::paint_label(
                painter,
                place,
                egui::Align2::CENTER_TOP,
                notice,
                egui::Color32::WHITE,
            );
        }
    }

    /// Draws only what scripts have drawn, unless the game is an export.
    pub fn paint_drawing(&self, painter: &egui::Painter, lens: &Lens) {
        if !self.is_exported {
            drawing::paint(painter, lens, &self.game.simulation());
        }
    }

    /// The game's messages, and what is wrong with its sounds and images.
    pub fn take_messages(&mut self) -> Vec<Message> {
        let problems = self.speakers.problems.drain(..).chain(self.hud.take_problems());
        let notices =
            self.services.take_notices().into_iter().map(|it| Message::Warning(Error::new(it)));
        let own = self.game.take_messages().into_iter();
        let latest = Vec::from_iter(own.chain(problems.map(Message::Error)).chain(notices));
        if let Some(reporter) = &mut self.reporter {
            reporter.log(&self.game, &latest);
        }
        self.messages.drain(..).chain(latest).collect()
    }
}
