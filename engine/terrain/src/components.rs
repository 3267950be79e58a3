use std::sync::Arc;

use glam::{Vec2, Vec3};
use riposte_assets::{MaterialFile, Model};
use riposte_world::{Color, Component, EntityId, Sound};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{EditsFile, Heightmap};

const ANY_SLOPE: Vec2 = Vec2::new(0.0, 90.0);
const ANY_HEIGHT: Vec2 = Vec2::new(-10_000.0, 10_000.0);

/// Solid ground, centred on the entity. It needs no `collider`. It follows the entity's scale and its turn about Y, and
/// always lies level. Its `terrain_layer`s and `foliage` are the entity's children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Terrain {
    /// A grey PNG, or a square raw file of 16-bit numbers with the low byte first. Its top is towards -Z. With none, the ground is flat.
    #[schemars(extend("extensions" = Heightmap::EXTENSIONS))]
    pub heightmap: Arc<str>,
    /// Its width, the rise from black to white, and its depth, in metres. Black is at the entity's height. Brushes reach one such rise up or down.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// How far apart its points are, in metres. At 0, each pixel of the heightmap is a point or, with none, each metre. The first stroke of a brush fixes their number.
    #[schemars(range(min = 0.0, max = 1000.0), extend("when" = {"edits": [""]}))]
    pub spacing: f32,
    /// What has been sculpted and painted. The editor makes this file at the first stroke.
    #[schemars(extend("extensions" = [EditsFile::EXTENSION]))]
    pub edits: Arc<str>,
    /// From 0, ice, to about 1, rubber.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub friction: f32,
}

impl Component for Terrain {
    const NAME: &str = "terrain";
}

impl Default for Terrain {
    fn default() -> Self {
        let (heightmap, edits) = Default::default();
        Self { heightmap, size: Vec3::new(256.0, 128.0, 256.0), spacing: 0.0, edits, friction: 0.7 }
    }
}

/// The grain of a layer that has no picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// Fine and tufted.
    Grass,
    /// Lumpy, with pebbles.
    Soil,
    /// Cracked.
    Rock,
    /// Soft, as sand or snow is.
    Sand,
    /// None at all.
    Plain,
}

/// One kind of ground on the `terrain` above it, such as grass or rock. Scripts know it by the entity's name. The first lies
/// everywhere, each later one covers those before it where its rules hold, and paint covers them all. A terrain can have 16.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TerrainLayer {
    /// A material's file. Its colour and roughness are used, with their maps and its normal map.
    #[schemars(extend("extensions" = [MaterialFile::EXTENSION]))]
    pub material: Arc<str>,
    /// The colour of its surface.
    #[schemars(extend("when" = {"material": [""]}))]
    pub color: Color,
    /// The grain of its surface.
    #[schemars(extend("when" = {"material": [""]}))]
    pub pattern: Pattern,
    /// How wide one copy of its pictures or its pattern is, in metres.
    #[schemars(range(min = 0.01, max = 10000.0))]
    pub tile_size: f32,
    /// About the share of the fitting ground that it takes, in patches. At 0, it lies only where it is painted.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub coverage: f32,
    /// The least and the greatest slope that it fits, in degrees.
    #[schemars(with = "[f32; 2]")]
    pub slope: Vec2,
    /// The lowest and the highest ground that it fits, in metres above the terrain's entity.
    #[schemars(with = "[f32; 2]")]
    pub height: Vec2,
    /// Plays at each `footfall` marker of a character that stands on it.
    #[schemars(extend("extensions" = Sound::EXTENSIONS))]
    pub footstep: Arc<str>,
    /// The name under which the terrain's `edits` hold its paint. The editor sets it at the first stroke.
    pub paint: String,
}

impl Component for TerrainLayer {
    const NAME: &str = "terrain_layer";
}

impl Default for TerrainLayer {
    fn default() -> Self {
        let (material, footstep, paint) = Default::default();
        Self {
            material,
            color: Color([0.38, 0.5, 0.22]),
            pattern: Pattern::Grass,
            tile_size: 4.0,
            coverage: 1.0,
            slope: ANY_SLOPE,
            height: ANY_HEIGHT,
            footstep,
            paint,
        }
    }
}

/// Brings each terrain to the height of the entity's `path`, as a road or a river's bed, and clears it of foliage. Move a point,
/// and the ground follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Carve {
    /// In metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub width: f32,
    /// How far its middle lies below the path, in metres. At 0 it is flat. Those with a depth cut through those with none.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub depth: f32,
    /// Over how many metres each side returns to the ground's own height.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub bank: f32,
    /// A `terrain_layer` to cover it with.
    #[schemars(extend("kind" = "entity"))]
    pub layer: Option<EntityId>,
}

impl Component for Carve {
    const NAME: &str = "carve";
}

impl Default for Carve {
    fn default() -> Self {
        Self { width: 4.0, depth: 0.0, bank: 5.0, layer: None }
    }
}

/// Strews copies of a model over the `terrain` above it, by rule and by brush. They keep out of water, holes and what is carved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Foliage {
    /// A model's file, or the built-in `grass`, `flowers`, `bush`, `rock`, `tree` or `pine`.
    #[schemars(extend("extensions" = Model::EXTENSIONS))]
    pub model: Arc<str>,
    /// How far apart copies stand where they are densest, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub spacing: f32,
    /// The smallest and the largest factor on the model's size.
    #[schemars(with = "[f32; 2]")]
    pub scale: Vec2,
    /// Multiplies the model's colours.
    pub color: Color,
    /// About the share of the fitting ground that it takes, in patches. At 0, it grows only where it is painted.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub coverage: f32,
    /// The least and the greatest slope that it fits, in degrees.
    #[schemars(with = "[f32; 2]")]
    pub slope: Vec2,
    /// The lowest and the highest ground that it fits, in metres above the terrain's entity.
    #[schemars(with = "[f32; 2]")]
    pub height: Vec2,
    /// The only `terrain_layer` that it fits.
    #[schemars(extend("kind" = "entity"))]
    pub layer: Option<EntityId>,
    /// From 0, upright, to 1, at a right angle to the ground.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub lean: f32,
    /// How much it bends in the `environment`'s wind. 0 for a rock.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub sway: f32,
    /// Whether each copy has a collider: an upright capsule, as high as it is.
    pub solid: bool,
    /// That capsule's radius, in the model's metres. At 0, it fits the model's foot.
    #[schemars(range(min = 0.0, max = 100.0), extend("when" = {"solid": [true]}))]
    pub radius: f32,
    /// Whether it casts shadows.
    pub cast_shadows: bool,
    /// From how far it is seen, in metres, and at most 400 times its spacing. At 0, that goes by its size.
    #[schemars(range(min = 0.0, max = 100000.0))]
    pub distance: f32,
    /// The name under which the terrain's `edits` hold its paint. The editor sets it at the first stroke.
    pub paint: String,
}

impl Component for Foliage {
    const NAME: &str = "foliage";
}

impl Default for Foliage {
    fn default() -> Self {
        Self {
            model: "bush".into(),
            spacing: 4.0,
            scale: Vec2::new(0.75, 1.25),
            color: Color::WHITE,
            coverage: 1.0,
            slope: Vec2::new(0.0, 35.0),
            height: ANY_HEIGHT,
            layer: None,
            lean: 0.0,
            sway: 1.0,
            solid: false,
            radius: 0.0,
            cast_shadows: true,
            distance: 0.0,
            paint: String::new(),
        }
    }
}

/// A lake whose surface is at the entity's height or, with a `path`, a river that runs down that. Bodies float in it, and characters wade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Water {
    /// A lake's width and length, in metres. A river is as wide as its `carve` or, with none, as the first of these.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// How far it reaches below its surface, in metres. A cave under that is dry.
    #[schemars(range(min = 0.01, max = 10000.0))]
    pub depth: f32,
    /// Its colour where it is deep.
    pub color: Color,
    /// Through how many metres of it half of the light passes.
    #[schemars(range(min = 0.01, max = 1000.0))]
    pub clarity: f32,
    /// In metres a second: down a river, or along the -Z of a lake's entity.
    #[schemars(range(min = -100.0, max = 100.0))]
    pub flow: f32,
    /// How rough its surface is. At 0 it is a mirror.
    #[schemars(range(min = 0.0, max = 4.0))]
    pub ripples: f32,
    /// It foams where it is shallower than this, in metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub foam: f32,
    /// In kilograms a cubic metre. What is lighter floats.
    #[schemars(range(min = 0.0, max = 20000.0))]
    pub density: f32,
    /// The share of its speed that a character keeps when it is in up to its waist.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub wading: f32,
}

impl Component for Water {
    const NAME: &str = "water";
}

impl Default for Water {
    fn default() -> Self {
        Self {
            size: Vec2::splat(40.0),
            depth: 50.0,
            color: Color([0.08, 0.3, 0.36]),
            clarity: 0.8,
            flow: 0.0,
            ripples: 1.0,
            foam: 0.15,
            density: 1000.0,
            wading: 0.5,
        }
    }
}
