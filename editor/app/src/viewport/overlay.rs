//! What is drawn over the picture: icons for entities that show nothing, and lines for lights,
//! cameras, colliders and skeletons.

use std::collections::HashSet;

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use egui_phosphor::regular as icons;
use glam::{Vec2, Vec3};
use riposte_assets::{Pose, Visual};
use riposte_documents::scene::Borrowed;
use riposte_effects::{Decal, Particles};
use riposte_physics::{Character, Collider};
use riposte_terrain::{Foliage, Terrain, TerrainLayer, Water};
use riposte_world::{
    Bounds, Camera, Displayed, Entity, Environment, PointLight, Probe, Sound, SpotLight, Sun,
    Transform, Widget, World, hecs::Or,
};

use super::Lens;
use crate::{preferences::Preferences, theme};

pub(super) const ICON_RADIUS: f32 = 11.0;
/// In metres.
pub(super) const FRUSTUM_LENGTH: f32 = 1.5;
/// The nearest are shown.
const MOST_ICONS: usize = 150;
const MOST_LINES: usize = 8000;
/// With more selected than this, only their silhouettes are drawn.
const MOST_DETAILED: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Icon {
    pub(super) entity: Entity,
    pub(super) place: Pos2,
    symbol: &'static str,
}

/// What stands for an entity, going by its components.
pub(crate) fn symbol(world: &World, entity: Entity) -> Option<&'static str> {
    let holder = world.ecs.entity(entity).ok()?;
    let symbols = [
        (holder.has::<Camera>(), icons::VIDEO_CAMERA),
        (holder.has::<Sun>(), icons::SUN),
        (holder.has::<PointLight>(), icons::LIGHTBULB),
        (holder.has::<SpotLight>(), icons::FLASHLIGHT),
        (holder.has::<Probe>(), icons::GLOBE),
        (holder.has::<riposte_world::LightVolume>(), icons::DOTS_NINE),
        (holder.has::<Terrain>(), icons::MOUNTAINS),
        (holder.has::<TerrainLayer>(), icons::STACK),
        (holder.has::<Foliage>(), icons::TREE),
        (holder.has::<Water>(), icons::WAVES),
        (holder.has::<riposte_sim::Subscene>(), icons::MAP_TRIFOLD),
        (holder.has::<Character>(), icons::PERSON),
        (holder.has::<riposte_sim::Intended>(), icons::ROBOT),
        (holder.has::<riposte_combat::SafeZone>(), icons::CAMPFIRE),
        (holder.has::<riposte_combat::Hazard>(), icons::WARNING),
        (holder.has::<riposte_combat::Hurtbox>(), icons::TARGET),
        (holder.has::<riposte_physics::Ladder>(), icons::LADDER_SIMPLE),
        (holder.has::<riposte_navigation::Navmesh>(), icons::PATH),
        (holder.has::<riposte_navigation::NavLink>(), icons::LADDER_SIMPLE),
        (holder.has::<riposte_navigation::NavArea>(), icons::FOOTPRINTS),
        (holder.has::<Visual>(), icons::CUBE),
        (holder.has::<riposte_sim::Wire>(), icons::LIGHTNING),
        (holder.has::<riposte_sim::SequencePlayer>(), icons::FILM_SLATE),
        (holder.has::<Environment>(), icons::CLOUD),
        (holder.has::<Particles>(), icons::SPARKLE),
        (holder.has::<Decal>(), icons::STAMP),
        (holder.has::<Sound>(), icons::SPEAKER_HIGH),
        (holder.has::<Collider>(), icons::SELECTION),
        (holder.has::<Widget>(), icons::TEXTBOX),
    ];
    symbols.into_iter().find(|(has, _)| *has).map(|(_, symbol)| symbol)
}

type Line = ([Vec3; 2], Color32);

#[derive(Default)]
pub(super) struct Overlay {
    unseen: Vec<(Entity, Vec3, &'static str)>,
    lines: Vec<Line>,
}

impl Overlay {
    pub(super) fn new(
        world: &World,
        eye: Vec3,
        selected: &HashSet<Entity>,
        hidden: &HashSet<Entity>,
        preferences: &Preferences,
        has_icons: bool,
    ) -> Self {
        let mut overlay = Self::default();
        if has_icons && preferences.shows_icons {
            let mut unseen = world
                .ecs
                .query::<(Entity, &Displayed)>()
                .without::<Or<Or<&Visual, &Widget>, Or<Or<&TerrainLayer, &Foliage>, &Borrowed>>>();
            for (entity, place) in unseen.iter().filter(|(entity, _)| !hidden.contains(entity)) {
                // An entity that only groups others is reached through them, in the hierarchy.
                let symbol = symbol(world, entity).or_else(|| {
                    world.children(entity).is_empty().then_some(icons::CROSSHAIR_SIMPLE)
                });
                overlay
                    .unseen
                    .extend(symbol.map(|symbol| (entity, place.0.translation.into(), symbol)));
            }
        }
        let detailed = selected.iter().copied().filter(|_| selected.len() <= MOST_DETAILED);
        overlay.lines.extend(
            detailed
                .clone()
                .flat_map(|entity| reach(world, entity))
                .map(|line| (line, theme::ACCENT)),
        );
        let nearest = |mut all: Vec<Entity>| {
            all.retain(|it| !hidden.contains(it));
            all.sort_by_cached_key(|&it| {
                eye.distance_squared(world.displayed(it).translation.into()).to_bits()
            });
            all.into_iter()
        };
        if preferences.shows_skeletons {
            let bones =
                nearest(world.in_order::<&Visual>()).flat_map(|entity| bones(world, entity));
            overlay.lines.extend(bones.take(MOST_LINES).map(|line| (line, theme::PREFAB)));
        }
        // A collider that is fitted to what is drawn says nothing that the silhouette does not.
        let is_own_shape = |it: &Entity| {
            use riposte_physics::ColliderShape::{Bounds, Convex, Mesh};
            match world.ecs.get::<&Collider>(*it) {
                Ok(collider) => !matches!(collider.shape, Bounds | Convex | Mesh),
                Err(_) => world.ecs.satisfies::<&Character>(*it),
            }
        };
        let solid = match preferences.shows_physics {
            true => world.in_order::<Or<Or<&Collider, &Character>, &Visual>>(),
            false => detailed.filter(is_own_shape).collect(),
        };
        let edges = nearest(solid).flat_map(|entity| riposte_physics::outline(world, entity));
        overlay.lines.extend(edges.take(MOST_LINES).map(|line| (line, theme::COLLIDER)));
        overlay
    }

    /// Returns the icons that are on show, from the farthest to the nearest.
    pub(super) fn paint(
        &self,
        painter: &Painter,
        lens: &Lens,
        selected: &HashSet<Entity>,
    ) -> Vec<Icon> {
        for (ends, color) in
            self.lines.iter().filter_map(|&(line, color)| Some((lens.line(line)?, color)))
        {
            painter.line_segment(ends, Stroke::new(1.2, color));
        }
        let on_show = |&(entity, at, symbol): &(Entity, Vec3, &'static str)| {
            Some((
                lens.depth(at),
                Icon {
                    entity,
                    place: lens.point(at).filter(|it| lens.area.contains(*it))?,
                    symbol,
                },
            ))
        };
        let mut icons: Vec<_> = self.unseen.iter().filter_map(on_show).collect();
        if icons.len() > MOST_ICONS {
            icons.select_nth_unstable_by(MOST_ICONS, |a, b| a.0.total_cmp(&b.0));
            icons.truncate(MOST_ICONS);
        }
        icons.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, Icon { entity, place, symbol }) in &icons {
            let color = if selected.contains(entity) { theme::ACCENT } else { Color32::WHITE };
            painter.circle_filled(*place, ICON_RADIUS, Color32::from_black_alpha(190));
            painter.text(*place, Align2::CENTER_CENTER, symbol, FontId::proportional(14.0), color);
        }
        icons.into_iter().map(|(_, icon)| icon).collect()
    }
}

pub(super) fn ring(
    corners: usize,
    point: impl Fn(Vec2) -> Vec3,
) -> impl Iterator<Item = [Vec3; 2]> {
    let angle = move |index: usize| (index as f32 + 0.5) / corners as f32 * std::f32::consts::TAU;
    (0..corners)
        .map(move |index| [index, index + 1].map(|index| point(Vec2::from_angle(angle(index)))))
}

/// Where a light shines, what a camera sees, what a box covers, or where a guard or a climber goes.
fn reach(world: &World, entity: Entity) -> Vec<[Vec3; 2]> {
    let (Transform { position, rotation, .. }, mut lines) =
        (Transform::from_matrix(&world.displayed(entity)), Vec::new());
    if let Ok(camera) = world.ecs.get::<&Camera>(entity) {
        let rise = (camera.field_of_view.to_radians() / 2.0).tan() * FRUSTUM_LENGTH;
        let corner = |it: Vec2| {
            position
                + rotation
                    * (it.signum() * Vec2::new(16.0 / 9.0, 1.0) * rise).extend(-FRUSTUM_LENGTH)
        };
        lines.extend(ring(4, corner).flat_map(|side| [side, [position, side[0]]]));
    }
    if world.ecs.satisfies::<&Sun>(entity) {
        let rim = ring(8, |it| position + rotation * (it * 0.25).extend(0.0));
        lines
            .extend(rim.flat_map(|side| [side, [side[0], side[0] + rotation * Vec3::NEG_Z * 1.5]]));
    }
    if let Ok(spot) = world.ecs.get::<&SpotLight>(entity) {
        let (across, ahead) = spot.angle.to_radians().sin_cos();
        let rim = |it: Vec2| position + rotation * (it * across).extend(-ahead) * spot.range;
        lines.extend(ring(48, rim).chain(ring(4, rim).map(|side| [position, side[0]])));
    }
    if let Ok(hurtbox) = world.ecs.get::<&riposte_combat::Hurtbox>(entity) {
        let place = world.displayed(entity);
        for (across, up) in [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y), (Vec3::X, Vec3::Z)] {
            lines.extend(ring(24, |it| {
                let round = (across * it.x + up * it.y) * hurtbox.radius;
                place.transform_point3(round + Vec3::Y * hurtbox.length * f32::from(round.y > 0.0))
            }));
        }
    }
    let ladders = riposte_physics::Ladder::all(world).filter(|it| it.0 == entity);
    lines.extend(
        ladders
            .flat_map(|(_, [foot, top])| [[foot, foot.with_y(top.y)], [foot.with_y(top.y), top]]),
    );
    if let Some(path) = world
        .ecs
        .get::<&riposte_ai::Brain>(entity)
        .ok()
        .and_then(|it| world.entity(it.path.as_ref()?))
    {
        let posts = Vec::from_iter(
            world.children(path).into_iter().map(|it| Vec3::from(world.displayed(it).translation)),
        );
        lines.extend(posts.windows(2).map(|leg| [leg[0], leg[1]]));
    }
    let sizes = [
        world.ecs.get::<&riposte_combat::SafeZone>(entity).map(|it| it.size),
        world.ecs.get::<&riposte_combat::Hazard>(entity).map(|it| it.size),
        world.ecs.get::<&Probe>(entity).map(|it| it.size),
        world.ecs.get::<&riposte_sim::Intended>(entity).map(|it| it.size),
        world.ecs.get::<&Decal>(entity).map(|it| it.size),
        world.ecs.get::<&riposte_world::LightVolume>(entity).map(|it| it.size),
    ];
    for size in sizes.into_iter().flatten() {
        lines.extend(Bounds::around([size / -2.0, size / 2.0]).edges(world.displayed(entity)));
    }
    if let Ok(subscene) = world.ecs.get::<&riposte_sim::Subscene>(entity) {
        lines.extend(ring(96, |it| position + Vec3::new(it.x, 0.0, it.y) * subscene.distance));
    }
    if let Ok(light) = world.ecs.get::<&PointLight>(entity) {
        for (across, up) in [(Vec3::X, Vec3::Z), (Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y)] {
            lines.extend(ring(64, |it| position + (across * it.x + up * it.y) * light.range));
        }
    }
    lines
}

pub(crate) fn bones(world: &World, entity: Entity) -> Vec<[Vec3; 2]> {
    let Some(visual) = world.ecs.get::<&Visual>(entity).ok().filter(|it| it.origin().is_none())
    else {
        return Vec::new();
    };
    let (model, posed, place) =
        (visual.model(), world.ecs.get::<&Pose>(entity), world.displayed(entity));
    let joints: HashSet<usize> =
        model.skins.iter().flat_map(|skin| &skin.joints).copied().collect();
    let at = |node: usize| {
        posed
            .as_ref()
            .map_or_else(|_| place * visual.rest_pose().nodes[node], |pose| pose.nodes[node])
            .translation
            .into()
    };
    joints
        .iter()
        .filter_map(|&joint| {
            Some([joint, model.nodes[joint].parent.filter(|it| joints.contains(it))?].map(at))
        })
        .collect()
}
