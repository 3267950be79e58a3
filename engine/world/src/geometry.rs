use glam::Vec3;

/// The point of a segment that is nearest to another point.
pub fn nearest_on_segment([start, end]: [Vec3; 2], point: Vec3) -> Vec3 {
    let share = (point - start).dot(end - start) / start.distance_squared(end).max(1e-12);
    start.lerp(end, share.clamp(0.0, 1.0))
}
