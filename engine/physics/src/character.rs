use glam::Vec3;
use rapier3d::{
    control::{
        CharacterAutostep, CharacterCollision, CharacterLength::Absolute,
        KinematicCharacterController,
    },
    prelude::{ColliderHandle, PhysicsWorld, Pose, QueryFilter, RigidBodyHandle},
};
use riposte_world::TICK_SECONDS;

use crate::{Character, Physics, mirror::Role, shapes};

/// The gap that a character keeps from everything, in metres. It is taken out of the capsule, so
/// that soles meet the ground.
pub(crate) const SKIN: f32 = 0.01;
const FASTEST_FALL: f32 = 55.0;

/// A character's state.
pub(crate) struct Walker {
    pub(crate) settings: Character,
    pub(crate) capsule: ColliderHandle,
    /// How far it has been asked to move in the coming tick.
    pub(crate) wish: Vec3,
    pub(crate) upward_speed: f32,
    pub(crate) grounded: bool,
    pub(crate) velocity: Vec3,
}

impl Physics {
    pub(crate) fn walk_characters(&mut self) {
        for body in self.bodies.values_mut() {
            if let Role::Character(walker) = &mut body.role {
                walker.walk(&mut self.rapier, body.handle);
            }
        }
    }
}

impl Walker {
    pub(crate) fn new(settings: Character, capsule: ColliderHandle) -> Self {
        // Taken to stand until its first tick shows otherwise, so that no game opens with a fall.
        Self {
            settings,
            capsule,
            wish: Vec3::ZERO,
            upward_speed: 0.0,
            grounded: true,
            velocity: Vec3::ZERO,
        }
    }

    fn controller(&self) -> KinematicCharacterController {
        let Character { step_height, max_slope, radius, .. } = self.settings;
        let steps = CharacterAutostep {
            max_height: Absolute(step_height),
            min_width: Absolute(radius / 4.0),
            include_dynamic_bodies: false,
        };
        KinematicCharacterController {
            offset: Absolute(SKIN),
            autostep: Some(steps).filter(|_| self.grounded && step_height > 0.0),
            max_slope_climb_angle: max_slope.to_radians(),
            min_slope_slide_angle: max_slope.to_radians(),
            snap_to_ground: Some(Absolute(step_height.max(0.1)))
                .filter(|_| self.upward_speed <= 0.0),
            ..KinematicCharacterController::default()
        }
    }

    fn walk(&mut self, rapier: &mut PhysicsWorld, body: RigidBodyHandle) {
        let wish = std::mem::take(&mut self.wish);
        self.upward_speed += rapier.gravity.y * self.settings.gravity_scale * TICK_SECONDS;
        self.upward_speed = self.upward_speed.max(-FASTEST_FALL);
        let wanted = wish + Vec3::Y * self.upward_speed * TICK_SECONDS;

        let (shape, middle) =
            shapes::of_character(&self.settings, -SKIN.min(self.settings.radius / 2.0));
        let start = *rapier.bodies[body].position();
        let queries = rapier.query_pipeline_with_filter(
            QueryFilter::new().exclude_sensors().exclude_rigid_body(body),
        );
        let mut bumps = Vec::new();
        let from = Pose::from_translation(start.translation + middle);
        let moved =
            self.controller().move_shape(TICK_SECONDS, &queries, &*shape, &from, wanted, |bump| {
                bumps.push(bump)
            });

        self.grounded = moved.grounded && self.upward_speed <= 0.0;
        let hit_ceiling =
            self.upward_speed > 0.0 && bumps.iter().any(|bump| bump.hit.normal1.y < -0.7);
        if (self.grounded && !moved.is_sliding_down_slope) || hit_ceiling {
            self.upward_speed = 0.0;
        }
        self.velocity = moved.translation / TICK_SECONDS;
        self.push(rapier, &bumps, wish / TICK_SECONDS);
        rapier.bodies[body].set_next_kinematic_position(Pose::from_parts(
            start.translation + moved.translation,
            start.rotation,
        ));
    }

    /// Speeds each body in the way up to the character's pace, as far as its strength allows.
    /// Pushing level and at the centre of mass slides a crate, where Rapier's own way topples it.
    fn push(&self, rapier: &mut PhysicsWorld, bumps: &[CharacterCollision], pace: Vec3) {
        let mut pushed = Vec::new();
        for bump in bumps.iter().filter(|bump| bump.hit.normal1.y.abs() < 0.7) {
            let Some(handle) =
                rapier.colliders[bump.handle].parent().filter(|it| !pushed.contains(it))
            else {
                continue;
            };
            pushed.push(handle);
            let (body, away) =
                (&mut rapier.bodies[handle], -bump.hit.normal1.with_y(0.0).normalize_or_zero());
            let needed = (pace - body.linvel()).dot(away) * body.mass();
            if body.is_dynamic() && needed > 0.0 {
                body.apply_impulse(
                    away * needed.min(self.settings.push_force * TICK_SECONDS),
                    true,
                );
            }
        }
    }
}
