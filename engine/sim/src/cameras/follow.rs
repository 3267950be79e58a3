use glam::{Vec2, Vec3};
use riposte_world::{Camera, Component, Entity, EntityId, Key, TICK_SECONDS, Transform, Widget};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{level, pitch_of, room, yaw_of};
use crate::Simulation;

const RADIANS_PER_PIXEL: f32 = 0.005;
/// A captured mouse reports its own counts, which are finer than a cursor's pixels.
const PIXELS_PER_COUNT: f32 = 0.3;
/// With a stick all the way over, in radians a second.
const STICK_SPEED: f32 = 3.0;
/// How far up and down the player can turn it.
const STEEPEST_PITCH: f32 = 1.4;
/// The share of the way back out that it covers in a tick, once a wall is out of the way.
const EASING_OUT: f32 = 4.0 * TICK_SECONDS;

/// How far round it stays from the line to a foe, in radians, so that its target does not hide that.
const LOCKED_ASIDE: f32 = 0.5;

/// Keeps the entity, usually a camera, looking at a target from a distance and clear of walls.
/// It starts from the direction in which it already looks, and turns to whom its target is locked on to.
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
    /// A factor on how fast the player orbits it: by the `look_` actions, a captured mouse, or a drag
    /// with the right button. 0 turns that off.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub sensitivity: f32,
    /// How fast it orbits by itself, in degrees a second.
    #[schemars(range(min = -3600.0, max = 3600.0))]
    pub orbit_speed: f32,
}

impl Component for FollowCamera {
    const NAME: &str = "follow_camera";
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self {
            target: None,
            distance: 6.0,
            height: 1.3,
            lag: 0.12,
            sensitivity: 1.0,
            orbit_speed: 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Following {
    target: Entity,
    focus: Vec3,
    distance: f32,
}

/// How far the player turns the view in this tick, in radians to the right and up.
fn steering(Simulation { world, input, actions, captures_cursor, .. }: &Simulation) -> Vec2 {
    let scale =
        if *captures_cursor { PIXELS_PER_COUNT } else { input.is_down(Key::MOUSE_RIGHT).into() };
    let mouse = input.mouse_motion() * Vec2::new(1.0, -1.0) * scale;
    let stick = actions.direction(["look_left", "look_right", "look_down", "look_up"]);
    let turn = mouse * RADIANS_PER_PIXEL + stick * STICK_SPEED * TICK_SECONDS;
    if turn == Vec2::ZERO || Widget::open_menu(world).is_some() { Vec2::ZERO } else { turn }
}

pub(super) fn update(sim: &mut Simulation) {
    let cameras = sim.world.in_order::<&FollowCamera>();
    if cameras.is_empty() {
        return;
    }
    let (steering, active) = (steering(sim), Camera::active(&sim.world));
    let Simulation { world, physics, .. } = sim;
    for camera in cameras {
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

        // A focus that trails round a corner would end up inside the wall.
        let focus = before.focus.lerp(wanted, TICK_SECONDS / (settings.lag + TICK_SECONDS));
        let focus = room(physics, wanted, focus, Some(target))
            .map_or(focus, |it| wanted.move_towards(focus, it));

        let mut rotation = Transform::from_matrix(&world.world_transform(camera)).rotation;
        let is_seen_through =
            active.is_some_and(|it| world.lineage(it).any(|above| above == camera));
        let turn = steering * settings.sensitivity * f32::from(is_seen_through);
        if turn != Vec2::ZERO || settings.orbit_speed != 0.0 {
            let (pitch, drift) =
                (pitch_of(rotation), settings.orbit_speed.to_radians() * TICK_SECONDS);
            let steepest = STEEPEST_PITCH.max(pitch.abs());
            rotation = level(
                yaw_of(rotation) + drift - turn.x,
                (pitch + turn.y).clamp(-steepest, steepest),
            );
        }
        let foe = riposte_combat::Combat::target(world, target)
            .map(|it| Vec3::from(world.world_transform(it).translation));
        if let Some(way) = foe.and_then(|foe| (foe - wanted).with_y(0.0).try_normalize()) {
            rotation = rotation.slerp(
                level(libm::atan2f(-way.x, -way.z) + LOCKED_ASIDE, pitch_of(rotation)),
                EASING_OUT,
            );
            rotation = level(yaw_of(rotation), pitch_of(rotation));
        }
        let back = rotation * Vec3::Z;
        let room = room(physics, focus, focus + back * settings.distance, Some(target))
            .unwrap_or(settings.distance);
        let distance = room.min(before.distance + (room - before.distance) * EASING_OUT);

        world.place(camera, focus + back * distance, rotation);
        world.insert(camera, Following { target, focus, distance });
    }
}
