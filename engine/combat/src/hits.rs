//! What a blow that lands comes to.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use riposte_world::{Entity, Result};

use crate::{
    Gate, Happening, Stat,
    balance::{Action, Kind},
    blades::{Body, largest_body},
    fighting::FighterState,
    ticks,
};

pub(crate) struct Blow {
    pub(crate) attacker: Entity,
    pub(crate) target: Entity,
    action: Arc<Action>,
    damage: f64,
    guard_cost: f64,
    knockback: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Missed,
    Parried,
    Blocked,
    Hit(f64),
}

impl FighterState {
    /// Whether [`Gate::strike`] has anything to do in a tick in which no `hit` window has opened.
    pub(crate) fn is_swinging(&self) -> bool {
        !self.trail.is_empty() || self.doing.as_ref().is_some_and(|it| it.has_swung)
    }
}

impl Gate<'_> {
    /// The blows of this tick. `has_opened` and `has_closed` say what a `hit` window has done in it.
    /// `bulk` is for the phase's [`largest_body`].
    pub(crate) fn strike(
        &mut self,
        bulk: &OnceLock<f32>,
        has_opened: bool,
        has_closed: bool,
    ) -> Result<Vec<Blow>> {
        self.state.trail.clear();
        let is_open = self.stance().in_window("hit");
        let Some(doing) =
            self.state.doing.as_mut().filter(|it| it.has_begun && it.action.kind != Kind::Reaction)
        else {
            return Ok(Vec::new());
        };
        if has_opened {
            (doing.struck, doing.has_swung) = (Vec::new(), true);
        }
        // A window that closed as this action began was the last one's.
        if !(doing.has_swung && (is_open || has_opened || has_closed)) {
            return Ok(Vec::new());
        }
        let (action, struck, bare) =
            (doing.action.clone(), doing.struck.clone(), &self.balance.bare_hands);
        let [damage, guard_cost, knockback, radius] =
            match self.weapon().filter(|_| action.joint.is_empty()) {
                Some((_, kind)) => [kind.damage, kind.guard_cost, kind.knockback, kind.radius],
                None => [bare.damage, bare.guard_cost, bare.knockback, bare.radius],
            };
        self.state.trail = self.sweep(&action)?;
        let is_fair_game = |it: Entity| {
            self.is_hostile_to(it) || (self.balance.fighting.friendly_fire && it != self.entity)
        };
        let (trail, radius) = (&self.state.trail, radius as f32);
        let reach = radius + bulk.get_or_init(|| largest_body(self.view));
        let mut met =
            self.fighters_near(trail, reach, |it| !struck.contains(&it) && is_fair_game(it));
        met.retain(|&it| Body::of(self.view, it).meets(trail, radius) && self.sees(it));
        let blow = |target| Blow {
            attacker: self.entity,
            target,
            action: action.clone(),
            damage: damage * action.damage * self.modifier(Stat::Damage),
            guard_cost: guard_cost * action.guard_cost,
            knockback: self.way_to(target).normalize_or(self.forward())
                * (knockback * action.knockback).min(100.0) as f32,
        };
        let blows: Vec<_> = met.iter().copied().map(blow).collect();
        if let Some(doing) = &mut self.state.doing {
            doing.struck.extend(met);
        }
        Ok(blows)
    }

    fn stagger(&mut self, reaction: &str, cause: &str, by: Entity) {
        if self.state.is_alive() {
            self.send(Happening::Staggered.of(&reaction.into()).because(cause).with(by));
            self.react(reaction, cause);
        }
    }

    fn freeze(&mut self) {
        self.state.hit_stop = ticks(self.balance.fighting.hit_stop);
    }

    pub(crate) fn receive(&mut self, blow: &Blow) -> Outcome {
        let (Blow { attacker, action, .. }, rules) = (blow, &self.balance.fighting);
        let tell = |what: Happening| what.of(&action.name).with(*attacker);
        let faces_it = self.way_to(*attacker).try_normalize().is_none_or(|way| {
            libm::acosf(self.forward().dot(way).clamp(-1.0, 1.0)).to_degrees()
                <= rules.guard_arc / 2.0 + 1e-3
        });
        if !self.state.is_alive() {
            return Outcome::Missed;
        } else if self.stance().is_invulnerable() {
            self.send(tell(Happening::Dodged));
            return Outcome::Missed;
        }
        self.freeze();
        if faces_it && action.can_be_parried && self.stance().in_window("parry") {
            self.state.riposte = Some((ticks(rules.riposte_time), *attacker));
            self.send(tell(Happening::Parried));
            return Outcome::Parried;
        }
        if faces_it && action.can_be_blocked && self.state.is_guarding() {
            self.send(tell(Happening::Blocked));
            self.take_stamina(blow.guard_cost, &"block".into());
            self.state.motion.knockback = blow.knockback * rules.guard_knockback;
            self.wound(blow.damage * rules.guard_damage, &action.name, Some(*attacker));
            if !self.has_stamina() && self.state.is_alive() {
                self.send(tell(Happening::GuardBroken));
                self.stagger("reel", "guard broken", *attacker);
            }
            return Outcome::Blocked;
        }
        let lost = self.wound(blow.damage, &action.name, Some(*attacker));
        if lost >= self.settings.poise {
            self.state.motion.knockback = blow.knockback;
            self.stagger("stagger", "hit", *attacker);
        }
        Outcome::Hit(lost)
    }

    pub(crate) fn follow_through(&mut self, blow: &Blow, outcome: Outcome) {
        match outcome {
            Outcome::Missed => return,
            Outcome::Blocked => {}
            Outcome::Parried => self.stagger("reel", "parried", blow.target),
            Outcome::Hit(lost) => {
                self.send(Happening::Hit.of(&blow.action.name).amount(lost).with(blow.target))
            }
        }
        self.freeze();
    }
}
