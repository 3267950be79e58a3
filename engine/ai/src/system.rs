//! Takes every brain through a tick.

use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::Assets;
use riposte_combat::{Combat, CombatEvent, Gate, Glance, Happening};
use riposte_physics::Physics;
use riposte_world::{
    Entity, Error, Result, World,
    prefetch::{BATCH, fetch},
};
use rustc_hash::FxHashMap;

use crate::{Brain, Outcome, agent::Agent, brain::Thinker, mind::Mind, senses::Survey};

/// What brains sense and act on.
#[expect(missing_docs, reason = "each is as its type says")]
pub struct Scene<'a> {
    pub world: &'a mut World,
    pub physics: &'a mut Physics,
    pub combat: &'a mut Combat,
    pub assets: &'a Assets,
}

impl Scene<'_> {
    pub(crate) fn gate(&mut self, entity: Entity) -> Result<Gate<'_>> {
        self.combat.gate(self.world, self.physics, self.assets, entity)
    }

    pub(crate) fn glance(&mut self, entity: Entity) -> Option<Glance> {
        self.gate(entity).ok().map(|it| it.glance())
    }
}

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
    pub(crate) minds: FxHashMap<Entity, Box<Mind>>,
    pub(crate) survey: Survey,
    /// Those that are enabled, in the scene's order.
    thinking: Vec<Entity>,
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
        self.thinking = scene.world.in_order::<&Brain>();
        self.problems.extend(self.navigation.sync(scene.world, scene.physics).err());
        let is_stale =
            std::mem::replace(&mut self.thinkers.0, scene.assets.generation()) != self.thinkers.0;
        if is_stale {
            self.thinkers.1.clear();
        }
        let survey = &mut self.survey;
        survey.forget();
        let brains = scene.world.ecs.view_mut::<&Brain>();
        let mut gone = Vec::from_iter(self.minds.extract_if(|it, _| !brains.contains(*it)));
        gone.sort_unstable_by_key(|it| it.0);
        let is_current =
            |it: &Entity| !is_stale && self.minds.get(it).map(|it| &it.brain) == brains.get(*it);
        let changed = self.thinking.iter().copied().filter(|it| !is_current(it));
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
                Box::new(Mind::new(brain.clone(), seed))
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
    }

    pub(crate) fn with_agent<R>(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        act: impl FnOnce(&mut Agent) -> Result<R>,
    ) -> Option<R> {
        let mind = self.minds.get_mut(&entity)?;
        let (survey, paths) = (&mut self.survey, self.navigation.paths.as_deref());
        let outcome = act(&mut Agent { entity, mind, scene, survey, paths });
        // It stops until a file is edited, as a script does.
        let stop = |error: Error| {
            if mind.thinker.take().is_some() {
                self.problems.push(scene.world.blame(entity, error.within("brain")));
            }
        };
        outcome.map_err(stop).ok()
    }

    /// Has each brain decide and act, on what it sensed after the tick before.
    pub fn think(host: &mut impl Host) {
        for batch in host.with(|ai, scene| (ai.sync(scene), ai.thinking.clone()).1).chunks(BATCH) {
            host.with(|ai, scene| {
                Combat::prefetch(scene.world, batch);
                ai.prefetch(batch, |mind| mind.run.prefetch());
            });
            batch.iter().for_each(|&entity| Self::think_for(host, entity));
        }
    }

    /// `further` fetches what a mind points to.
    fn prefetch(&self, batch: &[Entity], further: impl Fn(&Mind)) {
        if batch.len() == BATCH {
            let minds =
                Vec::from_iter(batch.iter().filter_map(|it| self.minds.get(it)).map(Box::as_ref));
            minds.iter().copied().for_each(fetch);
            minds.into_iter().for_each(further);
        }
    }

    fn think_for(host: &mut impl Host, entity: Entity) {
        let tree = host.with(|ai, scene| ai.with_agent(scene, entity, |it| it.begin())).flatten();
        if let Some((tree, mut run)) = tree {
            run.tick(&tree, host, entity);
            host.with(|ai, _| {
                run.refresh(&mut ai.survey);
                ai.minds.get_mut(&entity).map(|it| it.run = run)
            });
        }
        host.with(|ai, scene| ai.with_agent(scene, entity, |it| it.carry_out()));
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
        self.survey.retake(scene);
        for batch in self.thinking.chunks(BATCH) {
            self.prefetch(batch, |mind| mind.senses.prefetch());
            for entity in batch {
                let mind = self.minds.get_mut(entity);
                mind.into_iter().for_each(|mind| mind.sense(scene, *entity, &mut self.survey));
            }
        }
    }
}
