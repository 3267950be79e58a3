//! What a window asks of the program that fills it.

use std::cell::Cell;

use riposte_game::Display;
use riposte_render::{Aids, Quality, View};
use riposte_world::World;

/// Where a picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Over the whole window, under the interface.
    Window,
    /// Into [`PICTURE_TEXTURE`](crate::PICTURE_TEXTURE), at a size in pixels. The texture keeps the
    /// last picture until there is another.
    Texture([u32; 2]),
    /// The same, into [`INSET_TEXTURE`](crate::INSET_TEXTURE).
    Inset([u32; 2]),
}

/// A world to draw.
pub struct Picture<'a> {
    pub(crate) world: &'a World,
    pub(crate) view: View,
    pub(crate) placement: Placement,
    pub(crate) aids: Option<&'a Aids>,
    pub(crate) quality: Option<Quality>,
    pub(crate) is_fleeting: bool,
    /// With this, it is drawn only once the GPU is ready for it. It is told how much is left until then.
    pub(crate) loading: Option<&'a Cell<usize>>,
}

impl<'a> Picture<'a> {
    /// The world must have been presented.
    pub fn new(world: &'a World, view: View, placement: Placement) -> Self {
        Self {
            world,
            view,
            placement,
            aids: None,
            quality: None,
            is_fleeting: false,
            loading: None,
        }
    }

    /// Where it goes.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// With none, `RIPOSTE_QUALITY` decides or, failing that, the kind of GPU.
    #[must_use]
    pub fn at(self, quality: Option<Quality>) -> Self {
        Self { quality, ..self }
    }

    /// Says whether another will soon replace it. A software driver then draws its texture at half size.
    #[must_use]
    pub fn fleeting(self, is_fleeting: bool) -> Self {
        Self { is_fleeting, ..self }
    }

    /// Adds what an editor shows.
    #[must_use]
    pub fn with(self, aids: &'a Aids) -> Self {
        Self { aids: Some(aids), ..self }
    }
}

/// What fills a window. It closes the window, or refuses to, through egui's viewport commands.
pub trait App {
    /// Handles a frame's input and lays out the interface.
    fn update(&mut self, ui: &mut egui::Ui);

    /// Calls `draw` once if there is a world to draw in this frame.
    fn picture(&mut self, draw: &mut dyn FnMut(Picture));

    /// To have this frame's passes timed, returns where the latest known milliseconds are to go.
    fn pass_times(&mut self) -> Option<&mut Vec<(String, f32)>> {
        None
    }

    /// How its frames are to be paced.
    fn display(&self) -> Display {
        Display::default()
    }

    /// Runs a few times a second, even when nothing is drawn. Returns whether a frame is needed.
    fn poll(&mut self) -> bool {
        false
    }
}
