//! Sight, the memory of it, and the delay before a brain reacts.

use std::{collections::VecDeque, hash::Hasher};

use glam::Vec3;
use riposte_combat::{CombatEvent, CombatView, Happening, Observer, Percept};
use riposte_world::{Entity, Event, EventValue, Events, TICK_SECONDS, World};

use crate::{
    Brain,
    hashing::{hash_numbers, hash_percept},
    readings::{LONG_AGO, View},
    suspicion::Suspicion,
};

/// In ticks.
const LOOK_EVERY: u32 = 6;
/// Nearer than this, in metres, a foe is noticed in any direction.
const EARSHOT: f32 = 2.0;

/// A brain has come to know of a target, or has given it up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// The other fighter.
    pub target: Entity,
    /// Whether it was found.
    pub is_found: bool,
}

impl Event for Sighting {
    fn name(&self) -> &str {
        if self.is_found { "target_found" } else { "target_lost" }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("target", EventValue::Entity(self.target))]
    }
}

#[derive(Clone)]
pub(crate) struct Senses {
    pub(crate) view: View,
    pub(crate) target: Option<Entity>,
    /// In seconds.
    pub(crate) unseen_for: f32,
    pub(crate) suspicion: Suspicion,
    /// The target in the latest ticks, the newest first, as far back as the reaction lags.
    history: VecDeque<Percept>,
    /// In ticks.
    lag: usize,
    next_look: u32,
}

impl Default for Senses {
    fn default() -> Self {
        let view = View { since_blocked: LONG_AGO, since_hurt: LONG_AGO, ..View::default() };
        Self {
            view,
            target: None,
            unseen_for: 0.0,
            suspicion: Suspicion::default(),
            history: VecDeque::new(),
            lag: 0,
            next_look: 0,
        }
    }
}

impl Senses {
    pub(crate) fn set_target(
        &mut self,
        entity: Entity,
        target: Option<Entity>,
        events: &mut Events,
    ) {
        let old = std::mem::replace(&mut self.target, target);
        if old != target {
            (self.view.target, self.view.sees) = (None, false);
            self.history.clear();
            for (target, is_found) in [(old, false), (target, true)] {
                if let Some(target) = target {
                    events.send(entity, Sighting { target, is_found });
                }
            }
        }
    }

    /// Tells it where a fighter is now, whether or not it can see there.
    pub(crate) fn alert(
        &mut self,
        entity: Entity,
        target: Entity,
        fighters: &CombatView,
        events: &mut Events,
    ) {
        if let Some(remembered_percept) =
            fighters.remembered_percept(target).filter(|_| target != entity)
        {
            self.set_target(entity, Some(target), events);
            if !self.view.sees {
                (self.view.target, self.unseen_for) = (Some(remembered_percept), 0.0);
            }
        }
    }

    /// Takes in a blow that has hurt it, or that it has blocked.
    pub(crate) fn feel(
        &mut self,
        entity: Entity,
        blow: &CombatEvent,
        fighters: &CombatView,
        events: &mut Events,
    ) {
        match blow.what {
            Happening::Hurt => self.view.since_hurt = 0.0,
            _ => self.view.since_blocked = 0.0,
        }
        if let Some(attacker) = blow.other.filter(|_| !self.view.sees) {
            self.alert(entity, attacker, fighters, events);
        }
    }

    /// The nearest foe in sight, besides its target. `only` is the one that its brain looks for.
    fn find_foe(
        &self,
        entity: Entity,
        brain: &Brain,
        only: Option<Entity>,
        fighters: &CombatView,
    ) -> Option<Entity> {
        let own = &self.view.own;
        let widest = libm::cosf(brain.field_of_view.to_radians() / 2.0) - 1e-4;
        let is_noticed = |other: Entity, position: Vec3| {
            let way = position - own.position;
            let is_ahead = || own.forward.dot(way.with_y(0.0).normalize_or(own.forward)) >= widest;
            Some(other) != self.target
                && way.length() <= brain.sight
                && (way.length() <= EARSHOT || is_ahead())
                && fighters.is_hostile(entity, other)
        };
        let is_in_sight = |other| fighters.sees(entity, other);
        match only {
            Some(only) => {
                (is_noticed(only, fighters.position(only)) && is_in_sight(only)).then_some(only)
            }
            None => fighters.nearest(own.position, brain.sight, is_noticed, is_in_sight),
        }
    }

    /// It keeps to a living target for as long as that is in sight.
    pub(crate) fn look(
        &mut self,
        entity: Entity,
        brain: &Brain,
        fighters: &CombatView,
        events: &mut Events,
    ) {
        let only =
            brain.target.as_ref().map(|id| fighters.world().entity(id).unwrap_or(Entity::DANGLING));
        let known = self.target.filter(|&target| only.is_none_or(|only| only == target));
        let mut seen = known.filter(|&target| {
            fighters.position(target).distance(self.view.own.position) <= brain.sight
                && fighters.sees(entity, target)
        });
        if seen.is_none() || self.view.foe().health <= 0.0 {
            let found = self.find_foe(entity, brain, only, fighters);
            let place = found.filter(|_| known.is_none()).map(|foe| fighters.position(foe));
            let is_sure = self
                .suspicion
                .glimpse(place.map(|it| (it, it.distance(self.view.own.position))), brain);
            seen = found.filter(|_| is_sure).or(seen);
        }
        self.set_target(entity, seen.or(known), events);
        self.view.target = self.view.target.or_else(|| fighters.remembered_percept(seen?));
        (self.view.sees, self.next_look) = (seen.is_some(), LOOK_EVERY);
    }

    /// Takes in a tick. `draw_lag` gives a reaction time in ticks, anew for each of the target's attacks.
    pub(crate) fn update(
        &mut self,
        entity: Entity,
        brain: &Brain,
        observer: &Observer,
        events: &mut Events,
        draw_lag: impl FnOnce() -> usize,
    ) {
        let (view, own) = (&mut self.view, observer.percept(entity));
        (view.own, view.reach) = (own.unwrap_or_default(), brain.reach);
        for since in [&mut view.since_blocked, &mut view.since_hurt] {
            *since = (*since + TICK_SECONDS).min(LONG_AGO);
        }
        self.next_look = self.next_look.saturating_sub(1);
        if own.is_none() {
            self.view.sees = false;
        } else if self.next_look == 0 {
            self.look(entity, brain, &observer.view, events);
        }
        let now = self.target.and_then(|it| observer.percept(it));
        match now.filter(|_| self.view.sees) {
            Some(now) => self.perceive(now, draw_lag),
            None => {
                self.history.clear();
                self.view.target = self.view.target.map(Percept::remembered);
                self.unseen_for += TICK_SECONDS;
            }
        }
        if now.is_none() || self.unseen_for > brain.memory {
            self.set_target(entity, None, events);
        }
        self.suspicion.update(self.target.is_some(), brain);
    }

    /// People follow a movement as it goes, and are late only in telling what it is.
    fn perceive(&mut self, now: Percept, draw_lag: impl FnOnce() -> usize) {
        let is_calm = || self.history.iter().all(|it| !it.is_attacking);
        if self.history.is_empty() || (now.is_attacking && is_calm()) {
            self.lag = draw_lag();
        }
        self.history.push_front(now);
        self.history.truncate(self.lag + 1);
        let mut perceived =
            self.history.get(self.lag).copied().unwrap_or_else(|| match self.history.back() {
                Some(oldest) if !oldest.is_attacking => *oldest,
                _ => now.remembered(),
            });
        (perceived.position, perceived.health) = (now.position, now.health);
        (self.view.target, self.unseen_for) = (Some(perceived), 0.0);
        let is_idle = perceived.action_time == 0.0;
        self.view.target_idle_time =
            if is_idle { (self.view.target_idle_time + TICK_SECONDS).min(LONG_AGO) } else { 0.0 };
    }

    /// For when its reaction time has changed.
    pub(crate) fn redraw_lag(&mut self) {
        self.history.clear();
    }

    /// From 0 to 1, which it is while it has a target.
    pub(crate) fn suspects(&self) -> f32 {
        if self.target.is_some() { 1.0 } else { self.suspicion.level }
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        let Self { view, target, unseen_for, suspicion, history, lag, next_look } = self;
        if *suspicion != Suspicion::default() {
            hash_numbers(suspicion.numbers(), hasher);
        }
        hasher.write(&[target.is_some(), view.target.is_some(), view.sees].map(u8::from));
        hasher.write_u64(target.map_or(0, |target| world.age(target)));
        hash_numbers(
            [view.reach, view.since_blocked, view.since_hurt, view.target_idle_time, *unseen_for],
            hasher,
        );
        for count in [history.len() as u32, *lag as u32, *next_look] {
            hasher.write_u32(count);
        }
        for percept in [&view.own].into_iter().chain(&view.target).chain(history) {
            hash_percept(percept, hasher);
        }
    }
}
