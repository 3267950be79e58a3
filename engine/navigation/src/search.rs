//! Finds the cheapest way across a mesh, by A*.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{
    Link, LinkKinds, Paths,
    paths::{Edge, Node, Spot},
    polygon::distance_to_line,
};

/// After this many polygons, a search first asks whether its goal can be reached at all.
const SHORT: usize = 200;

/// A place on a way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// On the ground.
    pub position: Vec3,
    /// The link that leads here from the corner before; none if the way here is walked.
    pub link: Option<Link>,
}

impl From<Vec3> for Corner {
    fn from(position: Vec3) -> Self {
        Self { position, link: None }
    }
}

/// A way across a navmesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Without its start.
    pub corners: Vec<Corner>,
    /// Whether it gets to the goal. Otherwise it comes as near as it can.
    pub arrives: bool,
}

/// The end of a way so far. Its last stretch is straight, over ground of one cost.
#[derive(Clone, Copy)]
struct Head {
    /// Where that stretch begins, and the cost up to there.
    root: (Vec3, f32),
    /// The latest line that it has crossed.
    window: [Vec3; 2],
}

impl Head {
    fn at(point: Vec3, cost: f32) -> Self {
        Self { root: (point, cost), window: [point; 2] }
    }

    /// The root of the stretch to a point beyond the window.
    fn root_for(&self, point: Vec3, rate: f32) -> (Vec3, f32) {
        let ((root, cost), bend) = (self.root, best_crossing(self.window, self.root.0, point));
        match distance_to_line(bend, [root, point]) < 1e-3 {
            true => self.root,
            false => (bend, cost + root.distance(bend) * rate),
        }
    }

    fn cost_to(&self, point: Vec3, rate: f32) -> f32 {
        let (root, cost) = self.root_for(point, rate);
        cost + root.distance(point) * rate
    }
}

struct Visit<'a> {
    head: Head,
    /// Of the whole way, at the least.
    estimate: f32,
    came_by: Option<(Node, &'a Edge)>,
    is_closed: bool,
}

/// The point of a line by which the way between two others is shortest.
pub(crate) fn best_crossing([a, b]: [Vec3; 2], from: Vec3, to: Vec3) -> Vec3 {
    let line = (b - a).xz();
    if line.length_squared() < 1e-8 {
        return a;
    }
    let [(along, aside), (goal_along, goal_aside)] =
        [from, to].map(|it| (it - a).xz()).map(|it| (it.dot(line), it.perp_dot(line).abs()));
    let along = along + (goal_along - along) * aside / (aside + goal_aside).max(1e-9);
    a.lerp(b, (along / line.length_squared()).clamp(0.0, 1.0))
}

impl Paths {
    /// The corners of the cheapest way that needs only walking, without its start. Each end may be up to a metre off the mesh.
    pub fn find(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let route = self.route(from, to, LinkKinds::WALKED).filter(|route| route.arrives)?;
        Some(route.corners.into_iter().map(|corner| corner.position).collect())
    }

    /// The cheapest way to a goal, or to where it is nearest. None if the start is not on the mesh.
    pub fn route(&self, from: Vec3, goal: Vec3, kinds: LinkKinds) -> Option<Route> {
        let (start, end) = (self.locate(from).filter(|_| goal.is_finite()), self.locate(goal));
        let Some(start) = start else {
            return self.overland(self.country.as_ref()?, from, goal, kinds);
        };
        if let Some(end) = end {
            let cheapest = 1.001 * self.lowest_cost * start.point.xz().distance(end.point.xz());
            if self.straight_cost(start, end.point).is_some_and(|cost| cost <= cheapest) {
                return Some(Route { corners: vec![end.point.into()], arrives: true });
            }
            if let Some(edges) = self.search(start, end, kinds, SHORT) {
                return Some(Route { corners: self.straighten(start, &edges, end), arrives: true });
            }
        }
        if let Some(country) = &self.country {
            return self.overland(country, from, goal, kinds);
        }
        let nearest = self.nearest_reachable(start, goal, end, kinds);
        let edges = self.search(start, nearest, kinds, usize::MAX)?;
        let arrives = end.is_some_and(|end| end.node == nearest.node);
        Some(Route { corners: self.straighten(start, &edges, nearest), arrives })
    }

    /// The edges from one spot to another, if they are found among `most` polygons.
    pub(crate) fn search(
        &self,
        start: Spot,
        end: Spot,
        kinds: LinkKinds,
        most: usize,
    ) -> Option<Vec<&Edge>> {
        let first = Visit {
            head: Head::at(start.point, 0.0),
            estimate: 0.0,
            came_by: None,
            is_closed: false,
        };
        let mut visits = FxHashMap::from_iter([(start.node, first)]);
        // Numbers that are not negative are in the order of their bits.
        let mut open = BinaryHeap::from([Reverse((0_u32, start.node))]);
        let mut closed = 0;
        loop {
            let Reverse((_, node)) = open.pop().filter(|_| closed < most)?;
            if node == end.node {
                break;
            }
            let visit = visits.get_mut(&node)?;
            if std::mem::replace(&mut visit.is_closed, true) {
                continue;
            }
            closed += 1;
            let (head, rate) = (visit.head, self.polygon(node).cost);
            for edge in self
                .edges(node)
                .filter(|it| it.link.as_ref().is_none_or(|link| kinds.has(link.kind)))
            {
                if visits.get(&edge.to).is_some_and(|known| known.is_closed) {
                    continue;
                }
                let next_rate = self.polygon(edge.to).cost;
                let (head, entry, cost) = if let Some(link) = &edge.link {
                    let [leaves, entry] = edge.ends;
                    let cost = head.cost_to(leaves, rate) + leaves.distance(entry) + link.cost;
                    (Head::at(entry, cost), entry, cost)
                } else {
                    // Dear ground is left as soon as can be.
                    let aim = if 2.0 * next_rate < rate { head.root.0 } else { end.point };
                    let root = head.root_for(best_crossing(edge.ends, head.root.0, aim), rate).0;
                    let entry = best_crossing(edge.ends, root, aim);
                    let (root, cost) = (head.root_for(entry, rate), head.cost_to(entry, rate));
                    (
                        if next_rate == rate {
                            Head { root, window: edge.ends }
                        } else {
                            Head::at(entry, cost)
                        },
                        entry,
                        cost,
                    )
                };
                let estimate = cost
                    + entry.distance(end.point)
                        * if edge.to == end.node { next_rate } else { self.lowest_cost };
                if visits.get(&edge.to).is_none_or(|known| estimate < known.estimate) {
                    visits.insert(
                        edge.to,
                        Visit { head, estimate, came_by: Some((node, edge)), is_closed: false },
                    );
                    open.push(Reverse((estimate.to_bits(), edge.to)));
                }
            }
        }
        let back =
            std::iter::successors(visits[&end.node].came_by, |(node, _)| visits[node].came_by);
        let mut edges = Vec::from_iter(back.map(|(_, edge)| edge));
        edges.reverse();
        Some(edges)
    }
}
