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
    /// A picture of the ground's heights, with its top towards -Z. It is a grey PNG, or a square raw file of 16-bit
    /// numbers with the low byte first. With none, the ground is flat.
    #[schemars(extend("extensions" = Heightmap::EXTENSIONS))]
    pub heightmap: Arc<str>,
    /// The terrain's width, height and depth, in metres. Black in the heightmap is level with the entity, and white is
    /// this height above it. Brushes can raise or lower the ground by at most the same height.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The distance between the points of the terrain's grid, in metres. At 0, there is a point for each pixel of the
    /// heightmap, or one every metre if there is no heightmap. The first brush stroke fixes the number of points.
    #[schemars(range(min = 0.0, max = 1000.0), extend("when" = {"edits": [""]}))]
    pub spacing: f32,
    /// The file that holds what you have sculpted and painted. The editor makes it at your first brush stroke.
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

/// One kind of ground, such as grass or rock, on the parent `terrain`, which can have 16 layers. The first layer lies
/// everywhere, each later one covers the earlier ones where its `slope`, `height` and `coverage` allow, and what you
/// paint covers them all. Scripts know a layer by its entity's name.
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
    /// Roughly what fraction of the ground the layer covers, in patches, where its `slope` and `height` allow. At 0, it
    /// appears only where you paint it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub coverage: f32,
    /// The gentlest and the steepest slope that the layer covers, in degrees.
    #[schemars(with = "[f32; 2]")]
    pub slope: Vec2,
    /// The lowest and the highest ground that the layer covers, in metres above the terrain's entity.
    #[schemars(with = "[f32; 2]")]
    pub height: Vec2,
    /// The sound of a step on this layer. It plays at each `footfall` marker in the animation of a character that
    /// stands on the layer.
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

/// Raises or lowers any terrain to the height of the entity's `path`, to make a road or a river's bed, and clears
/// foliage from it. If you move a point of the path, the ground follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Carve {
    /// The width of the road or the river's bed, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub width: f32,
    /// How far the middle of the bed lies below the path, in metres. At 0 it is flat, like a road. Where two carves
    /// cross, one with a depth cuts through a flat one.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub depth: f32,
    /// How many metres wide the bank on each side is. The ground returns to its own height over that distance.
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

/// Scatters copies of a model over the parent `terrain`, wherever its rules allow and wherever you plant them with the
/// brush. None grow in water, in holes or on ground that a `carve` has shaped.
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
    /// Roughly what fraction of the ground the foliage grows on, in patches, where its other rules allow. At 0, it
    /// grows only where you paint it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub coverage: f32,
    /// The gentlest and the steepest slope that the foliage grows on, in degrees.
    #[schemars(with = "[f32; 2]")]
    pub slope: Vec2,
    /// The lowest and the highest ground that the foliage grows on, in metres above the terrain's entity.
    #[schemars(with = "[f32; 2]")]
    pub height: Vec2,
    /// If this is set, the foliage grows only on that `terrain_layer`.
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
    /// The radius of each copy's capsule when `solid` is on, in the model's own metres (before `scale`). At 0, the
    /// capsule fits the base of the model.
    #[schemars(range(min = 0.0, max = 100.0), extend("when" = {"solid": [true]}))]
    pub radius: f32,
    /// Whether it casts shadows.
    pub cast_shadows: bool,
    /// The greatest distance at which the foliage is drawn, in metres. At 0, the distance is chosen from the model's
    /// size. It is never more than 400 times `spacing`.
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

/// A lake whose surface is at the entity's height. If the entity has a `path`, the water is instead a river that runs
/// down the path. Rigid bodies float in it, and characters wade.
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
    /// How clear the water is, as the number of metres over which it absorbs half of the light.
    #[schemars(range(min = 0.01, max = 1000.0))]
    pub clarity: f32,
    /// The speed of the current, in metres a second. A river flows downstream, and a lake flows along its entity's -Z.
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
