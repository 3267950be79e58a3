//! The loading screen: first a scene's files are read, and then the GPU is made ready for it.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use egui::{Color32, Rect, vec2};
use riposte_game::{Preload, assets::Project};

use crate::hud::Images;

/// Where a project keeps the picture that is shown while a scene loads.
pub const LOADING_FILE: &str = "assets/loading.png";

/// A load that ends within this shows nothing, and so does not flash.
const BRIEF: Duration = Duration::from_millis(150);
/// The share of the bar that reading files takes.
const READING: f32 = 0.7;

pub(crate) struct Loading {
    /// Until its files have been read.
    preload: Option<Preload>,
    /// How many uploads and pipelines are left. The window sets it.
    pub(crate) left: Cell<usize>,
    most_left: usize,
    progress: f32,
    began: Instant,
}

impl Loading {
    const UNKNOWN: usize = usize::MAX;

    /// With no `preload`, only the GPU has work to do.
    pub(crate) fn new(preload: Option<Preload>) -> Self {
        Self {
            preload,
            left: Self::UNKNOWN.into(),
            most_left: 0,
            progress: 0.0,
            began: Instant::now(),
        }
    }

    /// Returns true once, when the files have been read.
    pub(crate) fn finish_reading(&mut self) -> bool {
        let patience = BRIEF.saturating_sub(self.began.elapsed());
        self.preload.take_if(|it| it.wait(patience)).is_some()
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.preload.is_some()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.left.get() == 0
    }

    /// It is to be painted only once the window is known to have nothing else to show.
    pub(crate) fn is_shown(&self) -> bool {
        self.is_reading() || self.left.get() != Self::UNKNOWN
    }

    pub(crate) fn paint(&mut self, ui: &egui::Ui, project: &Project, images: &mut Images) {
        let now = match (&self.preload, self.left.get()) {
            (Some(preload), _) => READING * preload.progress(),
            (None, Self::UNKNOWN) => READING,
            (None, left) => {
                self.most_left = self.most_left.max(left);
                1.0 - (1.0 - READING) * left as f32 / self.most_left.max(1) as f32
            }
        };
        self.progress = self.progress.max(now);
        let (area, painter) = (ui.max_rect(), ui.painter());
        if self.began.elapsed() < BRIEF {
            return;
        }
        let picture = project
            .find(LOADING_FILE)
            .ok()
            .and_then(|_| images.get(ui.ctx(), project, &LOADING_FILE.into()));
        if let Some((texture, size)) = picture {
            let cover =
                Rect::from_center_size(area.center(), size * (area.size() / size).max_elem());
            painter.image(
                texture,
                cover,
                Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let mut bar = Rect::from_center_size(
            area.lerp_inside(vec2(0.5, 0.88)),
            area.size() * vec2(0.4, 0.008),
        );
        painter.rect_filled(bar.expand(2.0), 2.0, Color32::from_gray(50));
        bar.set_width(bar.width() * self.progress);
        painter.rect_filled(bar, 2.0, Color32::from_gray(230));
    }
}
