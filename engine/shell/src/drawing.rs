//! Shows what scripts have drawn with `draw`.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use riposte_game::{Figure, Simulation};

use crate::Lens;

const MARGIN: f32 = 3.0;

/// Writes on a dark ground, so that it can be read over anything. Returns its height.
pub(crate) fn paint_label(
    painter: &Painter,
    place: Pos2,
    anchor: Align2,
    text: &str,
    color: Color32,
) -> f32 {
    let width = painter.clip_rect().width() - 8.0 * MARGIN;
    let galley = painter.layout(text.into(), FontId::monospace(13.0), color, width);
    let area = anchor.anchor_size(place, galley.size());
    painter.rect_filled(area.expand(MARGIN), MARGIN, Color32::from_black_alpha(190));
    painter.galley(area.min, galley, color);
    area.height() + 2.0 * MARGIN
}

pub(crate) fn paint(painter: &Painter, lens: &Lens, sim: &Simulation) {
    let mut corner = lens.area.right_top() + vec2(-10.0, 10.0);
    for (figure, color) in sim.drawing.figures() {
        let [red, green, blue] = color.0.map(|channel| (channel * 255.0).round() as u8);
        let color = Color32::from_rgb(red, green, blue);
        match figure {
            Figure::Lines(lines) => {
                for ends in lines.iter().filter_map(|line| lens.line(*line)) {
                    painter.line_segment(ends, Stroke::new(1.5, color));
                }
            }
            Figure::Text(text, Some(point)) => {
                if let Some(place) = lens.point(*point).filter(|it| lens.area.contains(*it)) {
                    paint_label(painter, place, Align2::CENTER_BOTTOM, text, color);
                }
            }
            Figure::Text(text, None) if corner.y < lens.area.bottom() => {
                corner.y += paint_label(painter, corner, Align2::RIGHT_TOP, text, color);
            }
            Figure::Text(..) => {}
        }
    }
}
