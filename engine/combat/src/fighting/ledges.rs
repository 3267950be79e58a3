//! Finds an edge that a fighter could take hold of.

use glam::{Quat, Vec3};
use riposte_physics::{Filter, Hit, Probe};

use super::Gate;

/// How far from its body it reaches for an edge, in metres.
const ARM: f32 = 0.6;
/// The height of the lowest normal that a top may have.
const LEVEL: f32 = 0.7;
/// Kept between its body and any solid, in metres.
pub(super) const MARGIN: f32 = 0.04;

#[derive(Clone, Copy)]
pub(super) struct Ledge {
    pub(super) edge: Vec3,
    /// Level, and over the edge.
    pub(super) inward: Vec3,
}

impl Gate<'_> {
    fn solids(&self) -> Filter {
        let mut filter = Filter::default();
        (filter.ignore, filter.ignore_characters, filter.ignore_debris) =
            (Some(self.entity), true, true);
        filter
    }

    /// The highest that lies ahead of a place, between two heights above it.
    pub(super) fn ledge(
        &self,
        from: Vec3,
        ahead: Vec3,
        [lowest, highest]: [f32; 2],
    ) -> Option<Ledge> {
        let (physics, radius) = (self.view.physics(), self.view.size_of(self.entity).0);
        let ray = |from, way, length: f32| -> Option<Hit> {
            physics.cast_ray(from, way, length, self.solids())
        };
        [0.15, ARM / 2.0, ARM].into_iter().find_map(|beyond| {
            let above = from + ahead * (radius + beyond) + Vec3::Y * highest;
            let top = ray(above, Vec3::NEG_Y, (highest - lowest).max(0.0))?;
            let wall_at = |rise: f32| ray(from.with_y(top.point.y + rise), ahead, radius + beyond);
            let wall = wall_at(-0.08).filter(|_| top.distance > 0.0 && top.normal.y >= LEVEL)?;
            let inward = -wall.normal.with_y(0.0).try_normalize()?;
            let is_edge =
                wall.normal.y < LEVEL && inward.dot(ahead) > 0.5 && wall_at(0.15).is_none();
            is_edge.then_some(Ledge { edge: wall.point.with_y(top.point.y), inward })
        })
    }

    /// Where it would stand on a ledge, if it fits there and on the way up.
    pub(super) fn room_on(&self, Ledge { edge, inward }: Ledge) -> Option<Vec3> {
        let (physics, (radius, height)) = (self.view.physics(), self.view.size_of(self.entity));
        let body = Probe::Capsule(radius - MARGIN, height - 2.0 * MARGIN, Quat::IDENTITY);
        let (position, place) = (self.position(), edge + inward * radius * 0.75);
        let middle = |feet: Vec3| feet + Vec3::Y * (height / 2.0 + 2.0 * MARGIN);
        let is_clear = |from: Vec3, to: Vec3| {
            physics
                .cast_shape(body, middle(from), to - from, from.distance(to), self.solids())
                .is_none()
        };
        let beside = position.with_y(edge.y);
        (is_clear(position, beside) && is_clear(beside, place)).then_some(place)
    }
}
