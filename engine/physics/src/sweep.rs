//! The geometric questions that the character controller asks, about an upright capsule.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Ray};

use crate::{
    character::Walker,
    shapes,
    upright::{Landing, Upright},
};

/// The gap that a character keeps from everything, in metres, so that sliding along a surface does
/// not count as hitting it. It is taken out of the capsule, so soles still meet the ground.
pub(crate) const SKIN: f32 = 0.02;

/// What stopped a move.
#[derive(Clone, Copy)]
pub(crate) struct Bump {
    pub(crate) collider: ColliderHandle,
    /// How far the capsule could go. Negative if it is already nearer than the gap.
    pub(crate) distance: f32,
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
}

/// Positions are those of the character's soles.
pub(crate) struct Sweep<'a> {
    pub(crate) rapier: &'a PhysicsWorld,
    upright: Upright<'a>,
    landing: &'a Cell<Option<Landing>>,
    middle: Vec3,
    radius: f32,
    skin: f32,
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(
        rapier: &'a PhysicsWorld,
        walker: &Walker,
        (from, wish): (Vec3, Vec3),
        landing: &'a Cell<Option<Landing>>,
    ) -> Self {
        let settings = &walker.settings;
        let skin = SKIN.min(settings.radius / 4.0);
        let (shape, middle) = shapes::of_character(settings, -skin);
        let mut upright = Upright::new(rapier, walker.obstacles(rapier), shape);
        // A cast looks a little past its end, and a step is tried up and down.
        upright.survey(from + middle, wish, Vec3::Y * settings.step_height + 5.0 * skin);
        Self { rapier, upright, landing, middle, radius: settings.radius, skin }
    }

    /// The first thing in the way of a move.
    pub(crate) fn cast(&self, from: Vec3, offset: Vec3) -> Option<Bump> {
        let (direction, length) = (offset.try_normalize()?, offset.length());
        let (start, reach) = (from + self.middle, length + 4.0 * self.skin);
        let (collider, hit) = self.upright.first_hit(start, direction, reach, self.landing)?;
        let distance = hit.time_of_impact - self.skin / (-direction.dot(hit.normal1)).max(0.25);
        let rough = Bump { collider, distance, point: hit.witness1, normal: hit.normal1 };
        Some(self.against_face(from, direction, rough).unwrap_or(rough))
            .filter(|bump| bump.distance < length)
    }

    /// A shape cast against something large is off by millimetres, which would make a character
    /// shiver. A ray is exact, so where the capsule meets a flat face, that face's plane decides.
    fn against_face(&self, from: Vec3, direction: Vec3, rough: Bump) -> Option<Bump> {
        let nearest_end =
            if rough.normal.y < -0.05 { 2.0 * self.middle.y - self.radius } else { self.radius };
        let center = from + Vec3::Y * nearest_end;
        let (collider, ray) = (
            &self.rapier.colliders[rough.collider],
            Ray::new(center + direction * rough.distance, -rough.normal),
        );
        let face = collider.shape().cast_ray_and_get_normal(
            collider.position(),
            &ray,
            self.radius + self.skin,
            true,
        )?;
        let (normal, approach) = (face.normal, -direction.dot(face.normal));
        let distance =
            ((center - ray.point_at(face.time_of_impact)).dot(normal) - self.radius) / approach;
        let point = center + direction * distance - normal * self.radius;
        (normal.dot(rough.normal) > 0.995 && approach > 0.25).then_some(Bump {
            distance,
            point,
            normal,
            ..rough
        })
    }

    /// The normal of the surface that a bump lies on. At the edge of a step, that is the top's.
    pub(crate) fn surface_normal(&self, bump: &Bump) -> Vec3 {
        let inwards = -bump.normal.with_y(0.0).normalize_or_zero();
        let ray = Ray::new(bump.point + (inwards + Vec3::Y * 2.0) * self.skin, Vec3::NEG_Y);
        let top =
            self.rapier.cast_ray_and_get_normal(&ray, 4.0 * self.skin, true, self.upright.others);
        let top = top
            .map(|(_, hit)| hit)
            .filter(|hit| hit.time_of_impact > 0.0 && hit.normal.y > bump.normal.y);
        top.map_or(bump.normal, |hit| hit.normal)
    }

    /// The nearest place that is clear of whatever has moved into the capsule.
    pub(crate) fn clear_place(&self, mut place: Vec3) -> Vec3 {
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let Some(deepest) = self.upright.deepest_contact(place + self.middle) else { break };
            place -= deepest.normal1 * (self.skin - deepest.dist).min(self.radius);
        }
        place
    }
}
