use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Component, Entity, World, hermite};

/// How many straight pieces a smooth path has between two points.
const PIECES: u8 = 16;

/// A line through the entity's children, in their order: for patrols, platforms, cameras, fences, roads and rivers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Path {
    /// Whether it leads from its last point back to its first.
    pub closed: bool,
    /// Whether it curves through its points. A patrol still finds its own way between them.
    pub smooth: bool,
}

impl Component for Path {
    const NAME: &str = "path";
}

/// A path as it lies in the world.
pub struct Route {
    /// Each with how far along the path it is.
    points: Vec<(f32, Vec3)>,
    is_closed: bool,
}

impl Route {
    /// That through an entity's children. With none, it is the entity's own place.
    pub fn of(world: &World, path: Entity) -> Self {
        let Path { closed, smooth } =
            world.ecs.get::<&Path>(path).map(|it| Path::clone(&it)).unwrap_or_default();
        let posts = Some(world.children(path)).filter(|it| !it.is_empty()).unwrap_or(vec![path]);
        let posts = Vec::from_iter(
            posts.into_iter().map(|it| Vec3::from(world.world_transform(it).translation)),
        );
        let count = posts.len().cast_signed();
        let post = |index: isize| {
            posts[if closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) }
                .cast_unsigned()]
        };
        let (mut points, pieces) = (vec![(0.0, posts[0])], if smooth { PIECES } else { 1 });
        for leg in 0..count - isize::from(!closed) {
            let [before, from, to, after] = [-1, 0, 1, 2].map(|step| post(leg + step));
            for piece in 1..=pieces {
                let slopes = [(to - before) / 2.0, (after - from) / 2.0];
                let point = hermite([from, to], slopes, f32::from(piece) / f32::from(pieces));
                let (distance, last) = points[points.len() - 1];
                points.push((distance + last.distance(point), point));
            }
        }
        Self { points, is_closed: closed }
    }

    /// The corners of its line.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().map(|it| it.1)
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    /// The point at some metres along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        let distance = if self.is_closed && self.length() > 0.0 {
            distance.rem_euclid(self.length())
        } else {
            distance
        };
        let next = self.points.partition_point(|it| it.0 <= distance);
        match (self.points[next.saturating_sub(1)], self.points.get(next)) {
            ((start, from), Some(&(end, to))) if end > start => {
                from.lerp(to, (distance - start) / (end - start))
            }
            ((_, point), _) => point,
        }
    }

    /// The way that it leads there, evened out over a metre so that corners are turned gently.
    pub fn direction(&self, distance: f32) -> Vec3 {
        (self.at(distance + 0.5) - self.at(distance - 0.5)).normalize_or_zero()
    }
}
