//! The colours of the sun and the sky at a time of day, from how air scatters light.

use glam::Vec3;
use riposte_terrain::noise::smoothstep;
use riposte_world::{Color, DayCycle};

use crate::lighting::Lighting;

/// Optical depths straight up, for red, green and blue: of air itself, of haze, and of ozone, which only absorbs.
const RAYLEIGH: Vec3 = Vec3::new(0.046, 0.108, 0.265);
const HAZE: f32 = 0.02;
const OZONE: Vec3 = Vec3::new(0.01, 0.028, 0.001);
/// The sine of the elevation under which the moon takes over.
const DUSK: f32 = -0.12;
const MOON: Vec3 = Vec3::new(0.6, 0.75, 1.0);

/// The share of light that comes down from an elevation with some sine, beside that from straight up.
fn transmittance(sine: f32) -> Vec3 {
    // Kasten and Young's air mass.
    let degrees = sine.clamp(0.0, 1.0).asin().to_degrees();
    let mass = 1.0 / (sine.max(0.0) + 0.50572 * (degrees + 6.07995).powf(-1.6364));
    (-(RAYLEIGH + HAZE + OZONE) * (mass - 1.0).max(0.0)).exp()
}

/// What a length of air, in heights of the atmosphere, scatters of white light.
fn scattered(length: f32) -> Vec3 {
    1.0 - (-RAYLEIGH * length).exp()
}

pub(crate) fn apply(cycle: &DayCycle, lighting: &mut Lighting) {
    // In steps, so that shadows and the sky's blurs are kept for some pictures.
    let to_sun_by = |steps: f32| {
        let mut stepped = cycle.clone();
        stepped.hour = (cycle.hour * steps).round() / steps;
        stepped.to_sun()
    };
    let (to_sun, sine) = (to_sun_by(480.0), to_sun_by(60.0).y);
    let (day, night) = (smoothstep(DUSK, 0.25, sine), smoothstep(0.05, DUSK, sine));
    // The sky's light is scattered high up, after less air than reaches the ground.
    let [high, low] = [0.06, 0.2].map(|share| {
        transmittance(sine).powf(share) * day + MOON * cycle.moonlight * 0.6 * (1.0 - day)
    });
    let sky = &mut lighting.environment;
    sky.zenith = Color::from_linear(scattered(1.0) * 3.1 * high);
    sky.horizon = Color::from_linear((scattered(14.0) * 0.6 + 0.3) * low);
    sky.ground = Color::from_linear(sky.ground.to_linear() * low);
    sky.fog_color = Color::from_linear(sky.fog_color.to_linear() * low);
    lighting.glow = transmittance(sine).powf(0.4)
        * smoothstep(DUSK, 0.0, sine)
        * smoothstep(0.4, 0.0, sine)
        * 2.0;
    (lighting.has_day, lighting.stars) = (true, night * night);
    (lighting.to_sun, lighting.sunlight) = if to_sun.y > DUSK {
        (to_sun, lighting.sunlight * transmittance(to_sun.y) * smoothstep(-0.02, 0.02, to_sun.y))
    } else {
        (
            -to_sun,
            lighting.sunlight * MOON * cycle.moonlight * smoothstep(DUSK, 2.0 * DUSK, to_sun.y),
        )
    };
}
