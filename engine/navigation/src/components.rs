use glam::Vec3;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Gives brains paths around the solid colliders that stand still, within a box around the entity.
/// It is baked as the scene starts, or around its walkers if it covers much terrain, and follows changes. A scene has one; with none, brains walk straight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Navmesh {
    /// The lengths of the box's sides along the world's axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// How far paths keep from walls, in metres. At the default, they fit wherever a default `character`
    /// does. A walker with a `character` goes by its own radius.
    #[schemars(range(min = 0.05, max = 10.0))]
    pub radius: f32,
    /// The headroom that they need, in metres. A walker with a `character` goes by its own height.
    #[schemars(range(min = 0.2, max = 20.0))]
    pub height: f32,
    /// The highest step that they take, in metres, or less if the walker's is lower.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub step_height: f32,
    /// The steepest slope that they take, in degrees, or less if the walker's is lower.
    #[schemars(range(min = 0.0, max = 85.0))]
    pub max_slope: f32,
    /// The deepest drop that the bake makes a link of, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub jump_down: f32,
    /// The widest gap that it makes a link across, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub jump_across: f32,
    /// The highest ledge that it makes a link up to, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub jump_up: f32,
}

impl Component for Navmesh {
    const NAME: &str = "navmesh";
}

impl Default for Navmesh {
    fn default() -> Self {
        Self {
            size: Vec3::new(40.0, 20.0, 40.0),
            radius: 0.45,
            height: 1.8,
            step_height: 0.35,
            max_slope: 50.0,
            jump_down: 3.0,
            jump_across: 2.0,
            jump_up: 1.0,
        }
    }
}

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkKind {
    /// By walking off an edge.
    Drop,
    /// By a leap.
    Jump,
    /// By climbing.
    Ladder,
    /// By walking, once the way has opened.
    Door,
}

impl LinkKind {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Drop, Self::Jump, Self::Ladder, Self::Door];

    /// As files and scripts spell it.
    pub fn name(self) -> &'static str {
        ["drop", "jump", "ladder", "door"][self as usize]
    }
}

/// Joins two places on the `navmesh`. Each end must be within a metre of ground that can be walked on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NavLink {
    /// A walker walks off a `drop`, leaps a `jump`, climbs a `ladder`, and waits for a `door` to open.
    pub kind: LinkKind,
    /// Where a walker stands to begin, relative to the entity, in metres. Mirrors and its parents' scale count, and its own size does not.
    #[schemars(with = "[f32; 3]")]
    pub start: Vec3,
    /// Where it stands at the end.
    #[schemars(with = "[f32; 3]")]
    pub end: Vec3,
    /// Whether it also leads from the end to the start. A `drop` never leads up.
    pub both_ways: bool,
    /// Whether paths use it.
    pub enabled: bool,
    /// How many metres of walking it is worth, besides its length.
    #[schemars(range(min = 0.0, max = 100000.0))]
    pub cost: f32,
    /// The radius of the largest walker that fits, in metres.
    #[schemars(range(min = 0.0))]
    pub max_radius: f32,
}

impl Component for NavLink {
    const NAME: &str = "nav_link";
}

impl Default for NavLink {
    fn default() -> Self {
        Self {
            kind: LinkKind::Jump,
            start: Vec3::NEG_Z,
            end: Vec3::Z,
            both_ways: true,
            enabled: true,
            cost: 2.0,
            max_radius: 0.6,
        }
    }
}

/// Makes the ground within a box dearer or cheaper to cross, or shuts it. Where two overlap, the
/// later in the scene counts. It follows the entity's turn and scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NavArea {
    /// The lengths of the box's sides, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Whether paths may lead through it.
    pub walkable: bool,
    /// How many metres of plain ground one of its metres is worth.
    #[schemars(range(min = 0.1, max = 1000.0), extend("when" = {"walkable": [true]}))]
    pub cost: f32,
}

impl Component for NavArea {
    const NAME: &str = "nav_area";
}

impl Default for NavArea {
    fn default() -> Self {
        Self { size: Vec3::ONE, walkable: true, cost: 4.0 }
    }
}
