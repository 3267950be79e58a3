//! One triangle, and a ball that is lowered on to it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use riposte_physics::Surface;
use riposte_world::Bounds;

/// A triangle of a collider.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub(super) corners: [Vec3; 3],
    /// The number of its collider.
    pub(super) solid: u32,
    pub(super) surface: Surface,
    /// How far its skin lies outside its corners. Only the core of a ball or a capsule has one.
    pub(super) rounding: f32,
}

impl Facet {
    pub(super) fn is_convex(&self) -> bool {
        self.surface == Surface::Convex
    }

    pub(super) fn bounds(&self) -> Bounds {
        let Bounds { min, max } = Bounds::around(self.corners);
        Bounds { min: min - self.rounding, max: max + self.rounding }
    }
}

struct Side {
    from: Vec3,
    way: Vec3,
    /// Seen from above, as is the length.
    direction: Vec2,
    length: f32,
    /// The sine of its slope.
    steepness: f32,
}

pub(super) struct Face {
    pub(super) facet: Facet,
    /// It points up.
    pub(super) normal: Vec3,
    pub(super) faces_up: bool,
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    edges: [Side; 3],
}

/// Where a ball touches a face.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// Of the ball's middle.
    pub(super) height: f32,
    pub(super) contact: Vec3,
    pub(super) is_edge: bool,
    /// That of the facet.
    pub(super) rounding: f32,
}

/// Whether a triangle covers a point, and if so whether it faces up. Two that share an edge never both do.
pub(super) fn covers([a, b, c]: [Vec3; 3], point: Vec2) -> Option<bool> {
    let is_left = |from: Vec2, to: Vec2| match (from.x, from.y) < (to.x, to.y) {
        true => (to - from).perp_dot(point - from) < 0.0,
        false => (from - to).perp_dot(point - to) >= 0.0,
    };
    let side = is_left(a.xz(), b.xz());
    (side == is_left(b.xz(), c.xz()) && side == is_left(c.xz(), a.xz())).then_some(side)
}

impl Face {
    pub(super) fn new(facet: Facet) -> Self {
        let [a, b, c] = facet.corners;
        let normal = (b - a).cross(c - a).normalize_or(Vec3::X);
        let edges = [[a, b], [b, c], [c, a]].map(|[from, to]| {
            let (way, (direction, length)) = (to - from, (to - from).xz().normalize_and_length());
            Side { from, way, direction, length, steepness: way.normalize_or_zero().y }
        });
        let Bounds { min, max } = facet.bounds();
        Self {
            facet,
            normal: normal * normal.y.signum(),
            faces_up: normal.y > 0.0,
            min,
            max,
            edges,
        }
    }
    pub(super) fn height_at(&self, point: Vec2) -> f32 {
        let corner = self.facet.corners[0];
        (corner.y - (point - corner.xz()).dot(self.normal.xz()) / self.normal.y)
            .clamp(self.min.y, self.max.y)
    }

    pub(super) fn is_near(&self, point: Vec2, distance: f32) -> bool {
        point.cmpge(self.min.xz() - distance).all() && point.cmple(self.max.xz() + distance).all()
    }

    pub(super) fn is_upright(&self) -> bool {
        self.normal.y < 1e-3
    }

    pub(super) fn sides(&self) -> [[Vec3; 2]; 3] {
        let [a, b, c] = self.facet.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// The highest (`side` 1) or the lowest (-1) place at which a ball over a point touches it.
    pub(super) fn touch(&self, point: Vec2, radius: f32, side: f32) -> Option<Touch> {
        let within = point - self.normal.xz() * radius * side;
        if !self.is_upright() && covers(self.facet.corners, within).is_some() {
            let contact = Vec3::new(within.x, self.height_at(within), within.y);
            return Some(Touch {
                height: contact.y + self.normal.y * radius * side,
                contact,
                is_edge: false,
                rounding: 0.0,
            });
        }
        let (mut best, rounding) = (None::<Touch>, self.facet.rounding);
        let radius = radius + rounding;
        for edge in &self.edges {
            let offset = point - edge.from.xz();
            let (along, aside) = (offset.dot(edge.direction), edge.direction.perp_dot(offset));
            if aside.abs() >= radius || along <= -radius || along >= edge.length + radius {
                continue;
            }
            let share = match edge.length < 1e-5 {
                true => f32::from(edge.way.y * side > 0.0),
                false => {
                    (along + side * edge.steepness * (radius * radius - aside * aside).sqrt())
                        / edge.length
                }
            };
            let contact = edge.from + edge.way * share.clamp(0.0, 1.0);
            let square = radius * radius - contact.xz().distance_squared(point);
            let height = contact.y + side * square.max(0.0).sqrt();
            if square > 0.0 && best.is_none_or(|it| height * side > it.height * side) {
                let contact = contact.lerp(Vec3::new(point.x, height, point.y), rounding / radius);
                best = Some(Touch { height, contact, is_edge: rounding == 0.0, rounding });
            }
        }
        best
    }

    fn nearest_on_skin(&self, point: Vec2, [low, high]: [f32; 2]) -> Option<Vec2> {
        let Side { from, way, .. } = self.edges[0];
        let mut core = from + way / 2.0;
        for _ in 0..4 {
            let offset = Vec3::new(point.x, core.y.clamp(low, high), point.y) - from;
            core = from + way * (offset.dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0);
        }
        let rise = core.y - core.y.clamp(low, high);
        let square = self.facet.rounding * self.facet.rounding - rise * rise;
        let most = core.xz().distance(point) * 0.99;
        (square > 0.0).then(|| core.xz().move_towards(point, square.sqrt().min(most)))
    }

    /// The nearest point to another, seen from above, of its part between two heights.
    pub(super) fn nearest_between(&self, point: Vec2, [low, high]: [f32; 2]) -> Option<Vec2> {
        if self.facet.surface == Surface::Round {
            return self.nearest_on_skin(point, [low, high]);
        }
        let (mut outline, mut count) = ([Vec2::ZERO; 6], 0);
        for [from, to] in
            self.sides().into_iter().filter(|[a, b]| a.y.max(b.y) >= low && a.y.min(b.y) <= high)
        {
            let cut = |end: Vec3| match end.y.clamp(low, high) {
                level if level == end.y => end.xz(),
                level => from.lerp(to, (level - from.y) / (to.y - from.y)).xz(),
            };
            (outline[count], outline[count + 1], count) = (cut(from), cut(to), count + 2);
        }
        let on_side = |index: usize| {
            let (from, way) = (outline[index], outline[(index + 1) % count] - outline[index]);
            from + way * ((point - from).dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        (0..count)
            .map(on_side)
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }
}
