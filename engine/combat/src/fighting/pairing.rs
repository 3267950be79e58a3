//! Actions that involve a second fighter: those that warp to one, and those that both play.

use std::sync::Arc;

use glam::Vec3;
use riposte_animation::WarpLeft;
use riposte_world::{Entity, TICK_SECONDS};

use super::{FighterState, Gate, movement::forward_of};
use crate::{
    Happening,
    balance::{Action, Kind},
    bodies::LEAP,
    grid::GridEntry,
};

/// How long a pair takes to get into place, in seconds.
const ALIGNING: f32 = 0.15;
/// The cosine of the angle within which a foe that it is not locked on to is ahead.
const AHEAD: f32 = 0.5;

/// A paired action that has started, and whose victim has yet to be told.
pub(crate) struct Seizure {
    pub(crate) by: Entity,
    pub(crate) victim: Entity,
    action: Arc<Action>,
    /// From the attacker to the victim.
    direction: Vec3,
}

impl FighterState {
    /// The other one in its paired action.
    pub(crate) fn partner(&self) -> Option<Entity> {
        let doing = self.doing.as_ref()?;
        doing
            .other
            .filter(|_| doing.action.kind == Kind::Reaction || !doing.action.victim.is_empty())
    }
}

impl Gate<'_> {
    /// How far apart the two stand when their bodies touch.
    fn girths_with(&self, other: Entity) -> f32 {
        self.view.size_of(self.entity).0 + self.view.size_of(other).0
    }

    /// Its target or else the nearest foe ahead, if that is on its floor and its body within a range.
    fn foe_within(
        &self,
        range: f32,
        ahead: Vec3,
        fits: impl Fn(Entity, Vec3) -> bool,
    ) -> Option<Entity> {
        let (position, height) = (self.position(), self.view.size_of(self.entity).1);
        let cost = |other: &GridEntry| {
            let (way, rise) =
                ((other.position - position).with_y(0.0), other.position.y - position.y);
            let is_wanted = match self.state.lock {
                Some(target) => target == other.entity,
                None => ahead.dot(way.normalize_or(ahead)) >= AHEAD,
            };
            (is_wanted
                && self.is_hostile_to(other.entity)
                && rise.abs() < height / 2.0
                && way.length() <= range + self.girths_with(other.entity)
                && fits(other.entity, way.normalize_or(ahead)))
            .then_some(way.length())
        };
        // No body that can be walked up to is wider than this.
        self.view.search(position, range + 10.0, cost, |other| self.sees(other))
    }

    /// Whom an action would be paired with, or warp to.
    pub(super) fn other_for(&self, action: &Action, direction: Option<Vec3>) -> Option<Entity> {
        let (rules, ahead) = (&self.balance.fighting, direction.unwrap_or_else(|| self.forward()));
        if action.victim.is_empty() {
            return (action.warp > 0.0)
                .then(|| self.foe_within(action.warp + action.gap, ahead, |_, _| true))?;
        }
        let back = libm::cosf(rules.back_arc.to_radians() / 2.0);
        let bit = self.balance.victims.iter().position(|it| *it == action.victim)?;
        self.foe_within(rules.pair_range, ahead, |other, way| {
            self.view.roster.get(other).is_some_and(|it| it.summary.refusals & (1 << bit) == 0)
                && (!action.from_behind || forward_of(&self.view.place_of(other)).dot(way) >= back)
        })
    }

    pub(crate) fn seizure(&self) -> Option<Seizure> {
        let doing =
            self.state.doing.as_ref().filter(|it| it.age == 0 && !it.action.victim.is_empty())?;
        let (victim, direction) = doing.other.zip(doing.direction)?;
        Some(Seizure { by: self.entity, victim, action: doing.action.clone(), direction })
    }

    /// One whose own paired action has only just started can still be seized.
    fn would_play(&self, reaction: &str) -> bool {
        let is_free = match self.state.partner() {
            Some(_) => self.seizure().is_some(),
            None => !(self.is_limp() || self.is_climbing() || self.stance().is_invulnerable()),
        };
        is_free
            && self.settings.can_be_seized
            && self.state.is_alive()
            && self.stance().follower(reaction).is_some()
    }

    pub(super) fn refusals(&self) -> u64 {
        let victims = self.balance.victims.iter().zip(0..);
        victims.fold(0, |bits, (reaction, bit)| bits | u64::from(!self.would_play(reaction)) << bit)
    }

    /// Returns whether it plays along.
    pub(crate) fn be_seized(&mut self, Seizure { by, action, direction, .. }: &Seizure) -> bool {
        if !self.would_play(&action.victim) {
            return false;
        }
        self.send(
            Happening::Staggered.of(&action.victim.as_str().into()).because(&action.name).with(*by),
        );
        self.react(&action.victim, &action.name);
        if let Some(doing) = &mut self.state.doing {
            doing.other = Some(*by);
            doing.direction = Some(if action.from_behind { *direction } else { -*direction });
        }
        (self.state.motion.velocity, self.state.motion.knockback, self.state.hit_stop) =
            Default::default();
        self.drive_animator();
        true
    }

    /// Falls back on what was asked for, once its victim has turned out not to play along.
    pub(crate) fn do_without_victim(&mut self) {
        let Some(doing) = self.state.doing.clone() else { return };
        self.end_step("no victim");
        let (stance, root) = (self.stance(), doing.root.clone());
        let usual = stance.own(&root).clone();
        if usual.victim.is_empty() && stance.objection(&usual, &root).is_ok() {
            self.start(usual, root, doing.direction);
            self.drive_animator();
        }
    }

    /// Whether the other one has left their paired action before its blow, or has been teleported.
    pub(super) fn has_lost_partner(&self) -> bool {
        let is_with_it = |other| {
            self.view.roster.get(other).and_then(|it| it.summary.partner) == Some(self.entity)
        };
        let is_far = |other| {
            self.way_to(other).length()
                > self.girths_with(other) + self.balance.fighting.pair_range + LEAP
        };
        self.state.doing.as_ref().is_some_and(|doing| !doing.has_swung)
            && self.state.partner().is_some_and(|other| !is_with_it(other) || is_far(other))
    }

    /// The tick's move towards the other fighter, in place of its action's own travel.
    pub(super) fn warp(&mut self) -> Option<Vec3> {
        let doing = self.state.doing.as_ref().filter(|it| it.action.kind != Kind::Reaction)?;
        let other = doing.other.filter(|&other| self.view.is_alive(other))?;
        let (way, apart) = (self.way_to(other), self.girths_with(other) + doing.action.gap);
        if self.state.partner().is_some() {
            let left =
                Some(ALIGNING - doing.age as f32 * TICK_SECONDS).filter(|left| *left > 0.0)?;
            return Some(WarpLeft::evenly(left).correction(way - doing.direction? * apart))
                .filter(|_| way.length() < LEAP);
        }
        let playback = self.playback.as_deref().filter(|_| self.stance().is_in_its_state())?;
        let left = playback.warp_left(&self.place())?;
        let wanted = left.correction(way.normalize_or_zero() * (way.length() - apart).max(0.0));
        let step =
            wanted.clamp_length_max((doing.action.warp - doing.warped).max(0.0) * left.share);
        self.state.doing.as_mut()?.warped += step.length();
        Some(step)
    }
}
