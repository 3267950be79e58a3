//! Where animation and physics meet: root motion one way, and the ground under feet the other.

use glam::{Quat, Vec3};
use riposte_animation::{Ground, Playback, RootMotion, Warp};
use riposte_physics::{Filter, Physics};
use riposte_world::{Entity, Transform, World};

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

/// The tick's correction of an entity's place in the world, and of its yaw.
fn warp_step(world: &World, entity: Entity) -> Option<(Vec3, f32)> {
    let (warp, place) = (world.ecs.get::<&Warp>(entity).ok()?, world.world_transform(entity));
    let left = world.ecs.get::<&Playback>(entity).ok()?.warp_left(&place)?;
    let target = world.world_transform(world.entity(warp.target.as_ref()?)?);
    let way = Some(Vec3::from(target.translation - place.translation).with_y(0.0));
    let way = way.filter(|way| way.length() <= warp.range)?;
    let (ahead, wanted) = (
        place.transform_vector3(Vec3::Z),
        if warp.gap > 0.0 { way } else { target.transform_vector3(Vec3::Z) },
    );
    let angle = libm::atan2f(ahead.cross(wanted).y, ahead.with_y(0.0).dot(wanted));
    Some((left.correction(way - way.normalize_or_zero() * warp.gap), angle * left.share))
}

/// Call it before clips advance.
pub(crate) fn warp(Simulation { world, physics, .. }: &mut Simulation) {
    for entity in world.in_order::<&Warp>() {
        let Some((offset, turn)) = warp_step(world, entity) else { continue };
        let place = Transform::from_matrix(&world.world_transform(entity));
        let moved =
            if physics.move_character(entity, offset).is_ok() { Vec3::ZERO } else { offset };
        world.place(
            entity,
            place.position + moved,
            (Quat::from_rotation_y(turn) * place.rotation).normalize(),
        );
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
