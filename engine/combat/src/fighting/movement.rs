//! Walking, sprinting, facing and being pushed.

use std::{hash::Hasher, sync::Arc};

use glam::{Affine3A, Mat3A, Quat, Vec3};
use riposte_world::{Entity, TICK_SECONDS, Transform, json::is_default};
use serde::{Deserialize, Serialize};

use super::{Gate, asking::SPRINT, climbing::Climb, hashing::hash_vector};
use crate::{
    Happening, Stat,
    balance::{Action, Kind},
};

/// The share of its remaining way that a knockback covers in a tick.
const KNOCKBACK_RATE: f32 = 0.15;
/// How fast it turns into a paired action or to a wall that it climbs, in degrees a second.
const SNAPPING: f32 = 1200.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    /// For this tick, at most 1 long.
    pub(super) wish: Vec3,
    /// Whether it has ever been steered here. Otherwise its script walks and turns it.
    is_steered: bool,
    pub(super) velocity: Vec3,
    pace: f32,
    /// The velocity that its legs show.
    stride: Vec3,
    /// The way that it has yet to be pushed.
    pub(crate) knockback: Vec3,
    pub(super) is_sprinting: bool,
    /// What this sprint has drained.
    pub(super) sprint_cost: f64,
    /// A sprint that ran out of stamina must be let go before the next.
    is_winded: bool,
    /// The point that it has been told to aim at, until its action is over.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) aim: Option<Vec3>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) climb: Option<Climb>,
    /// The share of its health that a landing is about to take.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) fall_damage: f32,
}

impl Motion {
    /// Whether physics could take its numbers, which may come from a file.
    pub(super) fn is_sound(&self) -> bool {
        let vectors = [self.wish, self.velocity, self.stride, self.knockback, Vec3::X * self.pace];
        vectors.into_iter().chain(self.rare_vectors()).all(|vector| vector.length() <= 1e7)
    }

    /// Most fighters have none of these.
    fn rare_vectors(&self) -> impl Iterator<Item = Vec3> {
        let fall = Some(Vec3::X * self.fall_damage).filter(|it| *it != Vec3::ZERO);
        self.climb.into_iter().flat_map(Climb::vectors).chain(self.aim).chain(fall)
    }

    pub(super) fn hash(&self, hasher: &mut dyn Hasher) {
        for vector in [self.wish, self.velocity, self.stride, self.knockback]
            .into_iter()
            .chain(self.rare_vectors())
        {
            hash_vector(vector, hasher);
        }
        hasher.write(&[self.is_steered, self.is_sprinting, self.is_winded].map(u8::from));
        hasher.write_u32(self.pace.to_bits());
        hasher.write_u64(self.sprint_cost.to_bits());
    }
}

pub(super) fn forward_of(place: &Affine3A) -> Vec3 {
    place.transform_vector3(Vec3::Z).with_y(0.0).normalize_or(Vec3::Z)
}

/// A fighter's own number, unless that is 0.
fn own_or(own: f32, usual: f32) -> f32 {
    if own > 0.0 { own } else { usual }
}

impl Gate<'_> {
    /// Asks it to walk for this tick. A direction shorter than 1 is slower.
    pub fn steer(&mut self, direction: Vec3) {
        let wish = Some(direction.with_y(0.0).clamp_length_max(1.0)).filter(|it| it.is_finite());
        (self.state.motion.wish, self.state.motion.is_steered) = (wish.unwrap_or_default(), true);
    }

    /// Has it face a point, and shoot at that. It lasts for this tick, and through any action under way.
    pub fn aim_at(&mut self, point: Vec3) {
        self.state.motion.aim = Some(point).filter(|point| point.length() <= 1e7);
    }

    /// Throws it into the air, in place of its walk. It keeps the level part of the velocity until it lands.
    pub fn launch(&mut self, velocity: Vec3) {
        if velocity.is_finite() && self.state.is_alive() {
            self.state.motion.velocity = Vec3::ZERO;
            self.commands.launches.push((self.entity, velocity));
        }
    }

    pub(crate) fn place(&self) -> Affine3A {
        *self.place.get_or_init(|| self.view.place_of(self.entity))
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.place().translation.into()
    }

    pub(crate) fn forward(&self) -> Vec3 {
        forward_of(&self.place())
    }

    /// Level, and not of unit length.
    pub(crate) fn way_to(&self, other: Entity) -> Vec3 {
        (self.view.position(other) - self.position()).with_y(0.0)
    }

    /// Whether another is a living fighter, and not of its team.
    pub fn is_hostile_to(&self, other: Entity) -> bool {
        self.view.is_hostile(self.entity, other)
    }

    /// Whether another is a fighter that has health.
    pub(super) fn is_living(&self, other: Entity) -> bool {
        other != self.entity && self.view.is_alive(other)
    }

    /// Whether no wall stands between the two.
    pub fn sees(&self, other: Entity) -> bool {
        self.view.sees(self.entity, other)
    }

    /// Where an action goes, if anywhere but straight ahead. Blows also follow a lock, as they go.
    pub(super) fn aim(&self, action: &Action, asked: Option<Vec3>) -> Option<Vec3> {
        let opening = self
            .state
            .riposte
            .filter(|(_, it)| action.kind == Kind::Execution && self.is_living(*it));
        match action.kind {
            Kind::Reaction | Kind::Traversal | Kind::Guard | Kind::Hold => None,
            Kind::Roll => asked.or(self.state.motion.wish.try_normalize()).or(Some(self.forward())),
            _ => opening.and_then(|(_, it)| self.way_to(it).try_normalize()).or(asked).or(self
                .state
                .motion
                .wish
                .try_normalize()
                .filter(|_| self.state.lock.is_none())),
        }
    }

    pub(super) fn end_sprint(&mut self, cause: &str) {
        if std::mem::take(&mut self.state.motion.is_sprinting) {
            let cost = std::mem::take(&mut self.state.motion.sprint_cost);
            self.send(Happening::StaminaSpent.event().amount(cost).because(SPRINT));
            self.send(Happening::ActionEnded.of(&SPRINT.into()).because(cause));
        }
    }

    fn update_sprint(&mut self) {
        let (is_held, is_spent) = (self.state.held.contains(SPRINT), !self.has_stamina());
        let moves = if self.state.motion.is_steered {
            self.state.motion.wish != Vec3::ZERO
        } else {
            self.conditions().is_moving
        };
        let (is_busy, motion) = (self.state.doing.is_some(), &mut self.state.motion);
        motion.is_winded = is_held && (motion.is_winded || (is_spent && motion.is_sprinting));
        if !is_held || !moves || is_spent || motion.is_winded || is_busy {
            self.end_sprint(if is_spent { "no stamina" } else { "released" });
        } else if !std::mem::replace(&mut motion.is_sprinting, true) {
            self.send(Happening::ActionStarted.of(&Arc::from(SPRINT)));
        }
    }

    pub(super) fn speed_factor(&self) -> f64 {
        self.balance.speed_factor(&self.conditions()) * self.modifier(Stat::Speed)
    }

    /// `target` is the way to what it is locked on to.
    fn turn(&mut self, target: Option<Vec3>) {
        let (motion, doing) = (&self.state.motion, self.state.doing.as_ref());
        let aim = motion.aim.map(|point| (point - self.position()).with_y(0.0));
        let held_to = motion.climb.map(Climb::inward).or(self
            .state
            .partner()
            .and(doing)
            .and_then(|it| it.direction));
        let wanted = match doing {
            _ if held_to.is_some() => held_to,
            Some(doing) if doing.action.kind.is_imposed() => None,
            Some(doing) if doing.has_swung && doing.action.walk == 0.0 => None,
            _ if aim.is_some() => aim,
            Some(doing) if !doing.action.kind.is_held() && doing.action.walk == 0.0 => {
                let other = doing.other.filter(|&other| self.is_living(other));
                other.map(|other| self.way_to(other)).or(doing.direction).or(target)
            }
            _ => target.filter(|_| !motion.is_sprinting).or(Some(motion.wish)),
        };
        if let Some(wanted) = wanted.and_then(Vec3::try_normalize) {
            let most = if self.state.kind() == Some(Kind::Roll) {
                f32::MAX
            } else if held_to.is_some() {
                SNAPPING.to_radians() * TICK_SECONDS
            } else {
                own_or(self.settings.turn_speed, self.balance.fighting.turn_speed).to_radians()
                    * TICK_SECONDS
                    * doing.map_or(1.0, |doing| doing.action.turn)
            };
            let forward = self.forward();
            let angle = libm::atan2f(forward.cross(wanted).y, forward.dot(wanted));
            if angle.abs() > 1e-4 {
                self.rotate(Quat::from_rotation_y(angle.clamp(-most, most)));
            }
        }
    }

    /// Turns it where it stands, about the world's axes.
    fn rotate(&mut self, turn: Quat) {
        let place = self.place();
        let Transform { position, rotation, .. } = Transform::from_matrix(&place);
        let wanted =
            Transform { rotation: (turn * rotation).normalize(), ..Transform::at(position) };
        let local = self.view.world().local_for(self.entity, wanted);
        self.commands.rotations.push((self.entity, local.rotation));
        self.place = Affine3A { matrix3: Mat3A::from_quat(turn) * place.matrix3, ..place }.into();
    }

    pub(crate) fn update_movement(&mut self) {
        let locked = self.state.lock.map(|it| (it, self.way_to(it)));
        match locked {
            Some((target, _)) if !self.is_living(target) => self.unlock("target gone"),
            Some((_, way)) if way.length() > self.balance.fighting.lock_off_range => {
                self.unlock("out of range")
            }
            _ => {}
        }
        self.update_sprint();
        self.follow_fall();
        self.go_on_climbing();
        if self.state.hit_stop == 0 {
            self.turn(self.state.lock.and(locked).map(|it| it.1));
            self.walk();
        }
        let aims = self.state.doing.as_ref().is_some_and(|doing| doing.action.aims);
        if aims && let Some((point, playback)) = self.aim_point().zip(self.playback.as_mut()) {
            playback.aim_at(point);
        }
        self.state.motion.wish = Vec3::ZERO;
        if self.state.doing.is_none() {
            self.state.motion.aim = None;
        }
    }

    fn walk(&mut self) {
        let (rules, warp) = (&self.balance.fighting, self.warp());
        let speed = (self.speed_factor().min(100.0) as f32)
            * match self.state.doing.as_ref().map(|doing| &doing.action) {
                None if self.state.motion.is_sprinting => self.settings.sprint_speed,
                None => self.settings.walk_speed,
                Some(action) if action.kind == Kind::Guard => {
                    self.settings.walk_speed * own_or(action.walk, rules.guard_speed)
                }
                Some(action) => self.settings.walk_speed * action.walk,
            };
        // With no ground to push against, an action neither brakes nor lunges.
        let coasts = self.state.doing.is_some()
            && self.view.physics().is_grounded(self.entity) == Some(false);
        let lunges = !coasts || self.state.kind() == Some(Kind::Roll);
        let travelling = self
            .state
            .doing
            .as_ref()
            .filter(|_| lunges && warp.is_none() && self.stance().in_window("travel"));
        let travel = travelling.map_or(Vec3::ZERO, |doing| self.forward() * doing.action.speed);
        let (real_pace, motion) = (
            self.view.physics().velocity(self.entity).with_y(0.0).length(),
            &mut self.state.motion,
        );
        if !coasts {
            motion.velocity = motion.velocity.move_towards(
                motion.wish * speed,
                own_or(self.settings.acceleration, rules.acceleration) * TICK_SECONDS,
            );
        }
        let push = if motion.knockback.length() < 0.01 {
            motion.knockback
        } else {
            motion.knockback * KNOCKBACK_RATE
        };
        motion.knockback -= push;
        let offset = (motion.velocity + travel) * TICK_SECONDS
            + push
            + warp.filter(|_| lunges).unwrap_or_default();
        // The legs follow what really happens, so they slow down against a wall.
        motion.pace +=
            (real_pace.min(motion.velocity.length()) - motion.pace) * 12.0 * TICK_SECONDS;
        let stride = motion.velocity.clamp_length_max(real_pace);
        motion.stride = motion.stride.lerp(stride, 24.0 * TICK_SECONDS);
        if motion.is_steered {
            self.show_pace();
        }
        if offset != Vec3::ZERO {
            self.commands.moves.push((self.entity, offset));
        }
    }

    /// A graph may have any of these parameters, or none.
    fn show_pace(&mut self) {
        let (Motion { pace, stride, .. }, ahead) = (&self.state.motion, self.forward());
        let paces = [
            ("pace", *pace),
            ("pace_ahead", stride.dot(ahead)),
            ("pace_right", stride.dot(ahead.cross(Vec3::Y))),
        ];
        if let Some(playback) = &mut self.playback {
            for (name, pace) in paces {
                playback.offer_number(name, pace);
            }
        }
    }
}
