//! What is drawn over the picture: icons for entities that show nothing, and the selection's outlines.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use glam::Vec3;
use riposte_assets::Visual;
use riposte_world::{Camera, Displayed, Entity, Environment, PointLight, Sun, World};

use super::{lens::Lens, picking};
use crate::editor::{theme, workspace::Workspace};

pub(super) const ICON_RADIUS: f32 = 11.0;
const MOST_COLLIDER_EDGES: usize = 6000;

pub(super) struct Icon {
    pub(super) entity: Entity,
    pub(super) place: Pos2,
    symbol: &'static str,
}

pub(super) fn icons(world: &World, lens: &Lens) -> Vec<Icon> {
    let mut unseen = world.ecs.query::<(Entity, &Displayed)>().without::<&Visual>();
    let icon = |(entity, place): (Entity, &Displayed)| {
        let holder = world.ecs.entity(entity).ok()?;
        let symbols = [
            (holder.has::<Camera>(), "🎥"),
            (holder.has::<Sun>(), "☀"),
            (holder.has::<PointLight>(), "💡"),
            (holder.has::<Environment>(), "☁"),
        ];
        let symbol = symbols.iter().find(|(has, _)| *has).map(|(_, symbol)| *symbol);
        // An entity that only groups others is reached through them, in the hierarchy.
        let symbol = symbol.or(world.children(entity).is_empty().then_some("+"))?;
        Some(Icon { entity, place: lens.point(place.0.translation.into())?, symbol })
    };
    unseen.iter().filter_map(icon).collect()
}

#[derive(Default)]
pub(super) struct Overlay {
    /// The selection and the preview's revision that the lines were made for.
    made_for: Option<(Entity, u64)>,
    lines: Vec<([Vec3; 2], Color32)>,
}

impl Overlay {
    pub(super) fn paint(&mut self, painter: &Painter, lens: &Lens, workspace: &Workspace) {
        let world = &workspace.preview.stage.world;
        let selected = workspace.selected.as_ref().and_then(|id| world.entity(id));
        let wanted = selected.map(|entity| (entity, workspace.preview.revision));
        if std::mem::replace(&mut self.made_for, wanted) != wanted {
            self.lines = selected.map(|entity| outlines(world, entity)).unwrap_or_default();
        }
        for (ends, color) in
            self.lines.iter().filter_map(|&(line, color)| Some((lens.line(line)?, color)))
        {
            painter.line_segment(ends, Stroke::new(1.2, color));
        }
        for Icon { entity, place, symbol } in icons(world, lens) {
            let color = if Some(entity) == selected { theme::ACCENT } else { Color32::WHITE };
            painter.circle_filled(place, ICON_RADIUS, Color32::from_black_alpha(200));
            painter.text(place, Align2::CENTER_CENTER, symbol, FontId::proportional(13.0), color);
        }
    }
}

fn outlines(world: &World, entity: Entity) -> Vec<([Vec3; 2], Color32)> {
    let (place, bounds, mut own) =
        (world.displayed(entity), picking::own_bounds(world, entity), Vec::new());
    if bounds.size().is_finite() {
        let corners = bounds.corners();
        let edges = (0..8)
            .flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)))
            .filter(|(a, b)| a != b);
        own.extend(edges.map(|(a, b)| [corners[a], corners[b]]));
    }
    if world.ecs.satisfies::<&Camera>(entity) || world.ecs.satisfies::<&Sun>(entity) {
        own.push([Vec3::ZERO, Vec3::NEG_Z * 2.0]);
    }
    let own =
        own.into_iter().map(|line| (line.map(|end| place.transform_point3(end)), theme::ACCENT));
    let solid = riposte_physics::outline(world, entity).into_iter().take(MOST_COLLIDER_EDGES);
    own.chain(solid.map(|line| (line, theme::COLLIDER))).collect()
}
