//! Keeps fast bodies from passing through other things that move.
//!
//! Rapier sweeps a body against where others end the tick, and never against another dynamic one that
//! it sweeps. So a body that is about to be hit is put in touch beforehand, and the solver does the rest.

use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::{
    parry::{bounding_volume::BoundingVolume, query},
    prelude::{Collider, PhysicsWorld, Pose, QueryFilter, Ray, RigidBody, RigidBodyHandle},
};
use riposte_world::TICK_SECONDS;

use crate::{Physics, casts::cast_options};

/// Rapier makes contacts across twice this gap, in metres.
const GAP: f32 = 0.01;
/// A shorter move is never fast, in metres.
const SHORT: f32 = 0.04;

/// A dynamic body's first impact in the coming tick.
struct Impact {
    time: f32,
    middle: Vec3,
    shift: Vec3,
}

fn travel(body: &RigidBody) -> Vec3 {
    match body.is_dynamic() {
        true => body.linvel() * TICK_SECONDS,
        false => body.next_position().translation - body.translation(),
    }
}

fn is_fast(travel: Vec3, thickness: f32) -> bool {
    travel.length() > SHORT.max(thickness / 2.0)
}

/// Colliders only follow their bodies in a step.
fn pose(body: &RigidBody, collider: &Collider) -> Pose {
    body.position() * collider.position_wrt_parent().copied().unwrap_or_default()
}

fn may_collide(
    rapier: &PhysicsWorld,
    own: &Collider,
    other: &Collider,
) -> Option<[RigidBodyHandle; 2]> {
    let [a, b] = [own.parent()?, other.parent()?];
    let kinds = [a, b].map(|it| rapier.bodies[it].body_type());
    let is_tested = |it: &Collider| it.active_collision_types().test(kinds[0], kinds[1]);
    (kinds.iter().any(|it| it.is_dynamic())
        && kinds.iter().all(|it| !it.is_fixed())
        && (is_tested(own) || is_tested(other))
        && own.solver_groups().test(other.solver_groups())
        && rapier.impulse_joints.joints_between(a, b).next().is_none())
    .then_some([a, b])
}

/// The lighter dynamic body of the two, and how it meets the other.
fn impact(
    rapier: &PhysicsWorld,
    own: &Collider,
    other: &Collider,
) -> Option<(RigidBodyHandle, Impact)> {
    let handles = may_collide(rapier, own, other)?;
    let [a, b] = handles.map(|it| &rapier.bodies[it]);
    let (relative, [from, to]) = (travel(a) - travel(b), [pose(a, own), pose(b, other)]);
    if !is_fast(relative, own.shape().ccd_thickness() + other.shape().ccd_thickness()) {
        return None;
    }
    let options = cast_options(1.0);
    let hit =
        query::cast_shapes(&from, relative, own.shape(), &to, Vec3::ZERO, other.shape(), options);
    let time = hit.ok()??.time_of_impact;
    let shift = relative.normalize() * (relative.length() * time - GAP).max(0.0);
    let weight = |index: usize| {
        let body = [a, b][index];
        (!body.is_dynamic(), body.mass(), handles[index].into_raw_parts())
    };
    Some(match weight(0) < weight(1) {
        true => (handles[0], Impact { time, middle: a.center_of_mass(), shift }),
        false => (handles[1], Impact { time, middle: b.center_of_mass(), shift: -shift }),
    })
}

impl Physics {
    /// Call this before a step, once all else has been told where to go.
    pub(crate) fn bring_impacts_forward(&mut self) {
        let (rapier, mut fast) = (&self.rapier, Vec::new());
        for (handle, body) in self.bodies.values().map(|it| (it.handle, &rapier.bodies[it.handle]))
        {
            if is_fast(travel(body), 0.0) {
                let colliders = body.colliders().iter().map(|it| &rapier.colliders[*it]);
                let is_swept = |it: &&Collider| {
                    !it.is_sensor() && is_fast(travel(body), it.shape().ccd_thickness())
                };
                fast.extend(colliders.filter(is_swept).map(|collider| (handle, body, collider)));
            }
        }
        let longest = fast.iter().map(|it| travel(it.1).abs()).fold(Vec3::ZERO, Vec3::max);
        let mut impacts = IndexMap::<RigidBodyHandle, Impact>::new();
        for (handle, body, own) in fast {
            let bounds = own.shape().compute_aabb(&pose(body, own));
            let swept = bounds.merged(&bounds.translated(travel(body))).add_half_extents(longest);
            let filter = QueryFilter::exclude_fixed().exclude_sensors().exclude_rigid_body(handle);
            let near =
                rapier.intersect_aabb_conservative(swept, filter.groups(own.collision_groups()));
            for (moved, found) in near.filter_map(|(_, other)| impact(rapier, own, other)) {
                let walls =
                    QueryFilter::only_fixed().exclude_sensors().groups(own.collision_groups());
                let is_hidden = || {
                    rapier
                        .cast_ray(&Ray::new(found.middle, found.shift), 1.0, true, walls)
                        .is_some()
                };
                if impacts.get(&moved).is_none_or(|known| found.time < known.time) && !is_hidden() {
                    impacts.insert(moved, found);
                }
            }
        }
        for (handle, Impact { shift, .. }) in impacts {
            let body = &mut self.rapier.bodies[handle];
            body.set_translation(body.translation() + shift, true);
        }
    }
}
