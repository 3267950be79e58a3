use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};
use rayon::prelude::*;
use riposte_world::{Entity, Event, EventValue, World};

use crate::{
    Physics,
    character::{CHARACTERS_PER_TASK, Walker},
    mirror::Role,
    owners::owners,
    shapes,
    sweep::SKIN,
    upright::Upright,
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
    Upright { rapier, others, shape }.overlaps(soles + middle)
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
        let rapier = &self.rapier;
        let of_rapier = || {
            let solid = rapier.contact_pairs().filter(|pair| pair.has_any_active_contact());
            let sensed = rapier.intersection_pairs().filter(|it| it.4).map(|it| (it.0, it.2, true));
            touching(rapier, solid.map(|it| (it.collider1, it.collider2, false)).chain(sensed))
        };
        let walkers = Vec::from_iter(self.bodies.values().filter_map(|body| match &body.role {
            Role::Character(walker) => Some((&**walker, body.pose.translation)),
            Role::Rigid(_) => None,
        }));
        let of_walkers = |some: &[(&Walker, Vec3)]| {
            let pairs = some.iter().flat_map(|&(walker, soles)| {
                let others =
                    near(rapier, walker, soles).into_iter().chain(walker.fixed_ground(rapier));
                others.map(|other| (walker.capsule, other, false))
            });
            touching(rapier, pairs)
        };
        let (mut all, others) = if walkers.len() < 2 * CHARACTERS_PER_TASK {
            (of_rapier(), vec![of_walkers(&walkers)])
        } else {
            rayon::join(of_rapier, || {
                walkers.par_chunks(CHARACTERS_PER_TASK).map(of_walkers).collect()
            })
        };
        all.extend(others.into_iter().flatten());
        // This sort merges the runs that are sorted already.
        all.sort();
        all.dedup();
        all
    }
}

/// Both sides of each pair of colliders, sorted.
fn touching(
    rapier: &PhysicsWorld,
    pairs: impl Iterator<Item = (ColliderHandle, ColliderHandle, bool)>,
) -> Touching {
    let mut all = Touching::new();
    for (a, b, sensor) in pairs {
        let (a, b) = (owners(&rapier.colliders[a]), owners(&rapier.colliders[b]));
        for ([collider, body], other) in [(a, b[1]), (b, a[1])] {
            all.push((body, other, sensor));
            all.extend((collider != body).then_some((collider, other, sensor)));
        }
    }
    all.sort_unstable();
    all
}
