use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Component, TICK_SECONDS, World};

/// Moves the `sun` to match the time of day, with north towards -Z, and colours the sun, the sky and the fog as the
/// atmosphere would. The moon shines at night. Only the scene's first `day_cycle` is used, and it overrides the sun's
/// rotation and the `environment`'s `zenith` and `horizon`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DayCycle {
    /// The time of day, in hours. The sun is highest at 12.
    #[schemars(range(min = 0.0, max = 24.0))]
    pub hour: f32,
    /// How many minutes of play a day takes. At 0, the hour stays.
    #[schemars(range(min = 0.0, max = 1440.0))]
    pub day_length: f32,
    /// In degrees north of the equator.
    #[schemars(range(min = -90.0, max = 90.0))]
    pub latitude: f32,
    /// Sets the season, as the latitude at which the sun is overhead at noon. It is 23 in the northern summer, and -23
    /// in the northern winter.
    #[schemars(range(min = -90.0, max = 90.0))]
    pub declination: f32,
    /// The moon's light, as a share of the sun's.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub moonlight: f32,
}

impl Component for DayCycle {
    const NAME: &str = "day_cycle";
}

impl Default for DayCycle {
    fn default() -> Self {
        Self { hour: 10.0, day_length: 0.0, latitude: 40.0, declination: 10.0, moonlight: 0.06 }
    }
}

impl DayCycle {
    /// The direction to the sun, which may be under the horizon.
    pub fn to_sun(&self) -> Vec3 {
        let at_noon = Quat::from_rotation_x(-self.declination.to_radians()) * Vec3::Y;
        Quat::from_rotation_x(self.latitude.to_radians())
            * Quat::from_rotation_z((self.hour / 24.0 - 0.5) * TAU)
            * at_noon
    }

    /// Lets a tick pass.
    pub fn advance(world: &mut World) {
        if world.ecs.query::<&Self>().iter().any(|it| it.day_length > 0.0) {
            for cycle in
                world.ecs.query_mut::<&mut Self>().into_iter().filter(|it| it.day_length > 0.0)
            {
                cycle.hour =
                    (cycle.hour + TICK_SECONDS / 60.0 * 24.0 / cycle.day_length.max(0.001)) % 24.0;
            }
        }
    }
}
