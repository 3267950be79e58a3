//! A small picture through the selected camera, or through the one that a scrubbed sequence has cut to.

use egui::{Align2, Painter, Rect, Stroke, StrokeKind, Ui, vec2};
use riposte_render::{Quality, View};
use riposte_shell::{INSET_TEXTURE, Picture, Placement};
use riposte_world::{Camera, Entity, Transform};

use crate::{theme, widgets, workspace::Workspace};

/// For how many frames the main picture may keep it waiting.
const PATIENCE: u8 = 2;

/// A view, a size in pixels, and the revision of the world.
type Shot = (View, [u32; 2], u64);

#[derive(Default)]
pub(super) struct Inset {
    /// If it is on show in this frame.
    wanted: Option<Shot>,
    drawn: Option<Shot>,
    waited: u8,
}

fn camera(workspace: &Workspace) -> Option<Entity> {
    let (world, scrub) = (&workspace.preview.sim.world, workspace.preview.scrub.as_ref());
    let selected = workspace
        .selection
        .primary()
        .and_then(|id| world.entity(id))
        .filter(|it| world.ecs.satisfies::<&Camera>(*it));
    selected.or_else(|| scrub?.sequence.camera_at(world, world.entity(&scrub?.owner)?, scrub?.time))
}

impl Inset {
    pub(super) fn show(&mut self, ui: &Ui, painter: &Painter, within: Rect, workspace: &Workspace) {
        let world = &workspace.preview.sim.world;
        if let Some(scrub) = workspace.preview.scrub.as_ref().filter(|_| workspace.is_editing()) {
            let text = Vec::from_iter(scrub.sequence.subtitles_at(scrub.time)).join("\n");
            if !text.is_empty() {
                widgets::caption(
                    painter,
                    within.center_bottom() - vec2(0.0, 40.0),
                    Align2::CENTER_BOTTOM,
                    text,
                    theme::TEXT,
                );
            }
        }
        let Some((entity, lens)) = camera(workspace)
            .filter(|_| workspace.is_editing())
            .and_then(|it| Some((it, world.ecs.get::<&Camera>(it).ok()?)))
        else {
            return;
        };
        let size = vec2(16.0, 9.0) * (within.width() / 54.0).clamp(4.0, 24.0).round();
        let area = Align2::RIGHT_TOP.anchor_size(within.right_top() + vec2(-10.0, 36.0), size);
        let view = View::new(Transform::from_matrix(&world.displayed(entity)), &lens);
        self.wanted = Some((
            view,
            [size.x, size.y].map(|side| (side * ui.pixels_per_point()) as u32),
            workspace.preview.revision,
        ));
        // One of the two pictures may have to wait for the next frame.
        if self.wanted != self.drawn {
            ui.ctx().request_repaint();
        }
        widgets::paint_texture(painter, INSET_TEXTURE, area);
        painter.rect_stroke(area, 0.0, Stroke::new(1.0, theme::TEXT), StrokeKind::Outside);
        widgets::caption(
            painter,
            area.left_top() + vec2(5.0, 5.0),
            Align2::LEFT_TOP,
            world.name(entity).unwrap_or_default(),
            theme::TEXT,
        );
    }

    /// Returns whether it has drawn. It usually lets the main picture go first, if that is due.
    pub(super) fn draw(
        &mut self,
        workspace: &Workspace,
        (quality, is_other_due): (Option<Quality>, bool),
        draw: &mut dyn FnMut(Picture),
    ) -> bool {
        let Some(shot @ (view, size, _)) = self.wanted.take().filter(|it| Some(*it) != self.drawn)
        else {
            return false;
        };
        if is_other_due && self.waited < PATIENCE {
            self.waited += 1;
            return false;
        }
        draw(Picture::new(&workspace.preview.sim.world, view, Placement::Inset(size)).at(quality));
        (self.drawn, self.waited) = (Some(shot), 0);
        true
    }
}
