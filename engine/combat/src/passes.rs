//! Takes every fighter through a tick.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use riposte_animation::{StateChange, StateEvent, WindowEvent};
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{Entity, Result, World, fail};
use rustc_hash::FxHashMap;

use crate::{Blow, Combat, Gate, Outcome, props};

/// What a fighter's animator has done in a tick.
#[derive(Default)]
struct Played {
    entered: Vec<Arc<str>>,
    has_opened_hit: bool,
    has_closed_hit: bool,
}

impl Combat {
    fn with_every_gate(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        act: impl Fn(&mut Gate) + Sync,
    ) {
        let everyone = (0..self.roster.entries.len()).map(|index| (index, ()));
        self.run_phase(world, physics, everyone, |gate, ()| {
            act(gate);
            None::<()>
        });
    }

    /// Starts what has been asked for, and moves fighters. It comes after [`sync`](Self::sync).
    pub fn before_animation(&mut self, world: &mut World, physics: &mut Physics) {
        props::despawn_broken(world);
        self.follow_fighters(world);
        self.roster.sort();
        self.with_every_gate(world, physics, |gate| {
            gate.state.place_before = gate.place();
            gate.follow_requests();
            gate.update_movement();
            gate.drive_animator();
            gate.count_down();
        });
        for (&entity, _) in self.roster.entries.iter().filter(|it| it.1.summary.health <= 0.0) {
            physics.lay_down(entity).ok();
        }
        self.first_event = world.events.count();
    }

    fn played(&self, world: &World) -> FxHashMap<Entity, Played> {
        let mut all = FxHashMap::<_, Played>::default();
        for (entity, event) in (self.first_event..)
            .map_while(|index| world.events.get(index))
            .map(|(entity, it)| (entity, it as &dyn Any))
        {
            if let Some(entry) = event
                .downcast_ref::<StateEvent>()
                .filter(|it| it.change == StateChange::Entered && &*it.layer == "base")
            {
                all.entry(entity).or_default().entered.push(entry.state.clone());
            } else if let Some(window) =
                event.downcast_ref::<WindowEvent>().filter(|it| &*it.name == "hit")
            {
                let played = all.entry(entity).or_default();
                *(if window.open {
                    &mut played.has_opened_hit
                } else {
                    &mut played.has_closed_hit
                }) = true;
            }
        }
        all
    }

    /// Charges for the states that were entered, and finds the tick's blows. All are found before any
    /// lands, so that neither side of a trade comes first.
    pub fn find_blows(&mut self, world: &mut World, physics: &mut Physics) -> Vec<Blow> {
        self.follow_fighters(world);
        self.roster.sort();
        if self.roster.entries.is_empty() {
            return Vec::new();
        }
        let (played, nothing, bulk) = (self.played(world), Played::default(), OnceLock::new());
        let mut busy = Vec::new();
        for (index, (entity, fighter)) in self.roster.entries.iter().enumerate() {
            let played = played.get(entity).or(fighter.summary.may_make_blows.then_some(&nothing));
            busy.extend(played.map(|played| (index, played)));
        }
        let found = self.run_phase(world, physics, busy.into_iter(), |gate, played| {
            for state in &played.entered {
                gate.note_entry(state);
            }
            match gate.strike(&bulk, played.has_opened_hit, played.has_closed_hit) {
                Ok(mut blows) => {
                    blows.extend(gate.suffer_effects());
                    (!blows.is_empty()).then_some(Ok(blows))
                }
                Err(error) => Some(Err(gate.view.world().blame(gate.entity, error))),
            }
        });
        let mut blows = Vec::new();
        for outcome in found {
            match outcome {
                Ok(more) => blows.extend(more),
                Err(error) => self.report(error),
            }
        }
        blows
    }

    fn land(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        blows: &mut [Blow],
    ) -> Vec<Outcome> {
        self.follow_fighters(world);
        let receive = |blow: &mut Blow| {
            let fighter = self.open(world, physics, blow.target, |gate| gate.receive(blow));
            fighter.or_else(|| props::receive(world, blow)).unwrap_or(Outcome::Missed)
        };
        let outcomes = Vec::from_iter(blows.iter_mut().map(receive));
        for (blow, &outcome) in blows.iter().zip(&outcomes) {
            if let Some(attacker) = blow.by {
                self.open(world, physics, attacker, |gate| gate.follow_through(blow, outcome));
            }
        }
        outcomes
    }

    /// Lands one blow now.
    pub fn strike(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        assets: &Assets,
        blow: Blow,
    ) -> Result<Outcome> {
        let balance = &self.rules(assets)?.balance;
        if !blow.inflicts.is_empty() {
            balance.effect(&blow.inflicts)?;
        }
        let numbers = [blow.damage, blow.guard_cost, blow.knockback.into()];
        if !numbers.iter().all(|it| (0.0..=1e7).contains(it)) || !blow.direction.is_finite() {
            fail!("a blow's damage, guard cost and knockback are numbers from 0 to 10000000");
        }
        Ok(self.land(world, physics, &mut [blow])[0])
    }

    /// Lands the blows of [`find_blows`](Self::find_blows), and updates stamina and needs.
    pub fn end_tick(&mut self, world: &mut World, physics: &mut Physics, mut blows: Vec<Blow>) {
        self.land(world, physics, &mut blows);
        self.roster.sort();
        self.with_every_gate(world, physics, |gate| {
            gate.end_what_is_over();
            gate.update_stamina();
            gate.update_needs();
        });
    }
}
