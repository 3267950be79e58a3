//! Joins the patches of a grid that a character walks between, where the way is too thin to hold samples.

use glam::IVec2;

use super::{
    patches,
    samples::{Grid, can_walk},
    terrain::Terrain,
};
use crate::{Profile, profile::each_in};

/// In cells.
const LONGEST: i32 = 3;

/// Pairs of the `kept` samples, the shortest first, and none between patches that are joined already.
pub(super) fn find(
    terrain: &mut Terrain,
    profile: &Profile,
    grid: &Grid,
    kept: &[bool],
) -> Vec<[usize; 2]> {
    let (samples, mut patches, mut pairs) = (&grid.samples, patches::number(grid), Vec::new());
    let is_on_rim = |index: &usize| kept[*index] && samples[*index].neighbours().count() < 8;
    for from in (0..samples.len()).filter(is_on_rim) {
        let (point, soles) = (samples[from].point, samples[from].stance.soles);
        let near =
            each_in([point - IVec2::new(LONGEST, 0), point + LONGEST]).flat_map(|it| grid.at(it));
        for to in near.filter(|to| *to > from && patches[*to] != patches[from]).filter(is_on_rim) {
            let way = samples[to].stance.soles - soles;
            if way.y.abs() <= profile.step_height() {
                pairs.push((way.length(), [from, to]));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut bridges = Vec::new();
    for (_, ends) in pairs {
        let ([own, other], [from, to]) =
            (ends.map(|it| patches[it]), ends.map(|it| &samples[it].stance));
        if own != other
            && can_walk(terrain, profile, from, to)
            && can_walk(terrain, profile, to, from)
        {
            patches.iter_mut().filter(|it| **it == other).for_each(|it| *it = own);
            bridges.push(ends);
        }
    }
    bridges
}
