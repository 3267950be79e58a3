use egui::{Align2, FontId, Painter, Rangef, Rect, Response, Stroke, pos2};
use riposte_documents::scene::sequences::seconds;
use serde_json::Value;

use crate::theme;

/// Converts between seconds and the screen.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) span: Rangef,
    pub(super) seconds: Rangef,
}

impl Scale {
    pub(super) fn x(self, time: f32) -> f32 {
        egui::remap(time, self.seconds, self.span)
    }

    /// For a time in its file form, which is kept within the span.
    pub(super) fn x_of(self, time: &Value) -> f32 {
        self.span.clamp(self.x(time.as_f64().unwrap_or(0.0) as f32))
    }

    /// The time under a pointer that drags or clicks.
    pub(super) fn pointed(self, response: &Response) -> Option<f32> {
        Some(egui::remap_clamp(response.interact_pointer_pos()?.x, self.span, self.seconds))
    }

    /// The ground, with a line and a number at round times.
    pub(super) fn paint_ruler(self, painter: &Painter, area: Rect) {
        painter.rect_filled(area, 4.0, theme::WELL);
        let least = self.seconds.span() * 60.0 / self.span.span().max(60.0);
        let steps = [1.0, 2.0, 5.0, 10.0].map(|it| it * 10_f32.powf(least.log10().floor()));
        let step = steps.into_iter().find(|it| *it >= least).unwrap_or(least);
        for time in ((self.seconds.min / step).ceil() as u32..=(self.seconds.max / step) as u32)
            .map(|index| index as f32 * step)
        {
            painter.vline(self.x(time), area.y_range(), Stroke::new(1.0, theme::RAISED));
            painter.text(
                pos2(self.x(time) + 3.0, area.top() + 3.0),
                Align2::LEFT_TOP,
                seconds(time),
                FontId::proportional(11.5),
                theme::FAINT,
            );
        }
    }
}
