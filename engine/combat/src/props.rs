//! Things that take blows and break, without being fighters.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use riposte_physics::{Filter, Probe};
use riposte_world::{Component, Entity, World, nearest_on_segment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blow, Gate, Happening, Outcome, blades::Trail};

/// Lets attacks damage and break an entity, such as a crate. They hit its colliders and those of the entities below it.
/// Fighters cannot lock on to it, and brains (the enemy AI) ignore it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Breakable {
    /// What it has left. It is broken at 0.
    #[schemars(range(min = 0.0))]
    pub health: f64,
    /// The fraction of damage that the entity resists, by type of damage. For example, `fire = 0.5` halves fire damage.
    #[schemars(extend("kind" = "shares"))]
    pub resistances: BTreeMap<String, f64>,
    /// Whether the entity is removed in the tick after it breaks.
    pub despawns: bool,
}

impl Component for Breakable {
    const NAME: &str = "breakable";
}

impl Default for Breakable {
    fn default() -> Self {
        Self { health: 20.0, resistances: BTreeMap::new(), despawns: true }
    }
}

/// The one that a solid is part of, unless that is broken.
pub(crate) fn whole_prop_of(world: &World, solid: Entity) -> Option<Entity> {
    world.lineage(solid).find(|&it| world.ecs.get::<&Breakable>(it).is_ok_and(|it| it.health > 0.0))
}

/// The whole props that a swept blade has met, oldest first, each with a point where it did.
pub(crate) fn props_on(
    gate: &Gate,
    trail: &Trail,
    radius: f32,
    struck: &[Entity],
) -> Vec<(Entity, Vec3)> {
    let (world, mut met) = (gate.view.world(), Vec::<(Entity, Vec3)>::new());
    if world.ecs.query::<&Breakable>().iter().len() == 0 {
        return met;
    }
    let mut filter = Filter::default();
    filter.ignore_characters = true;
    for pair in trail.windows(2) {
        // Thick enough to cover all the way between two poses.
        let (from, to) = (pair[0].1, pair[1].1);
        let [hilt, tip] = [0, 1].map(|end| from[end].midpoint(to[end]));
        let girth = radius + from[0].distance(to[0]).max(from[1].distance(to[1])) / 2.0;
        let along = Quat::from_rotation_arc(Vec3::Y, (tip - hilt).normalize_or(Vec3::Y));
        let probe = Probe::Capsule(girth, hilt.distance(tip) + 2.0 * girth, along);
        for solid in gate.view.physics().overlap(probe, hilt.midpoint(tip), filter) {
            if let Some(prop) = whole_prop_of(world, solid)
                && !struck.contains(&prop)
                && met.iter().all(|it| it.0 != prop)
                && world.lineage(prop).all(|it| it != gate.entity)
                && let Some(point) = first_touch(gate, prop, [hilt, tip], solid, filter)
            {
                met.push((prop, point));
            }
        }
    }
    met.sort_by_key(|it| world.age(it.0));
    met
}

/// Where the blade enters a prop's solid, unless something else stands between that and the fighter.
fn first_touch(
    gate: &Gate,
    prop: Entity,
    blade: [Vec3; 2],
    solid: Entity,
    mut filter: Filter,
) -> Option<Vec3> {
    let near = nearest_on_segment(blade, gate.view.position(solid));
    let from = gate.position() + crate::view::CHEST;
    (filter.ignore, filter.ignore_debris) = (Some(gate.entity), true);
    match gate.view.physics().cast_ray(from, near - from, from.distance(near), filter) {
        Some(hit) => {
            gate.view.world().lineage(hit.entity).any(|it| it == prop).then_some(hit.point)
        }
        None => Some(near),
    }
}

/// None if the target is no prop.
pub(crate) fn receive(world: &mut World, blow: &mut Blow) -> Option<Outcome> {
    let prop = world.ecs.query_one_mut::<&mut Breakable>(blow.target).ok()?;
    if prop.health <= 0.0 {
        return Some(Outcome::Missed);
    }
    let mut lost = 0.0;
    if !blow.is_cancelled {
        blow.resist(&prop.resistances);
        lost = blow.damage.min(prop.health);
        prop.health = Some(prop.health - lost).filter(|left| *left > 1e-9).unwrap_or(0.0);
    }
    let tell = |what: Happening| what.event().because(&blow.cause).with(blow.by);
    let hurt = (lost > 0.0).then(|| tell(Happening::Hurt).amount(lost));
    let broken = (prop.health == 0.0).then(|| tell(Happening::Broken));
    for event in blow.step_events().chain(hurt).chain(broken) {
        world.events.send(blow.target, event);
    }
    Some(if blow.is_cancelled { Outcome::Missed } else { Outcome::Hit(lost) })
}

/// Their scripts have heard of it by now.
pub(crate) fn despawn_broken(world: &mut World) {
    let is_gone = |(entity, prop): (Entity, &Breakable)| {
        (prop.despawns && prop.health <= 0.0).then_some(entity)
    };
    let mut broken =
        Vec::from_iter(world.ecs.query::<(Entity, &Breakable)>().iter().filter_map(is_gone));
    world.ecs.sort_by_age(&mut broken);
    for entity in broken {
        world.despawn_leaving_remains(entity);
    }
}
