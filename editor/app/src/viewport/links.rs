//! Wires as arrows, paths as lines, and where the selected gate or lid goes.

use egui::{Align2, Color32, Painter, Stroke, Vec2, emath::Rot2, vec2};
use glam::Vec3;
use riposte_ai::Brain;
use riposte_documents::scene::picking::Ruler;
use riposte_render::Aids;
use riposte_sim::{Opening, Wire};
use riposte_world::{Entity, Path, Route, World};

use super::Lens;
use crate::{theme, widgets};

const MOST_SHOWN: usize = 200;
pub(super) const WIRE: Color32 = Color32::from_rgb(255, 226, 92);
pub(super) const PATH: Color32 = Color32::from_rgb(92, 226, 255);

#[derive(Default)]
pub(super) struct Links {
    /// Each from its source, through its own entity, to its target, with what it does.
    wires: Vec<([Vec3; 3], String)>,
    lines: Vec<([Vec3; 2], Color32)>,
}

pub(super) fn arrow(painter: &Painter, [from, to]: [egui::Pos2; 2], stroke: Stroke) {
    let back: Vec2 = (from - to).normalized() * 10.0;
    painter.line_segment([from, to], stroke);
    for angle in [-0.45, 0.45] {
        painter.line_segment([to, to + Rot2::from_angle(angle) * back], stroke);
    }
}

impl Links {
    pub(super) fn new(world: &World, aids: &Aids) -> Self {
        let (mut links, mut ruler) = (Self::default(), Ruler::default());
        let shown = |all: Vec<Entity>| {
            all.into_iter().filter(|it| !aids.hidden.contains(it)).take(MOST_SHOWN)
        };
        let place = |entity| Vec3::from(world.displayed(entity).translation);
        for entity in shown(world.in_order::<&Wire>()) {
            let Ok(wire) = world.ecs.get::<&Wire>(entity) else { continue };
            let [from, to] = wire.ends(world, entity).map(|end| {
                let end = end.unwrap_or(entity);
                Some(ruler.in_world(world, end))
                    .filter(|it| !it.is_empty())
                    .map_or(place(end), |it| it.center())
            });
            links.wires.push(([from, place(entity), to], wire.summary()));
        }
        for entity in shown(world.in_order::<&Path>()) {
            let points = Vec::from_iter(Route::of(world, entity).points());
            links.lines.extend(points.windows(2).map(|leg| ([leg[0], leg[1]], PATH)));
        }
        for entity in shown(world.in_order::<&Brain>()) {
            if let Some(path) =
                world.ecs.get::<&Brain>(entity).ok().and_then(|it| world.entity(it.path.as_ref()?))
            {
                links.lines.push((
                    [place(entity), Route::of(world, path).at(0.0)],
                    PATH.gamma_multiply(0.5),
                ));
            }
        }
        for entity in shown(world.in_order::<&Opening>()).filter(|it| aids.outlined.contains(it)) {
            let (Ok(opening), bounds) =
                (world.ecs.get::<&Opening>(entity), ruler.own(world, entity))
            else {
                continue;
            };
            let open = world.parent_space(entity)
                * opening.transform_at(1.0, world.transform(entity)).to_matrix();
            if !bounds.is_empty() {
                links.lines.extend(bounds.edges(open).map(|edge| (edge, theme::PLAYING)));
            }
        }
        links
    }

    pub(super) fn paint(&self, painter: &Painter, lens: &Lens) {
        for (ends, color) in
            self.lines.iter().filter_map(|&(line, color)| Some((lens.line(line)?, color)))
        {
            painter.line_segment(ends, Stroke::new(2.0, color));
        }
        let stroke = Stroke::new(1.5, WIRE);
        for (points, summary) in &self.wires {
            let [Some(from), Some(middle), Some(to)] = points.map(|point| lens.point(point)) else {
                continue;
            };
            painter.line_segment([from, middle], stroke);
            arrow(painter, [middle, to], stroke);
            widgets::caption(
                painter,
                middle - vec2(0.0, 16.0),
                Align2::CENTER_BOTTOM,
                summary.clone(),
                WIRE,
            );
        }
    }
}
