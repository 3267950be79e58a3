//! The geometric questions that the character controller asks, about an upright capsule.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        partitioning::BvhNode,
        query::{self, RayCast, ShapeCastHit, ShapeCastOptions, details},
        shape::Capsule,
    },
    prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter, Ray},
};

use crate::{character::Walker, shapes};

/// The gap that a character keeps from everything, in metres, so that sliding along a surface does
/// not count as hitting it. It is taken out of the capsule, so soles still meet the ground.
pub(crate) const SKIN: f32 = 0.02;

/// Boxes that are farther apart than this, in metres, hold shapes that no rounding makes meet.
const APART: f32 = 0.005;

/// The latest cast down that met something. A character that stands still asks it again on every tick.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    /// The collider, its pose, the start of the cast and its length.
    question: (ColliderHandle, Pose, Vec3, f32),
    answer: ShapeCastHit,
}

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
    others: QueryFilter<'a>,
    landing: &'a Cell<Option<Landing>>,
    shape: Capsule,
    middle: Vec3,
    radius: f32,
    skin: f32,
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(
        rapier: &'a PhysicsWorld,
        walker: &Walker,
        landing: &'a Cell<Option<Landing>>,
    ) -> Self {
        let settings = &walker.settings;
        let skin = SKIN.min(settings.radius / 4.0);
        let (shape, middle) = shapes::of_character(settings, -skin);
        let others = walker.obstacles(rapier);
        Self { rapier, others, landing, shape, middle, radius: settings.radius, skin }
    }

    /// The first thing in the way of a move.
    pub(crate) fn cast(&self, from: Vec3, offset: Vec3) -> Option<Bump> {
        let (direction, length) = (offset.try_normalize()?, offset.length());
        let start = Pose::from_translation(from + self.middle);
        let (collider, hit) = self.first_hit(&start, direction, length + 4.0 * self.skin)?;
        let distance = hit.time_of_impact - self.skin / (-direction.dot(hit.normal1)).max(0.25);
        let rough = Bump { collider, distance, point: hit.witness1, normal: hit.normal1 };
        Some(self.against_face(from, direction, rough).unwrap_or(rough))
            .filter(|bump| bump.distance < length)
    }

    /// What Rapier's `cast_shape` finds, to the bit, without the exact tests that cannot matter.
    fn first_hit(
        &self,
        start: &Pose,
        direction: Vec3,
        length: f32,
    ) -> Option<(ColliderHandle, ShapeCastHit)> {
        let (own, queries) = (self.shape.aabb(start), self.rapier.query_pipeline());
        let swept = own.merged(&own.translated(direction * length)).loosened(APART);
        let (middle, half) = (own.center(), own.half_extents());
        let distance_to = |node: &BvhNode, nearest: f32| {
            if !node.aabb().intersects(&swept) {
                return f32::MAX;
            }
            let grown = Aabb::new(node.mins() - middle - half, node.maxs() - middle + half);
            grown
                .cast_local_ray(&Ray::new(Vec3::ZERO, direction), nearest, true)
                .unwrap_or(f32::MAX)
        };
        let test = |leaf: u32, _| {
            let (other, handle) = queries.colliders.get_unknown_gen(leaf)?;
            if !self.others.test(queries.bodies, handle, other)
                || !other.compute_aabb().intersects(&swept)
            {
                return None;
            }
            let question = (handle, *other.position(), start.translation, length);
            let is_down = direction == Vec3::NEG_Y;
            let answer = match self.landing.get().filter(|it| is_down && it.question == question) {
                Some(known) => known.answer,
                None => self.hit_on(other, start, direction, length)?,
            };
            if is_down {
                self.landing.set(Some(Landing { question, answer }));
            }
            Some((answer.time_of_impact, (handle, answer)))
        };
        queries.bvh.find_best(length, distance_to, test).map(|(_, (_, found))| found)
    }

    fn hit_on(
        &self,
        other: &Collider,
        start: &Pose,
        direction: Vec3,
        length: f32,
    ) -> Option<ShapeCastHit> {
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let (pose, own) = (other.position(), &self.shape);
        let (from, along) = (pose.inv_mul(start), pose.rotation.inverse() * direction);
        // With both types known, the search runs without a virtual call at each step.
        let hit = match other.shape().as_cuboid() {
            Some(it) => {
                details::cast_shapes_support_map_support_map(&from, along, it, own, options)
            }
            None => {
                let any = self.rapier.narrow_phase.query_dispatcher();
                any.cast_shapes(&from, along, other.shape(), own, options).ok()?
            }
        };
        Some(hit?.transform1_by(pose))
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
        let top = self.rapier.cast_ray_and_get_normal(&ray, 4.0 * self.skin, true, self.others);
        let top = top
            .map(|(_, hit)| hit)
            .filter(|hit| hit.time_of_impact > 0.0 && hit.normal.y > bump.normal.y);
        top.map_or(bump.normal, |hit| hit.normal)
    }

    /// The nearest place that is clear of whatever has moved into the capsule.
    pub(crate) fn clear_place(&self, mut place: Vec3) -> Vec3 {
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let pose = Pose::from_translation(place + self.middle);
            let own = self.shape.aabb(&pose);
            let near = self.rapier.intersect_aabb_conservative(own, self.others);
            let near = near.filter(|it| it.1.compute_aabb().intersects(&own.loosened(APART)));
            let overlaps = near.filter_map(|(_, other)| {
                query::contact(&pose, &self.shape, other.position(), other.shape(), 0.0).ok()?
            });
            let Some(deepest) = overlaps
                .filter(|it| it.normal1.is_finite())
                .min_by(|a, b| a.dist.total_cmp(&b.dist))
            else {
                break;
            };
            place -= deepest.normal1 * (self.skin - deepest.dist).min(self.radius);
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::prelude::ColliderBuilder;

    use super::*;
    use crate::Character;

    #[test]
    fn a_cast_finds_to_the_bit_what_rapier_s_own_does() {
        let (mut rapier, mut random) = (PhysicsWorld::new(), fastrand::Rng::with_seed(0));
        let mut point = |size: f32| Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * size));
        for index in 0..300_u16 {
            let tile = Vec3::new((index % 10).into(), -0.25, (index / 10).into()) * 2.0 - 9.0;
            let collider = match index % 3 {
                _ if index < 100 => {
                    ColliderBuilder::cuboid(1.0, 0.5, 1.0).translation(tile.with_y(-0.5))
                }
                0 => ColliderBuilder::cuboid(0.3, 0.6, 0.9)
                    .rotation(point(6.0))
                    .translation(point(20.0)),
                1 => ColliderBuilder::ball(0.5).translation(point(20.0)),
                _ => ColliderBuilder::capsule_y(0.5, 0.4).translation(point(20.0)),
            };
            rapier.insert_collider(collider, None);
        }
        let own = rapier.insert_collider(ColliderBuilder::ball(0.1), None);
        rapier.step();
        let (walker, landing) = (Walker::new(Character::default(), own), Cell::new(None));
        let (sweep, mut hits) = (Sweep::new(&rapier, &walker, &landing), 0);
        for _ in 0..3000 {
            let (start, aside) = (Pose::from_translation(point(18.0).with_y(0.9)), point(1.0));
            for direction in
                [Vec3::NEG_Y, Vec3::NEG_Y, aside.normalize(), aside.with_y(0.0).normalize()]
            {
                let mut options = ShapeCastOptions::with_max_time_of_impact(0.8);
                options.stop_at_penetration = false;
                let [found, expected] = [
                    sweep.first_hit(&start, direction, 0.8),
                    rapier.cast_shape(&start, direction, &sweep.shape, options, sweep.others),
                ]
                .map(|it| {
                    it.map(|(other, it)| (other, it.time_of_impact, it.witness1, it.normal1))
                });
                assert_eq!(found, expected, "from {start:?} along {direction}");
                hits += usize::from(found.is_some());
            }
        }
        assert!((7000..11_000).contains(&hits), "{hits}");
    }
}
