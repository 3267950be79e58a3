//! All of a fighter's state that later ticks depend on, for a hash.

use std::hash::Hasher;

use glam::Vec3;
use riposte_world::{Entity, World};

use super::{Buffered, Doing, FighterState, Vitals, effects::Affliction, stamina::Recovery};

pub(crate) fn hash_text(text: &str, hasher: &mut dyn Hasher) {
    hasher.write_u32(text.len() as u32);
    hasher.write(text.as_bytes());
}

pub(super) fn hash_vector(vector: Vec3, hasher: &mut dyn Hasher) {
    hasher.write(vector.to_array().map(f32::to_le_bytes).as_flattened());
}

impl Vitals {
    fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        let Self { health, stamina, needs, modifiers, cooldowns, forbidden, strain, effects } =
            self;
        forbidden.iter().for_each(|name| hash_text(name, hasher));
        if *strain > 0.0 {
            hasher.write_u64(strain.to_bits());
        }
        for (name, Affliction { stacks, ticks_left, age, by }) in effects {
            hash_text(name, hasher);
            [stacks, ticks_left, age].into_iter().for_each(|it| hasher.write_u32(*it));
            hasher.write_u64(by.map_or(0, |by| world.age(by)));
        }
        for level in [*health, *stamina].into_iter().chain(needs.unwrap_or([-1.0; 2])) {
            hasher.write_u64(level.to_bits());
        }
        for (stat, factors) in modifiers {
            for (name, factor) in factors {
                hasher.write_u32(*stat as u32);
                hash_text(name, hasher);
                hasher.write_u64(factor.to_bits());
            }
        }
        hasher.write_u32(cooldowns.len() as u32);
        for (name, ticks) in cooldowns {
            hash_text(name, hasher);
            hasher.write_u32(*ticks);
        }
    }
}

impl Doing {
    fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        let Self {
            action,
            root,
            has_begun,
            age,
            paid,
            direction,
            weapon,
            struck,
            has_swung,
            charge,
            other,
            warped,
        } = self;
        hash_text(&action.name, hasher);
        hash_text(&root.name, hasher);
        hasher.write(&[*has_begun, *has_swung, weapon.is_some()].map(u8::from));
        hasher.write_u32(*age);
        hasher.write_u64(paid.to_bits());
        hash_vector(direction.unwrap_or_default(), hasher);
        if let Some((entity, kind)) = weapon {
            hasher.write_u64(world.age(*entity));
            hash_text(kind, hasher);
        }
        if *charge > 0.0 || other.is_some() {
            hasher.write_u64(charge.to_bits());
            hasher.write_u64(other.map_or(0, |other| world.age(other)));
            hasher.write_u32(warped.to_bits());
        }
        hasher.write_u32(struck.len() as u32);
        for &victim in struck {
            hasher.write_u64(world.age(victim));
        }
    }
}

impl FighterState {
    pub(crate) fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        // The place and the trail are written anew in each tick, before anything reads them.
        // The refusals follow from the rest.
        let Self {
            vitals,
            doing,
            buffered,
            held,
            recovery,
            motion,
            riposte,
            hit_stop,
            refusals: _,
            lock,
            is_new: _,
            place_before: _,
            trail: _,
        } = self;
        let age = |entity: Entity| world.age(entity);
        vitals.hash(world, hasher);
        motion.hash(hasher);
        let present = [doing.is_some(), buffered.is_some(), riposte.is_some(), lock.is_some()];
        hasher.write(&present.map(u8::from));
        if let Some(doing) = doing {
            doing.hash(world, hasher);
        }
        if let Some(Buffered { action, direction, ticks_left }) = buffered {
            hash_text(&action.name, hasher);
            hash_vector(direction.unwrap_or_default(), hasher);
            hasher.write_u32(*ticks_left);
        }
        if let Some((ticks, foe)) = *riposte {
            hasher.write_u32(ticks);
            hasher.write_u64(age(foe));
        }
        if let Some(target) = *lock {
            hasher.write_u64(age(target));
        }
        hasher.write_u32(*hit_stop);
        hasher.write_u32(held.len() as u32);
        for name in held {
            hash_text(name, hasher);
        }
        match recovery {
            Recovery::On => hasher.write_u32(0),
            Recovery::Waiting(ticks) => hasher.write_u32(*ticks),
            Recovery::Stopped(cause) => {
                hasher.write_u32(u32::MAX);
                hash_text(cause, hasher);
            }
        }
    }
}
