//! What moving bodies do to a character: they carry it, turn it and push it.

use glam::{Quat, Vec3};
use rapier3d::{
    parry::bounding_volume::BoundingVolume,
    prelude::{Collider, PhysicsWorld, Pose, RigidBodyHandle},
};
use riposte_world::TICK_SECONDS;

use crate::{
    Physics,
    mirror::Role,
    owners::is_character,
    sweep::{Bump, Sweep, along_surface, slide},
};

/// How the ground under a character moves in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Ride {
    body: RigidBodyHandle,
    pub(crate) offset: Vec3,
    /// About the vertical.
    pub(crate) turn: Quat,
}

/// What a kinematic body's coming move does to the points of the world.
fn coming_move(rapier: &PhysicsWorld, collider: &Collider) -> Option<Pose> {
    let body = &rapier.bodies[collider.parent().filter(|_| !is_character(collider))?];
    let moves = body.is_kinematic() && body.next_position() != body.position();
    moves.then(|| body.next_position() * body.position().inverse())
}

impl Ride {
    /// A dynamic body carries only a character of less `mass`, and slips from under another.
    pub(crate) fn on(rapier: &PhysicsWorld, ground: Bump, mass: f32) -> Option<Self> {
        let collider = rapier.colliders.get(ground.collider)?;
        let handle = collider.parent()?;
        let body = &rapier.bodies[handle];
        let (offset, turn) = if body.is_dynamic() && body.mass() >= mass && !body.is_sleeping() {
            let turn = Quat::from_scaled_axis(body.angvel() * TICK_SECONDS);
            // Gravity and contacts see to its height.
            (body.velocity_at_point(ground.point).with_y(0.0) * TICK_SECONDS, turn)
        } else {
            let change = coming_move(rapier, collider)?;
            (change * ground.point - ground.point, change.rotation)
        };
        Some(Self {
            body: handle,
            offset,
            turn: Quat::from_xyzw(0.0, turn.y, 0.0, turn.w).normalize(),
        })
    }
}

impl Physics {
    /// Lets characters find the kinematic bodies that will reach them in the coming step.
    pub(crate) fn announce_movers(&mut self) {
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } =
            &mut self.rapier;
        for body in self.bodies.values().filter(|it| matches!(it.role, Role::Rigid(_))) {
            let body = &bodies[body.handle];
            if body.is_kinematic() && body.next_position() != body.position() {
                for &handle in body.colliders() {
                    let collider = &colliders[handle];
                    let within = collider.position_wrt_parent().copied().unwrap_or_default();
                    let end = collider.shape().compute_aabb(&(body.next_position() * within));
                    broad_phase.set_aabb(
                        integration_parameters,
                        handle,
                        end.merged(&collider.compute_aabb()),
                    );
                }
            }
        }
    }
}

impl Sweep<'_> {
    /// Where it is once the ground has carried it and other bodies have pushed it. Walls stop both.
    pub(crate) fn moved_by_bodies(&self, mut place: Vec3, ride: Option<Ride>) -> Vec3 {
        let shift = |place, offset, body| {
            let is_wall = |it: &Collider| it.parent() != body && !is_character(it);
            let cast = |from, offset| self.cast_among(from, offset, is_wall);
            slide(cast, place, offset, &mut Vec::new(), along_surface)
        };
        let start = place;
        if let Some(ride) = ride {
            place = shift(place, ride.offset, Some(ride.body));
        }
        for mover in self.vicinity() {
            let Some(change) = coming_move(self.rapier, mover) else { continue };
            if ride.is_some_and(|ride| mover.parent() == Some(ride.body)) {
                continue;
            }
            // Seen from the mover, it is the character that comes.
            let relative = change.inverse() * (place + self.middle) - (start + self.middle);
            if let Some(bump) = self.cast_among(start, relative, |it| std::ptr::eq(it, mover)) {
                let rest = relative - relative.normalize() * bump.distance.max(0.0);
                place = shift(place, bump.normal * -rest.dot(bump.normal).min(0.0), mover.parent());
            }
        }
        place
    }
}
