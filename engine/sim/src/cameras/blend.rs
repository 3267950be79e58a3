//! Takes the view from one camera to the next.

use glam::{Quat, Vec3, Vec4};
use riposte_physics::Physics;
use riposte_world::{Camera, CameraBlend, Entity, TICK_SECONDS, Transform, World};

use super::{room, shortest, yaw_of};

/// An eye and its field of view.
type Shot = (Transform, f32);

#[derive(Clone, Default)]
pub(crate) struct Director {
    /// The active camera and the view, as of the latest tick.
    latest: Option<(Entity, Shot)>,
    journey: Option<Journey>,
}

#[derive(Clone)]
struct Journey {
    from: Shot,
    /// How far the middle of the way is from the straight line.
    detour: Vec3,
    /// The yaw to cover. Following it from tick to tick keeps it from changing sides.
    turn: f32,
    progress: f32,
}

fn along(from: Vec3, to: Vec3, detour: Vec3, amount: f32) -> Vec3 {
    from.lerp(to, amount) + detour * 4.0 * amount * (1.0 - amount)
}

/// The flattest arc, over or round, that meets no wall. With none, the way is straight.
fn detour(physics: &Physics, from: Vec3, to: Vec3) -> Vec3 {
    const STEPS: u8 = 12;
    let is_clear = |detour: &Vec3| {
        let point = |step: u8| along(from, to, *detour, f32::from(step) / f32::from(STEPS));
        (0..STEPS).all(|step| room(physics, point(step), point(step + 1), None).is_none())
    };
    let side = (to - from).cross(Vec3::Y).normalize_or(Vec3::X);
    let directions = [Vec3::Y, side, -side, Vec3::NEG_Y];
    let arcs = (1..=20_u8)
        .flat_map(|size| directions.map(|it| it * from.distance(to) * f32::from(size) / 20.0));
    [Vec3::ZERO].into_iter().chain(arcs).find(is_clear).unwrap_or_default()
}

/// Pitch and roll, on the side of the sphere that holds no rotation at all.
fn tilt_of(rotation: Quat) -> Vec4 {
    let tilt = Vec4::from(Quat::from_rotation_y(-yaw_of(rotation)) * rotation);
    tilt * tilt.w.signum()
}

impl Journey {
    /// Blending whole rotations would roll the horizon on the way.
    fn shot(&mut self, (to, lens): Shot) -> Shot {
        let (from, yaw) = (self.from.0, yaw_of(self.from.0.rotation));
        let amount = self.progress * self.progress * (3.0 - 2.0 * self.progress);
        self.turn += shortest(yaw_of(to.rotation) - yaw - self.turn);
        let tilt = tilt_of(from.rotation).lerp(tilt_of(to.rotation), amount).normalize_or(Vec4::W);
        let rotation = Quat::from_rotation_y(yaw + self.turn * amount) * Quat::from_vec4(tilt);
        let eye = Transform {
            rotation,
            ..Transform::at(along(from.position, to.position, self.detour, amount))
        };
        (eye, self.from.1 + (lens - self.from.1) * amount)
    }
}

impl Director {
    pub(super) fn update(&mut self, world: &mut World, physics: &Physics) {
        let before = self.latest.take();
        if let Some((camera, _)) = before.filter(|it| world.ecs.satisfies::<&CameraBlend>(it.0)) {
            world.ecs.remove_one::<CameraBlend>(camera).ok();
        }
        let (Some(active), Some((eye, lens))) = (Camera::active(world), Camera::view(world)) else {
            return;
        };
        let mut shot = (eye, lens.field_of_view);
        if before.is_none_or(|(camera, _)| camera != active) {
            self.journey = before.filter(|_| lens.blend > 0.0).map(|(_, from)| Journey {
                from,
                detour: detour(physics, from.0.position, eye.position),
                turn: 0.0,
                progress: 0.0,
            });
        }
        self.journey.take_if(|journey| journey.progress >= 1.0);
        if let (Some(journey), Some((_, last_shot))) = (&mut self.journey, before) {
            journey.progress = (journey.progress + TICK_SECONDS / lens.blend).min(1.0);
            shot = journey.shot(shot);
            world.insert(active, CameraBlend([last_shot, shot]));
        }
        self.latest = Some((active, shot));
    }
}
