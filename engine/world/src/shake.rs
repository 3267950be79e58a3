use glam::{Quat, Vec3};

use crate::{TICK_SECONDS, World};

/// How fast it swings about each axis, in radians a second. No two keep step.
const RATES: Vec3 = Vec3::new(71.0, 53.0, 37.0);

/// A trembling of the picture. It is one of the world's resources, and no part of the game's state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shake {
    radians: f32,
    seconds: f32,
    age: f32,
}

impl Shake {
    /// Starts one, unless a stronger one is under way.
    pub fn start(world: &mut World, degrees: f32, seconds: f32) {
        let shake = world.resources.get_or_insert_with(Self::default);
        if degrees.to_radians() >= shake.strength(shake.age) {
            *shake = Self { radians: degrees.to_radians(), seconds, age: 0.0 };
        }
    }

    /// Moves it on by a tick.
    pub fn step(world: &mut World) {
        world.resources.get_or_insert_with(Self::default).age += TICK_SECONDS;
    }

    fn strength(&self, age: f32) -> f32 {
        let left = 1.0 - age / self.seconds;
        if age < self.seconds { self.radians * (left * left) } else { 0.0 }
    }

    /// How far the view is turned in the picture.
    pub(crate) fn turn(world: &World) -> Quat {
        world.resources.get::<Self>().map_or(Quat::IDENTITY, |shake| {
            let age = (shake.age - (1.0 - world.between_ticks) * TICK_SECONDS).max(0.0);
            Quat::from_scaled_axis((RATES * age).map(libm::sinf) * shake.strength(age))
        })
    }
}
