use glam::Vec3;
use indexmap::IndexSet;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};
use rayon::prelude::*;
use riposte_world::{Entity, Event, EventValue, World};
use rustc_hash::FxBuildHasher;

use crate::{
    Physics, blockers,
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

/// Who touches whom, and whether through a sensor.
type Touch = (Entity, Entity, bool);
pub(crate) type Touching = IndexSet<Touch, FxBuildHasher>;

/// Some of a tick's touches, with repeats.
#[derive(Default)]
struct Found {
    /// Places among those of the tick before.
    lasting: Vec<usize>,
    new: Vec<Touch>,
}

/// A character stops just short of things, so what it touches is what lies near.
fn near(rapier: &PhysicsWorld, walker: &Walker, soles: Vec3) -> Vec<ColliderHandle> {
    let (shape, middle) = shapes::of_character(&walker.settings, SKIN);
    // Level ground that it stands on needs no test, and is most of what is ever found.
    let ground = walker.fixed_ground(rapier);
    let own = &rapier.colliders[walker.capsule];
    let is_other = |it, other: &_| Some(it) != ground && blockers::blocks(rapier, own, other);
    let others = blockers::filter(rapier, walker.capsule).predicate(&is_other);
    Upright::new(rapier, others, shape).touched(soles + middle)
}

impl Physics {
    /// Comparing whole sets gives a fixed order, and an end for every beginning, even on a despawn.
    pub(crate) fn report_contacts(&mut self, world: &mut World) {
        let (mut lasts, mut began) = (vec![false; self.touching.len()], Vec::new());
        let sensed = self.sensed_pairs();
        for found in self.touching_now(sensed) {
            found.lasting.into_iter().for_each(|it| lasts[it] = true);
            began.extend(found.new);
        }
        let over = (0..lasts.len()).rev().filter(|it| !lasts[*it]);
        let ended = Vec::from_iter(over.filter_map(|it| self.touching.swap_remove_index(it)));
        began.retain(|it| self.touching.insert(*it));
        for (mut touches, began) in [(ended, false), (began, true)] {
            touches.sort_by_cached_key(|&touch| (world.age(touch.0), world.age(touch.1), touch));
            for (entity, other, sensor) in touches {
                world.events.send(entity, Contact { other, began, sensor });
            }
        }
    }

    fn touching_now(&self, sensed: Vec<(ColliderHandle, ColliderHandle)>) -> Vec<Found> {
        let rapier = &self.rapier;
        let solid = rapier.contact_pairs().filter(|pair| pair.has_any_active_contact());
        let solid = solid.map(|pair| (pair.collider1, pair.collider2, false));
        let sensed = sensed.into_iter().map(|(a, b)| (a, b, true));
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
            self.look_up(pairs)
        };
        let mut all: Vec<_> = walkers.par_chunks(CHARACTERS_PER_TASK).map(of_walkers).collect();
        all.push(self.look_up(solid.chain(sensed)));
        all
    }

    /// Both sides of each pair of colliders.
    fn look_up(
        &self,
        pairs: impl Iterator<Item = (ColliderHandle, ColliderHandle, bool)>,
    ) -> Found {
        let mut found = Found::default();
        let mut add = |touch| match self.touching.get_index_of(&touch) {
            Some(place) => found.lasting.push(place),
            None => found.new.push(touch),
        };
        for (a, b, sensor) in pairs {
            let [a, b] = [a, b].map(|it| owners(&self.rapier.colliders[it]));
            // A ragdoll touches itself.
            if a == b {
                continue;
            }
            for ([collider, body], other) in [(a, b[1]), (b, a[1])] {
                add((body, other, sensor));
                if collider != body {
                    add((collider, other, sensor));
                }
            }
        }
        found
    }
}
