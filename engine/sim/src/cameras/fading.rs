//! Finds what hides a follow camera's target, or that one's foes, for the renderer to see through.
//! It goes by what is drawn, since a beam or a bough seldom has a collider. No tick reads any of it.

use std::collections::BTreeMap;

use glam::Vec3;
use riposte_ai::Brain;
use riposte_assets::{Pose, Topology, Visual};
use riposte_combat::{Combat, Fighter};
use riposte_physics::{Character, Physics};
use riposte_world::{
    Bounds, Camera, ChangeCursor, Displayed, Entity, Fades, TICK_SECONDS, Transform, World,
    nearest_on_segment,
};
use rustc_hash::FxHashMap;

use super::{follow, room, size_of};
use crate::Simulation;

/// The opacity of what is in the way, and how many seconds it takes to get there.
const GHOSTLY: f32 = 0.25;
const FADING: f32 = 0.2;
/// A character is gone when the eye is this near to its capsule, and whole from this far, in metres.
const NEARNESS: [f32; 2] = [0.15, 0.75];
/// What is wider than this, in metres, is the land, and stays.
const WIDEST: f32 = 30.0;
/// The shares of its height at which a body is looked for.
const SOUGHT: [f32; 2] = [0.9, 0.6];

/// How many foes are kept in sight without a lock, and within how many metres of the target.
const MOST_FOES: usize = 4;
const FOE_RANGE: f32 = 12.0;
/// The cosine of the widest angle from the middle of the view at which a foe counts as in the picture.
const IN_PICTURE: f32 = 0.7;

type Line = [Vec3; 2];

/// What is kept from picture to picture.
#[derive(Default)]
pub struct Fader {
    changes: ChangeCursor,
    /// Of all that is drawn and is no part of a character.
    bounds: FxHashMap<Entity, Bounds>,
    /// Those that are in the way, or have been until lately.
    opacities: BTreeMap<Entity, f32>,
    /// That of the latest picture, in ticks.
    time: Option<f64>,
}

fn crosses_box(bounds: Bounds, [from, to]: Line) -> bool {
    let [a, b] = [bounds.min, bounds.max].map(|side| (side - from) / (to - from));
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
}

fn crosses_triangle([a, b, c]: [Vec3; 3], [from, to]: Line) -> bool {
    let (normal, way) = ((b - a).cross(c - a), to - from);
    let sides = [[a, b], [b, c], [c, a]].map(|[p, q]| (p - from).cross(q - from).dot(way));
    normal.dot(from - a) * normal.dot(to - a) < 0.0
        && (sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0))
}

/// A skinned mesh is taken as it is at rest.
fn crosses_mesh(world: &World, entity: Entity, line: Line) -> bool {
    let mut parts = world.ecs.query_one::<(&Visual, &Displayed, Option<&Pose>)>(entity);
    let Ok((visual, place, pose)) = parts.get() else { return false };
    let model = visual.model();
    visual.parts().any(|part| {
        let posed = pose.and_then(|pose| pose.nodes.get(part.node).copied());
        let node = posed.unwrap_or_else(|| place.0 * visual.rest_pose().nodes[part.node]);
        part.copies.iter().any(|copy| {
            let back = (node * *copy).inverse();
            let line = line.map(|end| back.transform_point3(end));
            let primitives = model.primitives[part.primitives.clone()].iter();
            primitives.filter(|it| it.topology == Topology::Triangles).any(|primitive| {
                let coarsest =
                    primitive.detail_levels.last().filter(|_| primitive.indices.len() > 30_000);
                let indices = coarsest.map_or(&primitive.indices, |level| &level.indices);
                let corners = |it: &[u32; 3]| it.map(|index| primitive.positions[index as usize]);
                indices
                    .as_chunks()
                    .0
                    .iter()
                    .any(|triangle| crosses_triangle(corners(triangle), line))
            })
        })
    })
}

/// The middle line of a character's capsule, and its radius.
fn capsule(world: &World, entity: Entity) -> (Line, f32) {
    let ((radius, height), feet) =
        (size_of(world, entity), Vec3::from(world.displayed(entity).translation));
    // A model's head is often above its capsule.
    ([radius, (height - radius / 2.0).max(radius)].map(|up| feet + Vec3::Y * up), radius)
}

/// The foes in the picture who are nearest to a target. One behind a wall is left out, or the wall would fade.
fn near_foes(
    world: &World,
    physics: &Physics,
    characters: &[Entity],
    eye: &Transform,
    target: Entity,
) -> Vec<Entity> {
    let chest = |entity| capsule(world, entity).0[1];
    let (own, ahead) = (chest(target), eye.rotation * Vec3::NEG_Z);
    let is_near_foe = |&other: &Entity| {
        chest(other).distance(own) < FOE_RANGE
            && (chest(other) - eye.position).normalize_or_zero().dot(ahead) > IN_PICTURE
            && is_foe(world, target, other)
    };
    let mut foes = Vec::from_iter(characters.iter().copied().filter(is_near_foe));
    foes.sort_by(|&a, &b| chest(a).distance(own).total_cmp(&chest(b).distance(own)));
    foes.truncate(MOST_FOES);
    foes.retain(|&foe| room(physics, own, chest(foe), Some(target)).is_none());
    foes
}

/// Whether `other` is of another team than a fighter, and has a brain with which to attack it.
fn is_foe(world: &World, fighter: Entity, other: Entity) -> bool {
    let [Ok(own), Ok(theirs)] = [fighter, other].map(|it| world.ecs.get::<&Fighter>(it)) else {
        return false;
    };
    other != fighter
        && (theirs.team.is_empty() || theirs.team != own.team)
        && world.ecs.get::<&Brain>(other).is_ok_and(|brain| brain.enabled)
        && !Combat::has_fallen(world, other)
}

impl Fader {
    fn follow(&mut self, world: &World) {
        let changed = world.ecs.changed_in_any_order::<(&Visual, &Displayed)>(&mut self.changes);
        let changed = changed.unwrap_or_else(|| {
            self.bounds.clear();
            world.in_order::<&Visual>()
        });
        let (drawn, mut pose) = (world.ecs.view::<(&Visual, &Displayed)>(), Pose::default());
        for entity in changed {
            let is_scenery = world.lineage(entity).all(|it| !world.ecs.satisfies::<&Character>(it));
            let bounds = drawn.get(entity).filter(|_| is_scenery).map(|(visual, place)| {
                let (model, mut all) = (visual.model(), Bounds::EMPTY);
                pose.set_placed(visual.rest_pose(), &place.0);
                for part in visual.parts().filter(|part| part.skin.is_none()) {
                    for (copy, index) in part
                        .copies
                        .iter()
                        .flat_map(|it| part.primitives.clone().map(move |index| (it, index)))
                    {
                        let weights = &pose.weights[model.nodes[part.node].weights.clone()];
                        all = all.union(model.primitives[index].loose_bounds(
                            &[pose.nodes[part.node] * *copy],
                            false,
                            weights,
                        ));
                    }
                }
                all
            });
            match bounds
                .filter(|it| !it.is_empty() && it.size().with_y(0.0).max_element() <= WIDEST)
            {
                Some(bounds) => self.bounds.insert(entity, bounds),
                None => self.bounds.remove(&entity),
            };
        }
    }

    /// What lies between an eye and a body. `characters` are those that stand.
    fn hiders(&self, world: &World, characters: &[Entity], eye: Vec3, body: Entity) -> Vec<Entity> {
        let ((radius, height), feet) =
            (size_of(world, body), Vec3::from(world.displayed(body).translation));
        let lines =
            SOUGHT.map(|share| [eye, (feet + Vec3::Y * height * share).move_towards(eye, radius)]);
        let is_scenery_in_way = |&(&entity, &bounds): &(&Entity, &Bounds)| {
            lines.iter().any(|&line| crosses_box(bounds, line) && crosses_mesh(world, entity, line))
                && world.lineage(entity).all(|above| above != body)
        };
        let is_character_in_way = |&entity: &Entity| {
            let (core, girth) = capsule(world, entity);
            let nearest = (0..3).fold(core[1], |point, _| {
                nearest_on_segment(core, nearest_on_segment(lines[1], point))
            });
            entity != body && nearest_on_segment(lines[1], nearest).distance(nearest) < girth * 0.8
        };
        let scenery = self.bounds.iter().filter(is_scenery_in_way).map(|it| *it.0);
        scenery.chain(characters.iter().copied().filter(is_character_in_way)).collect()
    }

    /// Call it once a world has been presented. It leaves [`Fades`] there.
    pub fn update(&mut self, Simulation { world, physics, ticks, .. }: &mut Simulation) {
        let target = follow::active(world).filter(|it| it.1.fades).map(|it| it.2);
        let Some((target, (eye, _))) = target.zip(Camera::displayed_view(world)) else {
            if self.time.take().is_some() || world.resources.get::<Fades>().is_some() {
                world.resources.get_or_insert_with(Fades::default).0.clear();
            }
            return;
        };
        let now = *ticks as f64 + f64::from(world.between_ticks());
        let step = self
            .time
            .replace(now)
            .map_or(1.0, |then| (now - then).abs() as f32 * TICK_SECONDS / FADING);
        self.follow(world);
        let bodies = [Some(target), Combat::opponent(world, target)].into_iter().flatten();
        let position = |entity| Vec3::from(world.displayed(entity).translation);
        let farthest =
            bodies.clone().map(|it| position(it).distance(eye.position)).fold(0.0, f32::max);
        let range = farthest + FOE_RANGE;
        let mut characters = world.ecs.query::<(Entity, &Displayed)>().with::<&Character>();
        let near =
            characters.iter().filter(|it| eye.position.distance(it.1.0.translation.into()) < range);
        let standing = Vec::from_iter(near.map(|it| it.0).filter(|&it| !physics.lies(it)));
        drop(characters);

        let mut hiders = Vec::from_iter(
            bodies.flat_map(|body| self.hiders(world, &standing, eye.position, body)),
        );
        // One foe does not fade for another, which is no more of a danger.
        for foe in near_foes(world, physics, &standing, &eye, target) {
            hiders.extend(self.hiders(world, &[target], eye.position, foe));
        }

        hiders.iter().for_each(|&entity| _ = self.opacities.entry(entity).or_insert(1.0));
        self.opacities.retain(|entity, opacity| {
            let is_in_way = hiders.contains(entity);
            *opacity = (*opacity + if is_in_way { -step } else { step }).clamp(GHOSTLY, 1.0);
            is_in_way || *opacity < 1.0
        });
        let mut own = self.opacities.clone();
        for entity in standing.into_iter().chain([target]) {
            let (core, radius) = capsule(world, entity);
            let gap = nearest_on_segment(core, eye.position).distance(eye.position) - radius;
            let opacity = ((gap - NEARNESS[0]) / (NEARNESS[1] - NEARNESS[0])).max(0.0);
            if opacity < 1.0 {
                own.entry(entity).and_modify(|it| *it = it.min(opacity)).or_insert(opacity);
            }
        }
        let mut fades = Fades::default();
        for (entity, opacity) in own.into_iter().filter(|it| it.1 < 1.0) {
            let mut whole = vec![entity];
            if entity == target || world.ecs.satisfies::<&Character>(entity) {
                world.add_descendants(&mut whole);
            }
            fades.0.extend(whole.into_iter().map(|part| (part, opacity)));
        }
        *world.resources.get_or_insert_with(Fades::default) = fades;
    }
}
