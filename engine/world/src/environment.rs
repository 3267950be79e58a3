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

/// The sky, the light from it, fog, and the look of the picture. The scene's first one counts; with none, the
/// defaults do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Environment {
    /// Whether the sky is drawn. It lights the scene either way.
    pub sky: bool,
    /// What is seen in place of the sky.
    #[schemars(extend("when" = {"sky": [false]}))]
    pub background: Color,
    /// An equirectangular Radiance picture to use as the sky. With none, it is made of three colours.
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
    /// How much of the sky they cover. They neither give light nor take it.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"sky_file": [""]}))]
    pub clouds: f32,
    /// How far the sky is turned about Y, in degrees.
    pub sky_rotation: f32,
    /// A factor on the sky, as it is seen and as it lights.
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
    /// The share of light that fog takes in a metre, at `fog_height`.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub fog: f32,
    /// Its colour, under a `sky_brightness` of 1.
    pub fog_color: Color,
    /// The Y at which it is as dense as `fog` says, in metres.
    pub fog_height: f32,
    /// The climb over which it thins by half, in metres.
    #[schemars(range(min = 0.01))]
    pub fog_falloff: f32,
    /// The share of the sun's and the lamps' light that fog scatters, with their shadows. Above 0, shafts of light show in it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub light_shafts: f32,
    /// From 0, for fog that scatters that light evenly, towards 1, for fog that shines mostly when one looks at the light.
    #[schemars(range(min = 0.0, max = 0.9))]
    pub fog_anisotropy: f32,
    /// Whether smooth surfaces mirror what is on the screen, besides the sky and probes. Water always does.
    pub reflections: bool,
    /// What `foliage` bends in, in metres a second along X and Z.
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
    /// What black is lifted to.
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
