//! From a row of polygons to the few corners of a way through them.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    Corner, Paths,
    paths::{Edge, Spot},
    polygon::distance_to_line,
};

/// Nearer than this, in metres, two points are one.
const SAME: f32 = 5e-3;
/// How many corners one short cut is tried past.
const LOOK_AHEAD: usize = 8;

/// Positive if the way from `apex` turns from `a` to `b` towards the right.
fn turn(apex: Vec3, a: Vec3, b: Vec3) -> f32 {
    (a - apex).xz().perp_dot((b - apex).xz())
}

/// A corner, and how many portals lie behind it.
type Bend = (Vec3, usize);

/// Pulls a string through portals, each of which has its left end first. The last is the goal.
fn funnel(start: Vec3, portals: &[[Vec3; 2]]) -> Vec<Bend> {
    let mut bends = vec![(start, 0)];
    while let Some(&(apex, passed)) = bends.last().filter(|it| it.1 < portals.len()) {
        let mut sides: Option<[Bend; 2]> = None;
        let mut bend = (portals[portals.len() - 1][0], portals.len());
        for (behind, &[left, right]) in (1..).zip(portals).skip(passed) {
            let Some([old_left, old_right]) = &mut sides else {
                // A portal that the apex lies on hides nothing.
                sides = (distance_to_line(apex, [left, right]) > SAME)
                    .then_some([(left, behind), (right, behind)]);
                continue;
            };
            let is_shut = turn(apex, old_left.0, old_right.0) <= 0.0;
            if is_shut || turn(apex, old_left.0, right) < 0.0 || turn(apex, old_right.0, left) > 0.0
            {
                let is_left = match is_shut {
                    true => old_left.0.distance(left) < old_right.0.distance(left),
                    false => turn(apex, old_left.0, right) < 0.0,
                };
                bend = if is_left { *old_left } else { *old_right };
                break;
            }
            if turn(apex, old_left.0, left) >= 0.0 {
                *old_left = (left, behind);
            }
            if turn(apex, old_right.0, right) <= 0.0 {
                *old_right = (right, behind);
            }
        }
        bends.push(bend);
    }
    bends
}

impl Paths {
    /// What it costs to walk straight to a point on the mesh, if rectangles lead all the way.
    pub(crate) fn straight_cost(&self, from: Spot, to: Vec3) -> Option<f32> {
        let (cost, end) = self.trace(from, to)?;
        ((end.point.y - to.y).abs() < self.profile().height() / 4.0).then_some(cost)
    }

    /// Walks straight over rectangles until it is above or below a point.
    fn trace(&self, from: Spot, to: Vec3) -> Option<(f32, Spot)> {
        let (start, offset, mut node) = (from.point.xz(), (to - from.point).xz(), from.node);
        let (mut reached, mut cost) = (0.0, 0.0);
        while reached < 1.0 {
            let here = from.point.lerp(to, reached);
            let onward = self
                .edges(node)
                .filter(|it| it.link.is_none() && distance_to_line(here, it.ends) < 4.0 * SAME);
            let way_over = |node| {
                Some((
                    node,
                    self.polygon(node).cost,
                    self.polygon(node).crossing(start, offset)?[1],
                ))
            };
            let ways = onward
                .map(|edge| edge.to)
                .chain([node])
                .filter_map(way_over)
                .filter(|it| it.2 > reached);
            // Along a border, it walks on the cheaper side.
            let (next, rate, leaves) =
                ways.min_by(|a, b| a.1.total_cmp(&b.1).then(b.2.total_cmp(&a.2)))?;
            (node, cost, reached) = (next, cost + (leaves - reached) * rate, leaves);
        }
        Some((cost * offset.length(), Spot { node, point: self.polygon(node).nearest(to) }))
    }

    /// Slides a corner along one of its legs, for as far as the other then gets cheaper.
    fn tighten(&self, fixed: Spot, mut corner: Spot, other: Vec3) -> Spot {
        let Some(mut cost) = self.straight_cost(fixed, corner.point) else { return corner };
        let mut stride = self.profile().cell();
        let (mut is_growing, least) = (true, stride);
        while stride >= least && corner.point != other {
            let further = self.trace(corner, corner.point.move_towards(other, stride));
            let better = further.and_then(|(leg, spot)| {
                Some((
                    spot,
                    self.straight_cost(fixed, spot.point).filter(|it| *it < cost + leg - 1e-4)?,
                ))
            });
            is_growing &= better.is_some();
            stride *= if is_growing { 2.0 } else { 0.5 };
            (corner, cost) = better.unwrap_or((corner, cost));
        }
        corner
    }

    /// The spots by which it goes between two, with those.
    fn taut(&self, start: Spot, edges: &[&Edge], end: Spot) -> Vec<Spot> {
        let (mut portals, mut node) = (Vec::new(), start.node);
        for edge in edges {
            let [a, b] = edge.ends;
            portals.push(if turn(self.polygon(node).middle(), a, b) > 0.0 {
                [a, b]
            } else {
                [b, a]
            });
            node = edge.to;
        }
        portals.push([end.point; 2]);
        let spot = |(point, behind): Bend| {
            let node = behind
                .checked_sub(1)
                .map_or(start.node, |it| edges.get(it).map_or(end.node, |edge| edge.to));
            Spot { node, point }
        };
        // The search goes by polygons, and does not see that a way beside them is straighter.
        let mut taut =
            self.cut_short(Vec::from_iter(funnel(start.point, &portals).into_iter().map(spot)));
        for index in 1..taut.len() - 1 {
            taut[index] = self.tighten(taut[index - 1], taut[index], taut[index + 1].point);
            taut[index] = self.tighten(taut[index + 1], taut[index], taut[index - 1].point);
        }
        self.cut_short(taut)
    }

    /// Leaves out the corners that a straight line passes more cheaply.
    fn cut_short(&self, bends: Vec<Spot>) -> Vec<Spot> {
        let leg = |pair: &[Spot]| {
            let plain = || pair[0].point.distance(pair[1].point) * self.polygon(pair[0].node).cost;
            self.straight_cost(pair[0], pair[1].point).unwrap_or_else(plain)
        };
        let (legs, mut taut, mut from) =
            (Vec::from_iter(bends.windows(2).map(leg)), vec![bends[0]], 0);
        while from + 1 < bends.len() {
            let is_shorter = |to: &usize| {
                let limit = legs[from..*to].iter().sum::<f32>() + SAME;
                self.straight_cost(bends[from], bends[*to].point).is_some_and(|cost| cost <= limit)
            };
            from = (from + 2..bends.len().min(from + LOOK_AHEAD))
                .rev()
                .find(is_shorter)
                .unwrap_or(from + 1);
            taut.push(bends[from]);
        }
        taut
    }

    /// Adds the corners of a stretch with no link, but for its start.
    fn add_stretch(&self, start: Spot, edges: &[&Edge], end: Spot, corners: &mut Vec<Corner>) {
        let (taut, mut from) = (self.taut(start, edges, end), 0);
        // What only follows the grid is left out.
        for to in 1..taut.len() {
            let is_straight = |next: &Spot| {
                let line = [taut[from].point, next.point];
                taut[from + 1..=to]
                    .iter()
                    .all(|it| distance_to_line(it.point, line) < self.profile().cell() / 3.0)
            };
            if !taut.get(to + 1).is_some_and(is_straight) {
                corners.push(taut[to].point.into());
                from = to;
            }
        }
    }

    pub(crate) fn straighten(&self, mut start: Spot, edges: &[&Edge], end: Spot) -> Vec<Corner> {
        let (mut corners, mut first) = (Vec::new(), 0);
        for (index, edge) in edges.iter().enumerate() {
            let Some(link) = edge.link.as_deref() else { continue };
            let node = edges[first..index].last().map_or(start.node, |it| it.to);
            self.add_stretch(
                start,
                &edges[first..index],
                Spot { node, point: edge.ends[0] },
                &mut corners,
            );
            // A stride has been tried from its very start, and a corner before that may not be cut.
            let near = if link.is_stride { SAME } else { self.profile().radius() };
            corners.pop_if(|last| last.position.distance(link.start) < near);
            let crossed = Some(*link).filter(|it| !it.is_stride);
            corners.extend([link.start.into(), Corner { position: link.end, link: crossed }]);
            (start, first) = (Spot { node: edge.to, point: edge.ends[1] }, index + 1);
        }
        self.add_stretch(start, &edges[first..], end, &mut corners);
        corners
    }
}
