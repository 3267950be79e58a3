//! Hashes, saves and resets all systems. Each says how for itself, as a [`System`].

use std::hash::Hasher;

use riposte_ai::Memory;
use riposte_animation::{Animation, Bookmark};
use riposte_combat::SavedFighter;
use riposte_effects::Effects;
use riposte_physics::Momentum;
use riposte_world::{Entity, Origins, System, Transform, World};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Simulation, cameras::Director, staging::Shown};

/// A digest of each part of a game's state, with that part's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateHashes(Vec<(&'static str, u64)>);

impl StateHashes {
    /// Adds the digest of what a function writes.
    pub fn add(&mut self, name: &'static str, write: impl FnOnce(&mut dyn Hasher)) {
        let mut hasher = Xxh3Default::new();
        write(&mut hasher);
        self.0.push((name, hasher.finish()));
    }

    fn add_system<S: System>(&mut self, system: &S, world: &World) {
        self.add(S::NAME, |hasher| system.hash(world, hasher));
    }

    /// One digest of all parts.
    pub fn combined(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.0.iter().for_each(|(_, hash)| hasher.write_u64(*hash));
        hasher.finish()
    }

    /// The names of the parts that differ from another game's.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        self.0.iter().filter(|part| !other.0.contains(part)).map(|(name, _)| *name).collect()
    }
}

/// What the systems have a saved game hold of one entity.
#[expect(missing_docs, reason = "each is as its type says")]
pub struct SavedEntity {
    pub momentum: Option<Momentum>,
    pub animation: Option<Bookmark>,
    pub fighter: Option<SavedFighter>,
    pub brain: Option<Memory>,
}

fn hash_transforms(world: &World, hasher: &mut dyn Hasher) {
    let transforms = world.ecs.view::<&Transform>();
    for transform in world.in_order::<()>().into_iter().filter_map(|it| transforms.get(it)) {
        let place = [transform.position, transform.scale].into_iter().flat_map(|it| it.to_array());
        for number in place.chain(transform.rotation.to_array()) {
            hasher.write_u32(number.to_bits());
        }
    }
}

impl Simulation {
    /// A digest of each system. Other components count once they affect any of these.
    pub fn hashes(&self) -> StateHashes {
        let (mut hashes, world) = (StateHashes::default(), &self.world);
        hashes.add("time and dice", |hasher| {
            for number in [self.ticks, self.played_ticks, self.random, self.is_paused.into()] {
                hasher.write_u64(number);
            }
        });
        hashes.add("transforms", |hasher| hash_transforms(world, hasher));
        hashes.add_system(&self.physics, world);
        hashes.add_system(&self.animation, world);
        hashes.add_system(&self.combat, world);
        hashes.add_system(&self.ai, world);
        hashes.add("dialogue", |mut hasher| self.dialogue.hash_state(&mut hasher));
        hashes
    }

    /// What the systems have a saved game hold of an entity.
    pub fn save_entity(&self, entity: Entity) -> SavedEntity {
        SavedEntity {
            momentum: self.physics.save(&self.world, entity),
            animation: self.animation.save(&self.world, entity),
            fighter: self.combat.save(&self.world, entity),
            brain: self.ai.save(&self.world, entity),
        }
    }

    /// Leaves an empty world, in the name of another scene. The story and the settings stay.
    pub fn reset(&mut self, scene_file: &str) {
        self.report([]);
        self.world.despawn_all();
        self.physics.reset();
        self.animation.reset();
        self.combat.reset();
        self.ai.reset();
        (self.director, self.shown) = (Director::default(), Shown::default());
        *Effects::of(&mut self.world) = Effects::default();
        self.drawing = crate::Drawing::default();
        (self.origins, self.is_paused) = (Origins::default(), false);
        self.scene_file = scene_file.into();
    }

    /// Frees the models, clips and pictures that no game holds, as after a change of scene.
    pub fn evict_unused_assets(&self) {
        Animation::evict_unused_clips(&self.assets);
        self.assets.evict_unused();
    }
}
