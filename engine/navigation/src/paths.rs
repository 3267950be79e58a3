use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;
use riposte_terrain::Landscape;
use riposte_world::Bounds;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    Link, Profile,
    baking::{Recipe, Tile},
    islands::Islands,
    polygon::Polygon,
    profile::each_in,
};

/// A polygon: the place of its tile in the mesh, and its own in that tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node(pub(crate) u32, pub(crate) u32);

/// A point on the mesh.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) node: Node,
    pub(crate) point: Vec3,
}

/// A way out of a polygon.
#[derive(Clone)]
pub(crate) struct Edge {
    pub(crate) to: Node,
    /// The ends of the line that it crosses. For a link, where it leaves the mesh and where it is back.
    pub(crate) ends: [Vec3; 2],
    pub(crate) link: Option<Box<Link>>,
}

/// A tile, joined to those around it.
#[derive(Clone, Default)]
pub(crate) struct Joined {
    pub(crate) tile: Arc<Tile>,
    /// For each polygon.
    pub(crate) edges: Arc<[Vec<Edge>]>,
}

/// A baked navmesh, for one size of walker.
#[derive(Clone)]
pub struct Paths {
    pub(crate) recipe: Recipe,
    /// Set for a mesh that has tiles only where walkers are. The land stands in for the rest.
    pub(crate) country: Option<Arc<Landscape>>,
    pub(crate) tiles: IndexMap<IVec2, Joined, FxBuildHasher>,
    /// Those of the links that have been placed by hand.
    pub(crate) placed: FxHashMap<Node, Vec<Edge>>,
    /// Of a metre anywhere.
    pub(crate) lowest_cost: f32,
    pub(crate) islands: OnceLock<Arc<Islands>>,
}

impl Paths {
    pub(crate) fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            country: None,
            tiles: IndexMap::default(),
            placed: FxHashMap::default(),
            lowest_cost: 1.0,
            islands: OnceLock::new(),
        }
    }

    /// What it has been baked for.
    pub fn profile(&self) -> &Profile {
        &self.recipe.profile
    }

    pub(crate) fn polygon(&self, Node(tile, index): Node) -> &Polygon {
        &self.tiles[tile as usize].tile.polygons[index as usize]
    }

    pub(crate) fn edges(&self, node: Node) -> impl Iterator<Item = &Edge> {
        self.tiles[node.0 as usize].edges[node.1 as usize]
            .iter()
            .chain(self.placed.get(&node).into_iter().flatten())
    }

    pub(crate) fn nodes_of(&self, tile: usize) -> impl Iterator<Item = (Node, &Polygon)> {
        (0..)
            .zip(&self.tiles[tile].tile.polygons)
            .map(move |(index, it)| (Node(tile as u32, index), it))
    }

    /// How far off the mesh the end of a path may be, seen from above, in metres.
    pub(crate) fn reach(&self) -> f32 {
        (2.5 * self.profile().radius()).max(1.0)
    }

    /// The nearest spot that is within a distance, seen from above, and within some heights of a point.
    /// Height counts for more, so that a point by the edge of a floor belongs to that floor.
    /// `handicap` gives the metres that count against a polygon, or none to leave it out.
    fn nearest_spot(
        &self,
        point: Vec3,
        reach: f32,
        [below, above]: [f32; 2],
        handicap: impl Fn(&Polygon) -> Option<f32>,
    ) -> Option<Spot> {
        let near = self.profile().tile_range(Bounds { min: point, max: point }, reach);
        let tiles = each_in(near)
            .filter(|_| point.is_finite())
            .filter_map(|it| self.tiles.get_index_of(&it));
        let rate = |(node, polygon): (Node, &Polygon)| {
            let nearest = polygon.nearest(point);
            let (apart, rise) = (nearest.xz().distance_squared(point.xz()), nearest.y - point.y);
            let weight = if rise > 0.0 { 8.0 } else { 6.0 };
            let extra = handicap(polygon)?;
            let rating = apart + weight * rise * rise + extra * extra;
            (apart <= reach * reach && (-below..=above).contains(&rise))
                .then_some((rating, Spot { node, point: nearest }))
        };
        tiles
            .flat_map(|tile| self.nodes_of(tile))
            .filter_map(rate)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }

    /// The nearest spot at which a path can end.
    pub(crate) fn locate_within(&self, point: Vec3, reach: f32, heights: [f32; 2]) -> Option<Spot> {
        self.nearest_spot(point, reach, heights, |polygon| (!polygon.is_fringe).then_some(0.0))
    }

    pub(crate) fn locate(&self, point: Vec3) -> Option<Spot> {
        // A lone point in a nook leads nowhere, and the ground beside it does.
        let handicap = |polygon: &Polygon| {
            let is_lone = polygon.along == Vec3::ZERO;
            (!polygon.is_fringe).then_some(if is_lone {
                1.5 * self.profile().radius()
            } else {
                0.0
            })
        };
        self.nearest_spot(point, self.reach(), [f32::MAX, self.profile().height()], handicap)
    }

    /// The nearest point of the mesh to one who stands somewhere, if that is on it or just beside it.
    pub fn ground(&self, soles: Vec3) -> Option<Vec3> {
        self.nearest_spot(soles, self.reach(), [self.profile().height() / 2.0; 2], |_| Some(0.0))
            .map(|it| it.point)
    }

    /// The ground, for drawing, with the cost of a metre. A narrow way has no width.
    pub fn outlines(&self) -> impl Iterator<Item = ([Vec3; 4], f32)> {
        self.tiles.values().flat_map(|it| &it.tile.polygons).map(
            |&Polygon { origin, along, across, cost, .. }| {
                ([origin, origin + across, origin + along + across, origin + along], cost)
            },
        )
    }

    /// Those that join two places on the mesh, for drawing.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let edges = self.tiles.values().flat_map(|it| it.edges.iter()).chain(self.placed.values());
        edges.flatten().filter_map(|edge| edge.link.as_deref())
    }
}
