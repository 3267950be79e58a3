//! Where a terrain's points are.

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use riposte_world::Bounds;

/// A rectangle of whole numbers along X and Z, with both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its first corner.
    pub min: IVec2,
    /// Its last.
    pub max: IVec2,
}

impl Area {
    /// That of one point.
    pub fn at(point: IVec2) -> Self {
        Self { min: point, max: point }
    }

    /// With some more on each side.
    #[must_use]
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// What it shares with another. That may be nothing.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The squares of a side that it reaches into.
    #[must_use]
    pub fn in_squares(self, side: i32) -> Self {
        let side = IVec2::splat(side);
        Self { min: self.min.div_euclid(side), max: self.max.div_euclid(side) }
    }

    /// The points of one of the squares of a side.
    pub fn of_square(square: IVec2, side: i32) -> Self {
        Self { min: square * side, max: square * side + side - 1 }
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = IVec2> + Clone {
        let Self { min, max } = self;
        (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)))
    }
}

/// A terrain's own space has its entity at the origin, and is in metres. A spot is a place in it, seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// There is one more point than this each way. Cell (x, z) begins at point (x, z).
    pub cells: IVec2,
    /// From one point to the next, in metres.
    pub spacing: Vec2,
    /// From black to white, in metres.
    pub rise: f32,
    /// Where its middle is in the world.
    pub origin: Vec3,
    /// About Y alone.
    pub turn: Quat,
}

impl Grid {
    /// All of its points.
    pub fn area(&self) -> Area {
        Area { min: IVec2::ZERO, max: self.cells }
    }

    /// Its width and depth, in metres.
    pub fn size(&self) -> Vec2 {
        self.cells.as_vec2() * self.spacing
    }

    /// Where a point is.
    pub fn spot(&self, point: IVec2) -> Vec2 {
        (point.as_vec2() - self.cells.as_vec2() / 2.0) * self.spacing
    }

    /// The point at or before a spot, and how far on to the next that is. Beyond its edge, it is the edge's.
    pub fn locate(&self, spot: Vec2) -> (IVec2, Vec2) {
        let cell = (spot / self.spacing + self.cells.as_vec2() / 2.0).floor().as_ivec2();
        let cell = cell.clamp(IVec2::ZERO, self.cells - 1);
        (cell, ((spot - self.spot(cell)) / self.spacing).clamp(Vec2::ZERO, Vec2::ONE))
    }

    /// Whether a spot lies on it.
    pub fn covers(&self, spot: Vec2) -> bool {
        spot.abs().cmple(self.size() / 2.0 + 1e-3).all()
    }

    /// The cells between two spots. Empty if those lie beside it.
    pub fn cells_between(&self, min: Vec2, max: Vec2) -> Area {
        let [min, max] = [min, max]
            .map(|it| (it / self.spacing + self.cells.as_vec2() / 2.0).floor().as_ivec2());
        Area { min, max }.within(Area { min: IVec2::ZERO, max: self.cells - 1 })
    }

    /// The cells under a box of the world.
    pub fn cells_under(&self, bounds: Bounds) -> Area {
        let own = self.bounds_from_world(bounds);
        self.cells_between(own.min.xz(), own.max.xz())
    }

    /// A box in its own space around one of the world.
    pub fn bounds_from_world(&self, bounds: Bounds) -> Bounds {
        bounds.transformed(&self.place().inverse())
    }

    /// From its own space to the world's.
    pub fn place(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, self.origin)
    }

    /// A place of its own space, in the world.
    pub fn to_world(&self, own: Vec3) -> Vec3 {
        self.turn * own + self.origin
    }

    /// A place of the world, in its own space.
    pub fn from_world(&self, position: Vec3) -> Vec3 {
        self.turn.inverse() * (position - self.origin)
    }
}

/// The value between four points, given how to read one.
#[inline]
pub(crate) fn bilinear(first: IVec2, share: Vec2, read: impl Fn(IVec2) -> f32) -> f32 {
    let row = |start: IVec2| match share.x {
        0.0 => read(start),
        _ => read(start) * (1.0 - share.x) + read(start + IVec2::X) * share.x,
    };
    match share.y {
        0.0 => row(first),
        _ => row(first) * (1.0 - share.y) + row(first + IVec2::Y) * share.y,
    }
}
