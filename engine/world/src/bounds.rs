use glam::{Affine3A, Vec3, Vec3A};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing, so its union with any box is that box.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// This box, grown to hold a point.
    #[must_use]
    pub fn including(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box holds no point at all.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Whether two boxes overlap, seen from above.
    pub fn meets_from_above(self, other: Self) -> bool {
        let gap = self.min.max(other.min) - self.max.min(other.max);
        gap.x <= 0.0 && gap.z <= 0.0
    }

    /// This box, with some more on every side.
    #[must_use]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of the sides.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The eight corners. Bits 0, 1 and 2 of the index choose the high side of x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min)
        })
    }

    /// The twelve edges, once they have been transformed.
    pub fn edges(self, place: Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
        let corners = self.corners().map(|corner| place.transform_point3(corner));
        let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| [corner, corner | axis]));
        edges.filter(|[a, b]| a != b).map(move |edge| edge.map(|corner| corners[corner]))
    }

    /// The smallest box around this one after it has been transformed.
    #[must_use]
    pub fn transformed(self, by: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let center = by.transform_point3a(self.center().into());
        let reach = by.matrix3.abs() * Vec3A::from(self.size() * 0.5);
        Self { min: (center - reach).into(), max: (center + reach).into() }
    }
}
