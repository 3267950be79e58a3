//! Finds the ground along a straight way.

use glam::{Vec3, Vec3Swizzles};
use riposte_world::{Bounds, hit_triangle};

use crate::{Area, Ground};

/// Between which distances a ray is within a box.
pub(crate) fn clip(from: Vec3, direction: Vec3, length: f32, bounds: Bounds) -> Option<[f32; 2]> {
    let (mut enters, mut leaves) = (0.0_f32, length);
    for axis in 0..3 {
        if direction[axis] != 0.0 {
            let [a, b] =
                [bounds.min, bounds.max].map(|side| (side[axis] - from[axis]) / direction[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if !(bounds.min[axis]..=bounds.max[axis]).contains(&from[axis]) {
            return None;
        }
    }
    (enters <= leaves && leaves.is_finite()).then_some([enters, leaves])
}

impl Ground {
    /// The nearest of the hits that a function finds among the cells along a way. `reach` is how far to each
    /// side of that it looks, and `direction` is of length 1.
    pub fn first_along<T>(
        &self,
        [from, direction]: [Vec3; 2],
        length: f32,
        reach: Vec3,
        mut hit_among: impl FnMut(Area) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let (reach, all) = (reach + 0.01, self.bounds());
        let all = Bounds { min: all.min - reach, max: all.max + reach };
        let (mut pending, mut best) = (vec![clip(from, direction, length, all)?], None::<(f32, T)>);
        let shortest = self.grid.spacing.min_element().max(reach.x);
        while let Some([start, end]) = pending.pop() {
            if best.as_ref().is_some_and(|it| it.0 < start) {
                break;
            }
            let ends = Bounds::around([start, end].map(|it| from + direction * it));
            let (min, max) = (ends.min - reach, ends.max + reach);
            let cells = self.grid.cells_between(min.xz(), max.xz());
            if cells.is_empty() {
                continue;
            }
            let ([low, high], middle) = (self.span_of(cells), start.midpoint(end));
            if min.y > high || max.y < low {
                continue;
            } else if ends.size().xz().max_element() > shortest && start < middle && middle < end {
                pending.extend([[middle, end], [start, middle]]);
            } else if let Some(hit) = hit_among(cells)
                && hit.0 <= length
                && best.as_ref().is_none_or(|it| hit.0 < it.0)
            {
                best = Some(hit);
            }
        }
        best
    }

    /// How far a ray of the world goes before it meets the ground from either side, and the normal that faces it.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, length: f32) -> Option<(f32, Vec3)> {
        let (from, direction) = (self.grid.from_world(from), self.grid.turn.inverse() * direction);
        let (distance, normal) =
            self.first_along([from, direction], length, Vec3::ZERO, |cells| {
                let hits =
                    self.triangles(cells).filter_map(|it| hit_triangle((from, direction), it));
                hits.min_by(|a, b| a.0.total_cmp(&b.0))
            })?;
        Some((distance, self.grid.turn * normal))
    }
}
