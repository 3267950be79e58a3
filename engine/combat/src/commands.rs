//! What gates do to anything but their own fighters' states and playbacks.

use glam::{Quat, Vec3};
use riposte_physics::Physics;
use riposte_world::{Entity, Events, Transform, World};

use crate::roster::{Roster, Summary};

/// Each list is in the order in which the gates were opened.
#[derive(Clone, Default)]
pub(crate) struct Commands {
    pub(crate) events: Events,
    /// Relative to the fighter's parent.
    pub(crate) rotations: Vec<(Entity, Quat)>,
    pub(crate) moves: Vec<(Entity, Vec3)>,
    pub(crate) launches: Vec<(Entity, Vec3)>,
    /// By the index in the roster.
    pub(crate) summaries: Vec<(usize, Summary)>,
}

impl Commands {
    /// Leaves it empty.
    pub(crate) fn apply(&mut self, world: &mut World, physics: &mut Physics, roster: &mut Roster) {
        if self.events.count() > 0 {
            world.events.append(std::mem::take(&mut self.events));
        }
        for (entity, rotation) in self.rotations.drain(..) {
            if let Ok(transform) = world.ecs.query_one_mut::<&mut Transform>(entity) {
                transform.rotation = rotation;
            }
        }
        for (entity, offset) in self.moves.drain(..) {
            // One with no `character`, such as a dummy, stays put.
            physics.move_character(entity, offset).ok();
        }
        for (entity, velocity) in self.launches.drain(..) {
            physics.launch(entity, velocity).ok();
        }
        for (index, summary) in self.summaries.drain(..) {
            roster.entries[index].summary = summary;
        }
    }
}
