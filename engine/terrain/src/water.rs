//! Where water is.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use riposte_world::{Bounds, Entity, Transform};

use crate::{Water, carving::beside};

#[derive(Clone, PartialEq)]
enum Outline {
    Lake {
        middle: Vec3,
        turn: Quat,
        half: Vec2,
    },
    /// From its source.
    River {
        points: Arc<[Vec3]>,
        half_width: f32,
    },
}

/// A lake or a river, in the world.
#[derive(Clone)]
#[non_exhaustive]
pub struct Pool {
    /// The one with the `water`.
    pub entity: Entity,
    /// What that says.
    pub settings: Water,
    /// Around all of it, down to its depth.
    pub bounds: Bounds,
    outline: Outline,
}

/// The water at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wetting {
    /// The height of its surface.
    pub level: f32,
    /// In metres a second.
    pub flow: Vec3,
}

/// A path from its higher end, kept from ever rising.
pub(crate) fn downhill(mut points: Vec<Vec3>) -> Vec<Vec3> {
    if points.first().map(|it| it.y) < points.last().map(|it| it.y) {
        points.reverse();
    }
    let mut lowest = f32::MAX;
    for point in &mut points {
        lowest = lowest.min(point.y);
        point.y = lowest;
    }
    points
}

impl Pool {
    fn new(entity: Entity, settings: Water, outline: Outline) -> Self {
        let mut pool = Self { entity, settings, bounds: Bounds::EMPTY, outline };
        pool.bounds = Bounds::around(pool.edges().into_iter().flat_map(|it| it.0));
        pool.bounds.min.y -= pool.settings.depth;
        pool
    }

    pub(crate) fn lake(entity: Entity, settings: Water, place: Transform) -> Self {
        let half = (settings.size * place.scale.xz()).abs() / 2.0;
        Self::new(
            entity,
            settings,
            Outline::Lake { middle: place.position, turn: place.rotation, half },
        )
    }

    /// It needs two points.
    pub(crate) fn river(entity: Entity, settings: Water, points: &[Vec3], width: f32) -> Self {
        Self::new(
            entity,
            settings,
            Outline::River { points: points.into(), half_width: width.abs() / 2.0 },
        )
    }

    /// With a lake's level in steps, so that a tide moves the plants on its shore only now and then.
    pub(crate) fn rounded(&self) -> Self {
        let mut outline = self.outline.clone();
        if let Outline::Lake { middle, .. } = &mut outline {
            middle.y = (middle.y * 4.0).ceil() / 4.0;
        }
        Self::new(self.entity, self.settings.clone(), outline)
    }

    pub(crate) fn lies_as(&self, other: &Self) -> bool {
        (&self.outline, self.bounds) == (&other.outline, other.bounds)
    }

    /// Its surface, as a strip: pairs of points on its left and right edges, each with the flow there.
    pub fn edges(&self) -> Vec<([Vec3; 2], Vec3)> {
        let across = |middle: Vec3, way: Vec3, half: f32| {
            let right = way.cross(Vec3::Y) * half;
            ([middle - right, middle + right], way * self.settings.flow)
        };
        match &self.outline {
            Outline::Lake { middle, turn, half } => {
                let way = *turn * Vec3::NEG_Z;
                [-half.y, half.y].map(|along| across(middle + way * along, way, half.x)).into()
            }
            Outline::River { points, half_width } => {
                let level = |from: usize, to: usize| {
                    (points[to] - points[from]).with_y(0.0).normalize_or_zero()
                };
                let at = |index: usize| {
                    let (before, after) = (
                        level(index.saturating_sub(1), index),
                        level(index, (index + 1).min(points.len() - 1)),
                    );
                    let way = (before + after).normalize_or(Vec3::NEG_Z);
                    // A bend is wider across its corner.
                    across(
                        points[index],
                        way,
                        half_width / way.dot(before).max(way.dot(after)).max(0.5),
                    )
                };
                (0..points.len()).map(at).collect()
            }
        }
    }

    /// Its water over a place. None if that is beside it, above it or under its depth.
    pub fn at(&self, position: Vec3) -> Option<Wetting> {
        if position.cmplt(self.bounds.min).any() || position.cmpgt(self.bounds.max).any() {
            return None;
        }
        let (level, way) = match &self.outline {
            Outline::Lake { middle, turn, half } => {
                let is_within =
                    (turn.inverse() * (position - middle)).xz().abs().cmple(*half).all();
                is_within.then_some((middle.y, *turn * Vec3::NEG_Z))?
            }
            Outline::River { points, half_width } => {
                let legs = points.array_windows().map(|leg| (beside(*leg, position.xz()), leg));
                let ((distance, level), [from, to]) =
                    legs.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
                (distance <= *half_width).then(|| (level, (to - from).normalize_or_zero()))?
            }
        };
        (level - self.settings.depth..=level)
            .contains(&position.y)
            .then_some(Wetting { level, flow: way * self.settings.flow })
    }
}
