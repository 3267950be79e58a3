//! Finds a long way across open country: over the polygons of the tiles that are baked, and from tile
//! to tile where none is. Those are judged by their slope alone, and hopefully. A walker asks again as
//! it goes, and so learns of walls when it comes near them.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use riposte_terrain::Landscape;
use rustc_hash::FxHashMap;

use crate::{
    Corner, LinkKinds, Paths, Profile, Route,
    paths::{Node, Spot},
    profile::{TILE, each_in},
    search::best_crossing,
    stitching::SIDES,
};

/// After so many places, a search gives the way to the nearest that it has found.
const MOST_PLACES: usize = 12_000;
/// A factor on the distance that is left. It gives up a little of the way's shortness for a far quicker search.
const HASTE: f32 = 1.4;
/// Water that is deeper than this, in metres, is worth going round.
const WADING: f32 = 1.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Polygon(Node),
    Unbaked([i32; 2]),
}

struct Visit {
    point: Vec3,
    cost: f32,
    came_from: Option<Place>,
    is_closed: bool,
}

/// The tiles within one of the first metres of a way, each where the way first comes near it.
pub(crate) fn tiles_along(
    profile: &Profile,
    mut way: impl Iterator<Item = Vec3>,
    mut length: f32,
) -> impl Iterator<Item = IVec2> {
    let (stride, mut places) =
        (TILE as f32 * profile.cell() / 2.0, Vec::from_iter(way.next().map(|it| it.xz())));
    for corner in way.map(|it| it.xz()) {
        while let Some(&last) =
            places.last().filter(|it| length > 0.0 && it.distance(corner) > 0.01)
        {
            length -= last.distance(corner).min(stride);
            places.push(last.move_towards(corner, stride));
        }
        if length <= 0.0 {
            break;
        }
    }
    let mut tiles = Vec::from_iter(places.into_iter().map(|it| profile.tile_at(it)));
    tiles.dedup();
    tiles.into_iter().flat_map(|it| [it].into_iter().chain(each_in([it - 1, it + 1])))
}

struct Search<'a> {
    paths: &'a Paths,
    country: &'a Landscape,
    goal: Vec3,
    /// For each unbaked tile, a point on it and the cost of a metre. None if nothing there can be walked on.
    guesses: FxHashMap<IVec2, Option<(Vec3, f32)>>,
}

impl Search<'_> {
    fn guess(&mut self, tile: IVec2) -> Option<(Vec3, f32)> {
        const SAMPLES: [[f32; 2]; 5] =
            [[0.5, 0.5], [0.15, 0.3], [0.7, 0.15], [0.85, 0.7], [0.3, 0.85]];
        let (recipe, country) = (&self.paths.recipe, self.country);
        let (corner, side) =
            (recipe.profile.place(tile * TILE), TILE as f32 * recipe.profile.cell());
        let stand = |share: [f32; 2]| {
            let footing = country.footing(
                (corner + Vec2::from(share) * side).extend(recipe.bounds.center().y).xzy(),
            )?;
            let (point, ground) = (footing.position, footing.ground);
            let normal = ground.normal(ground.grid.locate(ground.grid.from_world(point).xz()).0, 1);
            (point.clamp(recipe.bounds.min - 0.01, recipe.bounds.max) == point
                && normal.y >= recipe.profile.lowest_normal())
            .then_some(point)
        };
        *self.guesses.entry(tile).or_insert_with(|| {
            let mut points = SAMPLES.into_iter().filter_map(stand);
            let point = points.next()?;
            let (steep, is_deep) = (
                SAMPLES.len() - 1 - points.count(),
                country.water_at(point + Vec3::Y * WADING).is_some(),
            );
            Some((point, 1.0 + (steep * steep) as f32 + 3.0 * f32::from(is_deep)))
        })
    }

    /// Adds each place that can be reached from one, with the point of arrival and the cost of the way there.
    fn onward(
        &mut self,
        place: Place,
        at: Vec3,
        kinds: LinkKinds,
        found: &mut Vec<(Place, Vec3, f32)>,
    ) {
        let paths = self.paths;
        let is_unbaked = |tile: IVec2| !paths.tiles.contains_key(&tile);
        match place {
            Place::Polygon(node) => {
                let rate = paths.polygon(node).cost;
                for edge in paths
                    .edges(node)
                    .filter(|it| it.link.as_ref().is_none_or(|link| kinds.has(link.kind)))
                {
                    let (entry, extra) = match &edge.link {
                        Some(link) => (edge.ends[1], link.cost),
                        None => (best_crossing(edge.ends, at, self.goal), 0.0),
                    };
                    found.push((Place::Polygon(edge.to), entry, at.distance(entry) * rate + extra));
                }
                let Some((&tile, joined)) = paths.tiles.get_index(node.0 as usize) else { return };
                for (rims, side) in joined.tile.rims.iter().zip(SIDES) {
                    if rims.iter().any(|rim| rim.polygon == node.1)
                        && is_unbaked(tile + side)
                        && let Some((point, rate)) = self.guess(tile + side)
                    {
                        found.push((
                            Place::Unbaked((tile + side).into()),
                            point,
                            at.distance(point) * rate,
                        ));
                    }
                }
            }
            Place::Unbaked(tile) => {
                let tile = IVec2::from(tile);
                for next in each_in([tile - 1, tile + 1]) {
                    let around = [next, next.with_x(tile.x), next.with_y(tile.y)];
                    if around
                        .into_iter()
                        .all(|it| is_unbaked(it) && (it == tile || self.guess(it).is_some()))
                        && let Some((point, rate)) = self.guess(next)
                    {
                        found.push((Place::Unbaked(next.into()), point, at.distance(point) * rate));
                    }
                }
                for (number, side) in SIDES.into_iter().enumerate() {
                    let Some((index, _, joined)) = paths.tiles.get_full(&(tile + side)) else {
                        continue;
                    };
                    for rim in &joined.tile.rims[(number + 2) % 4] {
                        let entry = best_crossing(rim.ends, at, self.goal);
                        found.push((
                            Place::Polygon(Node(index as u32, rim.polygon)),
                            entry,
                            at.distance(entry),
                        ));
                    }
                }
            }
        }
    }

    /// The places on the way to an end or, if that is not found, to the nearest to the goal.
    fn run(
        &mut self,
        (start, from): (Place, Vec3),
        end: Option<Place>,
        kinds: LinkKinds,
    ) -> Vec<(Place, Vec3)> {
        let mut visits = FxHashMap::from_iter([(
            start,
            Visit { point: from, cost: 0.0, came_from: None, is_closed: false },
        )]);
        // Numbers that are not negative are in the order of their bits.
        let (mut open, mut onward) = (BinaryHeap::from([Reverse((0_u32, start))]), Vec::new());
        let mut nearest = (f32::MAX, start);
        while let Some(Reverse((_, place))) = open.pop().filter(|_| visits.len() < MOST_PLACES) {
            let Some(visit) = visits.get_mut(&place).filter(|it| !it.is_closed) else { continue };
            visit.is_closed = true;
            let (point, cost) = (visit.point, visit.cost);
            if Some(place) == end {
                nearest = (0.0, place);
                break;
            } else if point.distance(self.goal) < nearest.0 {
                nearest = (point.distance(self.goal), place);
            }
            self.onward(place, point, kinds, &mut onward);
            for (next, point, more) in onward.drain(..) {
                let estimate = |point: Vec3, cost: f32| {
                    cost + point.distance(self.goal) * HASTE * self.paths.lowest_cost
                };
                if visits.get(&next).is_none_or(|it| {
                    !it.is_closed && estimate(point, cost + more) < estimate(it.point, it.cost)
                }) {
                    visits.insert(
                        next,
                        Visit {
                            point,
                            cost: cost + more,
                            came_from: Some(place),
                            is_closed: false,
                        },
                    );
                    open.push(Reverse((estimate(point, cost + more).to_bits(), next)));
                }
            }
        }
        let back = std::iter::successors(Some(nearest.1), |place| visits[place].came_from);
        let mut way = Vec::from_iter(back.map(|place| (place, visits[&place].point)));
        way.reverse();
        way
    }
}

impl Paths {
    /// With the point of it that is nearest.
    fn place_of(&self, country: &Landscape, point: Vec3) -> Option<(Place, Vec3)> {
        let tile = self.profile().tile_at(point.xz());
        if self.tiles.contains_key(&tile) {
            self.locate(point).map(|spot| (Place::Polygon(spot.node), spot.point))
        } else {
            country.footing(point).map(|it| (Place::Unbaked(tile.into()), it.position))
        }
    }

    pub(crate) fn overland(
        &self,
        country: &Landscape,
        from: Vec3,
        goal: Vec3,
        kinds: LinkKinds,
    ) -> Option<Route> {
        let (start, end) = (
            self.place_of(country, from).filter(|_| goal.is_finite())?,
            self.place_of(country, goal),
        );
        let mut search = Search {
            paths: self,
            country,
            goal: end.map_or(goal, |it| it.1),
            guesses: FxHashMap::default(),
        };
        let mut way = search.run(start, end.map(|it| it.0), kinds);
        let last = way.last_mut()?;
        let arrives = end.is_some_and(|it| it.0 == last.0);
        last.1 = match last.0 {
            _ if arrives => search.goal,
            Place::Polygon(node) => self.polygon(node).nearest(goal),
            Place::Unbaked(_) => last.1,
        };
        // Up to where it first leaves the mesh, the way is exact.
        let spots = Vec::from_iter(way.iter().map_while(|&(place, point)| match place {
            Place::Polygon(node) => Some(Spot { node, point }),
            Place::Unbaked(_) => None,
        }));
        let mut corners = Vec::new();
        if let (Some(&first), Some(&frontier)) = (spots.first(), spots.last()) {
            let first = Spot { point: start.1, ..first };
            let frontier = match way.get(spots.len()) {
                Some(beyond) => {
                    Spot { point: self.polygon(frontier.node).nearest(beyond.1), ..frontier }
                }
                None => frontier,
            };
            corners =
                self.straighten(first, &self.search(first, frontier, kinds, usize::MAX)?, frontier);
        }
        let skipped = spots.len().max(usize::from(way.len() > 1));
        corners.extend(way[skipped..].iter().map(|it| Corner::from(it.1)));
        Some(Route { corners, arrives })
    }
}
