//! Tells which boxes a view can see, and how finely.

use glam::{Mat4, Vec3, Vec4};
use riposte_world::Bounds;
use wide::f32x4;

use crate::{View, gpu_primitive::GpuPrimitive};

/// How much of a box lies in a region. When in doubt, it is a part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Nothing,
    Part,
    Whole,
}

/// The space within up to eight planes. They are kept by their components, four at a time.
pub(crate) struct Frustum([[f32x4; 4]; 2]);

impl Frustum {
    /// Their normals point inwards.
    pub(crate) fn within(planes: &[Vec4]) -> Self {
        let plane = |index| f32x4::from(planes.get(index).unwrap_or(&Vec4::W).to_array());
        Self([0, 4].map(|first| f32x4::transpose([0, 1, 2, 3].map(|lane| plane(first + lane)))))
    }

    /// What a projection can see.
    pub(crate) fn of(world_to_clip: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self::within(&[w + x, w - x, w + y, w - y, z, w - z])
    }

    #[inline]
    pub(crate) fn overlap(&self, bounds: Bounds) -> Overlap {
        let (center, half, mut overlap) = (bounds.center(), bounds.size() * 0.5, Overlap::Whole);
        for &[x, y, z, w] in &self.0 {
            let distance = x * center.x + y * center.y + z * center.z + w;
            let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            if (distance + reach).simd_lt(f32x4::ZERO).any() {
                return Overlap::Nothing;
            } else if !(distance - reach).simd_ge(f32x4::ZERO).all() {
                overlap = Overlap::Part;
            }
        }
        overlap
    }

    /// False only for a box that is certainly outside.
    #[inline]
    pub(crate) fn touches(&self, bounds: Bounds) -> bool {
        self.overlap(bounds) != Overlap::Nothing
    }
}

pub(crate) fn distance_to(bounds: Bounds, point: Vec3) -> f32 {
    point.distance(point.max(bounds.min).min(bounds.max))
}

/// Chooses levels of detail. It changes only with each metre that the eye moves, since a shadow that
/// is kept must be that of the mesh that is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Acuity {
    pub(crate) eye: Vec3,
    /// How far a mesh may stray at the eye, in metres, and how much more for each metre from it.
    errors: [f32; 2],
    /// The same in pixels.
    pixels: f32,
}

impl Acuity {
    /// How far rounding can move the eye.
    const SLACK: f32 = 0.87;

    /// `pixels` is how far a mesh may stray, in a picture of a height.
    pub(crate) fn new(view: &View, height: u32, pixels: f32) -> Self {
        let [at_eye, ahead] =
            [0.0, 1.0].map(|it| 2.0 * view.half_extent(it, 1.0).y / height as f32 * pixels);
        Self { eye: view.vantage().round(), errors: [at_eye, ahead - at_eye], pixels }
    }

    /// How many pixels some metres span at a distance.
    pub(crate) fn pixels(&self, metres: f32, distance: f32) -> f32 {
        metres / (self.errors[0] + self.errors[1] * distance) * self.pixels
    }

    /// From 0 for all of its detail. The diagonal of its box tells how large it has been made, however
    /// it is skinned or scaled.
    pub(crate) fn level(&self, primitive: &GpuPrimitive, distance: f32, diagonal: f32) -> usize {
        let share =
            (self.errors[0] + self.errors[1] * (distance - Self::SLACK).max(0.0)) / diagonal;
        primitive.levels[1..].partition_point(|it| it.1 < share)
    }
}
