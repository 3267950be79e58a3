use glam::Vec3;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A navigation mesh: a map of the walkable ground in a box around the entity, on which brains (the enemy AI) find
/// paths around solid colliders that stand still. It is baked (computed) as the scene starts, or piece by piece around
/// walking characters if it covers much terrain, and it updates when the level changes. A scene can have one, and
/// without it brains walk in straight lines.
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
    /// The headroom that a path needs, in metres. An entity that has a `character` uses its own height instead.
    #[schemars(range(min = 0.2, max = 20.0))]
    pub height: f32,
    /// The highest step that a path may go up, in metres. A character with a lower `step_height` uses its own instead.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub step_height: f32,
    /// The steepest slope that a path may go up, in degrees. A character with a lower `max_slope` uses its own instead.
    #[schemars(range(min = 0.0, max = 85.0))]
    pub max_slope: f32,
    /// The deepest drop that a path may jump down, in metres. The navmesh adds links for such drops by itself.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub jump_down: f32,
    /// The widest gap that a path may jump across, in metres. The navmesh adds links for such gaps by itself.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub jump_across: f32,
    /// The highest ledge that a path may jump up to, in metres. The navmesh adds links for such ledges by itself.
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
    /// Where a character stands before it crosses the link, in metres relative to the entity. Mirroring and the scale
    /// of the entity's parents affect this point, but the entity's own size does not.
    #[schemars(with = "[f32; 3]")]
    pub start: Vec3,
    /// Where a character stands after it has crossed the link, relative to the entity. It is measured in the same way
    /// as `start`.
    #[schemars(with = "[f32; 3]")]
    pub end: Vec3,
    /// Whether it also leads from the end to the start. A `drop` never leads up.
    pub both_ways: bool,
    /// Whether paths use it.
    pub enabled: bool,
    /// The extra cost of using the link, as metres of walking that are added to its length. A higher cost makes paths
    /// avoid it.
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

/// Makes paths on the `navmesh` avoid or prefer the ground within a box, or keeps them out of it. Where two areas
/// overlap, the later one in the scene is used. The box follows the entity's rotation and scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NavArea {
    /// The lengths of the box's sides, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Whether paths may lead through it.
    pub walkable: bool,
    /// How many metres of ordinary ground each metre in the area counts as. Above 1, paths avoid the area, and below 1,
    /// they prefer it.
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
