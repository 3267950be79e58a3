//! What sensors meet besides Rapier's overlaps: what is inside a mesh, what passes within a tick, and
//! plain colliders that a script moves.

use glam::Vec3;
use rapier3d::{
    parry::{
        bounding_volume::BoundingVolume,
        query::{self, ShapeCastOptions},
    },
    prelude::{ActiveCollisionTypes, Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter},
};
use rustc_hash::FxHashMap;

use crate::{Physics, meshes, solids::set_collision_types};

#[derive(Clone, Default)]
pub(crate) struct Sensors {
    pub(crate) count: usize,
    /// Where colliders that may move in this tick have begun it.
    starts: Vec<(ColliderHandle, Vec3)>,
}

/// Whether the middle of one collider is inside another that is a mesh and a sensor.
fn holds(sensor: &Collider, other: &Collider) -> bool {
    sensor.shape().as_trimesh().filter(|_| sensor.is_sensor()).is_some_and(|mesh| {
        let middle = sensor.position().inverse_transform_point(other.compute_aabb().center());
        meshes::surrounds(mesh, middle)
    })
}

impl Physics {
    /// A collider with no body has been moved: `from` there, or else by a teleport.
    pub(crate) fn note_fixed_move(&mut self, handle: ColliderHandle, from: Option<Vec3>) {
        let rapier = &mut self.rapier;
        let collider = &mut rapier.colliders[handle];
        // Until it moves, a sensor does not report the floor that it was built into, nor the other way round.
        let types = collider.active_collision_types() | ActiveCollisionTypes::FIXED_FIXED;
        if self.sensors.count > 0 || collider.is_sensor() {
            set_collision_types(collider, types);
            self.sensors.starts.extend(from.map(|from| (handle, from)));
        }
        // Characters walk before Rapier's step, and must find it in its new place.
        let bounds = collider.compute_aabb();
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, bounds);
    }

    /// Call this before a step.
    pub(crate) fn note_starts(&mut self) {
        if self.sensors.count == 0 {
            return;
        }
        let rapier = &self.rapier;
        for body in self.bodies.values().map(|body| &rapier.bodies[body.handle]) {
            let start = |&handle: &ColliderHandle| {
                let within = rapier.colliders[handle].position_wrt_parent()?;
                Some((handle, body.position() * within.translation))
            };
            if !body.is_fixed() && !body.is_sleeping() {
                self.sensors.starts.extend(body.colliders().iter().filter_map(start));
            }
        }
    }

    /// The pairs with a sensor that overlap after a step, or have at some time within it.
    pub(crate) fn sensed_pairs(&mut self) -> Vec<(ColliderHandle, ColliderHandle)> {
        let (rapier, mut pairs) = (&self.rapier, Vec::new());
        for (first, a, second, b, overlaps) in rapier.intersection_pairs() {
            if overlaps || holds(a, b) || holds(b, a) {
                pairs.push((first, second));
            }
        }
        let travel = |(handle, start): (ColliderHandle, Vec3)| {
            let collider = rapier.colliders.get(handle)?;
            let travel = collider.translation() - start;
            // Anything slower is seen on some tick, however thin the other is.
            (travel.length() > collider.shape().ccd_thickness()).then_some((handle, travel))
        };
        let fast = Vec::from_iter(self.sensors.starts.drain(..).filter_map(travel));
        let travels = FxHashMap::from_iter(fast.iter().copied());
        for (handle, travel) in fast {
            pairs.extend(passed(rapier, handle, travel, &travels).map(|other| (handle, other)));
        }
        pairs
    }
}

/// What a collider has entered on the way that it has just come.
fn passed<'a>(
    rapier: &'a PhysicsWorld,
    handle: ColliderHandle,
    travel: Vec3,
    travels: &'a FxHashMap<ColliderHandle, Vec3>,
) -> impl Iterator<Item = ColliderHandle> {
    let own = &rapier.colliders[handle];
    let start = |it: &Collider, travel: Vec3| Pose::from_translation(-travel) * it.position();
    let mut filter = QueryFilter::new().groups(own.collision_groups()).exclude_collider(handle);
    filter.exclude_rigid_body = own.parent();
    let bounds = own.compute_aabb();
    let near =
        rapier.intersect_aabb_conservative(bounds.merged(&bounds.translated(-travel)), filter);
    near.filter_map(move |(found, other)| {
        if !own.is_sensor() && !other.is_sensor() {
            return None;
        }
        let theirs = travels.get(&found).copied().unwrap_or_default();
        let (from, other_from) = (start(own, travel), start(other, theirs));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = query::cast_shapes(
            &from,
            travel,
            own.shape(),
            &other_from,
            theirs,
            other.shape(),
            options,
        );
        (hit.ok()??.time_of_impact > 0.0).then_some(found)
    })
}
