//! Components that describe the picture. They live here so that a game can hold and script them
//! without a renderer.

use hecs::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Component, Transform, World};

/// A point of view, looking along the entity's -Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Camera {
    /// The vertical field of view, in degrees.
    #[schemars(range(min = 1.0, max = 170.0))]
    pub field_of_view: f32,
    /// The distance to the nearest thing drawn, in metres. There is no far limit.
    #[schemars(range(min = 0.001, max = 1000.0))]
    pub near: f32,
    /// The game is seen through the first camera of the highest priority.
    pub priority: f32,
    /// How long the view takes to travel here when this camera takes over, in seconds. 0 cuts.
    #[schemars(range(min = 0.0, max = 600.0))]
    pub blend: f32,
}

impl Component for Camera {
    const NAME: &str = "camera";
}

impl Default for Camera {
    fn default() -> Self {
        Self { field_of_view: 50.0, near: 0.1, priority: 0.0, blend: 0.0 }
    }
}

impl Camera {
    /// The entity that the game is seen through.
    pub fn active(world: &World) -> Option<Entity> {
        let priority =
            |entity| world.ecs.get::<&Self>(entity).map_or(0.0, |camera| camera.priority);
        let newest_first = world.in_order::<&Self>().into_iter().rev();
        newest_first.max_by(|&a, &b| priority(a).total_cmp(&priority(b)))
    }

    /// Where the game is seen from and through what lens, as of the latest tick.
    pub fn view(world: &World) -> Option<(Transform, Self)> {
        Self::seen(world, 1.0, World::world_transform)
    }

    /// The same in the picture, between the last two ticks.
    pub fn displayed_view(world: &World) -> Option<(Transform, Self)> {
        Self::seen(world, world.between_ticks, World::displayed)
    }

    fn seen(
        world: &World,
        amount: f32,
        place: fn(&World, Entity) -> glam::Affine3A,
    ) -> Option<(Transform, Self)> {
        let active = Self::active(world)?;
        let mut lens = Self::clone(&*world.ecs.get::<&Self>(active).ok()?);
        let Ok(blend) = world.ecs.get::<&CameraBlend>(active) else {
            return Some((Transform::from_matrix(&place(world, active)), lens));
        };
        let [before, now] = blend.0;
        lens.field_of_view = before.1 + (now.1 - before.1) * amount;
        Some((before.0.lerp(&now.0, amount), lens))
    }
}

/// The eye and its field of view, at the tick before and now, while the view is on its way to the
/// camera that has this.
#[derive(Clone, Copy, Debug)]
pub struct CameraBlend(pub [(Transform, f32); 2]);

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

/// Light from a point, in all directions. It casts no shadow.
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
}

impl Component for PointLight {
    const NAME: &str = "point_light";
}

impl Default for PointLight {
    fn default() -> Self {
        Self { color: Color([1.0, 0.8, 0.55]), intensity: 10.0, range: 10.0 }
    }
}

/// How light too bright for the screen is brought into range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToneMapping {
    /// Keeps hues, and rolls highlights off towards white.
    Neutral,
    /// Clips each channel.
    None,
}

/// The sky, the light from it, and exposure. The scene's first one counts; with none, the
/// defaults do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Environment {
    /// Whether the sky is drawn. It lights the scene either way.
    pub sky: bool,
    /// What is seen in place of the sky.
    #[schemars(extend("when" = {"sky": [false]}))]
    pub background: Color,
    /// The sky straight up.
    pub zenith: Color,
    /// The sky at the horizon.
    pub horizon: Color,
    /// What lies below the horizon.
    pub ground: Color,
    /// A factor on the light that the sky gives.
    #[schemars(range(min = 0.0))]
    pub ambient: f32,
    /// In stops: each one doubles the brightness.
    #[schemars(range(min = -30.0, max = 30.0))]
    pub exposure: f32,
    /// `neutral` keeps hues and rolls highlights off; `none` clips them.
    pub tone_mapping: ToneMapping,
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
            ambient: 0.75,
            exposure: 0.0,
            tone_mapping: ToneMapping::Neutral,
        }
    }
}
