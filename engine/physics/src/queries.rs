use glam::{Quat, Vec3};
use rapier3d::{
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{Collider, ColliderHandle, Pose, QueryFilter, Ray, SharedShape},
};
use riposte_world::Entity;

use crate::{
    Layers, Physics,
    casts::cast_options,
    owners::{is_character, limb_of, owners},
    shapes,
};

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

/// A shape to query with. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Probe {
    /// A ball of a radius.
    Sphere(f32),
    /// A box of a size, turned.
    Box(Vec3, Quat),
    /// A capsule along Y, of a radius and a length from end to end, turned.
    Capsule(f32, f32, Quat),
}

impl Probe {
    fn at(self, middle: Vec3) -> (SharedShape, Pose) {
        let (shape, rotation) = match self {
            Self::Sphere(radius) => (shapes::ball(radius), Quat::IDENTITY),
            Self::Box(size, rotation) => (shapes::cuboid(size), rotation),
            Self::Capsule(radius, height, rotation) => (shapes::capsule(radius, height), rotation),
        };
        (shape, Pose::from_parts(middle, rotation))
    }
}

/// What a query passes through, besides sensors.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// One entity's collider, or all those of its body.
    pub ignore: Option<Entity>,
    /// Every character and ragdoll.
    pub ignore_characters: bool,
    /// Every dynamic body.
    pub ignore_dynamic: bool,
    /// Every dynamic body that is on no joint, and too small to hide behind.
    pub ignore_debris: bool,
    /// Whatever is on none of these.
    pub layers: Layers,
    /// Whatever ignores one of these.
    pub own_layers: Option<Layers>,
}

impl Physics {
    fn owner(&self, collider: ColliderHandle) -> Entity {
        owners(&self.rapier.colliders[collider])[0]
    }

    fn stops(&self, filter: Filter, collider: &Collider) -> bool {
        let is_dynamic =
            || collider.parent().is_some_and(|body| self.rapier.bodies[body].is_dynamic());
        !((filter.ignore_characters && (is_character(collider) || limb_of(collider).is_some()))
            || collider.is_sensor()
            || !filter.layers.0.intersects(collider.collision_groups().memberships)
            || filter
                .own_layers
                .is_some_and(|it| !collider.collision_groups().filter.contains(it.0))
            || filter.ignore.is_some_and(|ignored| owners(collider).contains(&ignored))
            || (filter.ignore_dynamic && is_dynamic())
            || (filter.ignore_debris && is_dynamic() && self.is_debris(collider)))
    }

    fn is_debris(&self, collider: &Collider) -> bool {
        /// A side that is this long in both directions, in metres, hides what is behind it.
        const SCREEN: f32 = 0.8;
        let sides = collider.shape().compute_local_aabb().extents().to_array();
        let has_joint = |body| self.rapier.impulse_joints.attached_joints(body).next().is_some();
        sides.iter().filter(|side| **side >= SCREEN).count() < 2
            && !collider.parent().is_some_and(has_joint)
    }

    /// Whether a short stretch is surely clear of all else. In a crowd, most lines of sight are.
    fn has_only_characters(&self, from: Vec3, to: Vec3) -> bool {
        const LONGEST: f32 = 15.0;
        let around = Aabb::new(from.min(to), from.max(to)).loosened(0.01);
        let tree = self.rapier.query_pipeline().bvh;
        let mut leaves = tree.leaves(|node| node.aabb().intersects(&around));
        from.distance(to) <= LONGEST && leaves.all(|it| self.slots.holds_character(it))
    }

    /// The first solid thing on a ray, within a distance. Things are where the last tick left them.
    pub fn cast_ray(
        &self,
        from: Vec3,
        direction: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let direction = direction.try_normalize()?;
        let hit = self.cast_ray_at_colliders(Ray::new(from, direction), distance, filter);
        self.cast_ray_at_land([from, direction], hit.map_or(distance, |it| it.distance), filter)
            .or(hit)
    }

    fn cast_ray_at_colliders(&self, ray: Ray, distance: f32, filter: Filter) -> Option<Hit> {
        let stops = |_, collider: &Collider| self.stops(filter, collider);
        if filter.ignore_characters && self.has_only_characters(ray.origin, ray.point_at(distance))
        {
            return None;
        }
        let (handle, hit) = self.rapier.cast_ray_and_get_normal(
            &ray,
            distance,
            true,
            QueryFilter::new().predicate(&stops),
        )?;
        let distance = hit.time_of_impact;
        Some(Hit {
            entity: self.owner(handle),
            distance,
            point: ray.point_at(distance),
            normal: hit.normal,
        })
    }

    /// The first solid thing that a moving shape meets, within a distance.
    pub fn cast_shape(
        &self,
        probe: Probe,
        from: Vec3,
        direction: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let stops = |_, collider: &Collider| self.stops(filter, collider);
        let options = cast_options(distance);
        let ((shape, start), direction) = (probe.at(from), direction.try_normalize()?);
        let hit = self.rapier.cast_shape(
            &start,
            direction,
            &*shape,
            options,
            QueryFilter::new().predicate(&stops),
        );
        let hit = hit.map(|(handle, hit)| Hit {
            entity: self.owner(handle),
            distance: hit.time_of_impact,
            point: hit.witness1,
            normal: hit.normal1,
        });
        self.cast_shape_at_land(
            (&*shape, &start),
            direction,
            hit.map_or(distance, |it| it.distance),
            filter,
        )
        .or(hit)
    }

    /// The entities whose solid colliders a shape overlaps, in a fixed order.
    pub fn overlap(&self, probe: Probe, middle: Vec3, filter: Filter) -> Vec<Entity> {
        let stops = |_, collider: &Collider| self.stops(filter, collider);
        let (shape, pose) = probe.at(middle);
        let found =
            self.rapier.intersect_shape(pose, &*shape, QueryFilter::new().predicate(&stops));
        let mut found: Vec<_> = found.map(|(handle, _)| self.owner(handle)).collect();
        found.extend(self.overlap_land((&*shape, &pose), filter));
        found.sort_unstable();
        found.dedup();
        found
    }
}
