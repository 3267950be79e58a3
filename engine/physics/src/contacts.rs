use std::collections::BTreeSet;

use rapier3d::prelude::{ColliderHandle, Pose};
use riposte_world::{Entity, Event, EventValue, World};

use crate::{Physics, mirror::Role, shapes, sweep::SKIN};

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
pub(crate) type Touching = BTreeSet<(Entity, Entity, bool)>;

impl Physics {
    /// Comparing whole sets gives a fixed order, and an end for every beginning, even on a despawn.
    pub(crate) fn report_contacts(&mut self, world: &mut World) {
        let now = self.touching_now();
        for (set, without, began) in [(&self.touching, &now, false), (&now, &self.touching, true)] {
            for &(entity, other, sensor) in set.difference(without) {
                world.events.send(entity, Contact { other, began, sensor });
            }
        }
        self.touching = now;
    }

    fn touching_now(&self) -> Touching {
        let mut touching = Touching::new();
        let mut add = |a: ColliderHandle, b: ColliderHandle, sensor: bool| {
            let (a, b) = (self.owners(a), self.owners(b));
            touching.extend(
                [(a, b[1]), (b, a[1])]
                    .iter()
                    .flat_map(|&(own, other)| own.map(|own| (own, other, sensor))),
            );
        };
        for pair in self.rapier.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            add(pair.collider1, pair.collider2, false);
        }
        for (a, _, b, _, overlapping) in self.rapier.intersection_pairs() {
            if overlapping {
                add(a, b, true);
            }
        }
        // A character stops just short of things, so what it touches is what lies near.
        for body in self.bodies.values() {
            if let Role::Character(walker) = &body.role {
                let (shape, middle) = shapes::of_character(&walker.settings, SKIN);
                // Level ground that it stands on needs no test, and is most of what is ever found.
                let ground = walker.fixed_ground(&self.rapier);
                let is_other = |it, _: &_| Some(it) != ground;
                let others = walker.obstacles(&self.rapier).predicate(&is_other);
                ground.into_iter().for_each(|it| add(walker.capsule, it, false));
                let at = Pose::from_translation(body.pose.translation + middle);
                self.rapier
                    .intersect_shape(at, &*shape, others)
                    .for_each(|(other, _)| add(walker.capsule, other, false));
            }
        }
        touching
    }
}
