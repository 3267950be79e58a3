use std::sync::Arc;

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Component};

/// How light too bright for the screen is brought into range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToneMapping {
    /// Keeps hues, and rolls highlights off towards white.
    Neutral,
    /// Clips each channel.
    None,
    /// As film does: deeper shadows, and bright colours that burn slowly to white.
    Filmic,
}

/// Sets the sky, the light from the sky, the fog and the overall look of the picture. Only the scene's first
/// `environment` is used. A scene with none uses the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Environment {
    /// Whether the sky is drawn. It lights the scene either way.
    pub sky: bool,
    /// What is seen in place of the sky.
    #[schemars(extend("when" = {"sky": [false]}))]
    pub background: Color,
    /// A panorama to use as the sky, as an equirectangular Radiance (`.hdr`) picture. With none, the sky is a gradient
    /// of the colours `zenith`, `horizon` and `ground`.
    #[schemars(extend("extensions" = ["hdr"]))]
    pub sky_file: Arc<str>,
    /// The sky straight up.
    #[schemars(extend("when" = {"sky_file": [""]}))]
    pub zenith: Color,
    /// The sky at the horizon.
    #[schemars(extend("when" = {"sky_file": [""]}))]
    pub horizon: Color,
    /// What lies below the horizon.
    #[schemars(extend("when" = {"sky_file": [""]}))]
    pub ground: Color,
    /// How much of the sky is covered by clouds. Clouds neither give light nor block it.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"sky_file": [""]}))]
    pub clouds: f32,
    /// How far the sky is turned about Y, in degrees.
    pub sky_rotation: f32,
    /// Multiplies both how bright the sky looks and how much light it gives.
    #[schemars(range(min = 0.0))]
    pub sky_brightness: f32,
    /// A factor on the light that the sky gives.
    #[schemars(range(min = 0.0))]
    pub ambient: f32,
    /// How much corners and creases are darkened.
    #[schemars(range(min = 0.0, max = 4.0))]
    pub occlusion: f32,
    /// How near things must be to darken each other, in metres.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub occlusion_radius: f32,
    /// How dense the fog is, as the fraction of light that it absorbs over one metre. This is its density at
    /// `fog_height`.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub fog: f32,
    /// The colour of the fog when `sky_brightness` is 1. A brighter sky makes the fog brighter too.
    pub fog_color: Color,
    /// The height (Y) at which the fog has the density that `fog` gives, in metres.
    pub fog_height: f32,
    /// How far you must go up for the fog to become half as dense, in metres.
    #[schemars(range(min = 0.01))]
    pub fog_falloff: f32,
    /// The fraction of the sun's and the lamps' light that the fog scatters. Above 0, they light the fog and cast
    /// shadows in it, so shafts of light appear.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub light_shafts: f32,
    /// How much the fog's glow from `light_shafts` depends on where you look. At 0, the fog scatters light evenly.
    /// Towards 1, it glows mostly when you look towards the light.
    #[schemars(range(min = 0.0, max = 0.9))]
    pub fog_anisotropy: f32,
    /// Whether smooth surfaces mirror what is on the screen, besides the sky and probes. Water always does.
    pub reflections: bool,
    /// The velocity of the wind that bends `foliage`, in metres a second along X and Z.
    #[schemars(with = "[f32; 2]")]
    pub wind: Vec2,
    /// In stops: each one doubles the brightness.
    #[schemars(range(min = -30.0, max = 30.0))]
    pub exposure: f32,
    /// How much of the light that is brighter than white spreads around it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub bloom: f32,
    /// `neutral` keeps hues and rolls highlights off, `filmic` looks like film, and `none` clips.
    pub tone_mapping: ToneMapping,
    /// Above 1, light and dark move away from middle grey.
    #[schemars(range(min = 0.25, max = 4.0))]
    pub contrast: f32,
    /// 0 is grey, and 1 leaves colours alone.
    #[schemars(range(min = 0.0, max = 4.0))]
    pub saturation: f32,
    /// Multiplies the whole picture.
    pub tint: Color,
    /// The colour that black becomes in the picture. Use it to lighten or tint the darkest parts.
    pub shadow_tint: Color,
    /// How much the corners are darkened.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub vignette: f32,
}

impl Component for Environment {
    const NAME: &str = "environment";
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: true,
            background: Color([0.0; 3]),
            zenith: Color([0.42, 0.6, 0.88]),
            horizon: Color([0.82, 0.87, 0.92]),
            ground: Color([0.5, 0.48, 0.45]),
            sky_file: Arc::default(),
            clouds: 0.0,
            sky_rotation: 0.0,
            sky_brightness: 1.0,
            ambient: 0.75,
            occlusion: 1.0,
            occlusion_radius: 0.8,
            fog: 0.0,
            fog_color: Color([0.82, 0.87, 0.92]),
            fog_height: 0.0,
            fog_falloff: 8.0,
            light_shafts: 0.0,
            fog_anisotropy: 0.4,
            reflections: false,
            wind: Vec2::new(3.0, 1.0),
            bloom: 0.2,
            contrast: 1.0,
            saturation: 1.0,
            tint: Color::WHITE,
            shadow_tint: Color([0.0; 3]),
            vignette: 0.0,
            exposure: 0.0,
            tone_mapping: ToneMapping::Neutral,
        }
    }
}
