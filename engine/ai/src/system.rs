//! Keeps a mind for each brain, and has it sense.

use std::{collections::BTreeMap, sync::Arc};

use indexmap::IndexMap;
use riposte_combat::{CombatEvent, Fighter, Happening, Seat};
use riposte_world::{Entity, Error, Result, World};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Brain, Outcome, Scene, agent::Agent, brain::Thinker, mind::Mind, senses::Survey};

/// What brains run in. A leaf in Lua can reach all of it, so nothing stays borrowed between leaves.
pub trait Host {
    /// Lends the brains and what they act on.
    fn with<R>(&mut self, act: impl FnOnce(&mut Ai, &mut Scene) -> R) -> R;
    /// Runs a leaf's function for an entity. `is_new` is false while the leaf goes on running.
    fn call(&mut self, script: &str, function: &str, entity: Entity, is_new: bool) -> Outcome;
}

/// The state of all brains, and the navmesh that they walk on.
#[derive(Default)]
pub struct Ai {
    /// Decides the random choices of brains that start from now on.
    pub seed: u64,
    /// In the scene's order.
    pub(crate) minds: IndexMap<Entity, Mind, FxBuildHasher>,
    pub(crate) survey: Survey,
    /// Brains' files, as of a generation of the assets.
    thinkers: (u64, BTreeMap<Arc<str>, Option<Thinker>>),
    pub(crate) navigation: crate::navigation::Navigation,
    pub(crate) problems: Vec<Error>,
}

impl Ai {
    /// What has gone wrong since the last call.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    /// Follows the `brain` and `navmesh` components, and their files.
    pub fn sync(&mut self, scene: &mut Scene) {
        let in_order = scene.world.in_order::<&Brain>();
        self.problems.extend(self.navigation.sync(scene.world, scene.physics).err());
        let is_stale =
            std::mem::replace(&mut self.thinkers.0, scene.assets.generation()) != self.thinkers.0;
        if is_stale {
            self.thinkers.1.clear();
        }
        self.survey.forget();
        let survey = &self.survey;
        let brains = scene.world.ecs.view_mut::<&Brain>();
        let mut gone = Vec::from_iter(self.minds.extract_if(.., |it, _| !brains.contains(*it)));
        gone.sort_unstable_by_key(|it| it.0);
        let is_current =
            |it: &Entity| !is_stale && self.minds.get(it).map(|it| &it.brain) == brains.get(*it);
        let changed = in_order.iter().copied().filter(|it| !is_current(it));
        let changed = Vec::from_iter(changed.filter_map(|it| Some((it, brains.get(it)?.clone()))));
        drop(brains);
        for (entity, mut mind) in gone {
            Agent { entity, mind: &mut mind, scene, survey, paths: None }.carry_out().ok();
        }
        for (entity, brain) in changed {
            let old_file = self.minds.get(&entity).map(|it| it.brain.file.clone());
            let mind = self.minds.entry(entity).or_insert_with(|| {
                let id =
                    scene.world.id(entity).map(|it| it.as_str().to_owned()).unwrap_or_default();
                let seed = xxhash_rust::xxh3::xxh3_64_with_seed(id.as_bytes(), self.seed);
                Mind::new(brain.clone(), seed)
            });
            if is_stale || old_file.as_ref() != Some(&brain.file) {
                let load = || {
                    let thinker =
                        (!brain.file.is_empty()).then(|| Thinker::of(scene.assets, &brain.file))?;
                    thinker
                        .map_err(|error| self.problems.push(scene.world.blame(entity, error)))
                        .ok()
                };
                let thinker =
                    self.thinkers.1.entry(brain.file.clone()).or_insert_with(load).clone();
                // A broken edit leaves the last version that worked.
                if thinker.is_some() || old_file.as_ref() != Some(&brain.file) {
                    mind.adopt(thinker);
                }
            }
            mind.brain = brain;
            if old_file.is_none() {
                mind.sense(scene, entity, survey);
            }
        }
        if !self.minds.keys().eq(&in_order) {
            let places = FxHashMap::from_iter(in_order.into_iter().zip(0..));
            self.minds.sort_by_cached_key(|entity, _| places.get(entity).copied());
        }
    }

    pub(crate) fn with_agent<R>(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        act: impl FnOnce(&mut Agent) -> Result<R>,
    ) -> Option<R> {
        // A leaf in Lua may have despawned it since the minds were last followed.
        let mind =
            self.minds.get_mut(&entity).filter(|_| scene.world.ecs.satisfies::<&Brain>(entity))?;
        let (survey, paths) = (&self.survey, self.navigation.paths.as_deref());
        let outcome = act(&mut Agent { entity, mind, scene, survey, paths });
        outcome.map_err(|error| self.stop(scene.world, entity, error)).ok()
    }

    /// It stops until a file is edited, as a script does.
    pub(crate) fn stop(&mut self, world: &World, entity: Entity, error: Error) {
        if self.minds.get_mut(&entity).and_then(|it| it.thinker.take()).is_some() {
            self.problems.push(world.blame(entity, error.within("brain")));
        }
    }

    /// Has each brain take in the tick. None acts before all have, so none is a step ahead.
    pub fn sense(&mut self, scene: &mut Scene) {
        if self.minds.is_empty() {
            return;
        }
        let felt = scene.world.events.of::<CombatEvent>();
        let felt = felt.filter(|it| matches!(it.1.what, Happening::Hurt | Happening::Blocked));
        for (entity, what, other) in
            Vec::from_iter(felt.map(|(entity, it)| (entity, it.what, it.other)))
        {
            let Some(mind) = self.minds.get_mut(&entity).filter(|it| it.brain.enabled) else {
                continue;
            };
            let senses = &mut mind.senses;
            let view = &mut senses.view;
            *(if what == Happening::Hurt {
                &mut view.since_hurt
            } else {
                &mut view.since_blocked
            }) = 0.0;
            if let Some(attacker) = other.filter(|_| !view.sees) {
                senses.alert(scene, entity, attacker);
            }
        }
        let are_fighters = |world: &mut World| {
            let fighters = world.ecs.view_mut::<&Fighter>();
            self.minds.keys().all(|it| fighters.contains(*it))
        };
        let is_crowd =
            scene.combat.can_seat(scene.world, self.minds.len()) && are_fighters(scene.world);
        self.survey.retake(scene, is_crowd);
        let (survey, minds) =
            (&self.survey, self.minds.iter_mut().map(|(entity, mind)| (*entity, mind)));
        if !is_crowd {
            return minds.for_each(|(entity, mind)| mind.sense(scene, entity, survey));
        }
        let sense = |seat: &mut Seat, mind: &mut &mut Mind| {
            let entity = seat.entity();
            mind.sense(seat, entity, survey);
            None::<()>
        };
        scene.combat.with_seats(
            (scene.world, scene.physics),
            minds,
            |it| it.senses.prefetch(),
            sense,
        );
    }
}
