//! All of a mind that later ticks depend on, for a hash.

use std::hash::Hasher;

use riposte_combat::Percept;
use riposte_world::World;

use crate::{Note, mind::Mind};

pub(crate) fn hash_text(text: &str, hasher: &mut dyn Hasher) {
    hasher.write_u32(text.len() as u32);
    hasher.write(text.as_bytes());
}

pub(crate) fn hash_numbers<const N: usize>(numbers: [f32; N], hasher: &mut dyn Hasher) {
    hasher.write(numbers.map(f32::to_le_bytes).as_flattened());
}

pub(crate) fn hash_percept(percept: &Percept, hasher: &mut dyn Hasher) {
    let Percept { position, forward, health, stamina, action_time, waits, can_start, .. } =
        *percept;
    let vectors = [position.into(), forward.into(), [health, stamina, action_time], waits];
    hasher.write(vectors.map(|it| it.map(f32::to_le_bytes)).as_flattened().as_flattened());
    let flags = [
        percept.is_attacking,
        percept.is_threatening,
        percept.is_guarding,
        percept.is_parrying,
        percept.is_invulnerable,
        percept.is_staggered,
        percept.is_busy,
        percept.can_riposte,
    ];
    hasher.write_u32(
        flags.iter().chain(&can_start).fold(0, |bits, &flag| 2 * bits + u32::from(flag)),
    );
}

impl Note {
    fn hash(&self, hasher: &mut dyn Hasher) {
        match self {
            Self::Flag(flag) => hasher.write_u32((*flag).into()),
            Self::Number(number) => {
                hasher.write_u32(2);
                hasher.write_u64(number.to_bits());
            }
            Self::Text(text) => {
                hasher.write_u32(3);
                hash_text(text, hasher);
            }
            Self::Place(place) => {
                hasher.write_u32(4);
                hash_numbers(place.to_array(), hasher);
            }
            Self::Entity { entity } => {
                hasher.write_u32(5);
                hash_text(entity.as_str(), hasher);
            }
        }
    }
}

impl Mind {
    pub(crate) fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        hasher.write_u64(self.age);
        hasher.write_u64(self.random.get_seed());
        hasher.write_u32(self.thinker.is_some().into());
        hasher.write_u32(self.blackboard.len() as u32);
        for (name, note) in &self.blackboard {
            hash_text(name, hasher);
            note.hash(hasher);
        }
        hasher.write_u32(self.held.len() as u32);
        for name in &self.held {
            hash_text(name, hasher);
        }
        let counts =
            [self.patrol.leg, self.patrol.stood, self.turn.waited, self.turn.is_held.into()];
        if counts != [0; 4] {
            counts.into_iter().for_each(|count| hasher.write_u32(count));
        }
        self.senses.hash(world, hasher);
        self.walker.hash(hasher);
        self.run.hash(hasher);
        self.pilot.hash(hasher);
    }
}
