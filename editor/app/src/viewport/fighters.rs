//! Blades, the capsules that they meet, and the windows that are open.

use egui::{Align2, Color32, FontId, Painter, Stroke};
use glam::Vec3;
use riposte_animation::Playback;
use riposte_combat::{Fighter, Weapon, WeaponSheet};

use super::Lens;
use crate::{theme, workspace::Workspace};

const MOST_SHOWN: usize = 100;
const WINDOWS: [(&str, Color32); 5] = [
    ("hit", theme::ERROR),
    ("invulnerable", theme::PREFAB),
    ("parry", theme::ACCENT),
    ("cancel", theme::PLAYING),
    ("travel", theme::TEXT),
];

pub(super) fn paint(painter: &Painter, lens: &Lens, workspace: &Workspace) {
    let draw = |segment: [Vec3; 2], width: f32, color| {
        lens.line(segment).map(|ends| painter.line_segment(ends, Stroke::new(width, color)))
    };
    let sheet =
        workspace.assets.data::<WeaponSheet>(WeaponSheet::FILE).ok().flatten().unwrap_or_default();
    let fighters = workspace.with_world(|world| {
        for (entity, weapon) in
            world.ecs.query::<(riposte_world::Entity, &Weapon)>().iter().take(MOST_SHOWN)
        {
            let length = sheet.get(&weapon.kind).map_or(0.0, |kind| kind.length as f32);
            draw(
                [0.0, length]
                    .map(|along| world.displayed(entity).transform_point3(Vec3::Y * along)),
                2.5,
                theme::ACCENT,
            );
        }
        world.in_order::<&Fighter>()
    });
    for entity in fighters.into_iter().take(MOST_SHOWN) {
        let status = workspace.play.as_ref().and_then(|it| it.playing.game.fighter(entity));
        for segment in status.iter().flat_map(|it| &it.trail) {
            draw(*segment, 2.5, theme::ERROR);
            lens.point(segment[1]).map(|tip| painter.circle_filled(tip, 3.0, theme::ERROR));
        }
        workspace.with_world(|world| {
            let playback = world.ecs.get::<&Playback>(entity).ok();
            let open = Vec::from_iter(
                WINDOWS
                    .into_iter()
                    .filter(|(name, _)| playback.as_ref().is_some_and(|it| it.in_window(name))),
            );
            let color = if status.as_ref().is_some_and(|it| it.is_invulnerable) {
                theme::PREFAB
            } else {
                theme::COLLIDER.gamma_multiply(0.5)
            };
            riposte_physics::outline(world, entity)
                .into_iter()
                .take(400)
                .for_each(|edge| _ = draw(edge, 1.0, color));
            let Some(mut place) =
                lens.point(Vec3::from(world.displayed(entity).translation) + Vec3::Y * 2.1)
            else {
                return;
            };
            for (text, color) in status
                .iter()
                .filter_map(|it| Some((it.action.as_deref()?, Color32::WHITE)))
                .chain(open)
            {
                let text = painter.layout_no_wrap(text.into(), FontId::proportional(12.0), color);
                let area = Align2::CENTER_BOTTOM.anchor_size(place, text.size());
                painter.rect_filled(area.expand(1.5), 3.0, Color32::from_black_alpha(210));
                painter.galley(area.min, text, color);
                place.y = area.top() - 4.0;
            }
        });
    }
}
