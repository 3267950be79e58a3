//! Sight, the memory of it, and the delay before a brain reacts.

use std::{collections::VecDeque, sync::OnceLock};

use riposte_combat::{Glance, Muster};
use riposte_world::{Entity, Event, EventValue, TICK_SECONDS, World};
use rustc_hash::FxHashMap;

use crate::{
    Brain, Scene,
    readings::{LONG_AGO, View},
    surroundings::Surroundings,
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

/// What all brains share for as long as nothing moves, so that each is worked out once.
#[derive(Default)]
pub(crate) struct Survey {
    glances: Vec<(Entity, Glance)>,
    /// Each fighter's place among those.
    places: FxHashMap<Entity, u32>,
    muster: OnceLock<Muster>,
}

impl Survey {
    pub(crate) fn forget(&mut self) {
        self.places.clear();
        self.muster.take();
    }

    /// Starts afresh, once combat has ended a tick.
    pub(crate) fn retake(&mut self, scene: &Scene, is_crowd: bool) {
        self.forget();
        let glances = || scene.combat.glances(scene.world);
        // In a crowd someone always searches, and the other threads would wait for the muster.
        self.glances =
            if is_crowd { rayon::join(|| self.muster(scene.world), glances).1 } else { glances() };
        self.places.extend(self.glances.iter().map(|it| it.0).zip(0..));
    }

    fn muster(&self, world: &World) -> &Muster {
        self.muster.get_or_init(|| Muster::of(world))
    }

    fn glance(&self, scene: &mut dyn Surroundings, entity: Entity) -> Option<Glance> {
        let taken = self.places.get(&entity).map(|it| self.glances[*it as usize].1);
        taken.or_else(|| scene.glance(entity))
    }
}

pub(crate) struct Senses {
    pub(crate) view: View,
    pub(crate) target: Option<Entity>,
    /// In seconds.
    pub(crate) unseen_for: f32,
    /// The target in the latest ticks, the newest first, as far back as the reaction lags.
    history: VecDeque<Glance>,
    /// In ticks.
    lag: usize,
    next_look: u32,
}

impl Default for Senses {
    fn default() -> Self {
        let view = View { since_blocked: LONG_AGO, since_hurt: LONG_AGO, ..View::default() };
        Self { view, target: None, unseen_for: 0.0, history: VecDeque::new(), lag: 0, next_look: 0 }
    }
}

impl Senses {
    pub(crate) fn prefetch(&self) {
        let ends = [self.history.front(), self.history.iter().nth_back(1)];
        ends.into_iter().flatten().for_each(riposte_world::prefetch::fetch);
    }

    /// Its target, if it knows of a place for that.
    pub(crate) fn placed_target(&self) -> Option<Entity> {
        self.target.filter(|_| self.view.target.is_some())
    }

    pub(crate) fn set_target(
        &mut self,
        scene: &mut dyn Surroundings,
        entity: Entity,
        target: Option<Entity>,
    ) {
        let old = std::mem::replace(&mut self.target, target);
        if old != target {
            (self.view.target, self.view.sees) = (None, false);
            self.history.clear();
            for (target, is_found) in [(old, false), (target, true)] {
                target
                    .into_iter()
                    .for_each(|target| scene.events().send(entity, Sighting { target, is_found }));
            }
        }
    }

    /// Tells it where a fighter is now, whether or not it can see there.
    pub(crate) fn alert(&mut self, scene: &mut dyn Surroundings, entity: Entity, target: Entity) {
        if let Some(glance) = scene.glance(target).filter(|_| target != entity) {
            self.set_target(scene, entity, Some(target));
            if !self.view.sees {
                (self.view.target, self.unseen_for) = (Some(glance.remembered()), 0.0);
            }
        }
    }

    /// It keeps to a living target for as long as that is in sight.
    pub(crate) fn look(
        &mut self,
        scene: &mut dyn Surroundings,
        entity: Entity,
        brain: &Brain,
        survey: &Survey,
    ) {
        let (own, known, only) =
            (self.view.own, self.target, brain.target.as_ref().map(|it| scene.world().entity(it)));
        let is_in_view = |scene: &mut dyn Surroundings, it: Entity| {
            let (way, half) =
                (scene.position(it) - own.position, brain.field_of_view.to_radians() / 2.0);
            let is_ahead =
                || own.forward.dot(way.with_y(0.0).normalize_or(own.forward)) >= half.cos() - 1e-4;
            way.length() <= brain.sight
                && (Some(it) == known || way.length() <= EARSHOT || is_ahead())
                && scene.gate(entity).is_ok_and(|gate| {
                    (Some(it) == known || gate.is_hostile_to(it)) && gate.sees(it)
                })
        };
        let is_allowed = |it: &Entity| *it != entity && only.is_none_or(|only| only == Some(*it));
        let mut seen = known.filter(|it| is_allowed(it) && is_in_view(scene, *it));
        if seen.is_none() || self.view.foe().health <= 0.0 {
            let near = only
                .is_none()
                .then(|| survey.muster(scene.world()).nearest(own.position, brain.sight));
            let others = near.into_iter().flatten().chain(only.flatten());
            let mut others = others.filter(|it| is_allowed(it) && Some(*it) != known);
            seen = others.find(|it| is_in_view(scene, *it)).or(seen);
        }
        self.set_target(scene, entity, seen.or(known.filter(is_allowed)));
        self.view.target = self.view.target.or_else(|| Some(scene.glance(seen?)?.remembered()));
        (self.view.sees, self.next_look) = (seen.is_some(), LOOK_EVERY);
    }

    /// Takes in a tick. `draw_lag` gives a reaction time in ticks, anew for each of the target's attacks.
    pub(crate) fn update(
        &mut self,
        scene: &mut dyn Surroundings,
        entity: Entity,
        brain: &Brain,
        survey: &Survey,
        draw_lag: impl FnOnce() -> usize,
    ) {
        let view = &mut self.view;
        (view.own, view.reach) = (survey.glance(scene, entity).unwrap_or_default(), brain.reach);
        for since in [&mut view.since_blocked, &mut view.since_hurt] {
            *since = (*since + TICK_SECONDS).min(LONG_AGO);
        }
        self.next_look = self.next_look.saturating_sub(1);
        if self.next_look == 0 {
            self.look(scene, entity, brain, survey);
        }
        let now = self.target.and_then(|it| survey.glance(scene, it));
        match now.filter(|_| self.view.sees) {
            Some(now) => self.perceive(now, draw_lag),
            None => {
                self.history.clear();
                self.view.target = self.view.target.map(Glance::remembered);
                self.unseen_for += TICK_SECONDS;
            }
        }
        if now.is_none() || self.unseen_for > brain.memory {
            self.set_target(scene, entity, None);
        }
    }

    /// People follow a movement as it goes, and are late only in telling what it is.
    fn perceive(&mut self, now: Glance, draw_lag: impl FnOnce() -> usize) {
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
    }
}
