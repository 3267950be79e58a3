//! Lights live here, so that a game can hold and script them without a renderer.

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Component};

/// Parallel light that shines along the entity's -Z. Only the scene's first sun shines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sun {
    /// The colour of the light.
    pub color: Color,
    /// In lux. At exposure 0, about 3 makes a white surface white.
    #[schemars(range(min = 0.0))]
    pub illuminance: f32,
    /// Whether things cast shadows.
    pub shadows: bool,
    /// How far from the camera shadows reach, in metres. Shorter is sharper.
    #[schemars(range(min = 0.01), extend("when" = {"shadows": [true]}))]
    pub shadow_distance: f32,
}

impl Component for Sun {
    const NAME: &str = "sun";
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            color: Color([1.0, 0.96, 0.9]),
            illuminance: 3.0,
            shadows: true,
            shadow_distance: 25.0,
        }
    }
}

/// Light from a point, in all directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PointLight {
    /// The colour of the light.
    pub color: Color,
    /// How bright the light is, in candela. One candela gives one lux at a distance of one metre.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
    /// Where the light has faded to nothing, in metres.
    #[schemars(range(min = 0.01))]
    pub range: f32,
    /// Whether things cast shadows in this light. A point light's shadows cost as much to draw as those of six spot
    /// lights.
    pub shadows: bool,
}

impl Component for PointLight {
    const NAME: &str = "point_light";
}

impl Default for PointLight {
    fn default() -> Self {
        Self { color: Color([1.0, 0.8, 0.55]), intensity: 10.0, range: 10.0, shadows: false }
    }
}

/// A cone of light along the entity's -Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SpotLight {
    /// The colour of the light.
    pub color: Color,
    /// How bright the light is, in candela. One candela gives one lux at a distance of one metre.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
    /// Where the light has faded to nothing, in metres.
    #[schemars(range(min = 0.01))]
    pub range: f32,
    /// The angle from the middle of the cone to its edge, in degrees.
    #[schemars(range(min = 1.0, max = 80.0))]
    pub angle: f32,
    /// How soft the cone's edge is, as the fraction of `angle` over which the light fades out.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub softness: f32,
    /// Whether things cast shadows.
    pub shadows: bool,
}

impl Component for SpotLight {
    const NAME: &str = "spot_light";
}

impl Default for SpotLight {
    fn default() -> Self {
        let color = Color([1.0, 0.92, 0.8]);
        Self { color, intensity: 40.0, range: 15.0, angle: 35.0, softness: 0.3, shadows: true }
    }
}

/// A reflection probe, which gives a room its own reflections and ambient light in place of the sky's. Baking it stores
/// a picture taken all round from the middle of its box. Everything in the box then reflects that picture and is lit by
/// it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Probe {
    /// The size of the probe's box, in metres. Make it reach from wall to wall.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The file that holds the probe's baked picture. The editor's Bake probes command makes it, and without it the
    /// probe does nothing.
    #[schemars(extend("extensions" = ["hdr"]))]
    pub file: Arc<str>,
    /// The distance outside the box over which the probe's light fades into the sky's, in metres. Keep it under twice a
    /// wall's thickness.
    #[schemars(range(min = 0.01))]
    pub fade: f32,
    /// A factor on its light.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
}

impl Component for Probe {
    const NAME: &str = "probe";
}

impl Default for Probe {
    fn default() -> Self {
        Self { size: Vec3::new(6.0, 3.0, 6.0), file: Arc::default(), fade: 0.3, intensity: 1.0 }
    }
}

/// Lights everything in a box, moving or not, with bounced light in place of the sky's. That light is baked (worked out
/// in advance) at a grid of points called probes. The nearest 8 volumes are used, and where they overlap, the smaller
/// one wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LightVolume {
    /// The lengths of the box's sides, in metres. Make it large enough to include the inner faces of the walls.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Roughly how far apart the probes are, in metres. A probe is a point at which the light is measured. Each room
    /// needs at least one, and a volume can have up to 16,384.
    #[schemars(range(min = 0.05, max = 1000.0))]
    pub spacing: f32,
    /// The file that holds the volume's baked light. The editor's Bake probes command makes it, and without it the
    /// volume does nothing.
    #[schemars(extend("extensions" = ["probes"]))]
    pub file: Arc<str>,
    /// A factor on its light.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
}

impl Component for LightVolume {
    const NAME: &str = "light_volume";
}

impl Default for LightVolume {
    fn default() -> Self {
        Self {
            size: Vec3::new(12.0, 4.0, 12.0),
            spacing: 1.0,
            file: Arc::default(),
            intensity: 1.0,
        }
    }
}
