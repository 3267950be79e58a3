//! The navmesh, and what each brain sees and where it is going.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Mesh, Painter, Stroke};
use glam::{Quat, Vec3};
use riposte_ai::{Brain, Outcome};
use riposte_navigation::{Link, LinkKind, Navigation, Paths, leap};
use riposte_world::{Entity, Result, World};

use super::Lens;
use crate::{theme, workspace::Workspace};

const MOST_SHOWN: usize = 100;
const GROUND: Color32 = Color32::from_rgb(0, 130, 255);
const DEAR: Color32 = Color32::from_rgb(255, 150, 0);
const CHEAP: Color32 = Color32::from_rgb(0, 220, 140);
const LINK: Color32 = Color32::from_rgb(240, 240, 120);
/// The ground and the links further from the eye than this many are left out.
const MOST_PIECES: usize = 6000;
const ARC_STEPS: u8 = 24;

#[derive(Default)]
pub(super) struct NavigationOverlay {
    /// The edited scene's, as of a revision.
    baked: Option<(u64, Result<Option<Arc<Paths>>>)>,
}

fn draw(painter: &Painter, lens: &Lens, points: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
    for pair in Vec::from_iter(points).windows(2) {
        lens.line([pair[0], pair[1]]).map(|ends| painter.line_segment(ends, stroke));
    }
}

fn nearest<T>(lens: &Lens, pieces: impl Iterator<Item = T>, place: impl Fn(&T) -> Vec3) -> Vec<T> {
    let (mut pieces, eye) = (Vec::from_iter(pieces), lens.ray(lens.area.center()).0);
    if pieces.len() > MOST_PIECES {
        pieces.select_nth_unstable_by_key(MOST_PIECES, |piece| {
            place(piece).distance_squared(eye).to_bits()
        });
        pieces.truncate(MOST_PIECES);
    }
    pieces
}

fn paint_link(painter: &Painter, lens: &Lens, link: &Link, stroke: Stroke) {
    let (velocity, seconds) = leap(link.start, link.end, 1.0);
    let arc = (0..=6_u8)
        .map(|step| seconds * f32::from(step) / 6.0)
        .map(|time| link.start + velocity * time - Vec3::Y * time * time / 2.0);
    let top = if link.start.y > link.end.y {
        link.end.with_y(link.start.y)
    } else {
        link.start.with_y(link.end.y)
    };
    match link.kind {
        LinkKind::Jump => draw(painter, lens, arc, stroke),
        _ => draw(painter, lens, [link.start, top, link.end], stroke),
    }
}

fn paint_ground(painter: &Painter, lens: &Lens, paths: &Paths) {
    let mut faces = Mesh::default();
    for (corners, cost) in nearest(lens, paths.outlines(), |it| it.0[0]) {
        if corners[0] == corners[1] {
            draw(painter, lens, [corners[0], corners[2]], Stroke::new(2.0, GROUND));
            continue;
        }
        let color = if cost > 1.0 {
            DEAR
        } else if cost < 1.0 {
            CHEAP
        } else {
            GROUND
        };
        let first = faces.vertices.len() as u32;
        for point in lens.face(&corners) {
            faces.colored_vertex(point, color.gamma_multiply(0.25));
        }
        (first + 2..faces.vertices.len() as u32)
            .for_each(|it| faces.add_triangle(first, it - 1, it));
        draw(
            painter,
            lens,
            [0, 1, 2, 3, 0].map(|it| corners[it]),
            Stroke::new(1.0, color.gamma_multiply(0.3)),
        );
    }
    painter.add(faces);
    for link in nearest(lens, paths.links(), |it| it.start) {
        let stroke = if link.entity.is_some() {
            Stroke::new(3.0, LINK)
        } else {
            Stroke::new(1.0, LINK.gamma_multiply(0.5))
        };
        paint_link(painter, lens, link, stroke);
    }
}

fn paint_sight(painter: &Painter, lens: &Lens, world: &World, entity: Entity, brain: &Brain) {
    let (_, facing, feet) = world.displayed(entity).to_scale_rotation_translation();
    let rim = (0..=ARC_STEPS).map(|step| {
        let angle =
            (f32::from(step) / f32::from(ARC_STEPS) - 0.5) * brain.field_of_view.to_radians();
        feet + facing * Quat::from_rotation_y(angle) * Vec3::Z * brain.sight
    });
    draw(
        painter,
        lens,
        [feet].into_iter().chain(rim).chain([feet]),
        Stroke::new(1.0, theme::ACCENT),
    );
}

impl NavigationOverlay {
    fn paths(&mut self, painter: &Painter, workspace: &Workspace) -> Result<Option<Arc<Paths>>> {
        if let Some(session) = &workspace.play {
            return Ok(session.playing.game.ai().paths().cloned());
        }
        // Baking takes too long to follow a drag.
        let (revision, is_dragging) =
            (workspace.preview.revision, painter.ctx().input(|it| it.pointer.any_down()));
        self.baked.take_if(|it| it.0 != revision && !is_dragging);
        self.baked
            .get_or_insert_with(|| (revision, workspace.with_world(Navigation::preview)))
            .1
            .clone()
    }

    pub(super) fn paint(&mut self, painter: &Painter, lens: &Lens, workspace: &Workspace) {
        let write = |place, text: String, color| {
            let text =
                painter.layout(text, FontId::proportional(13.0), color, lens.area.width() - 20.0);
            let area = Align2::CENTER_TOP.anchor_size(place, text.size());
            painter.rect_filled(area.expand(2.0), 3.0, Color32::from_black_alpha(210));
            painter.galley(area.min, text, color);
        };
        workspace.with_world(|world| {
            // One that does not reach the mesh shows through, since no yellow line covers it.
            for (link, _) in Link::placed(world) {
                paint_link(painter, lens, &link, Stroke::new(1.0, theme::ERROR));
            }
        });
        match self.paths(painter, workspace) {
            Ok(paths) => paths.iter().for_each(|it| paint_ground(painter, lens, it)),
            Err(error) => write(
                lens.area.center_top() + egui::vec2(0.0, 8.0),
                error.to_string(),
                theme::ERROR,
            ),
        }
        workspace.with_world(|world| {
            for (entity, brain) in world.ecs.query::<(Entity, &Brain)>().iter().take(MOST_SHOWN) {
                paint_sight(painter, lens, world, entity, brain);
                let Some(ai) = workspace.play.as_ref().map(|it| it.playing.game.ai()) else {
                    continue;
                };
                let feet = Vec3::from(world.displayed(entity).translation);
                draw(
                    painter,
                    lens,
                    [feet].into_iter().chain(ai.route(entity)),
                    Stroke::new(3.0, theme::PLAYING),
                );
                if let Some(last_seen) = ai.target(entity).and_then(|it| lens.point(it.1)) {
                    painter.circle_stroke(last_seen, 7.0, Stroke::new(2.0, theme::ERROR));
                }
                let running = ai
                    .trace(entity)
                    .into_iter()
                    .filter(|it| it.3 == Outcome::Running)
                    .map(|it| it.2);
                let named = running
                    .rev()
                    .find(|name| riposte_ai::NODE_KINDS.iter().all(|it| it.name != *name));
                named
                    .zip(lens.point(feet))
                    .into_iter()
                    .for_each(|(name, place)| write(place, name.into(), theme::PLAYING));
            }
        });
    }
}
