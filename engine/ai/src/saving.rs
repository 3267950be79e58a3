//! Brains in saved games.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_world::{Entity, EntityId, World, json::is_default};
use serde::{Deserialize, Serialize};

use crate::{
    Ai, AiContext, Note, brain::Thinker, mind::Mind, patrols::Patrol, suspicion::Suspicion,
    tree::Run, turns::Turn,
};

/// What a saved game holds of a brain. Its tree starts again from the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    /// What differs from the tree's own entries. None for one that has been erased.
    #[serde(skip_serializing_if = "is_default")]
    blackboard: BTreeMap<String, Option<Note>>,
    random: u64,
    /// With where it was last seen, and how many seconds ago.
    #[serde(skip_serializing_if = "is_default")]
    target: Option<(EntityId, Vec3, f32)>,
    /// The ticks left, by the node's file and place.
    #[serde(skip_serializing_if = "is_default")]
    cooldowns: BTreeMap<String, u32>,
    /// What it has its fighter hold, and so must let go of.
    #[serde(skip_serializing_if = "is_default")]
    held: Vec<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    suspicion: Suspicion,
    #[serde(skip_serializing_if = "is_default")]
    patrol: Patrol,
    #[serde(skip_serializing_if = "is_default")]
    has_turn: bool,
    #[serde(skip_serializing_if = "is_default")]
    climbing: Option<Vec3>,
}

impl Memory {
    /// Whether it holds anything that would not wear off by itself.
    pub fn has_progress(&self) -> bool {
        !self.blackboard.is_empty()
    }
}

impl Mind {
    pub(crate) fn memory(&self, world: &World) -> Memory {
        let senses = &self.senses;
        let target = senses.target.zip(senses.view.target);
        let target = target
            .and_then(|(entity, seen)| Some((world.id(entity)?, seen.position, senses.unseen_for)));
        let mut blackboard = BTreeMap::from_iter(
            self.blackboard.iter().map(|(name, note)| (name.clone(), Some(note.clone()))),
        );
        let mut cooldowns = BTreeMap::new();
        if let Some(Thinker::Tree(tree)) = &self.thinker {
            cooldowns = self.run.cooldowns(tree);
            for (name, first) in &tree.blackboard {
                if blackboard.entry(name.clone()).or_default().as_ref() == Some(first) {
                    blackboard.remove(name);
                }
            }
        }
        let (random, held) = (self.random.get_seed(), self.held.clone());
        Memory {
            blackboard,
            random,
            target,
            cooldowns,
            held,
            suspicion: senses.suspicion,
            patrol: self.patrol,
            has_turn: self.turn.is_held,
            climbing: self.walker.climbing,
        }
    }
}

impl Ai {
    /// Goes back to what a saved game holds. It comes after [`sync`](Self::sync).
    pub fn restore(&mut self, context: &mut AiContext, entity: Entity, memory: &Memory) {
        let Some(mind) = self.minds.get_mut(&entity) else { return };
        for (name, note) in &memory.blackboard {
            match note {
                Some(note) => mind.blackboard.insert(name.clone(), note.clone()),
                None => mind.blackboard.remove(name),
            };
        }
        (mind.random, mind.held) = (fastrand::Rng::with_seed(memory.random), memory.held.clone());
        (mind.patrol, mind.walker.climbing) = (memory.patrol, memory.climbing);
        if memory.suspicion.numbers().iter().all(|number| number.abs() <= 1e7) {
            mind.senses.suspicion = memory.suspicion;
        }
        if memory.has_turn {
            mind.turn = Turn::held();
        }
        if let Some(Thinker::Tree(tree)) = &mind.thinker {
            mind.run = Run::new(tree, &memory.cooldowns);
        }
        if let Some((id, place, unseen_for)) = memory.target.as_ref().filter(|it| it.1.is_finite())
        {
            if let Some(target) = context.world.entity(id) {
                context.observe(|observer, events| {
                    mind.senses.alert(entity, target, &observer.view, events)
                });
            }
            mind.senses.view.target.iter_mut().for_each(|it| it.position = *place);
            mind.senses.unseen_for = *unseen_for;
        }
    }
}
