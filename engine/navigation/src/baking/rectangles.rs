//! Joins the open cells of a grid into rectangles.

use glam::{Vec3, Vec3Swizzles};

use super::samples::Grid;
use crate::polygon::Polygon;

/// How far the ground may stray from a rectangle's plane, in metres.
const UNEVEN: f32 = 0.08;

/// Polygons, and where they touch.
#[derive(Default)]
pub(super) struct Pieces {
    pub(super) polygons: Vec<Polygon>,
    /// Each sample on the outline of a polygon, with that polygon.
    pub(super) outlines: Vec<(usize, u32)>,
}

struct Cells<'a> {
    grid: &'a Grid,
    /// For each sample, the cost of the cell towards +X and +Z, if that is open and not yet taken.
    costs: Vec<Option<f32>>,
}

/// The corners of the cell that begins at a sample: itself, along X, along Z, and the far one.
fn corners(grid: &Grid, first: usize) -> Option<[usize; 4]> {
    let next = |index: usize, direction| grid.samples[index].next(direction);
    let (along, across, far) = (next(first, 0)?, next(first, 2)?, next(first, 1)?);
    (next(along, 2)? == far && next(across, 0)? == far && next(along, 3)? == across)
        .then_some([first, along, across, far])
}

/// Those of a cell that is far from any ledge, and wholly clear of walls.
pub(super) fn open_corners(grid: &Grid, first: usize, radius: f32) -> Option<[usize; 4]> {
    let is_open =
        |index: &usize| !grid.samples[*index].is_squeezed && grid.samples[*index].room >= radius;
    corners(grid, first).filter(|corners| corners.iter().all(is_open))
}

impl Cells<'_> {
    /// The rows of cells of the largest rectangle that begins at one, and its plane's rise in a metre.
    fn grow(&self, first: usize, cost: f32) -> (Vec<Vec<usize>>, [f32; 2]) {
        let (samples, soles) =
            (&self.grid.samples, |index: usize| self.grid.samples[index].stance.soles);
        let origin = soles(first);
        let slope = [0, 2].map(|direction| {
            let way = samples[first].next(direction).map_or(Vec3::X, |it| soles(it) - origin);
            way.y / way.xz().length()
        });
        let is_on_plane = |index: usize| {
            let offset = soles(index) - origin;
            (offset.y - offset.xz().dot(slope.into())).abs() <= UNEVEN
        };
        let fits = |cell: &usize| {
            self.costs[*cell] == Some(cost)
                && (0..3).all(|it| samples[*cell].next(it).is_some_and(is_on_plane))
        };
        let mut rows = vec![Vec::from_iter(std::iter::successors(Some(first), |it| {
            samples[*it].next(0).filter(fits)
        }))];
        while let Some(row) =
            rows[rows.len() - 1].iter().map(|it| samples[*it].next(2).filter(fits)).collect()
        {
            rows.push(row);
        }
        (rows, slope)
    }
}

/// Also returns which samples they cover. `cost_at` gives that of a metre.
pub(super) fn build(
    grid: &Grid,
    radius: f32,
    cost_at: impl Fn(Vec3) -> f32,
) -> (Pieces, Vec<bool>) {
    let samples = &grid.samples;
    let cost = |first: usize| {
        let corners = open_corners(grid, first, radius)?.map(|it| samples[it].stance.soles);
        Some(cost_at(corners[0].midpoint(corners[3])))
    };
    let mut cells = Cells { grid, costs: (0..samples.len()).map(cost).collect() };
    let (mut pieces, mut covered) = (Pieces::default(), vec![false; samples.len()]);
    for first in 0..samples.len() {
        let Some(cost) = cells.costs[first] else { continue };
        let ((rows, slope), number) = (cells.grow(first, cost), pieces.polygons.len() as u32);
        let (depth, width, mut last) = (rows.len(), rows[0].len(), first);
        for (z, row) in rows.into_iter().enumerate() {
            for (x, cell) in row.into_iter().enumerate() {
                cells.costs[cell] = None;
                for (corner, index) in corners(grid, cell).into_iter().flatten().enumerate() {
                    (covered[index], last) = (true, index);
                    if (x + corner % 2) % width == 0 || (z + corner / 2) % depth == 0 {
                        pieces.outlines.push((index, number));
                    }
                }
            }
        }
        let origin = samples[first].stance.soles;
        let size = samples[last].stance.soles - origin;
        let (along, across) =
            (Vec3::new(1.0, slope[0], 0.0) * size.x, Vec3::new(0.0, slope[1], 1.0) * size.z);
        pieces.polygons.push(Polygon { origin, along, across, cost, is_fringe: false });
    }
    pieces.outlines.sort_unstable();
    pieces.outlines.dedup();
    (pieces, covered)
}
