use riposte_world::TICK_SECONDS;

/// A frame longer than this slows the game down, so that it does not fall further behind.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// Turns the lengths of frames into whole ticks. The caller measures the time.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// Time that has passed but has not been simulated, in ticks.
    owed: f32,
}

impl Clock {
    /// Adds a frame's length, and returns how many ticks to step.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        self.owed += seconds.clamp(0.0, LONGEST_FRAME_SECONDS) / TICK_SECONDS;
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }

    /// How far between the last two ticks the picture should be, for [`Game::present`](crate::Game::present).
    pub fn between_ticks(&self) -> f32 {
        self.owed
    }
}
