//! Casts a capsule against one shape. A general cast against something large is off by a centimetre,
//! so flat faces are tried first, by their planes, and the rest is cut down to what is near.

use glam::Vec3;
use rapier3d::{
    parry::{
        bounding_volume::BoundingVolume,
        query::{self, ShapeCastHit, ShapeCastOptions, details::contact_support_map_support_map},
        shape::{Ball, Capsule, Cuboid, Segment, SupportMap, Triangle},
    },
    prelude::{Aabb, Collider, Pose},
};

/// Where a cast ends.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// 0 if it has begun inside.
    pub(crate) distance: f32,
    pub(crate) point: Vec3,
    /// Out of what it has met.
    pub(crate) normal: Vec3,
}

/// A cast that starts inside something may leave it.
pub(crate) fn cast_options(length: f32) -> ShapeCastOptions {
    ShapeCastOptions {
        stop_at_penetration: false,
        ..ShapeCastOptions::with_max_time_of_impact(length)
    }
}

/// In the space of the shape that it is cast against.
struct Cast<'a> {
    capsule: &'a Capsule,
    start: Pose,
    direction: Vec3,
    length: f32,
}

enum Verdict {
    Miss,
    /// If the point lies within the face.
    Hit(Touch),
    Unknown,
}

impl From<ShapeCastHit> for Touch {
    fn from(hit: ShapeCastHit) -> Self {
        Self { distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1 }
    }
}

impl Cast<'_> {
    /// `level` is the plane's distance from the origin, and the shape lies wholly behind it.
    fn against_plane(&self, normal: Vec3, level: f32) -> Verdict {
        let [low, high] =
            [self.capsule.segment.a, self.capsule.segment.b].map(|it| self.start * it);
        let end = if high.dot(normal) < low.dot(normal) - 1e-4 { high } else { low };
        let (gap, approach) =
            (end.dot(normal) - self.capsule.radius - level, -self.direction.dot(normal));
        if gap < 0.0 {
            return Verdict::Unknown;
        } else if approach * self.length <= gap {
            return Verdict::Miss;
        }
        let distance = gap / approach;
        let point = end + self.direction * distance - normal * self.capsule.radius;
        Verdict::Hit(Touch { distance, point, normal })
    }

    /// `shape` lies at `middle`, with a `border` all round it. This steps forward by the distance that is left, because Parry's own cast
    /// now and then misses a corner.
    fn against_convex(
        &self,
        shape: &(impl SupportMap + ?Sized),
        middle: Vec3,
        border: f32,
    ) -> Option<Touch> {
        const MOST_STEPS: usize = 12;
        let (segment, radius) = (&self.capsule.segment, self.capsule.radius + border);
        let (mut distance, mut touch) = (0.0, None);
        for _ in 0..MOST_STEPS {
            let pose = Pose::from_translation(self.direction * distance - middle) * self.start;
            let within = radius + self.length - distance;
            let contact = contact_support_map_support_map(&pose, shape, segment, within)?;
            let (gap, approach) = (contact.dist - radius, -self.direction.dot(contact.normal1));
            if approach < 1e-4 || gap > approach * (self.length - distance) {
                return None;
            }
            distance += gap.max(0.0) / approach;
            let point = contact.point1 + middle + contact.normal1 * border;
            touch = Some(Touch { distance, point, normal: contact.normal1 });
            if gap < 1e-4 {
                break;
            }
        }
        touch
    }

    /// The corners of a box around all of its way, with room to spare.
    fn surroundings(&self, room: f32) -> (Vec3, Vec3) {
        let own = self.capsule.aabb(&self.start);
        let all = own.merged(&own.translated(self.direction * self.length)).loosened(room);
        (all.mins, all.maxs)
    }

    fn against_cuboid(&self, half: Vec3) -> Option<Touch> {
        for axis in [1, 0, 2] {
            let normal = Vec3::AXES[axis] * self.start.translation[axis].signum();
            match self.against_plane(normal, half[axis]) {
                Verdict::Miss => return None,
                Verdict::Hit(touch) if touch.point.abs().cmple(half + normal.abs()).all() => {
                    return Some(touch);
                }
                _ => {}
            }
        }
        let (min, max) = self.surroundings(2.0 * self.capsule.height() + 4.0 * self.capsule.radius);
        let (min, max) = (min.clamp(-half, half), max.clamp(-half, half));
        self.against_convex(&Cuboid::new((max - min) / 2.0), min.midpoint(max), 0.0)
    }

    fn against_triangle(&self, corners: [Vec3; 3]) -> Option<Touch> {
        let [a, b, c] = corners;
        let front = (b - a).cross(c - a).try_normalize()?;
        let normal = front * (self.start.translation - a).dot(front).signum();
        let sides = [[a, b], [b, c], [c, a]];
        let is_within = |point: Vec3| {
            sides.iter().all(|[from, to]| (to - from).cross(point - from).dot(front) >= 0.0)
        };
        match self.against_plane(normal, a.dot(normal)) {
            Verdict::Miss => None,
            Verdict::Hit(touch) if is_within(touch.point) => Some(touch),
            Verdict::Unknown if self.reaches_face(a, normal, is_within) => {
                let middle = self.start.translation;
                let touch = Touch {
                    distance: 0.0,
                    point: middle - normal * (middle - a).dot(normal),
                    normal,
                };
                (self.direction.dot(normal) < -1e-4).then_some(touch)
            }
            _ => sides.into_iter().filter_map(|side| self.against_edge(side)).min_by(nearer),
        }
    }

    /// Whether a part of it that reaches through a plane does so within a face.
    fn reaches_face(&self, corner: Vec3, normal: Vec3, is_within: impl Fn(Vec3) -> bool) -> bool {
        let ends = [self.capsule.segment.a, self.capsule.segment.b].map(|it| self.start * it);
        ends.into_iter()
            .any(|end| (end - corner).dot(normal).abs() < self.capsule.radius && is_within(end))
    }

    fn against_edge(&self, [from, to]: [Vec3; 2]) -> Option<Touch> {
        let (way, span) = (to - from).normalize_and_length();
        let reach = self.capsule.half_height() + 2.0 * self.capsule.radius + self.length;
        let along = (self.start.translation - from).dot(way);
        let [near, far] = [along - reach, along + reach].map(|it| from + way * it.clamp(0.0, span));
        let (min, max) = self.surroundings(0.005);
        if near.min(far).cmpgt(max).any() || near.max(far).cmplt(min).any() {
            return None;
        }
        let middle = near.midpoint(far);
        self.against_convex(&Segment::new(near - middle, far - middle), middle, 0.0)
    }
}

fn nearer(a: &Touch, b: &Touch) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance)
}

/// `from` is the capsule's middle, and `direction` is of length 1.
pub(crate) fn cast(
    capsule: &Capsule,
    from: Vec3,
    direction: Vec3,
    length: f32,
    other: &Collider,
) -> Option<Touch> {
    let pose = other.position();
    let (start, direction) =
        (pose.inv_mul(&Pose::from_translation(from)), pose.rotation.inverse() * direction);
    let cast = Cast { capsule, start, direction, length };
    let touch = if let Some(cuboid) = other.shape().as_cuboid() {
        cast.against_cuboid(cuboid.half_extents)
    } else if let Some(mesh) = other.shape().as_trimesh() {
        let (min, max) = cast.surroundings(0.005);
        let near = Aabb::new(min, max);
        let corners = |index| {
            let Triangle { a, b, c } = mesh.triangle(index);
            [a, b, c]
        };
        mesh.bvh()
            .intersect_aabb(&near)
            .filter_map(|it| cast.against_triangle(corners(it)))
            .min_by(nearer)
    } else if let Some(ball) = other.shape().as_ball() {
        // The distance to a curved surface is found only roughly, and that to its core exactly.
        cast.against_convex(&Ball::new(0.0), Vec3::ZERO, ball.radius)
    } else if let Some(capsule) = other.shape().as_capsule() {
        cast.against_convex(&capsule.segment, Vec3::ZERO, capsule.radius)
    } else if let Some(convex) = other.shape().as_support_map() {
        cast.against_convex(convex, Vec3::ZERO, 0.0)
    } else {
        let (still, options) = (Pose::IDENTITY, cast_options(length));
        query::cast_shapes(&still, Vec3::ZERO, other.shape(), &start, direction, capsule, options)
            .ok()?
            .map(Touch::from)
    }?;
    Some(Touch { point: pose * touch.point, normal: pose.rotation * touch.normal, ..touch })
}

/// An upright capsule that has had another added to it, so that this other is a point.
pub(crate) struct Pill {
    pub(crate) middle: Vec3,
    pub(crate) half_height: f32,
    pub(crate) radius: f32,
}

impl Pill {
    /// To a point, from the nearest on the axis.
    pub(crate) fn offset(&self, point: Vec3) -> Vec3 {
        let offset = point - self.middle;
        offset - Vec3::Y * offset.y.clamp(-self.half_height, self.half_height)
    }

    /// How far a ray goes, and the normal there. One that starts inside may leave, or go up or down.
    pub(crate) fn cast(&self, from: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        if self.offset(from).length() <= self.radius {
            let normal = (from - self.middle).with_y(0.0).try_normalize()?;
            return (direction.dot(normal) < -1e-4).then_some((0.0, normal));
        }
        let entry = |offset: Vec3, way: Vec3| {
            let (a, b) = (way.length_squared(), offset.dot(way));
            let square = b * b - a * (offset.length_squared() - self.radius * self.radius);
            (square >= 0.0 && b < 0.0).then(|| (-b - square.sqrt()) / a).filter(|time| *time >= 0.0)
        };
        let (offset, end) = (from - self.middle, Vec3::Y * self.half_height);
        let side = entry(offset.with_y(0.0), direction.with_y(0.0))
            .filter(|time| (offset.y + direction.y * time).abs() <= self.half_height);
        let ends = [offset - end, offset + end].into_iter().filter_map(|it| entry(it, direction));
        let time = side.or_else(|| ends.reduce(f32::min))?;
        Some((time, self.offset(from + direction * time).normalize_or_zero()))
    }
}
