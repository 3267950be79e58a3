//! Takes every fighter through a tick.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use riposte_animation::{Playback, StateChange, StateEvent, WindowEvent};
use riposte_physics::Physics;
use riposte_world::{
    Entity, World,
    prefetch::{BATCH, fetch},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Combat, Fighter, Gate, Glance, Needs,
    blades::Targets,
    crowd::{SMALLEST_CROWD, prefetch_gates},
    fighting::{Kept, Stance, prefetch},
    hits::Blow,
};

/// Fewer than this are not worth waking another thread for.
const FIGHTERS_PER_TASK: usize = 128;

/// What a fighter's animator has done in a tick.
#[derive(Default)]
struct Played {
    entered: Vec<Arc<str>>,
    has_opened_hit: bool,
    has_closed_hit: bool,
}

/// Those whose turning may move another fighter, or be moved by one's.
fn carriers_and_carried(world: &World) -> FxHashSet<Entity> {
    let carried = world.with_parents::<&Fighter>();
    carried.into_iter().flat_map(|it| world.lineage(it)).collect()
}

/// Those who may die of their needs, which others would see.
fn needy(world: &World) -> FxHashSet<Entity> {
    world.ecs.query::<Entity>().with::<&Needs>().iter().collect()
}

impl Combat {
    /// Opens each one's gate, as if in turn. `loners` finds those whose turn another's can depend on.
    fn with_gates<R: Send>(
        &mut self,
        (world, physics): (&mut World, &mut Physics),
        fighters: &[Entity],
        loners: fn(&World) -> FxHashSet<Entity>,
        act: impl Fn(&mut Gate) -> Option<R> + Sync,
    ) -> Vec<R> {
        let loners =
            if fighters.len() < SMALLEST_CROWD { FxHashSet::default() } else { loners(world) };
        let mut outcomes = Vec::new();
        for run in fighters.chunk_by(|a, b| !loners.contains(a) && !loners.contains(b)) {
            if self.can_seat(world, run.len()) {
                outcomes.extend(self.seat(
                    (world, physics),
                    run.iter().map(|it| (*it, ())),
                    prefetch_gates,
                    |seat, ()| act(&mut seat.gate().ok()?),
                ));
                continue;
            }
            for batch in run.chunks(BATCH) {
                prefetch(world, batch);
                physics.prefetch(batch);
                outcomes.extend(
                    batch.iter().filter_map(|&it| self.with_gate(world, physics, it, &act)?),
                );
            }
        }
        outcomes
    }

    fn with_every_gate(
        &mut self,
        scene: (&mut World, &mut Physics),
        loners: fn(&World) -> FxHashSet<Entity>,
        act: impl Fn(&mut Gate) + Sync,
    ) {
        self.with_gates(scene, &self.fighters.clone(), loners, |gate| {
            act(gate);
            None::<()>
        });
    }

    /// Starts to fetch what the gates of a batch will read.
    #[doc(hidden)]
    pub fn prefetch(world: &World, batch: &[Entity]) {
        prefetch(world, batch);
    }

    /// Starts what has been asked for, and moves fighters. It comes after [`sync`](Self::sync).
    pub fn before_animation(&mut self, world: &mut World, physics: &mut Physics) {
        self.with_every_gate((world, physics), carriers_and_carried, |gate| {
            gate.state.place_before = gate.place();
            gate.follow_requests();
            gate.update_movement();
            gate.drive_animator();
            gate.count_down();
        });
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
        let (played, kept) = (self.played(world), world.ecs.view_mut::<&Kept>());
        let is_busy = |it: &Entity| {
            kept.get(*it).is_none_or(|it| it.outline.is_swinging) || played.contains_key(it)
        };
        let busy = Vec::from_iter(self.fighters.iter().copied().filter(is_busy));
        let (targets, nothing) = (OnceLock::new(), Played::default());
        // No seat could read the other fighters for them.
        if busy.len() >= SMALLEST_CROWD {
            targets.get_or_init(|| Targets::of(world));
        }
        let strike = |gate: &mut Gate| {
            let played = played.get(&gate.entity).unwrap_or(&nothing);
            played.entered.iter().for_each(|state| gate.note_entry(state));
            match gate.strike(&targets, played.has_opened_hit, played.has_closed_hit) {
                Ok(blows) => (!blows.is_empty()).then_some(Ok(blows)),
                Err(error) => Some(Err(gate.world().blame(gate.entity, error))),
            }
        };
        let found = self.with_gates((world, physics), &busy, |_| FxHashSet::default(), strike);
        found
            .into_iter()
            .filter_map(|it| it.map_err(|error| self.report(error)).ok())
            .flatten()
            .collect()
    }

    /// Charges for the states that were entered, lands blows, and updates stamina and needs.
    pub fn after_physics(&mut self, world: &mut World, physics: &mut Physics) {
        if self.fighters.is_empty() {
            return;
        }
        // All blows are found before any lands, so that neither side of a trade comes first.
        let blows = self.find_blows(world, physics);
        let outcomes: Vec<_> = blows
            .iter()
            .filter_map(|blow| {
                Some((
                    blow,
                    self.with_gate(world, physics, blow.target, |gate| gate.receive(blow))?,
                ))
            })
            .collect();
        for (blow, outcome) in outcomes {
            self.with_gate(world, physics, blow.attacker, |gate| {
                gate.follow_through(blow, outcome)
            });
        }
        self.with_every_gate((world, physics), needy, |gate| {
            gate.end_what_is_over();
            gate.update_stamina();
            gate.update_needs();
        });
    }

    /// What each fighter's gate would give for a glance, right after [`after_physics`](Self::after_physics).
    pub fn glances(&self, world: &World) -> Vec<(Entity, Glance)> {
        let Some((balance, _)) = &self.rules else { return Vec::new() };
        let mut all = world.ecs.query::<(Entity, &Fighter, &Kept, Option<&Playback>)>();
        let (all, places) = (Vec::from_iter(all.iter()), world.places());
        let glance = |&(entity, settings, kept, playback): &(_, &Fighter, &Kept, _)| {
            let stance = Stance { balance, state: kept.state()?, playback };
            Some((entity, stance.glance(&places.of(entity), settings.max_health)))
        };
        let batches = all.par_chunks(BATCH).with_min_len(FIGHTERS_PER_TASK / BATCH).map(|batch| {
            batch.iter().filter_map(|it| it.2.state()).for_each(fetch);
            batch.iter().filter_map(|it| it.3).for_each(fetch);
            batch.iter().filter_map(|it| it.3).for_each(Playback::prefetch_state);
            Vec::from_iter(batch.iter().filter_map(glance))
        });
        batches.collect::<Vec<_>>().concat()
    }
}
