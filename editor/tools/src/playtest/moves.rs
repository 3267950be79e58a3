//! What a bot does, as the keys and sticks of a player. A move steers by what it sees, so it still makes
//! sense when earlier ones are left out.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use riposte_game::Simulation;
use riposte_physics::Filter;
use riposte_sim::Interactor;
use riposte_world::{Camera, Entity, Input, Key, Widget, WidgetKind};
use serde::{Deserialize, Serialize};

use super::senses;

/// In metres a second. Below it, a walker counts as blocked.
const CRAWL: f32 = 0.4;
const MOST_BLOCKED_TICKS: u32 = 30;
const MOST_CLIMBING_TICKS: u32 = 1800;

pub(super) const MOVES: [&str; 4] = ["move_left", "move_right", "move_back", "move_forward"];
const TEXTS: [&str; 5] = ["Hello", "Thank you", "Tell me your secret", "", "0 <b>%s\\ 가"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Jumps {
    Never,
    WhenBlocked,
    /// And before a drop.
    OverGaps,
    Always,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Move {
    /// Heads straight for a point, until it is within a distance.
    Go { to: Vec3, within: f32, runs: bool, jumps: Jumps },
    /// Pushes on towards a point for as long as it gets anywhere, as up a ladder.
    Climb(Vec3),
    /// Holds keys. With none, it waits.
    Hold { keys: Vec<Key>, ticks: u32 },
    /// Presses the key that uses things.
    Use,
    /// Presses the key that opens the game's menu.
    Pause,
    /// Closes with the nearest foe, and strikes, rolls and guards as a seed says.
    Fight(u64),
    /// Clicks one of the open menu's choices, counted round, at a share of its width. A field is typed in.
    Click(usize, f32),
}

/// How far a move has come.
#[derive(Default)]
pub(super) struct Stride {
    pub(super) ticks: u32,
    blocked: u32,
    last_place: Option<Vec3>,
    most_ticks: Option<u32>,
}

/// A key that works an action. A gamepad's is less often shared with another action.
pub(super) fn key_of(sim: &Simulation, action: &str) -> Option<Key> {
    let keys = sim.actions.keys(action).ok()?;
    keys.iter().find(|key| key.is_on_pad()).or(keys.first()).copied()
}

fn hold(sim: &Simulation, input: &mut Input, action: &str, is_down: bool) {
    key_of(sim, action).into_iter().for_each(|key| input.set(key, is_down));
}

fn steer(sim: &Simulation, input: &mut Input, way: Vec3) {
    let right = Camera::view(&sim.world).map_or(Vec3::X, |(eye, _)| eye.rotation * Vec3::X);
    let right = right.with_y(0.0).normalize_or(Vec3::X);
    let wish = Vec2::new(way.dot(right), way.dot(Vec3::Y.cross(right))).normalize_or_zero();
    for (action, amount) in MOVES.into_iter().zip([-wish.x, wish.x, -wish.y, wish.y]) {
        match key_of(sim, action) {
            // Coarse steps keep a replay small.
            Some(stick) if stick.name().contains("_stick_") => {
                input.tilt(stick, (amount * 16.0).round() / 16.0)
            }
            _ => hold(sim, input, action, amount > 0.38),
        }
    }
}

fn is_before_a_drop(sim: &Simulation, player: Entity, ahead: Vec3) -> bool {
    let mut filter = Filter::default();
    filter.ignore = Some(player);
    sim.physics.cast_ray(ahead + Vec3::Y * 0.5, Vec3::NEG_Y, 1.5, filter).is_none()
}

impl Move {
    pub(super) fn wait(ticks: u32) -> Self {
        Self::Hold { keys: Vec::new(), ticks }
    }

    pub(super) fn towards(to: Vec3, within: f32) -> Self {
        Self::Go { to, within, runs: true, jumps: Jumps::WhenBlocked }
    }

    /// Sets the next tick's input, or says that the move is over.
    pub(super) fn press(&self, sim: &Simulation, stride: &mut Stride, input: &mut Input) -> bool {
        let (ticks, player) = (stride.ticks, riposte_sim::player(&sim.world));
        match self {
            Self::Hold { keys, ticks: length } => {
                keys.iter().for_each(|key| input.set(*key, true));
                ticks < *length
            }
            Self::Use => {
                let user = player.and_then(|it| sim.world.ecs.get::<&Interactor>(it).ok());
                hold(sim, input, user.as_ref().map_or("interact", |it| &it.action), ticks == 0);
                ticks < 12
            }
            Self::Pause => {
                hold(sim, input, "pause", ticks == 0);
                ticks < 4
            }
            Self::Click(number, across) => click(sim, input, (*number, *across), ticks),
            _ if Widget::open_menu(&sim.world).is_some() => false,
            Self::Go { .. } => player.is_some_and(|player| self.walk(sim, player, stride, input)),
            Self::Climb(to) => player.is_some_and(|player| climb(sim, player, *to, stride, input)),
            Self::Fight(seed) => {
                player.is_some_and(|player| fight(sim, player, *seed, ticks, input))
            }
        }
    }

    fn walk(
        &self,
        sim: &Simulation,
        player: Entity,
        stride: &mut Stride,
        input: &mut Input,
    ) -> bool {
        let Self::Go { to, within, runs, jumps } = *self else { return false };
        let place = senses::place_of(sim, player);
        let way = (to - place).with_y(0.0);
        let speed =
            stride.last_place.replace(place).map_or(CRAWL, |last| last.distance(place) * 60.0);
        stride.blocked += u32::from(speed < CRAWL && stride.ticks > 8);
        let is_grounded = sim.physics.is_grounded(player) == Some(true);
        let leaps = match jumps {
            Jumps::Never => false,
            Jumps::Always => true,
            _ if speed < CRAWL && stride.ticks > 8 => true,
            Jumps::WhenBlocked => false,
            Jumps::OverGaps => is_before_a_drop(sim, player, place + way.normalize_or_zero() * 0.4),
        };
        steer(sim, input, way);
        hold(sim, input, "run", runs);
        // Only a new press jumps.
        hold(
            sim,
            input,
            "jump",
            leaps && (is_grounded || speed < CRAWL) && stride.ticks.is_multiple_of(2),
        );
        let most_ticks = *stride
            .most_ticks
            .get_or_insert(45 + (way.length().min(40.0) * if runs { 22.0 } else { 45.0 }) as u32);
        let most_blocked =
            if jumps == Jumps::Never { MOST_BLOCKED_TICKS / 2 } else { MOST_BLOCKED_TICKS };
        way.length() > within && stride.blocked < most_blocked && stride.ticks < most_ticks
    }
}

fn climb(
    sim: &Simulation,
    player: Entity,
    to: Vec3,
    stride: &mut Stride,
    input: &mut Input,
) -> bool {
    let place = senses::place_of(sim, player);
    let is_still =
        stride.last_place.replace(place).is_some_and(|last| last.distance(place) * 60.0 < CRAWL);
    stride.blocked = if is_still { stride.blocked + 1 } else { 0 };
    let way = (to - place).with_y(0.0);
    steer(sim, input, way);
    way.length() > 0.3 && stride.blocked < MOST_BLOCKED_TICKS && stride.ticks < MOST_CLIMBING_TICKS
}

fn click(sim: &Simulation, input: &mut Input, (number, across): (usize, f32), ticks: u32) -> bool {
    if ticks == 0 {
        let choices = Widget::choices(&sim.world);
        let chosen = choices.get(number % choices.len().max(1)).and_then(|it| sim.world.id(*it));
        input.point_at(chosen.map(|id| (id, across)));
    }
    input.set(Key::MOUSE_LEFT, ticks == 0 && input.pointed().is_some());
    let is_a_field =
        |entity| sim.world.ecs.get::<&Widget>(entity).is_ok_and(|it| it.kind == WidgetKind::Field);
    if ticks == 3
        && input.pointed().and_then(|(id, _)| sim.world.entity(id)).is_some_and(is_a_field)
    {
        input.submit(TEXTS[number / 7 % TEXTS.len()].into());
    }
    ticks < 8
}

fn fight(sim: &Simulation, player: Entity, seed: u64, ticks: u32, input: &mut Input) -> bool {
    const BEAT: u32 = 20;
    const BLOWS: [&str; 8] =
        ["attack", "attack", "attack", "attack", "heavy_attack", "roll", "guard", "parry"];
    let Some(foe) = senses::nearest_foe(sim, player) else { return false };
    let way = (senses::place_of(sim, foe) - senses::place_of(sim, player)).with_y(0.0);
    let chosen =
        BLOWS[Rng::with_seed(seed.wrapping_add((ticks / BEAT).into())).usize(..BLOWS.len())];
    steer(sim, input, way);
    for action in BLOWS {
        let length = if action == "guard" { BEAT } else { 2 };
        hold(sim, input, action, action == chosen && way.length() < 2.2 && ticks % BEAT < length);
    }
    ticks < 12 * BEAT
}
