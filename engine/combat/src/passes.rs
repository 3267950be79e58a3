//! Takes every fighter through a tick.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use riposte_animation::{StateChange, StateEvent, WindowEvent};
use riposte_physics::Physics;
use riposte_world::{Entity, World};
use rustc_hash::FxHashMap;

use crate::{Combat, Gate, hits::Blow};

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

    fn find_blows(&mut self, world: &mut World, physics: &mut Physics) -> Vec<Blow> {
        let (played, nothing, bulk) = (self.played(world), Played::default(), OnceLock::new());
        let mut busy = Vec::new();
        for (index, (entity, fighter)) in self.roster.entries.iter().enumerate() {
            let played = played.get(entity).or(fighter.summary.is_swinging.then_some(&nothing));
            busy.extend(played.map(|played| (index, played)));
        }
        let found = self.run_phase(world, physics, busy.into_iter(), |gate, played| {
            for state in &played.entered {
                gate.note_entry(state);
            }
            match gate.strike(&bulk, played.has_opened_hit, played.has_closed_hit) {
                Ok(blows) => (!blows.is_empty()).then_some(Ok(blows)),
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

    /// Charges for the states that were entered, lands blows, and updates stamina and needs.
    pub fn after_physics(&mut self, world: &mut World, physics: &mut Physics) {
        self.follow_fighters(world);
        self.roster.sort();
        if self.roster.entries.is_empty() {
            return;
        }
        // All blows are found before any lands, so that neither side of a trade comes first.
        let blows = self.find_blows(world, physics);
        let outcomes: Vec<_> = blows
            .iter()
            .filter_map(|blow| {
                Some((blow, self.open(world, physics, blow.target, |gate| gate.receive(blow))?))
            })
            .collect();
        for (blow, outcome) in outcomes {
            self.open(world, physics, blow.attacker, |gate| gate.follow_through(blow, outcome));
        }
        self.with_every_gate(world, physics, |gate| {
            gate.end_what_is_over();
            gate.update_stamina();
            gate.update_needs();
        });
    }
}
