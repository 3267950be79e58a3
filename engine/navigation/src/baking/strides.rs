//! Finds where a character walks from one patch to another, though no samples lead there: over a gap
//! of its own width, on to a boulder, or off a low ledge.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{
    Recipe,
    samples::{Grid, Stance},
    terrain::Terrain,
    walker,
};
use crate::{Link, LinkKind, profile::each_in};

/// In cells. The samples on either side of a gap of two radii are no further apart.
const LONGEST: i32 = 5;

/// Which patches lead to which.
struct Ways(Vec<[usize; 2]>);

impl Ways {
    fn lead(&self, [from, to]: [usize; 2]) -> bool {
        let (mut reached, mut next) = (vec![from], 0);
        while let Some(&patch) = reached.get(next) {
            for [_, end] in self.0.iter().filter(|it| it[0] == patch) {
                if !reached.contains(end) {
                    reached.push(*end);
                }
            }
            next += 1;
        }
        reached.contains(&to)
    }
}

/// The pairs of samples that are worth a try, the shortest first. Each starts in the grid's own tile.
fn candidates(recipe: &Recipe, grid: &Grid, kept: &[bool], patches: &[usize]) -> Vec<[usize; 2]> {
    let Recipe { profile, jumps: [down, ..], .. } = recipe;
    let (samples, step, mut pairs) = (&grid.samples, profile.step_height(), Vec::new());
    // It sinks by up to a step as it rolls off an edge, and keeps to ground a step below that.
    let rises = -down.min(2.0 * step).max(step)..=step;
    // A walker that turns where it hangs from an edge may slip off.
    let is_firm = |index: usize| {
        let Stance { soles, footing, .. } = samples[index].stance;
        kept[index]
            && (!footing.is_edge || (soles - footing.contact).xz().length() < profile.cell() / 2.0)
    };
    let is_on_rim =
        |index: usize| [0, 2, 4, 6].iter().any(|it| !samples[index].next(*it).is_some_and(is_firm));
    let rim = Vec::from_iter((0..samples.len()).filter(|it| is_firm(*it) && is_on_rim(*it)));
    for (place, &one) in rim.iter().enumerate() {
        // Samples come row by row.
        let point = samples[one].point;
        let later =
            rim[place + 1..].iter().take_while(|it| samples[**it].point.y <= point.y + LONGEST);
        for &other in later.filter(|it| patches[**it] != patches[one]) {
            let apart = samples[other].point.distance_squared(point);
            if apart > LONGEST * LONGEST + 1 {
                continue;
            }
            for [from, to] in [[one, other], [other, one]] {
                let [a, b] = [from, to].map(|it| &samples[it].stance);
                let rise = b.footing.contact.y - a.footing.contact.y;
                if samples[from].is_own() && rises.contains(&rise) {
                    pairs.push((a.soles.distance(b.soles), [from, to]));
                }
            }
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|it| it.1).collect()
}

/// None leads where another, or a drop among `links`, already does. `is_open` tells whether a line
/// is clear of shut areas.
pub(super) fn find(
    terrain: &mut Terrain,
    recipe: &Recipe,
    (grid, tile): (&Grid, IVec2),
    (kept, patches): (&[bool], &[usize]),
    links: &[Link],
    is_open: impl Fn([Vec3; 2]) -> bool,
) -> Vec<Link> {
    let (profile, samples) = (&recipe.profile, &grid.samples);
    let patch_at = |soles: Vec3| {
        let point = profile.point_in(tile, soles.xz());
        let apart = |index: &usize| samples[*index].stance.soles.distance(soles);
        let near = each_in([point - 1, point + 1]).flat_map(|it| grid.at(it));
        let near = near.filter(|it| kept[*it] && apart(it) < profile.radius());
        near.min_by(|a, b| apart(a).total_cmp(&apart(b))).map(|it| patches[it])
    };
    let drops = links.iter().filter(|it| it.kind == LinkKind::Drop);
    let mut known =
        Vec::from_iter(drops.filter_map(|it| Some([patch_at(it.start)?, patch_at(it.end)?])));
    known.sort_unstable();
    known.dedup();
    let (mut ways, mut strides) = (Ways(known), Vec::new());
    for ends in candidates(recipe, grid, kept, patches) {
        let (way, [from, to]) = (ends.map(|it| patches[it]), ends.map(|it| &samples[it].stance));
        if !ways.lead(way)
            && is_open([from.soles, to.soles])
            && walker::arrives(terrain, profile, from, to)
        {
            ways.0.push(way);
            strides.push(Link::stride(from.soles, to.soles));
        }
    }
    strides
}
