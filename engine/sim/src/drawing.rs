//! The lines and texts that scripts draw to see what they are doing. Nothing in a game reads them.

use std::{collections::VecDeque, sync::Arc};

use glam::Vec3;
use riposte_world::Color;

/// The oldest go first.
const MOST_FIGURES: usize = 10_000;

/// Something that a script has drawn.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Straight lines in the world.
    Lines(Arc<[[Vec3; 2]]>),
    /// A text at a place in the world or, with none, in a corner of the screen.
    Text(Arc<str>, Option<Vec3>),
}

/// All the figures that are on show.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// Each with how many more ticks it outlasts.
    figures: VecDeque<(Figure, Color, u64)>,
}

impl Drawing {
    /// Shows a figure after this tick, and after some more.
    pub fn add(&mut self, figure: Figure, color: Color, more_ticks: u64) {
        if self.figures.len() == MOST_FIGURES {
            self.figures.pop_front();
        }
        self.figures.push_back((figure, color, more_ticks));
    }

    /// Oldest first.
    pub fn figures(&self) -> impl Iterator<Item = (&Figure, Color)> {
        self.figures.iter().map(|(figure, color, _)| (figure, *color))
    }

    pub(crate) fn age(&mut self) {
        self.figures
            .retain_mut(|(.., ticks)| ticks.checked_sub(1).map(|left| *ticks = left).is_some());
    }
}
