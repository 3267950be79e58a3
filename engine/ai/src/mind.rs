//! What one brain holds.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_combat::Observer;
use riposte_world::{Entity, EntityId, Events};
use serde::{Deserialize, Serialize};

use crate::{
    Brain, READINGS, brain::Thinker, patrols::Patrol, policy::Pilot, readings::Key, senses::Senses,
    ticks, tree::Run, turns::Turn, walking::Walker,
};

/// An entry of a blackboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a boolean, a number, a text or [x, y, z]")]
#[non_exhaustive]
pub enum Note {
    /// True counts as 1.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// Unless it is empty, it counts as 1.
    Text(String),
    /// A point in the world.
    Place(Vec3),
    /// An entity, which stands for wherever it is.
    Entity {
        /// Its id.
        entity: EntityId,
    },
}

/// What is asked of the gate for one tick.
#[derive(Clone, Default)]
pub(crate) struct Orders {
    pub(crate) steer: Option<Vec3>,
    pub(crate) held: Vec<Arc<str>>,
    /// Whether to lock on or off, if either.
    pub(crate) faces_target: Option<bool>,
}

#[derive(Clone)]
pub(crate) struct Mind {
    pub(crate) brain: Brain,
    /// Of its entity.
    pub(crate) age: u64,
    pub(crate) has_fighter: bool,
    /// None if the file is broken, or if it is commanded from outside.
    pub(crate) thinker: Option<Thinker>,
    pub(crate) blackboard: BTreeMap<String, Note>,
    pub(crate) random: fastrand::Rng,
    pub(crate) senses: Senses,
    pub(crate) walker: Walker,
    pub(crate) patrol: Patrol,
    pub(crate) turn: Turn,
    pub(crate) run: Run,
    pub(crate) pilot: Pilot,
    pub(crate) orders: Orders,
    /// What the gate was last told to hold.
    pub(crate) held: Vec<Arc<str>>,
}

impl Mind {
    pub(crate) fn new(brain: Brain, age: u64, seed: u64) -> Self {
        Self {
            brain,
            age,
            has_fighter: false,
            thinker: None,
            blackboard: BTreeMap::new(),
            random: fastrand::Rng::with_seed(seed),
            senses: Senses::default(),
            walker: Walker::default(),
            patrol: Patrol::default(),
            turn: Turn::default(),
            run: Run::default(),
            pilot: Pilot::default(),
            orders: Orders::default(),
            held: Vec::new(),
        }
    }

    /// A tree or a policy that is as it was goes on. An edited tree keeps its blackboard and cooldowns.
    pub(crate) fn adopt(&mut self, thinker: Option<Thinker>) {
        if let Some(Thinker::Tree(tree)) = &thinker {
            match &self.thinker {
                Some(Thinker::Tree(old)) if old.digest == tree.digest => {}
                Some(Thinker::Tree(old)) => self.run = Run::new(tree, &self.run.cooldowns(old)),
                _ => self.run = Run::new(tree, &BTreeMap::new()),
            }
            for (name, note) in &tree.blackboard {
                self.blackboard.entry(name.clone()).or_insert_with(|| note.clone());
            }
        }
        if !matches!((&self.thinker, &thinker), (Some(Thinker::Policy(old)), Some(Thinker::Policy(new))) if Arc::ptr_eq(old, new))
        {
            self.pilot = Pilot::default();
        }
        self.thinker = thinker;
    }

    pub(crate) fn sense(&mut self, entity: Entity, observer: &Observer, events: &mut Events) {
        let draw_lag = || {
            let seconds = match &self.thinker {
                Some(Thinker::Tree(tree)) => tree.reaction_time,
                Some(Thinker::Policy(policy)) => policy.interface.reaction_time(),
                None => self.pilot.trainer.as_ref().map_or([0.0; 2], |it| it.reaction_time()),
            };
            let [least, most] = seconds.map(|it| ticks(it * self.brain.difficulty.slowness()));
            self.random.u64(u64::from(least)..=u64::from(most)) as usize
        };
        if self.brain.enabled {
            self.senses.update(entity, &self.brain, observer, events, draw_lag);
        }
    }

    pub(crate) fn read(&self, key: &Key) -> f32 {
        match key {
            Key::Reading(index) => (READINGS[*index].read)(&self.senses.view),
            Key::Note(name) => match self.blackboard.get(name) {
                None => 0.0,
                Some(Note::Flag(flag)) => (*flag).into(),
                Some(Note::Number(number)) => *number as f32,
                Some(Note::Text(text)) => (!text.is_empty()).into(),
                Some(_) => 1.0,
            },
        }
    }
}
