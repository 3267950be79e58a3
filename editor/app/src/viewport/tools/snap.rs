//! Carries a point of the selection on to a point of something else.

use egui::{Key, Pos2, Stroke, Ui};
use egui_phosphor::regular as icons;
use glam::Vec3;
use riposte_documents::{
    Gesture,
    scene::picking::{self, Ruler},
};
use riposte_world::{Entity, World};

use super::{Stage, Tool, ToolKind};
use crate::{
    theme,
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<Snap>(
    icons::MAGNET_STRAIGHT,
    "Snap to points",
    &[(PLAIN, Key::V)],
    "Drag a point of the selection on to a point of something else.    Click anything else to select it",
);

/// How far beside a thing the pointer may be, in points. Its corners lie on its very edge.
const REACH: f32 = 8.0;

#[derive(Default)]
struct Snap {
    /// Otherwise it goes by vertices.
    uses_bounds: bool,
    /// Where the point that is carried is now.
    carried: Option<Vec3>,
}

impl Snap {
    /// An entity's vertices, or else the corners of its box and the middles of that box's edges and faces.
    fn points(&self, world: &World, entity: Entity) -> Vec<Vec3> {
        let mut points = Vec::new();
        if self.uses_bounds {
            let (bounds, place) = (Ruler::default().own(world, entity), world.displayed(entity));
            let shares = (0..27_u8)
                .filter(|it| *it != 13)
                .map(|it| Vec3::from([it % 3, it / 3 % 3, it / 9].map(f32::from)) / 2.0);
            points.extend(
                shares.map(|share| place.transform_point3(bounds.min + bounds.size() * share)),
            );
        } else {
            picking::visit_triangles(world, entity, |_, corners| points.extend(corners));
        }
        points
    }

    /// The point nearest the pointer, of the things that count and that it is on or beside.
    fn nearest(
        &self,
        stage: &Stage,
        pointer: Pos2,
        world: &World,
        counts: impl Fn(Entity) -> bool,
    ) -> Option<Vec3> {
        let around = [[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|it| pointer + egui::Vec2::from(it) * REACH);
        let mut near = Vec::from_iter(around.into_iter().filter_map(|it| {
            Some(picking::nearest_surface(world, stage.lens.ray(it), &counts)?.entity)
        }));
        near.sort_unstable();
        near.dedup();
        // Of two that are in line, the nearer is the one on show.
        let rating = |point: Vec3| {
            Some((
                stage.lens.point(point)?.distance(pointer) + stage.lens.depth(point) * 0.05,
                point,
            ))
        };
        near.into_iter()
            .flat_map(|entity| self.points(world, entity))
            .filter_map(rating)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }
}

impl Tool for Snap {
    fn show_options(&mut self, ui: &mut Ui, _: &mut Workspace) {
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.uses_bounds, false, "Vertices");
            ui.radio_value(&mut self.uses_bounds, true, "Bounds");
        });
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        let (world, aids) = (&workspace.preview.sim.world, &stage.dressing.aids);
        let own = |pointer| self.nearest(stage, pointer, world, |it| aids.outlined.contains(&it));
        let (grabbed, offered) = (
            stage.pressed().and_then(own),
            stage.pointer().filter(|_| self.carried.is_none()).and_then(own),
        );
        self.carried = grabbed.or(self.carried);
        let (is_taken, is_dragged) =
            (self.carried.is_some(), stage.response.dragged() || stage.response.drag_stopped());
        if let Some((carried, pointer)) = self.carried.zip(stage.pointer()).filter(|_| is_dragged)
            && let Some(goal) = self.nearest(stage, pointer, world, |it| {
                !aids.outlined.contains(&it) && !aids.hidden.contains(&it)
            })
        {
            let ways =
                workspace.selected_roots().into_iter().map(|id| (id, goal - carried)).collect();
            workspace.shift("Snap", Some(Gesture::of("snap")), ways);
            self.carried = Some(goal);
        }
        if let Some(place) = self.carried.or(offered).and_then(|it| stage.lens.point(it)) {
            stage.painter.circle_stroke(place, 6.0, Stroke::new(2.0, theme::ACCENT));
        }
        self.carried.take_if(|_| !stage.is_held());
        is_taken
    }
}
