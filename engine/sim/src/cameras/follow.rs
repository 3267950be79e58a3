use glam::{FloatExt, Quat, Vec2, Vec3};
use riposte_combat::Combat;
use riposte_physics::{Filter, Physics};
use riposte_world::{
    Camera, CameraDip, Component, Entity, EntityId, Input, Key, TICK_SECONDS, Transform, Widget,
    World,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    framing::{Framing, Stand},
    level, pitch_of, room, size_of, yaw_of,
};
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

/// The same for going over the shoulder to aim, and for looking ahead to a foe.
const EASING_OVER: f32 = 9.0 * TICK_SECONDS;
/// The same for looking down, which has to keep up with a rise.
const EASING_DIP: f32 = 18.0 * TICK_SECONDS;
/// A wall that leaves it less room than this, in metres, raises it by up to so much, over its target's head.
const CRAMPED: (f32, f32) = (1.6, 1.0);
/// A raised camera keeps its target's neck within this share of the way from the picture's middle to its foot.
const LOWEST_NECK: f32 = 0.7;
/// How far short of a wall its focus stops, in metres. One that touched the wall could not slide along it.
const SLACK: f32 = 0.05;
/// How far it looks for what it aims at, in metres.
const FARTHEST_AIM: f32 = 100.0;

/// Makes the entity, usually a camera, follow a target at a distance and stay clear of walls. It starts from the
/// direction in which it already looks. When the target is locked on to a foe, the camera keeps both in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FollowCamera {
    /// What it follows.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// How far the camera stays from the point that it looks at, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub distance: f32,
    /// How far above the target it looks, in metres.
    pub height: f32,
    /// How far to the target's right it looks, in metres.
    #[schemars(range(min = -100.0, max = 100.0))]
    pub shoulder: f32,
    /// The `distance` to use while the target is aiming, in metres. That is during any action that has `aims` set.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub aim_distance: f32,
    /// The `shoulder` offset to use while the target is aiming, in metres.
    #[schemars(range(min = -100.0, max = 100.0))]
    pub aim_shoulder: f32,
    /// Whether things that hide the target, or a foe that it is fighting, become see-through. A character that is
    /// very near the camera fades too.
    pub fades: bool,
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
            shoulder: 0.0,
            aim_distance: 3.0,
            aim_shoulder: 1.0,
            fades: true,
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
    /// The point over its target, which trails that.
    trail: Vec3,
    /// From there to the focus, for a fight.
    lead: Vec3,
    /// From 0 to 1: how far it has come over the shoulder to aim, and how far a wall has raised it.
    aiming: f32,
    raised: f32,
    /// How far down it looks because of that, in radians.
    dip: f32,
    framing: Option<Framing>,
}

/// The one that the game is seen through, with its settings and its target.
pub(super) fn active(world: &World) -> Option<(Entity, FollowCamera, Entity)> {
    world.lineage(Camera::active(world)?).find_map(|camera| {
        let settings = FollowCamera::clone(&*world.ecs.get::<&FollowCamera>(camera).ok()?);
        let target = world.entity(settings.target.as_ref()?)?;
        Some((camera, settings, target))
    })
}

/// Has a fighter who aims, and is not locked on, aim at what is in the middle of the picture.
pub(crate) fn aim(sim: &mut Simulation) {
    let world = &sim.world;
    let is_free = |it: &(_, _, Entity)| {
        Combat::is_aiming(world, it.2) && Combat::target(world, it.2).is_none()
    };
    let Some((camera, _, target)) = active(world).filter(is_free) else { return };
    let (eye, mut filter) =
        (Transform::from_matrix(&world.world_transform(camera)), Filter::default());
    let (ahead, own) =
        (eye.rotation * Vec3::NEG_Z, Vec3::from(world.world_transform(target).translation));
    // What is beside the fighter, or behind it, is not what it means.
    let from = eye.position + ahead * ((own - eye.position).dot(ahead) + 1.5);
    filter.ignore = Some(target);
    let hit = sim.physics.cast_ray(from, ahead, FARTHEST_AIM, filter);
    let point = from + ahead * hit.map_or(FARTHEST_AIM, |hit| hit.distance);
    sim.with_gate(target, |gate| gate.aim_at(point)).ok();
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
        let Some((camera, settings, target)) = active(world).filter(|_| !self.is_paused) else {
            return;
        };
        let state = world.ecs.get::<&Following>(camera).map(|state| *state).ok();
        let Some(state) = state.filter(|state| state.target == target) else { return };
        let sensitivity = settings.sensitivity * state.freedom();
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

impl Following {
    fn new(settings: &FollowCamera, target: Entity, focus: Vec3, is_aiming: bool) -> Self {
        let distance = if is_aiming { settings.aim_distance } else { settings.distance };
        Self {
            target,
            focus,
            distance,
            before: (focus, distance),
            mouse_turn: Vec2::ZERO,
            trail: focus,
            lead: Vec3::ZERO,
            aiming: is_aiming.into(),
            raised: 0.0,
            dip: 0.0,

            framing: None,
        }
    }

    /// Factors on the player's turning. A lock takes the yaw, and aiming is finer.
    fn freedom(&self) -> Vec2 {
        Vec2::new(self.framing.is_none().into(), 1.0) * (1.0 - 0.5 * self.aiming)
    }

    /// Finds its focus and its distance, as far as walls allow.
    fn settle(&mut self, physics: &Physics, settings: &FollowCamera, rotation: Quat) {
        let to_wall =
            |from: Vec3, offset: Vec3| room(physics, from, from + offset, Some(self.target));
        let room = |from: Vec3, offset: Vec3| to_wall(from, offset).unwrap_or(offset.length());
        let moved = |from: Vec3, offset: Vec3| match to_wall(from, offset) {
            Some(distance) => from + offset.clamp_length_max((distance - SLACK).max(0.0)),
            None => from + offset,
        };

        let (back, shoulder) =
            (rotation * Vec3::Z, settings.shoulder.lerp(settings.aim_shoulder, self.aiming));
        let framed = self.framing.map_or(0.0, |framing| framing.distance);
        let wanted = settings.distance.max(framed).lerp(settings.aim_distance, self.aiming);
        let focus = moved(self.trail, rotation * Vec3::X * shoulder + self.lead);
        // With a lead, the fighter stands between the focus and the camera.
        let (clear, cramped) =
            (room(focus, back * wanted), CRAMPED.0 + (self.trail - focus).dot(back).max(0.0));
        let raised = if clear < wanted - 1e-3 {
            ((cramped - clear) / CRAMPED.0 * 1.5).clamp(0.0, 1.0)
        } else {
            0.0
        };
        self.raised = raised.max(self.raised.lerp(raised, EASING_OUT));
        let focus = moved(focus, Vec3::Y * CRAMPED.1 * self.raised);
        let clear = if self.raised > 0.0 { room(focus, back * wanted) } else { clear };
        self.before = (self.focus, self.distance);
        (self.focus, self.distance) = (focus, clear.min(self.distance.lerp(clear, EASING_OUT)));
    }

    /// How far down it must look, once a wall has raised it, to keep its target in the picture.
    fn wanted_dip(&self, world: &World, camera: Entity, rotation: Quat) -> f32 {
        let lens = world.ecs.get::<&Camera>(camera).map(|it| it.field_of_view);
        let lowest = lens.unwrap_or(Camera::default().field_of_view).to_radians() / 2.0;
        let neck = Vec3::from(world.world_transform(self.target).translation)
            + Vec3::Y * size_of(world, self.target).1 * 0.7;
        let seen = rotation.inverse() * (neck - self.focus) - Vec3::Z * self.distance;
        let needed = libm::atan2f(-seen.y, -seen.z) - lowest * LOWEST_NECK;
        let most = libm::atan2f(CRAMPED.1 * self.raised, self.distance)
            .min(STEEPEST_PITCH + pitch_of(rotation));
        // A shot goes where the camera itself points.
        needed.min(most).max(0.0) * (1.0 - self.aiming)
    }
}

fn follow(
    world: &mut World,
    physics: &Physics,
    camera: Entity,
    [mouse, stick]: [Vec2; 2],
) -> Option<()> {
    let (settings, before) =
        world.ecs.query_one_mut::<(&FollowCamera, Option<&Following>)>(camera).ok()?;
    let (settings, before) = (settings.clone(), before.copied());
    let target = world.entity(settings.target.as_ref()?)?;

    let wanted = Vec3::from(world.world_transform(target).translation) + Vec3::Y * settings.height;
    let (is_aiming, before) =
        (Combat::is_aiming(world, target), before.filter(|it| it.target == target));
    let mut state = before.unwrap_or(Following::new(&settings, target, wanted, is_aiming));

    // A focus that trails round a corner would end up inside the wall.
    let trail = state.trail.lerp(wanted, TICK_SECONDS / (settings.lag + TICK_SECONDS));
    state.trail = room(physics, wanted, trail, Some(target))
        .map_or(trail, |it| wanted.move_towards(trail, it));
    state.aiming = state.aiming.lerp(is_aiming.into(), EASING_OVER);

    let mut rotation = Transform::from_matrix(&world.world_transform(camera)).rotation;
    let [turn, mouse_turn] =
        [mouse + stick, mouse].map(|it| it * settings.sensitivity * state.freedom());
    if turn != Vec2::ZERO || settings.orbit_speed != 0.0 {
        rotation = turned(rotation, settings.orbit_speed.to_radians() * TICK_SECONDS, turn);
    }
    let distance = settings.distance.lerp(settings.aim_distance, state.aiming);
    let stand = Stand { camera, fighter: target, focus: state.trail, rotation, distance };
    state.framing = Combat::opponent(world, target)
        .map(|foe| Framing::of(world, physics, &stand, foe, state.framing));
    let (rotation, lead) =
        state.framing.map_or((rotation, Vec3::ZERO), |it| (it.rotation, it.lead));
    // A frame has its own place for the fighter.
    let lead = lead - rotation * Vec3::X * settings.shoulder * f32::from(state.framing.is_some());
    state.lead = state.lead.lerp(lead * (1.0 - state.aiming), EASING_OVER);
    state.settle(physics, &settings, rotation);

    world.place(camera, state.focus + rotation * Vec3::Z * state.distance, rotation);
    let dip = state.dip.lerp(state.wanted_dip(world, camera, rotation), EASING_DIP);
    if dip.max(state.dip) > 1e-4 {
        world.insert(camera, CameraDip([state.dip, dip]));
    }

    world.insert(camera, Following { mouse_turn, dip, ..state });
    Some(())
}

pub(super) fn update(sim: &mut Simulation) {
    // A camera that has stopped following looks straight ahead again.
    for camera in sim.world.in_order::<&CameraDip>() {
        sim.world.ecs.remove_one::<CameraDip>(camera).ok();
    }
    let cameras = sim.world.in_order::<&FollowCamera>();

    if cameras.is_empty() {
        return;
    }
    let (turns, active) = (steering(sim, &sim.input), Camera::active(&sim.world));
    for camera in cameras {
        let is_seen_through =
            active.is_some_and(|it| sim.world.lineage(it).any(|above| above == camera));
        follow(
            &mut sim.world,
            &sim.physics,
            camera,
            if is_seen_through { turns } else { [Vec2::ZERO; 2] },
        );
    }
}
