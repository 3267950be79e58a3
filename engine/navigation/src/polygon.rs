use glam::{Vec2, Vec3, Vec3Swizzles};

/// A piece of a navmesh. It is a rectangle along the world's axes, seen from above, or a thread: a line
/// along the middle of a place that is too narrow for one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon {
    pub(crate) origin: Vec3,
    /// A rectangle's side along X, or a thread's length.
    pub(crate) along: Vec3,
    /// A rectangle's side along Z, and zero for a thread.
    pub(crate) across: Vec3,
    /// Of a metre.
    pub(crate) cost: f32,
    /// Whether it is a thread beside open ground. Paths may pass there, but do not end there.
    pub(crate) is_fringe: bool,
}

/// How far along a side a point lies, from 0 to 1, seen from above.
pub(crate) fn share_along(side: Vec3, offset: Vec3) -> f32 {
    let length = side.xz().length_squared();
    if length > 0.0 { (offset.xz().dot(side.xz()) / length).clamp(0.0, 1.0) } else { 0.0 }
}

/// From a point to a line between two others, seen from above.
pub(crate) fn distance_to_line(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    from.lerp(to, share_along(to - from, point - from)).xz().distance(point.xz())
}

impl Polygon {
    pub(crate) fn is_thread(&self) -> bool {
        self.across == Vec3::ZERO
    }

    pub(crate) fn middle(&self) -> Vec3 {
        self.origin + (self.along + self.across) / 2.0
    }

    /// Its point that is nearest to another, seen from above.
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        self.origin
            + self.along * share_along(self.along, offset)
            + self.across * share_along(self.across, offset)
    }

    /// Between which shares of a move it is over this rectangle, if ever.
    pub(crate) fn crossing(&self, from: Vec2, offset: Vec2) -> Option<[f32; 2]> {
        const SLACK: f32 = 2e-3;
        let (min, max) =
            (self.origin.xz() - SLACK, (self.origin + self.along + self.across).xz() + SLACK);
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for axis in 0..2 {
            if offset[axis] != 0.0 {
                let [a, b] = [min, max].map(|side| (side[axis] - from[axis]) / offset[axis]);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(min[axis]..=max[axis]).contains(&from[axis]) {
                return None;
            }
        }
        (enters <= leaves && !self.is_thread()).then_some([enters, leaves])
    }
}
