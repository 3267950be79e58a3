//! Where animation and physics meet: root motion one way, and the ground under feet the other.

use glam::{Quat, Vec3};
use riposte_animation::{Ground, RootMotion};
use riposte_physics::{Filter, Physics};
use riposte_world::{Entity, Transform};

use crate::Simulation;

/// A character walks its root motion, so walls stop it. Anything else is simply moved.
pub(crate) fn apply_root_motion(sim: &mut Simulation, motions: &[(Entity, RootMotion)]) {
    for &(entity, motion) in motions {
        let in_world = sim.world.world_transform(entity).transform_vector3(motion.travel);
        let walks = sim.physics.move_character(entity, in_world).is_ok();
        if let Ok(transform) = sim.world.ecs.query_one_mut::<&mut Transform>(entity) {
            if !walks {
                transform.position += transform.rotation * (transform.scale * motion.travel);
            }
            if motion.turn != 0.0 {
                transform.rotation =
                    (transform.rotation * Quat::from_rotation_y(motion.turn)).normalize();
            }
        }
    }
}

pub(crate) struct Floor<'a>(pub(crate) &'a Physics);

impl Ground for Floor<'_> {
    fn below(&self, character: Entity, from: Vec3, depth: f32) -> Option<(Vec3, Vec3)> {
        if self.0.is_grounded(character) == Some(false) {
            return None;
        }
        let mut filter = Filter::default();
        (filter.ignore, filter.ignore_characters) = (Some(character), true);
        // A ray that starts inside something has met a wall, not a floor.
        let hit =
            self.0.cast_ray(from, Vec3::NEG_Y, depth, filter).filter(|hit| hit.distance > 0.0)?;
        Some((hit.point, hit.normal))
    }
}
