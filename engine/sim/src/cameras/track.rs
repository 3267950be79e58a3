use glam::Vec3;
use riposte_world::{Component, EntityId, TICK_SECONDS, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{level, pitch_of, shortest, yaw_of};
use crate::Simulation;

/// A target that passes overhead asks for half a turn at once. In radians a second.
const FASTEST_YAW: f32 = 6.0;

/// Turns the entity, usually a camera, to look at a target from where it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TrackCamera {
    /// What it looks at.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// How far above the target it looks, in metres.
    pub height: f32,
    /// How far it trails a moving target, in seconds.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub lag: f32,
}

impl Component for TrackCamera {
    const NAME: &str = "track_camera";
}

impl Default for TrackCamera {
    fn default() -> Self {
        Self { target: None, height: 0.0, lag: 0.1 }
    }
}

/// Marks one that has taken its first look, which is immediate.
#[derive(Clone)]
struct Tracking;

pub(super) fn update(Simulation { world, .. }: &mut Simulation) {
    for camera in world.in_order::<&TrackCamera>() {
        let Ok(settings) = world.ecs.get::<&TrackCamera>(camera).map(|it| TrackCamera::clone(&it))
        else {
            continue;
        };
        let Some(target) = settings.target.and_then(|id| world.entity(&id)) else { continue };
        let eye = Transform::from_matrix(&world.world_transform(camera));
        let sight = Vec3::from(world.world_transform(target).translation)
            + Vec3::Y * settings.height
            - eye.position;
        let Some(sight) = sight.try_normalize() else { continue };

        let (yaw, pitch, across) =
            (yaw_of(eye.rotation), pitch_of(eye.rotation), sight.with_y(0.0).length());
        let turn =
            if across < 1e-4 { 0.0 } else { shortest(libm::atan2f(-sight.x, -sight.z) - yaw) };
        let (share, fastest) = match world.ecs.satisfies::<&Tracking>(camera) {
            true => (TICK_SECONDS / (settings.lag + TICK_SECONDS), FASTEST_YAW * TICK_SECONDS),
            false => (1.0, f32::MAX),
        };
        let (yaw, pitch) = (
            yaw + (turn * share).clamp(-fastest, fastest),
            pitch + (libm::atan2f(sight.y, across) - pitch) * share,
        );
        world.place(camera, eye.position, level(yaw, pitch));
        world.insert(camera, Tracking);
    }
}
