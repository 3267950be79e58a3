use riposte_game::{Clock, Game};
use riposte_world::Input;

use crate::controls;

/// A game that runs against the clock, on a window's keyboard and mouse.
pub struct Playing {
    /// The game.
    pub game: Game,
    clock: Clock,
    input: Input,
    last_frame: Option<f64>,
}

impl Playing {
    /// The clock starts with the first frame.
    pub fn new(game: Game) -> Self {
        Self { game, clock: Clock::default(), input: Input::default(), last_frame: None }
    }

    /// Steps as many ticks as are due, but not past `last_tick`, and readies the picture.
    /// `area` is where the game is shown.
    pub fn advance(&mut self, context: &egui::Context, area: egui::Rect, last_tick: u64) {
        let has_keyboard = !context.egui_wants_keyboard_input();
        let now = context.input(|state| {
            controls::gather(state, area, has_keyboard, &mut self.input);
            state.time
        });
        let seconds = self.last_frame.replace(now).map_or(0.0, |before| now - before);
        let due = u64::from(self.clock.advance(seconds as f32));
        for _ in 0..due.min(last_tick.saturating_sub(self.game.ticks())) {
            self.game.step(&self.input);
            self.input.end_tick();
        }
        self.game.present(self.clock.between_ticks());
        context.request_repaint();
    }
}
