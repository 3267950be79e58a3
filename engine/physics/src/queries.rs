use glam::Vec3;
use rapier3d::{
    parry::query::ShapeCastOptions,
    prelude::{Ball, Collider, ColliderHandle, Pose, QueryFilter, Ray},
};
use riposte_world::Entity;

use crate::{Physics, mirror::Role};

/// What a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity with the collider.
    pub entity: Entity,
    /// How far the cast went, in metres.
    pub distance: f32,
    /// Where it touched.
    pub point: Vec3,
    /// Out of the surface there.
    pub normal: Vec3,
}

/// What a cast passes through, besides sensors.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// One entity's collider, or all those of its body.
    pub ignore: Option<Entity>,
    /// Every character.
    pub ignore_characters: bool,
    /// Every dynamic body.
    pub ignore_dynamic: bool,
}

impl Physics {
    fn stops(&self, filter: Filter, handle: ColliderHandle, collider: &Collider) -> bool {
        let owners = self.owners(handle);
        let is_character = || {
            self.bodies.get(&owners[1]).is_some_and(|body| matches!(body.role, Role::Character(_)))
        };
        let is_dynamic =
            || collider.parent().is_some_and(|body| self.rapier.bodies[body].is_dynamic());
        !(collider.is_sensor()
            || filter.ignore.is_some_and(|ignored| owners.contains(&ignored))
            || (filter.ignore_characters && is_character())
            || (filter.ignore_dynamic && is_dynamic()))
    }

    /// The first solid thing on a ray, within a distance. Things are where the last tick left them.
    pub fn cast_ray(
        &self,
        from: Vec3,
        direction: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let stops = |handle, collider: &Collider| self.stops(filter, handle, collider);
        let ray = Ray::new(from, direction.try_normalize()?);
        let (handle, hit) = self.rapier.cast_ray_and_get_normal(
            &ray,
            distance,
            true,
            QueryFilter::new().predicate(&stops),
        )?;
        let distance = hit.time_of_impact;
        Some(Hit {
            entity: self.owners(handle)[0],
            distance,
            point: ray.point_at(distance),
            normal: hit.normal,
        })
    }

    /// The first solid thing that a moving ball meets, within a distance.
    pub fn cast_ball(
        &self,
        from: Vec3,
        radius: f32,
        direction: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let stops = |handle, collider: &Collider| self.stops(filter, handle, collider);
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(distance)
        };
        let (start, filter) = (Pose::from_translation(from), QueryFilter::new().predicate(&stops));
        let (handle, hit) = self.rapier.cast_shape(
            &start,
            direction.try_normalize()?,
            &Ball::new(radius),
            options,
            filter,
        )?;
        Some(Hit {
            entity: self.owners(handle)[0],
            distance: hit.time_of_impact,
            point: hit.witness1,
            normal: hit.normal1,
        })
    }
}
