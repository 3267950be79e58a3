//! Keeps a mind for each brain, and has it sense.

use std::{collections::BTreeMap, hash::Hasher, sync::Arc};

use indexmap::IndexMap;
use rayon::prelude::*;
use riposte_combat::{CombatEvent, Fighter, Happening};
use riposte_navigation::{Navigation, Navmesh};
use riposte_world::{ChangeCursor, Entity, Error, Events, System, World, hecs::Or};
use rustc_hash::FxBuildHasher;

use crate::{
    AiContext, Brain, Memory, Outcome,
    agent::Agent,
    brain::Thinker,
    mind::Mind,
    walking::{Claim, Ways},
};

/// Fewer than this are not worth waking another thread for.
const MINDS_PER_TASK: usize = 32;

/// What brains run in. A leaf in Lua can reach all of it, so nothing stays borrowed between leaves.
pub trait Host {
    /// Lends the brains and what they act on.
    fn with<R>(&mut self, act: impl FnOnce(&mut Ai, &mut AiContext) -> R) -> R;
    /// Runs a leaf's function for an entity. `is_new` is false while the leaf goes on running.
    fn call(&mut self, script: &str, function: &str, entity: Entity, is_new: bool) -> Outcome;
}

/// The state of all brains, and the navmesh that they walk on.
#[derive(Clone, Default)]
pub struct Ai {
    /// Decides the random choices of brains that start from now on.
    pub seed: u64,
    /// Oldest first.
    pub(crate) minds: IndexMap<Entity, Mind, FxBuildHasher>,
    /// Brains' files, as of `generation`.
    thinkers: BTreeMap<Arc<str>, Option<Thinker>>,
    /// Of the assets.
    generation: u64,
    pub(crate) navigation: Navigation,
    /// As of the start of the tick.
    pub(crate) claims: Vec<Claim>,
    /// In ticks.
    pub(crate) since_steps: u32,
    cursor: ChangeCursor,
    problems: Vec<Error>,
}

impl Ai {
    /// What has gone wrong since the last call.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    /// Follows the `brain` and `navmesh` components, and their files.
    pub fn sync(&mut self, context: &mut AiContext) {
        let (world, generation) = (&*context.world, context.assets.generation());
        let is_stale = std::mem::replace(&mut self.generation, generation) != generation;
        if is_stale {
            self.thinkers.clear();
        }
        let changed = world.ecs.changed::<(&Brain, &Fighter, &Navmesh)>(&mut self.cursor);
        let changed = changed.filter(|_| !is_stale).unwrap_or_else(|| {
            let mut all = world.in_order::<Or<&Brain, &Navmesh>>();
            all.extend(self.minds.keys().copied().chain(self.navigation.entity()));
            world.ecs.sort_by_age(&mut all);
            all
        });
        if changed.is_empty() {
            return;
        }
        self.problems.extend(self.navigation.sync(world, context.physics).err());
        let has_gone = |&entity: &Entity| !world.ecs.satisfies::<&Brain>(entity);
        if changed.iter().any(|it| self.minds.contains_key(it) && has_gone(it)) {
            for (entity, mut mind) in
                Vec::from_iter(self.minds.extract_if(.., |it, _| has_gone(it)))
            {
                // With no orders, it lets go of what it holds.
                mind.brain.enabled = false;
                let ways = Ways { navigation: &self.navigation, claims: &[] };
                context
                    .with_gate(entity, |gate| Agent { mind: &mut mind, gate, ways }.carry_out())
                    .ok();
            }
        }
        let known = self.minds.len();
        for entity in changed {
            self.follow_brain(context, entity, is_stale);
        }
        if !self.minds[known.saturating_sub(1)..].values().is_sorted_by_key(|mind| mind.age) {
            self.minds.sort_by_key(|_, mind| mind.age);
        }
    }

    /// Has the navmeshes follow the world, and each walker find its own. Call it once a tick.
    pub(crate) fn follow_ground(&mut self, context: &mut AiContext) {
        for (&entity, mind) in self.minds.iter().filter(|it| it.1.brain.enabled) {
            if let Some(profile) =
                mind.walker.profile.as_ref().filter(|it| self.navigation.is_open(it))
            {
                let position = context.world.world_transform(entity).translation.into();
                self.navigation
                    .keep_near(profile, [position].into_iter().chain(mind.walker.corners()));
            }
        }
        self.problems.extend(self.navigation.update(context.world, context.physics).err());
        self.prepare_navmeshes(context);
        self.claims = self.minds.values().filter_map(Mind::claim).collect();
    }

    /// Bakes the navmesh for each size of walker that has none yet.
    pub fn prepare_navmeshes(&mut self, context: &AiContext) {
        for (&entity, mind) in self.minds.iter_mut().filter(|it| it.1.brain.enabled) {
            mind.walker.profile =
                self.navigation.profile(context.world, context.physics, Some(entity));
            if let Some(profile) = mind.walker.profile {
                self.problems
                    .extend(self.navigation.prepare(context.world, context.physics, profile).err());
            }
        }
    }

    fn follow_brain(&mut self, context: &mut AiContext, entity: Entity, is_stale: bool) {
        let (world, assets) = (&*context.world, context.assets);
        let Ok(brain) = world.ecs.get::<&Brain>(entity).map(|brain| Brain::clone(&brain)) else {
            return;
        };
        let old_file = self.minds.get(&entity).map(|mind| mind.brain.file.clone());
        let mind = self.minds.entry(entity).or_insert_with(|| {
            let id = world.id(entity).map(|id| id.as_str().to_owned()).unwrap_or_default();
            let seed = xxhash_rust::xxh3::xxh3_64_with_seed(id.as_bytes(), self.seed);
            Mind::new(brain.clone(), world.age(entity), seed)
        });
        let has_new_file = old_file.as_ref() != Some(&brain.file);
        if is_stale || has_new_file {
            let load = || {
                let thinker = (!brain.file.is_empty()).then(|| Thinker::of(assets, &brain.file))?;
                thinker.map_err(|error| self.problems.push(world.blame(entity, error))).ok()
            };
            let thinker = self.thinkers.entry(brain.file.clone()).or_insert_with(load).clone();
            // A broken edit leaves the last version that worked.
            if thinker.is_some() || has_new_file {
                mind.adopt(thinker);
            }
        }
        (mind.brain, mind.has_fighter) = (brain, world.ecs.satisfies::<&Fighter>(entity));
        if old_file.is_none() {
            context.observe(|observer, events| mind.sense(entity, observer, events));
        }
    }

    /// It stops until a file is edited, as a script does.
    pub(crate) fn stop(&mut self, world: &World, entity: Entity, error: Error) {
        if self.minds.get_mut(&entity).and_then(|it| it.thinker.take()).is_some() {
            self.problems.push(world.blame(entity, error.within("brain")));
        }
    }

    /// Has each brain take in the tick. None acts before all have, so none is a step ahead.
    pub fn sense(&mut self, context: &mut AiContext) {
        self.problems.extend(crate::phases::follow_all(context));
        if self.minds.is_empty() {
            return;
        }
        context.observe(|observer, events| {
            observer.perceive_all();
            let observer = &*observer;
            for (entity, event) in observer.view.world().events.of::<CombatEvent>() {
                if matches!(event.what, Happening::Hurt | Happening::Blocked)
                    && let Some(mind) = self.minds.get_mut(&entity).filter(|it| it.brain.enabled)
                {
                    mind.senses.feel(entity, event, &observer.view, events);
                }
            }
            let mut minds = Vec::from_iter(&mut self.minds);
            let sense = |minds: &mut [(&Entity, &mut Mind)]| {
                let mut events = Events::default();
                for (entity, mind) in minds {
                    mind.sense(**entity, observer, &mut events);
                }
                events
            };
            for more in minds.par_chunks_mut(MINDS_PER_TASK).map(sense).collect::<Vec<_>>() {
                events.append(more);
            }
        });
        self.pass_on_sightings(context);
        self.listen(context);
    }
}

impl System for Ai {
    const NAME: &str = "brains";

    type Saved = Memory;

    fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        hasher.write_u64(self.seed);
        self.navigation.hash_progress(hasher);
        for mind in self.minds.values() {
            mind.hash(world, hasher);
        }
    }

    fn save(&self, world: &World, entity: Entity) -> Option<Memory> {
        self.minds.get(&entity).map(|mind| mind.memory(world))
    }

    fn reset(&mut self) {
        (self.minds, self.navigation, self.claims, self.cursor) = Default::default();
    }
}
