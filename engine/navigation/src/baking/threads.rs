//! Thins what no rectangle covers down to threads, so that a narrow doorway or a plank is still a way.

use glam::Vec3;

use super::{
    rectangles::{Pieces, open_corners},
    samples::{Grid, Sample},
};
use crate::{
    polygon::{Polygon, distance_to_line, share_along},
    profile::TILE,
};

/// No sample ends further than this many steps from the mesh.
const REACH: usize = 3;
/// A factor on their cost, so that paths prefer open ground.
const NARROW: f32 = 1.3;

/// Which of two samples is the better to walk by.
fn rank(sample: &Sample) -> (i32, bool, i32, i32) {
    ((sample.room * 200.0).round() as i32, !sample.is_squeezed, sample.point.x, sample.point.y)
}

/// Whether it is the best of those next to it along a border. The tile beyond keeps the same ones.
fn is_gate(samples: &[Sample], sample: &Sample) -> bool {
    let is_best = |direction: usize| {
        let mut beside = [direction, direction + 4].into_iter().filter_map(|it| sample.next(it));
        beside.all(|it| rank(&samples[it]) < rank(sample))
    };
    (sample.point.x % TILE == 0 && is_best(2)) || (sample.point.y % TILE == 0 && is_best(0))
}

fn mark_near(samples: &[Sample], mut front: Vec<usize>, reach: usize, is_near: &mut [bool]) {
    front.iter().for_each(|it| is_near[*it] = true);
    for _ in 0..reach {
        let beyond = front.iter().flat_map(|it| samples[*it].neighbours());
        front = beyond.filter(|it| !std::mem::replace(&mut is_near[*it], true)).collect();
    }
}

/// Which samples are on open ground or near it, be that in the next tile.
pub(super) fn near_open_ground(grid: &Grid, radius: f32) -> Vec<bool> {
    let mut is_near = vec![false; grid.samples.len()];
    for corner in (0..is_near.len()).filter_map(|it| open_corners(grid, it, radius)).flatten() {
        is_near[corner] = true;
    }
    mark_near(
        &grid.samples,
        (0..is_near.len()).filter(|it| is_near[*it]).collect(),
        REACH,
        &mut is_near,
    );
    is_near
}

/// Whether its neighbours can all reach each other without it.
fn is_needless(samples: &[Sample], index: usize) -> bool {
    let mut apart = Vec::from_iter(samples[index].neighbours());
    let mut reached = Vec::from_iter(apart.pop());
    while let Some(next) = reached.pop() {
        reached.extend(
            apart.extract_if(.., |it| samples[next].neighbours().any(|other| other == *it)),
        );
    }
    apart.is_empty()
}

/// Takes away all that neither joins two places, nor stands for one. Returns the loose samples that are left.
pub(super) fn thin(
    grid: &mut Grid,
    kept: &[bool],
    covered: &[bool],
    mut is_near: Vec<bool>,
    is_in_pocket: &[bool],
    bridges: &[[usize; 2]],
) -> Vec<usize> {
    let mut loose = Vec::from_iter((0..kept.len()).filter(|it| kept[*it] && !covered[*it]));
    loose.sort_by_key(|it| rank(&grid.samples[*it]));
    let mut is_pinned = vec![false; kept.len()];
    for &index in loose.iter().rev() {
        if !is_near[index] {
            let reach = if is_in_pocket[index] { 1 } else { REACH };
            mark_near(&grid.samples, vec![index], reach, &mut is_near);
            is_pinned[index] = true;
        }
        is_pinned[index] |=
            is_gate(&grid.samples, &grid.samples[index]) || bridges.as_flattened().contains(&index);
    }
    loop {
        let count = loose.len();
        loose.retain(|&index| {
            let stays = is_pinned[index] || !is_needless(&grid.samples, index);
            if !stays {
                grid.cut_off(index);
            }
            stays
        });
        if loose.len() == count {
            return loose;
        }
    }
}

/// The steps from a sample that no rectangle holds.
fn loose_steps(samples: &[Sample], pieces: &Pieces, covered: &[bool], index: usize) -> Vec<usize> {
    let rectangles = |sample: usize| {
        let first = pieces.outlines.partition_point(|it| it.0 < sample);
        pieces.outlines[first..].iter().take_while(move |it| it.0 == sample).map(|it| it.1)
    };
    let is_held = |other: usize| {
        covered[index]
            && covered[other]
            && (rectangles(other).next().is_none()
                || rectangles(index).any(|it| rectangles(other).any(|theirs| theirs == it)))
    };
    let step = |direction: usize| {
        let other = samples[index].next(direction)?;
        let has_way_round = |[first, second]: [usize; 2]| {
            samples[index].next(first).and_then(|it| samples[it].next(second)) == Some(other)
        };
        let is_cut = direction % 2 == 1
            && [[direction + 1, direction + 7], [direction + 7, direction + 1]]
                .into_iter()
                .any(has_way_round);
        (!is_cut && !is_held(other)).then_some(other)
    };
    (0..8).filter_map(step).collect()
}

/// `knots` are the samples that thinning has left.
pub(super) fn build(
    grid: &Grid,
    pieces: &mut Pieces,
    (mut knots, bridges): (Vec<usize>, &[[usize; 2]]),
    covered: &[bool],
    is_fringe: impl Fn(usize) -> bool,
    cell: f32,
    cost_at: impl Fn(Vec3) -> f32,
) {
    knots.extend(pieces.outlines.iter().map(|it| it.0));
    knots.sort_unstable();
    knots.dedup();
    let samples = &grid.samples;
    let mut steps =
        Vec::from_iter(knots.iter().map(|it| loose_steps(samples, pieces, covered, *it)));
    let mut add = |chain: &[usize]| {
        let (from, to, is_fringe) =
            (chain[0], chain[chain.len() - 1], chain.iter().all(|it| is_fringe(*it)));
        let ([origin, end], number) =
            ([from, to].map(|it| samples[it].stance.soles), pieces.polygons.len() as u32);
        let cost = NARROW * cost_at(origin.midpoint(end));
        pieces.polygons.push(Polygon {
            origin,
            along: end - origin,
            across: Vec3::ZERO,
            cost,
            is_fringe,
        });
        pieces.outlines.extend([(from, number), (to, number)]);
    };
    // A thread runs on through a sample that only passes the way on.
    let passes_on = Vec::from_iter(knots.iter().zip(&steps).map(|(&it, steps)| {
        steps.len() == 2
            && !bridges.as_flattened().contains(&it)
            && !covered[it]
            && samples[it].point.x % TILE != 0
            && samples[it].point.y % TILE != 0
    }));
    for (&knot, _) in knots.iter().zip(&steps).filter(|it| !covered[*it.0] && it.1.is_empty()) {
        add(&[knot]);
    }
    bridges.iter().for_each(|ends| add(ends));
    let (ends, rest): (Vec<_>, Vec<_>) = (0..knots.len()).partition(|it| !passes_on[*it]);
    for start in ends.into_iter().chain(rest) {
        while let Some(first) = steps[start].pop() {
            let (mut chain, mut next) = (vec![knots[start]], Some(first));
            while let Some(place) = next.and_then(|it| knots.binary_search(&it).ok()) {
                steps[place].retain(|it| *it != chain[chain.len() - 1]);
                chain.push(knots[place]);
                next = if passes_on[place] { steps[place].pop() } else { None };
            }
            let mut from = 0;
            for to in 1..chain.len() {
                if to + 1 == chain.len()
                    || !is_straight(samples, &chain[from..to + 2], cell, &cost_at)
                {
                    add(&chain[from..=to]);
                    from = to;
                }
            }
        }
    }
    pieces.outlines.sort_unstable();
    pieces.outlines.dedup();
}

fn is_straight(
    samples: &[Sample],
    chain: &[usize],
    cell: f32,
    cost_at: impl Fn(Vec3) -> f32,
) -> bool {
    let line = [chain[0], chain[chain.len() - 1]].map(|it| samples[it].stance.soles);
    let cost = cost_at(line[0]);
    chain.iter().map(|it| samples[*it].stance.soles).all(|soles| {
        distance_to_line(soles, line) < cell / 3.0
            && (line[0].lerp(line[1], share_along(line[1] - line[0], soles - line[0])).y - soles.y)
                .abs()
                < cell / 2.0
            && cost_at(soles) == cost
    })
}
