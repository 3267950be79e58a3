//! Shows the scene's widgets while it is edited, on a screen of any shape and in any language.

use egui::{Painter, Rect, Stroke, StrokeKind, Vec2, vec2};
use riposte_shell::{Hud, Showing};
use riposte_ui::REFERENCE_SIZE;
use riposte_world::{Entity, Widget};

use super::Lens;
use crate::{theme, workspace::Workspace};

/// Room for the tools' options above the screen, in points.
const TOP_MARGIN: f32 = 34.0;

#[derive(Default)]
pub(super) struct Interface {
    hud: Hud,
    /// The project's files when the HUD was made. A new font or catalog needs a new one.
    files: Vec<String>,
    /// The part of the picture that stands for the player's screen.
    screen: Option<Rect>,
}

impl Interface {
    pub(super) fn screen(&self) -> Rect {
        self.screen.unwrap_or(Rect::ZERO)
    }

    /// Points to a widget's pixel.
    pub(super) fn scale(&self) -> f32 {
        (self.screen().size() / REFERENCE_SIZE).min_elem()
    }

    /// Where each widget is, from the bottom up. One that is empty still has a size to take hold of.
    pub(super) fn rects(&self) -> impl DoubleEndedIterator<Item = (Entity, Rect)> {
        let padded =
            |rect: Rect| Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(10.0)));
        self.hud
            .placed()
            .filter(|_| self.screen.is_some())
            .map(move |it| (it.entity, padded(it.rect)))
    }

    pub(super) fn paint(&mut self, painter: &Painter, lens: &Lens, workspace: &mut Workspace) {
        self.screen = None;
        if !workspace.is_editing() || workspace.screen.is_hidden {
            return;
        }
        if self.files[..] != workspace.files[..] {
            (self.hud, self.files) = (Hud::default(), workspace.files.to_vec());
        }
        let (sim, room) = (
            &workspace.preview.sim,
            lens.area.with_min_y(lens.area.top() + TOP_MARGIN).shrink(4.0),
        );
        let shape = vec2(workspace.screen.shape, 1.0);
        let area = Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
        let selected = workspace
            .selection
            .primary()
            .and_then(|id| workspace.entity(id))
            .filter(|it| sim.world.ecs.satisfies::<&Widget>(*it));
        let forced = Vec::from_iter(selected.into_iter().flat_map(|it| sim.world.lineage(it)));
        // What floats in the world must stay on its place in the whole picture.
        let (stretch, shift) = (
            lens.area.size() / area.size(),
            (lens.area.center() - area.center()) / area.size() * 2.0,
        );
        let to_screen = glam::Mat4::from_scale_rotation_translation(
            [stretch.x, stretch.y, 1.0].into(),
            glam::Quat::IDENTITY,
            [shift.x, shift.y, 0.0].into(),
        );
        let world_to_clip = to_screen * lens.view.world_to_clip(lens.area.aspect_ratio());
        self.hud.paint(
            painter,
            &Showing {
                sim,
                area,
                world_to_clip,
                prompts: &[],
                forced: &forced,
                language: Some(&workspace.screen.language),
            },
        );
        if selected.is_some() {
            painter.rect_stroke(area, 0.0, Stroke::new(1.0, theme::TEXT), StrokeKind::Outside);
        }
        self.screen = Some(area);
        self.hud.take_problems().into_iter().for_each(|error| workspace.log.fail(error));
    }
}
