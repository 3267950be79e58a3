//! Small floors that are walled in all round. Unless the mesh fills one, a character that has fallen
//! into it seems to stand on the nearest other ground: behind a wall, or overhead.

use super::samples::Grid;
use crate::{Profile, profile::each_in};

/// In cells. A nook lies nearer than this to the rest of its floor.
const APART: i32 = 3;

/// Whether a sample that no step leads from is all that there is of a floor, and not a nook of one.
pub(super) fn is_whole_floor(grid: &Grid, profile: &Profile, index: usize) -> bool {
    let (point, stance) = (grid.samples[index].point, grid.samples[index].stance);
    let mut near = each_in([point - APART, point + APART]).flat_map(|it| grid.at(it));
    !stance.footing.is_edge
        && !near.any(|other| {
            let other = &grid.samples[other];
            let way = other.stance.soles - stance.soles;
            other.neighbours().next().is_some()
                && way.y.abs() < profile.cell()
                && way.length() < APART as f32 * profile.cell()
        })
}

/// Which samples lie in a patch that has neither open ground nor a ledge.
pub(super) fn find(
    grid: &Grid,
    patches: &[usize],
    radius: f32,
    is_near_open: &[bool],
) -> Vec<bool> {
    let mut is_pocket = vec![true; grid.samples.len()];
    for (index, sample) in grid.samples.iter().enumerate() {
        is_pocket[patches[index]] &= !is_near_open[index] && sample.room >= radius;
    }
    patches.iter().map(|patch| is_pocket[*patch]).collect()
}
