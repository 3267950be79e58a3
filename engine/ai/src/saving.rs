//! Brains in saved games and in a state's hash.

use std::{collections::BTreeMap, hash::Hasher};

use glam::Vec3;
use riposte_world::{Entity, EntityId, World};
use serde::{Deserialize, Serialize};

use crate::{Ai, Note, Scene, brain::Thinker, tree::Run};

/// What a saved game holds of a brain. Its tree starts again from the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    blackboard: BTreeMap<String, Note>,
    random: u64,
    /// With where it was last seen, and how many seconds ago.
    target: Option<(EntityId, Vec3, f32)>,
    /// The ticks left, by the node's file and place.
    cooldowns: BTreeMap<String, u32>,
}

impl Ai {
    /// What a saved game holds of a brain.
    pub fn memory(&self, world: &World, entity: Entity) -> Option<Memory> {
        let mind = self.minds.get(&entity)?;
        let target = self
            .target(entity)
            .and_then(|(it, place)| Some((world.id(it)?, place, mind.senses.unseen_for)));
        let cooldowns = match &mind.thinker {
            Some(Thinker::Tree(tree)) => mind.run.cooldowns(tree),
            _ => BTreeMap::new(),
        };
        Some(Memory {
            blackboard: mind.blackboard.clone(),
            random: mind.random.get_seed(),
            target,
            cooldowns,
        })
    }

    /// Goes back to what a saved game holds. It comes after [`sync`](Self::sync).
    pub fn restore(&mut self, scene: &mut Scene, entity: Entity, memory: &Memory) {
        let Some(mind) = self.minds.get_mut(&entity) else { return };
        (mind.blackboard, mind.random) =
            (memory.blackboard.clone(), fastrand::Rng::with_seed(memory.random));
        if let Some(Thinker::Tree(tree)) = &mind.thinker {
            mind.run = Run::new(tree, &memory.cooldowns);
        }
        if let Some((id, place, unseen_for)) = memory.target.as_ref().filter(|it| it.1.is_finite())
        {
            scene.world.entity(id).into_iter().for_each(|it| mind.senses.alert(scene, entity, it));
            mind.senses.view.target.iter_mut().for_each(|it| it.position = *place);
            mind.senses.unseen_for = *unseen_for;
        }
    }

    /// Feeds a hasher a brain's blackboard and the state of its dice.
    pub fn hash_state(&self, entity: Entity, hasher: &mut impl Hasher) {
        if let Some(mind) = self.minds.get(&entity) {
            hasher.write_u64(mind.random.get_seed());
            hasher.write(&serde_json::to_vec(&mind.blackboard).unwrap_or_default());
        }
    }
}
