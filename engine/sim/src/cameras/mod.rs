//! Cameras that move by themselves. They turn by yaw and pitch alone, so the horizon stays level.

mod blend;
mod fading;
mod follow;
mod framing;
mod track;

use glam::{Quat, Vec3};
use riposte_physics::{Character, Filter, Physics, Probe};
use riposte_world::{Entity, Shake, World};

pub(crate) use blend::Director;
pub use fading::Fader;
pub use follow::FollowCamera;
pub(crate) use follow::aim;
pub use track::TrackCamera;

/// How far a camera stays from walls, in metres.
const CLEARANCE: f32 = 0.25;

/// Moves every camera, and then the view.
pub(crate) fn update(sim: &mut crate::Simulation) {
    if !sim.is_paused {
        follow::update(sim);
        track::update(sim);
    }
    sim.director.update(&mut sim.world, &sim.physics);
    Shake::step(&mut sim.world);
}

/// The radius of an entity's body and its height: its `character`'s, or else a person's.
pub(crate) fn size_of(world: &World, entity: Entity) -> (f32, f32) {
    world.ecs.get::<&Character>(entity).map_or((0.4, 1.8), |it| (it.radius, it.height))
}

/// Goes by the right side, which still tells when the front points straight up or down.
fn yaw_of(rotation: Quat) -> f32 {
    let right = rotation * Vec3::X;
    libm::atan2f(-right.z, right.x)
}

fn pitch_of(rotation: Quat) -> f32 {
    libm::asinf((rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0))
}

fn level(yaw: f32, pitch: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}

/// The same angle, within half a turn of 0.
fn shortest(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    (angle + PI).rem_euclid(TAU) - PI
}

/// How far a camera can go towards a point before it meets a wall, if it does.
pub(crate) fn room(physics: &Physics, from: Vec3, to: Vec3, ignore: Option<Entity>) -> Option<f32> {
    let mut filter = Filter::default();
    (filter.ignore, filter.ignore_characters, filter.ignore_dynamic) = (ignore, true, true);
    filter.own_layers = Some(physics.layers(&["camera".into()]));
    let hit =
        physics.cast_shape(Probe::Sphere(CLEARANCE), from, to - from, from.distance(to), filter);
    hit.map(|hit| hit.distance)
}
