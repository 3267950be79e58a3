use glam::{IVec2, Vec2, Vec3Swizzles};
use riposte_physics::{Character, Presence};
use riposte_world::Bounds;

use crate::Navmesh;

/// How many cells a tile is wide.
pub(crate) const TILE: i32 = 48;
/// Where the grid's lines lie within a cell. Levels are built on round numbers, which they avoid.
const PHASE: Vec2 = Vec2::new(0.31, 0.43);

/// What a navmesh is baked for. Walkers that differ little share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Profile {
    /// In millimetres, as are the next two.
    radius: u32,
    height: u32,
    step_height: u32,
    /// In degrees.
    max_slope: u32,
    pub(crate) presence: Presence,
}

impl Profile {
    pub(crate) fn new(
        navmesh: &Navmesh,
        character: Option<&Character>,
        presence: Presence,
    ) -> Self {
        let up = |metres: f32, unit: u32| {
            ((metres * 1000.0).round() as u32).max(1).next_multiple_of(unit)
        };
        // The default is a default character's with a margin, which must not shut a door that it fits.
        let has_default_radius = navmesh.radius == Navmesh::default().radius;
        let (radius, height, step_height, max_slope) = match character {
            Some(it) => (
                up(it.radius, 50),
                up(it.height, 50),
                it.step_height.min(navmesh.step_height),
                it.max_slope.min(navmesh.max_slope),
            ),
            None => (
                up(
                    if has_default_radius { Character::default().radius } else { navmesh.radius },
                    1,
                ),
                up(navmesh.height, 1),
                navmesh.step_height,
                navmesh.max_slope,
            ),
        };
        let (height, step_height) = (height.max(2 * radius), (step_height * 1000.0).round() as u32);
        Self { radius, height, step_height, max_slope: max_slope as u32, presence }
    }

    /// In metres.
    pub fn radius(&self) -> f32 {
        self.radius as f32 / 1000.0
    }

    pub(crate) fn height(&self) -> f32 {
        self.height as f32 / 1000.0
    }

    pub(crate) fn step_height(&self) -> f32 {
        self.step_height as f32 / 1000.0
    }

    /// The height of the lowest normal that it can stand on.
    pub(crate) fn lowest_normal(&self) -> f32 {
        libm::cosf((self.max_slope as f32).to_radians()) - 5e-5
    }

    /// How far apart samples are, in metres.
    pub(crate) fn cell(&self) -> f32 {
        self.radius() / 2.0
    }

    /// Where a point of the grid is, seen from above.
    pub(crate) fn place(&self, point: IVec2) -> Vec2 {
        (point.as_vec2() + PHASE) * self.cell()
    }

    /// The nearest point of the grid, from a tile's corner.
    pub(crate) fn point_in(&self, tile: IVec2, place: Vec2) -> IVec2 {
        (place / self.cell() - PHASE).round().as_ivec2() - tile * TILE
    }

    pub(crate) fn tile_at(&self, place: Vec2) -> IVec2 {
        ((place / self.cell() - PHASE) / TILE as f32).floor().as_ivec2()
    }

    /// The first and the last of the tiles within a distance of a box.
    pub(crate) fn tile_range(&self, bounds: Bounds, margin: f32) -> [IVec2; 2] {
        [bounds.min.xz() - margin, bounds.max.xz() + margin].map(|it| self.tile_at(it))
    }
}

/// Each point of a rectangle, from its first corner to its last.
pub(crate) fn each_in([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
}
