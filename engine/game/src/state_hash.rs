use std::hash::Hasher;

use riposte_animation::Playback;
use riposte_script::Stage;
use xxhash_rust::xxh3::Xxh3;

pub(crate) fn of(Stage { world, physics, ticks, .. }: &Stage) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.write_u64(*ticks);
    for entity in world.in_order::<()>() {
        let transform = world.transform(entity);
        let vectors = [transform.position, transform.scale, physics.velocity(entity)];
        for number in
            vectors.iter().flat_map(|vector| vector.to_array()).chain(transform.rotation.to_array())
        {
            hasher.write_u32(number.to_bits());
        }
        if let Ok(playback) = world.ecs.get::<&Playback>(entity) {
            playback.hash_state(&mut hasher);
        }
    }
    hasher.finish()
}
