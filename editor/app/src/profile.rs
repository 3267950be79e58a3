//! Where the time of the latest frames went.

use std::{cell::RefCell, collections::VecDeque, rc::Rc, time::Instant};

use riposte_game::{Debugger, Game, Phase, Profiler};
use riposte_world::Input;

pub(crate) const MOST_FRAMES: usize = 300;
pub(crate) const PARTS: [&str; 9] = [
    "Scripts",
    "Animation",
    "Physics",
    "Combat",
    "Events",
    "Brains",
    "Rest of the tick",
    "Editor",
    "Recording the picture",
];
const EDITOR: usize = 7;
const PICTURE: usize = 8;

#[derive(Clone, Copy, Default)]
pub(crate) struct Frame {
    /// In the order of [`PARTS`].
    pub(crate) milliseconds: [f32; PARTS.len()],
    pub(crate) ticks: u32,
    /// Since the frame before it. This includes the wait for the GPU.
    pub(crate) interval: f32,
}

#[derive(Default)]
pub(crate) struct Profile {
    pub(crate) frames: VecDeque<Frame>,
    pub(crate) is_frozen: bool,
    pub(crate) is_shown: bool,
    pub(crate) frames_due: u8,
    /// The milliseconds that the GPU took over each pass of a recent frame.
    pub(crate) passes: Vec<(String, f32)>,
    /// While each call of Lua is timed, which slows scripts down.
    pub(crate) scripts: Option<Rc<RefCell<Profiler>>>,
    current: Frame,
}

impl Profile {
    pub(crate) fn times_passes(&self) -> bool {
        self.is_shown && !self.is_frozen
    }

    fn add(&mut self, part: usize, since: Instant) {
        self.current.milliseconds[part] += since.elapsed().as_secs_f32() * 1e3;
    }

    pub(crate) fn step(&mut self, game: &mut Game, debugger: &mut Debugger, input: &Input) {
        let (mut since, scripts) =
            (Instant::now(), self.scripts.clone().filter(|_| !self.is_frozen));
        self.current.ticks += 1;
        let mut ended = |phase| {
            let known = [
                Phase::Scripts,
                Phase::Animation,
                Phase::Physics,
                Phase::Combat,
                Phase::Events,
                Phase::Brains,
            ];
            let part = known.iter().position(|it| *it == phase).unwrap_or(known.len());
            self.add(part, std::mem::replace(&mut since, Instant::now()));
        };
        let mut step = |game: &mut Game| debugger.step(game, input, &mut ended);
        match scripts {
            Some(profiler) => Profiler::measure(&profiler, game, step),
            None => step(game),
        }
    }

    pub(crate) fn add_editor(&mut self, since: Instant) {
        self.add(EDITOR, since);
    }

    pub(crate) fn add_picture(&mut self, since: Instant) {
        self.add(PICTURE, since);
    }

    pub(crate) fn end_frame(&mut self, seconds: f32) {
        let frame = Frame { interval: seconds * 1e3, ..std::mem::take(&mut self.current) };
        if !self.is_frozen {
            self.frames.push_back(frame);
            self.frames.drain(..self.frames.len().saturating_sub(MOST_FRAMES));
        }
    }
}
