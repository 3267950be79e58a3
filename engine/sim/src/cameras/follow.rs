use glam::{Quat, Vec2, Vec3};
use riposte_world::{
    Camera, Component, Entity, EntityId, Input, Key, TICK_SECONDS, Transform, Widget,
};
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
    /// Those two, a tick before.
    before: (Vec3, f32),
    /// How far the mouse has turned it in the latest tick.
    mouse_turn: Vec2,
}

/// How far the mouse and a stick turn the view in a tick, in radians to the right and up.
fn steering(
    Simulation { world, actions, captures_cursor, .. }: &Simulation,
    input: &Input,
) -> [Vec2; 2] {
    let scale =
        if *captures_cursor { PIXELS_PER_COUNT } else { input.is_down(Key::MOUSE_RIGHT).into() };
    let mouse = input.mouse_motion() * Vec2::new(1.0, -1.0) * scale;
    let stick = actions.direction(["look_left", "look_right", "look_down", "look_up"]);
    let turns = [mouse * RADIANS_PER_PIXEL, stick * STICK_SPEED * TICK_SECONDS];
    if turns == [Vec2::ZERO; 2] || Widget::open_menu(world).is_some() {
        [Vec2::ZERO; 2]
    } else {
        turns
    }
}

fn turned(rotation: Quat, drift: f32, turn: Vec2) -> Quat {
    let pitch = pitch_of(rotation);
    let steepest = STEEPEST_PITCH.max(pitch.abs());
    level(yaw_of(rotation) + drift - turn.x, (pitch + turn.y).clamp(-steepest, steepest))
}

impl Simulation {
    /// Turns a presented view by all of the mouse's motion so far, with that in the next tick's input.
    /// Ticks take unequal numbers of frames, so a turn that is shown between two of them is uneven.
    pub fn show_mouse_look(&mut self, next: &Input) {
        let world = &self.world;
        let follows = |camera| {
            let settings = world.ecs.get::<&FollowCamera>(camera).ok()?;
            let state = *world.ecs.get::<&Following>(camera).ok()?;
            let target = world.entity(settings.target.as_ref()?)?;
            (target == state.target).then_some((camera, settings.sensitivity, state))
        };
        let active = Camera::active(world).filter(|_| !self.is_paused);
        let Some((camera, sensitivity, state)) =
            active.and_then(|it| world.lineage(it).find_map(follows))
        else {
            return;
        };
        let (amount, [coming, _]) = (world.between_ticks(), steering(self, next));
        let turn = state.mouse_turn * (1.0 - amount) + coming * sensitivity;
        if turn == Vec2::ZERO {
            return;
        }
        let shown = Transform::from_matrix(&world.displayed(camera));
        let (rotation, focus) =
            (turned(shown.rotation, 0.0, turn), state.before.0.lerp(state.focus, amount));
        let (back, distance) =
            (rotation * Vec3::Z, state.before.1 + (state.distance - state.before.1) * amount);
        let room = room(&self.physics, focus, focus + back * distance, Some(state.target));
        let position = focus + back * room.unwrap_or(distance);
        self.world.display_at(camera, Transform { position, rotation, ..shown }.to_matrix());
    }
}

pub(super) fn update(sim: &mut Simulation) {
    let cameras = sim.world.in_order::<&FollowCamera>();
    if cameras.is_empty() {
        return;
    }
    let ([mouse, stick], active) = (steering(sim, &sim.input), Camera::active(&sim.world));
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
        let fresh = Following {
            target,
            focus: wanted,
            distance: settings.distance,
            before: (wanted, settings.distance),
            mouse_turn: Vec2::ZERO,
        };
        let before = before.filter(|before| before.target == target).unwrap_or(fresh);

        // A focus that trails round a corner would end up inside the wall.
        let focus = before.focus.lerp(wanted, TICK_SECONDS / (settings.lag + TICK_SECONDS));
        let focus = room(physics, wanted, focus, Some(target))
            .map_or(focus, |it| wanted.move_towards(focus, it));

        let mut rotation = Transform::from_matrix(&world.world_transform(camera)).rotation;
        let is_seen_through =
            active.is_some_and(|it| world.lineage(it).any(|above| above == camera));
        let [turn, mouse_turn] =
            [mouse + stick, mouse].map(|it| it * settings.sensitivity * f32::from(is_seen_through));
        if turn != Vec2::ZERO || settings.orbit_speed != 0.0 {
            rotation = turned(rotation, settings.orbit_speed.to_radians() * TICK_SECONDS, turn);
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
        let before = (before.focus, before.distance);
        world.insert(camera, Following { target, focus, distance, before, mouse_turn });
    }
}
