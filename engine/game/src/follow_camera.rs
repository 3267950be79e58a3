use glam::{Quat, Vec3};
use riposte_physics::Filter;
use riposte_script::Stage;
use riposte_world::{Component, Entity, EntityId, Input, Key, TICK_SECONDS, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const RADIANS_PER_PIXEL: f32 = 0.005;
/// Short of straight up and down, so that the view never flips.
const STEEPEST_PITCH: f32 = 1.4;
/// How far the camera stays from walls, in metres.
const CLEARANCE: f32 = 0.25;
/// The share of the way back out that it covers in a tick, once a wall is out of the way.
const EASING_OUT: f32 = 4.0 * TICK_SECONDS;

/// Keeps the entity, usually a camera, looking at a target from a distance and clear of walls.
/// It starts from the direction in which it already looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FollowCamera {
    /// What it follows.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// From the point that it looks at, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub distance: f32,
    /// How far above the target it looks, in metres.
    pub height: f32,
    /// How far it trails a moving target, in seconds.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub lag: f32,
    /// Whether dragging with the right mouse button orbits it.
    pub mouse_orbit: bool,
}

impl Component for FollowCamera {
    const NAME: &str = "follow_camera";
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self { target: None, distance: 6.0, height: 1.3, lag: 0.12, mouse_orbit: true }
    }
}

#[derive(Clone, Copy)]
struct Following {
    target: Entity,
    focus: Vec3,
    distance: f32,
}

fn orbit(rotation: Quat, input: &Input) -> Quat {
    let drag = input.mouse_motion() * RADIANS_PER_PIXEL;
    if !Key::named("mouse_right").is_some_and(|button| input.is_down(button)) {
        return rotation;
    }
    let elevation = (rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin();
    let pitch = (elevation - drag.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH) - elevation;
    (Quat::from_rotation_y(-drag.x) * rotation * Quat::from_rotation_x(pitch)).normalize()
}

pub(crate) fn update(Stage { world, physics, input, .. }: &mut Stage) {
    for camera in world.in_order::<&FollowCamera>() {
        let Ok((settings, before)) =
            world.ecs.query_one_mut::<(&FollowCamera, Option<&Following>)>(camera)
        else {
            continue;
        };
        let (settings, before) = (settings.clone(), before.copied());
        let Some(target) = settings.target.and_then(|id| world.entity(&id)) else { continue };
        let wanted =
            Vec3::from(world.world_transform(target).translation) + Vec3::Y * settings.height;
        let fresh = Following { target, focus: wanted, distance: settings.distance };
        let before = before.filter(|before| before.target == target).unwrap_or(fresh);

        let focus = before.focus.lerp(wanted, TICK_SECONDS / (settings.lag + TICK_SECONDS));
        let rotation = Transform::from_matrix(&world.world_transform(camera)).rotation;
        let rotation = if settings.mouse_orbit { orbit(rotation, input) } else { rotation };
        let back = rotation * Vec3::Z;
        let mut filter = Filter::default();
        (filter.ignore, filter.ignore_characters, filter.ignore_dynamic) =
            (Some(target), true, true);
        let room = physics
            .cast_ball(focus, CLEARANCE, back, settings.distance, filter)
            .map_or(settings.distance, |hit| hit.distance);
        let distance = room.min(before.distance + (room - before.distance) * EASING_OUT);

        world.place(camera, focus + back * distance, rotation);
        world.insert(camera, Following { target, focus, distance });
    }
}
