//! Strews copies of a piece wherever the pointer is dragged.

use egui::{Key, Stroke, Ui};
use egui_phosphor::regular as icons;
use glam::Vec3;
use riposte_documents::{
    Gesture,
    scene::{picking, scatter::Brush},
};
use riposte_kinds::stem;

use super::{Stage, Tool, ToolKind, setting};
use crate::{
    theme,
    viewport::overlay::ring,
    widgets,
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<Scatter>(
    icons::SPRAY_BOTTLE,
    "Scatter",
    &[(PLAIN, Key::N)],
    "Click a piece in Assets, and drag over any surface.    Shift: erase",
);

#[derive(Default)]
struct Scatter {
    brush: Brush,
    is_down: bool,
    /// Where the latest dab of this stroke was.
    latest: Option<Vec3>,
}

impl Tool for Scatter {
    fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (brush, clicked) = (&mut self.brush, workspace.chosen_piece.take());
        ui.horizontal_wrapped(|ui| {
            let list = |ui: &mut Ui| {
                widgets::choices(
                    ui,
                    "",
                    workspace.pieces().map(|path| (path.clone(), path.clone())).collect(),
                )
            };
            let shown = if brush.path.is_empty() { "Choose a piece" } else { stem(&brush.path) };
            if let Some(path) = widgets::drop_down(ui, "Piece", shown, 140.0, list).1.or(clicked) {
                let bounds = workspace.measure(&path);
                if let Some(bounds) = workspace.log.check(bounds) {
                    brush.take_up(path, bounds);
                }
            }
            setting(ui, "Radius", &mut brush.radius, 0.05..=200.0, " m");
            setting(ui, "Spacing", &mut brush.spacing, 0.02..=200.0, " m");
            setting(ui, "Sizes differ by", &mut brush.size_spread, 0.0..=0.9, "");
            ui.checkbox(&mut brush.leans, "Lean");
            ui.checkbox(&mut brush.is_solid, "Solid");
        });
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        if stage.pressed().is_some() {
            (self.is_down, self.latest) = (true, None);
        }
        if let Some(pointer) = stage.pointer() {
            let (radius, gesture) = (self.brush.radius, Some(Gesture::of("scatter")));
            let ignored =
                picking::subtrees(&workspace.preview.sim.world, &workspace.scatter_group());
            let (point, normal) = workspace.surface(stage.lens.ray(pointer), &ignored, false);
            let (normal, erases) = (normal.normalize_or(Vec3::Y), stage.is_erasing());
            let (across, along) = normal.any_orthonormal_pair();
            stage.draw(
                ring(48, |it| point + (across * it.x + along * it.y) * radius),
                Stroke::new(1.5, if erases { theme::ERROR } else { theme::ACCENT }),
            );
            // By distance, so that a slow stroke is no denser than a quick one.
            if self.is_down && self.latest.is_none_or(|it| it.distance(point) > radius / 3.0) {
                self.latest = Some(point);
                if erases {
                    workspace.unscatter(point, radius, gesture);
                } else if self.brush.path.is_empty() {
                    workspace.log.say("Click a model or a prefab in Assets first.".into());
                } else {
                    workspace.attempt(|it| it.scatter(&self.brush, (point, normal), gesture));
                }
            }
        }
        self.is_down &= stage.is_held();
        true
    }
}
