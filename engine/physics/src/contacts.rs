use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose};
use rayon::prelude::*;
use riposte_world::{Entity, Event, EventValue, World};

use crate::{
    Physics,
    character::{CHARACTERS_PER_TASK, Walker},
    mirror::Role,
    owners::owners,
    shapes,
    sweep::SKIN,
};

/// Two things began or stopped touching. Both get the event: the entity with the collider and, if
/// that is another, the one with its body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The other thing: its body's entity, or its collider's if it has no body. It may be gone.
    pub other: Entity,
    /// Whether they began to touch.
    pub began: bool,
    /// Whether either is a sensor.
    pub sensor: bool,
}

impl Event for Contact {
    fn name(&self) -> &'static str {
        match (self.sensor, self.began) {
            (false, true) => "collision_began",
            (false, false) => "collision_ended",
            (true, true) => "trigger_entered",
            (true, false) => "trigger_left",
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("other", EventValue::Entity(self.other))]
    }
}

/// Who touches whom, and whether through a sensor. It is sorted, and has no repeats.
pub(crate) type Touching = Vec<(Entity, Entity, bool)>;

/// Those of one sorted list that are not in another.
fn difference<'a, T: Ord>(list: &'a [T], without: &'a [T]) -> impl Iterator<Item = &'a T> {
    let mut without = without.iter().peekable();
    list.iter().filter(move |it| {
        while without.next_if(|other| other < it).is_some() {}
        without.peek() != Some(it)
    })
}

/// A character stops just short of things, so what it touches is what lies near.
fn near(rapier: &PhysicsWorld, walker: &Walker, soles: Vec3) -> Vec<ColliderHandle> {
    let (shape, middle) = shapes::of_character(&walker.settings, SKIN);
    // Level ground that it stands on needs no test, and is most of what is ever found.
    let ground = walker.fixed_ground(rapier);
    let is_other = |it, _: &_| Some(it) != ground;
    let others = walker.obstacles(rapier).predicate(&is_other);
    let found = rapier.intersect_shape(Pose::from_translation(soles + middle), &shape, others);
    found.map(|(other, _)| other).collect()
}

impl Physics {
    /// Comparing whole sets gives a fixed order, and an end for every beginning, even on a despawn.
    pub(crate) fn report_contacts(&mut self, world: &mut World) {
        let now = self.touching_now();
        for (set, without, began) in [(&self.touching, &now, false), (&now, &self.touching, true)] {
            for &(entity, other, sensor) in difference(set, without) {
                world.events.send(entity, Contact { other, began, sensor });
            }
        }
        self.touching = now;
    }

    fn touching_now(&self) -> Touching {
        let mut touching = Touching::with_capacity(2 * self.touching.len());
        let mut add = |a: ColliderHandle, b: ColliderHandle, sensor: bool| {
            let (a, b) = (owners(&self.rapier.colliders[a]), owners(&self.rapier.colliders[b]));
            for ([collider, body], other) in [(a, b[1]), (b, a[1])] {
                touching.push((body, other, sensor));
                touching.extend((collider != body).then_some((collider, other, sensor)));
            }
        };
        for pair in self.rapier.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            add(pair.collider1, pair.collider2, false);
        }
        for (a, _, b, _, overlapping) in self.rapier.intersection_pairs() {
            if overlapping {
                add(a, b, true);
            }
        }
        let walkers = Vec::from_iter(self.bodies.values().filter_map(|body| match &body.role {
            Role::Character(walker) => Some((walker, body.pose.translation)),
            Role::Rigid(_) => None,
        }));
        let (rapier, tasks) = (&self.rapier, walkers.par_iter().with_min_len(CHARACTERS_PER_TASK));
        let found: Vec<_> = tasks.map(|&(walker, soles)| near(rapier, walker, soles)).collect();
        for ((walker, _), others) in walkers.into_iter().zip(found) {
            let all = others.into_iter().chain(walker.fixed_ground(rapier));
            all.for_each(|other| add(walker.capsule, other, false));
        }
        touching.sort_unstable();
        touching.dedup();
        touching
    }
}
