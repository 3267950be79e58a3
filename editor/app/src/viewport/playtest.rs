//! Where a playtest's bots have stood, and what they have found, over the scene.

use egui::{Align2, Color32, FontId, Painter, Shape, Stroke};
use glam::Vec3;
use riposte_documents::documents::Open;
use riposte_tools::playtest::{CELL_SIZE, Kind};

use super::Lens;
use crate::{theme, workspace::Workspace};

/// The nearest are drawn.
const MOST_CELLS: usize = 5000;

pub(super) fn paint(painter: &Painter, lens: &Lens, workspace: &Workspace) {
    let shown = workspace.playtest.as_ref().zip(workspace.documents.scenes.current());
    let Some((outcome, scene)) = shown.filter(|_| workspace.is_editing()) else { return };
    let mut cells = outcome.visited.get(scene.path()).cloned().unwrap_or_default();
    if cells.len() > MOST_CELLS {
        cells.select_nth_unstable_by_key(MOST_CELLS, |it| {
            it.distance_squared(lens.view.eye.position).to_bits()
        });
    }
    for middle in cells.into_iter().take(MOST_CELLS) {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| middle + Vec3::new(x, 0.0, z) * CELL_SIZE * 0.45);
        painter.add(Shape::convex_polygon(
            lens.face(&corners),
            Color32::from_rgba_unmultiplied(0, 70, 220, 130),
            Stroke::NONE,
        ));
    }
    for (number, finding) in
        (1..).zip(&outcome.findings).filter(|(_, it)| *it.scene == *scene.path())
    {
        if let Some(place) = lens.point(finding.position) {
            let color = if finding.kind == Kind::Unreached { theme::ACCENT } else { theme::ERROR };
            painter.circle(place, 11.0, color, Stroke::new(1.5, Color32::BLACK));
            painter.text(
                place,
                Align2::CENTER_CENTER,
                number,
                FontId::proportional(13.0),
                Color32::BLACK,
            );
        }
    }
}
