//! A digest of what a tick has come to. Other components count once they affect any of this.

use std::hash::Hasher;

use riposte_animation::Playback;
use riposte_script::{Scripts, Stage};
use xxhash_rust::xxh3::Xxh3;

pub(crate) fn of(stage: &Stage, scripts: &Scripts) -> u64 {
    let Stage { world, physics, .. } = stage;
    let mut hasher = Xxh3::new();
    for number in [stage.ticks, stage.played_ticks, stage.random, stage.is_paused.into()] {
        hasher.write_u64(number);
    }
    for entity in world.in_order::<()>() {
        let (transform, momentum) = (world.transform(entity), physics.momentum(entity));
        let place = [transform.position, transform.scale].into_iter().flat_map(|it| it.to_array());
        let motion = momentum.iter().flat_map(|momentum| momentum.numbers());
        for number in place.chain(transform.rotation.to_array()).chain(motion) {
            hasher.write_u32(number.to_bits());
        }
        riposte_combat::Combat::hash_state(world, entity, &mut hasher);
        stage.ai.hash_state(entity, &mut hasher);
        if let Ok(playback) = world.ecs.get::<&Playback>(entity) {
            playback.hash_state(&mut hasher);
        }
    }
    stage.dialogue.hash_state(&mut hasher);
    if let Err(error) = scripts.hash_state(&mut hasher) {
        hasher.write(error.cause().as_bytes());
    }
    hasher.finish()
}
