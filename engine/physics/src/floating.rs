//! What water does to bodies and characters.

use glam::Vec3;
use rapier3d::prelude::{ColliderSet, RigidBody};
use riposte_terrain::Landscape;
use riposte_world::{Bounds, TICK_SECONDS};

use crate::{Physics, mirror::Role};

/// How quickly a body that floats takes on the water's motion, as a share of the difference each second.
const DRAG: f32 = 5.0;

/// The water that a body has pushed aside.
#[derive(Default)]
struct Displaced {
    mass: f32,
    /// These are sums, each weighted by mass.
    offset: Vec3,
    flow: Vec3,
}

/// Each collider counts as eight cells, each of which fills from its bottom to its top.
fn displaced(body: &RigidBody, colliders: &ColliderSet, landscape: &Landscape) -> Displaced {
    let mut all = Displaced::default();
    for collider in body.colliders().iter().map(|it| &colliders[*it]).filter(|it| !it.is_sensor()) {
        let (own, pose) = (collider.shape().compute_local_aabb(), collider.position());
        let height = (glam::Mat3::from_quat(pose.rotation).row(1).abs()).dot(own.half_extents());
        let middles = Bounds {
            min: own.center() - own.half_extents() / 2.0,
            max: own.center() + own.half_extents() / 2.0,
        };
        let mut volume = None;
        for middle in middles.corners().map(|it| *pose * it) {
            let bottom = middle - Vec3::Y * height / 2.0;
            let Some((pool, water)) = landscape.water_at(bottom) else { continue };
            let volume =
                *volume.get_or_insert_with(|| collider.shape().mass_properties(1.0).mass());
            let share = ((water.level - bottom.y) / height).min(1.0);
            let mass = pool.settings.density * volume / 8.0 * share;
            all.mass += mass;
            all.offset += (middle - body.center_of_mass()) * mass;
            all.flow += water.flow * mass;
        }
    }
    all
}

impl Physics {
    pub(crate) fn float(&mut self) {
        // A force acts all through a step, as gravity does, and stays until it is taken off.
        let lifted = self.rapier.bodies.iter().filter(|it| it.1.user_force() != Vec3::ZERO);
        for handle in Vec::from_iter(lifted.map(|it| it.0)) {
            self.rapier.bodies[handle].reset_forces(false);
            self.rapier.bodies[handle].reset_torques(false);
        }
        let Some(landscape) = self.land.landscape.as_ref().filter(|it| !it.pools.is_empty()) else {
            return;
        };
        let rapier = &mut self.rapier;
        for body in self.bodies.values_mut() {
            let Role::Character(walker) = &mut body.role else { continue };
            let soles = rapier.bodies[body.handle].translation();
            if let Some((pool, water)) = landscape.water_at(soles) {
                let depth = (2.0 * (water.level - soles.y) / walker.settings.height).min(1.0);
                let share = 1.0 - (1.0 - pool.settings.wading) * depth;
                walker.wish *= Vec3::new(share, 1.0, share);
            }
        }
        let awake =
            rapier.bodies.iter().filter(|(_, body)| body.is_dynamic() && !body.is_sleeping());
        let wet = Vec::from_iter(
            awake.map(|(handle, body)| (handle, displaced(body, &rapier.colliders, landscape))),
        );
        for (handle, water) in wet.into_iter().filter(|it| it.1.mass > 0.0) {
            let body = &mut rapier.bodies[handle];
            // The water must be moved too, so even a cork rises no faster than a stone falls.
            let share = 2.0 * water.mass / (body.mass() + water.mass);
            let (flow, kept) = (water.flow / water.mass, 1.0 / (1.0 + DRAG * share * TICK_SECONDS));
            body.set_linvel(flow + (body.linvel() - flow) * kept, flow != Vec3::ZERO);
            body.set_angvel(body.angvel() * kept, false);
            let lift = -rapier.gravity * body.gravity_scale() * body.mass() * share;
            body.add_force_at_point(lift, body.center_of_mass() + water.offset / water.mass, false);
        }
    }
}
