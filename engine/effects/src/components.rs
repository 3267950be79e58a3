use std::sync::Arc;

use glam::Vec3;
use riposte_world::{Color, Component};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Plays a particle effect for as long as `emitting` is on. The effect points along the entity's +Y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Particles {
    /// A file, or one of the built-in `fire`, `dust` and `sparks`.
    #[schemars(extend("extensions" = ["effect.json"]))]
    pub effect: Arc<str>,
    /// Whether the effect is making new particles. Turning this on restarts the effect, including its bursts. Turning
    /// it off lets the existing particles finish their lives.
    pub emitting: bool,
    /// A factor on all of its lengths.
    #[schemars(range(min = 0.001, max = 1000.0))]
    pub scale: f32,
}

impl Component for Particles {
    const NAME: &str = "particles";
}

impl Default for Particles {
    fn default() -> Self {
        Self { effect: "fire".into(), emitting: true, scale: 1.0 }
    }
}

/// Draws a fading ribbon behind the entity as it moves, such as behind a swinging blade. The ribbon is swept out by the
/// line from `start` to `end` along the entity's +Y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trail {
    /// Whether the entity is leaving new trail behind it.
    pub emitting: bool,
    /// How far along the entity's +Y the ribbon's faint edge is, in metres.
    pub start: f32,
    /// How far along the entity's +Y the ribbon's strong edge is, in metres.
    pub end: f32,
    /// How long it takes to fade, in seconds.
    #[schemars(range(min = 0.02, max = 10.0))]
    pub lifetime: f32,
    /// The trail appears only where its `end` point moved faster than this, in metres a second.
    #[schemars(range(min = 0.0))]
    pub least_speed: f32,
    /// The colour of its light.
    pub color: Color,
    /// How bright the trail's light is. 1 is as bright as white.
    #[schemars(range(min = 0.0))]
    pub glow: f32,
    /// How much it hides what is behind it. At 0 it only adds light.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
}

impl Component for Trail {
    const NAME: &str = "trail";
}

impl Default for Trail {
    fn default() -> Self {
        Self {
            emitting: true,
            start: 0.2,
            end: 1.0,
            lifetime: 0.16,
            least_speed: 8.0,
            color: Color([0.85, 0.92, 1.0]),
            glow: 1.2,
            opacity: 0.4,
        }
    }
}

/// Projects a picture along the entity's -Y onto the solid surfaces within a box. It does not paint skinned meshes,
/// such as characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decal {
    /// The picture to paint, with its top towards -Z. With none, the decal is a plain blot.
    #[schemars(extend("extensions" = ["png", "jpg", "jpeg", "webp"]))]
    pub image: Arc<str>,
    /// The lengths of the sides of the box that the decal paints within, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Multiplies the image.
    pub color: Color,
    /// How much the decal hides the surface beneath it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
    /// From 0, wet, to 1, matt.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub roughness: f32,
    /// How brightly it glows in its own colour.
    #[schemars(range(min = 0.0))]
    pub glow: f32,
}

impl Component for Decal {
    const NAME: &str = "decal";
}

impl Default for Decal {
    fn default() -> Self {
        let (image, size) = (Arc::default(), Vec3::new(1.0, 0.3, 1.0));
        Self { image, size, color: Color::WHITE, opacity: 1.0, roughness: 0.8, glow: 0.0 }
    }
}
