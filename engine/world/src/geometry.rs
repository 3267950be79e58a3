use std::ops::{Add, Mul};

use glam::Vec3;

/// The point of a segment that is nearest to another point.
pub fn nearest_on_segment([start, end]: [Vec3; 2], point: Vec3) -> Vec3 {
    let share = (point - start).dot(end - start) / start.distance_squared(end).max(1e-12);
    start.lerp(end, share.clamp(0.0, 1.0))
}

/// The sides of a regular polygon around an axis, whose length must be 1.
pub fn circle(
    middle: Vec3,
    axis: Vec3,
    radius: f32,
    sides: usize,
) -> impl Iterator<Item = [Vec3; 2]> {
    let (across, up) = axis.any_orthonormal_pair();
    let corner = move |index: usize| {
        let (sine, cosine) = libm::sincosf(index as f32 / sides as f32 * std::f32::consts::TAU);
        middle + (across * cosine + up * sine) * radius
    };
    (0..sides).map(move |index| [corner(index), corner(index + 1)])
}

/// The cubic between two values that leaves and arrives with given slopes, at a share of the way.
pub fn hermite<T: Add<Output = T> + Mul<f32, Output = T> + Copy>(
    [from, to]: [T; 2],
    [leaving, arriving]: [T; 2],
    at: f32,
) -> T {
    let (rest, eased) = (1.0 - at, at * at * (3.0 - 2.0 * at));
    from * (1.0 - eased) + to * eased + leaving * (at * rest * rest) + arriving * (-at * at * rest)
}

/// How far along a ray a triangle is, from either side, and its normal.
pub fn hit_triangle(
    (origin, direction): (Vec3, Vec3),
    [a, b, c]: [Vec3; 3],
) -> Option<(f32, Vec3)> {
    let (along, across, from) = (b - a, c - a, origin - a);
    let normal = along.cross(across);
    let (facing, swept) = (-direction.dot(normal), from.cross(direction));
    let (u, v, distance) =
        (across.dot(swept) / facing, -along.dot(swept) / facing, from.dot(normal) / facing);
    // The margin closes the seam between two triangles.
    (u.min(v).min(1.0 - u - v) >= -1e-5 && distance > 0.0 && distance.is_finite())
        .then(|| (distance, normal.normalize_or_zero() * facing.signum()))
}
