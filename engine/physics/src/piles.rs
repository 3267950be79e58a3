//! Spreads bodies that arrive on one spot. The solver would take time with the square of their number,
//! so they pass through each other until each has slid to a place of its own.

use glam::{IVec3, Vec3, Vec3Swizzles};
use indexmap::IndexMap;
use rapier3d::{
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{
        ActiveCollisionTypes, PhysicsWorld, QueryFilter, QueryFilterFlags, Ray, RigidBodyHandle,
    },
};
use riposte_world::TICK_SECONDS;

use crate::solids::set_collision_types;

/// The solver parts fewer than this by itself.
const PILE: usize = 5;
/// Of the outermost, in metres a second.
const SPEED: f32 = 6.0;
const FEWEST_TICKS: f32 = 10.0;

/// The directions of a sunflower's seeds, which cover a disc evenly.
pub(crate) fn golden_direction(index: u32) -> Vec3 {
    let turn = (f64::from(index) * 0.618_033_988_749_895).fract() as f32;
    let (sin, cos) = libm::sincosf(turn * std::f32::consts::TAU);
    Vec3::new(cos, 0.0, sin)
}

#[derive(Clone)]
struct Parting {
    body: RigidBodyHandle,
    step: Vec3,
    radius: f32,
    ticks_left: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Piles {
    /// The dynamic bodies that have been made or teleported since the latest step.
    pub(crate) arrivals: Vec<RigidBodyHandle>,
    parting: Vec<Parting>,
}

/// Around a body's solid colliders, in its own space.
fn extents(rapier: &PhysicsWorld, body: RigidBodyHandle) -> Option<Vec3> {
    let colliders = rapier.bodies.get(body)?.colliders().iter().map(|it| &rapier.colliders[*it]);
    let bounds = colliders
        .filter(|it| !it.is_sensor())
        .filter_map(|it| Some(it.shape().compute_aabb(it.position_wrt_parent()?)));
    bounds.reduce(|a: Aabb, b| a.merged(&b)).map(|bounds| bounds.extents())
}

fn set_meets_bodies(rapier: &mut PhysicsWorld, body: RigidBodyHandle, meets: bool) {
    for &handle in rapier.bodies[body].colliders() {
        let collider = &mut rapier.colliders[handle];
        let mut types = collider.active_collision_types();
        types.set(ActiveCollisionTypes::DYNAMIC_DYNAMIC, meets);
        set_collision_types(collider, types);
    }
}

impl Piles {
    /// Call this before a step.
    pub(crate) fn part(&mut self, rapier: &mut PhysicsWorld) {
        for mut pile in self.find(rapier) {
            // The heaviest stay in the middle.
            pile.sort_by(|a, b| rapier.bodies[b.0].mass().total_cmp(&rapier.bodies[a.0].mass()));
            let width = pile.iter().map(|it| it.1.xz().length()).fold(0.0, f32::max);
            let distance = |index: u32| 0.65 * width * (index as f32).sqrt();
            let ticks =
                (distance(pile.len() as u32) / (SPEED * TICK_SECONDS)).max(FEWEST_TICKS).ceil();
            for (index, (body, _)) in (0..).zip(pile) {
                set_meets_bodies(rapier, body, false);
                let step = golden_direction(index) * distance(index) / ticks;
                self.parting.push(Parting {
                    body,
                    step,
                    radius: width / 2.0,
                    ticks_left: ticks as u32,
                });
            }
        }
        self.parting.retain_mut(|it| rapier.bodies.contains(it.body) && it.advance(rapier));
    }

    fn find(&mut self, rapier: &PhysicsWorld) -> Vec<Vec<(RigidBodyHandle, Vec3)>> {
        const EXPONENT: u32 = 0x7f80_0000;
        let mut cells = IndexMap::<(u32, IVec3), Vec<_>>::new();
        for body in self.arrivals.drain(..) {
            let Some(extents) = extents(rapier, body) else { continue };
            if rapier.impulse_joints.attached_joints(body).next().is_none() {
                // Bodies whose middles share a cell that is thinner than they are must overlap.
                let side = extents.min_element().to_bits() & EXPONENT;
                let cell = rapier.bodies[body].translation() / f32::from_bits(side);
                cells.entry((side, cell.round().as_ivec3())).or_default().push((body, extents));
            }
        }
        cells.into_values().filter(|bodies| bodies.len() >= PILE).collect()
    }
}

impl Parting {
    /// Returns whether it has further to go. Its own velocity is left as it is.
    fn advance(&mut self, rapier: &mut PhysicsWorld) -> bool {
        if self.ticks_left == 0 {
            set_meets_bodies(rapier, self.body, true);
            return false;
        }
        self.ticks_left -= 1;
        let body = &rapier.bodies[self.body];
        let mut walls = QueryFilter::from(QueryFilterFlags::EXCLUDE_DYNAMIC).exclude_sensors();
        walls.groups = body.colliders().first().map(|it| rapier.colliders[*it].collision_groups());
        let Some(way) = self.step.try_normalize() else { return true };
        let (ray, reach) = (Ray::new(body.center_of_mass(), way), self.radius + self.step.length());
        if let Some((_, wall)) = rapier.cast_ray_and_get_normal(&ray, reach, true, walls) {
            self.step = self.step.reflect(wall.normal.with_y(0.0).normalize_or(way));
        } else {
            let place = body.translation() + self.step;
            rapier.bodies[self.body].set_translation(place, true);
        }
        true
    }
}
