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
    /// In candela: lux at one metre.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
    /// Where the light has faded to nothing, in metres.
    #[schemars(range(min = 0.01))]
    pub range: f32,
    /// Whether things cast shadows. That costs as much as six spot lights' do.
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
    /// In candela: lux at one metre.
    #[schemars(range(min = 0.0))]
    pub intensity: f32,
    /// Where the light has faded to nothing, in metres.
    #[schemars(range(min = 0.01))]
    pub range: f32,
    /// From its axis to its edge, in degrees.
    #[schemars(range(min = 1.0, max = 80.0))]
    pub angle: f32,
    /// The share of that angle over which it fades.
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

/// A box, such as a room, that is lit by and reflects what is seen from its middle, in place of the sky.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Probe {
    /// From wall to wall, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// What was seen when it was baked. With none, it does nothing.
    #[schemars(extend("extensions" = ["hdr"]))]
    pub file: Arc<str>,
    /// How far beyond the box it gives way to the sky, in metres. Keep it under twice a wall's thickness.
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

/// A box full of baked probes. All that is in it, moving or not, is lit by the light that bounces around where it is, in
/// place of the sky's. Where boxes overlap, the smaller one counts. The nearest 8 are used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LightVolume {
    /// The lengths of its sides, in metres. Make it hold the insides of the walls.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// About how far apart its probes are, in metres. A room needs one in it, and a box can have 16,384.
    #[schemars(range(min = 0.05, max = 1000.0))]
    pub spacing: f32,
    /// What was seen when it was baked. With none, it does nothing.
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
