//! Finds what is under the pointer, against the very triangles that are drawn.

use egui::Pos2;
use glam::Vec3;
use riposte_assets::{Pose, Visual};
use riposte_world::{Bounds, Displayed, Entity, World};

use super::{lens::Lens, overlay};

/// How far ahead something is put when the pointer is over the sky, in metres.
const ARM_LENGTH: f32 = 10.0;

/// How far along a ray a triangle is, from either side.
fn hit_triangle((origin, direction): (Vec3, Vec3), corners: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner - origin);
    // The ray passes inside if it is on the same side of all three edges.
    let sides =
        Vec3::new(direction.dot(a.cross(b)), direction.dot(b.cross(c)), direction.dot(c.cross(a)));
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a) / normal.dot(direction);
    ((sides.min_element() >= 0.0 || sides.max_element() <= 0.0)
        && distance > 0.0
        && distance.is_finite())
    .then_some(distance)
}

fn nearest_surface(world: &World, ray: (Vec3, Vec3)) -> Option<(Entity, f32)> {
    let mut rest = Pose::default();
    let mut all = world.ecs.query::<(Entity, &Visual, &Displayed, Option<&Pose>)>();
    let hits = all.iter().filter_map(|(entity, visual, place, posed)| {
        rest.set_placed(&visual.model().rest_pose, &place.0);
        let (points, triangles) = visual.model().triangles(visual.parts(), posed.unwrap_or(&rest));
        let distances = triangles
            .iter()
            .filter_map(|corners| hit_triangle(ray, corners.map(|corner| points[corner as usize])));
        Some((entity, distances.reduce(f32::min)?))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The entity whose icon, or else whose surface, is under the pointer.
pub(super) fn pick(world: &World, lens: &Lens, pointer: Pos2) -> Option<Entity> {
    let icon = overlay::icons(world, lens)
        .into_iter()
        .find(|icon| icon.place.distance(pointer) <= overlay::ICON_RADIUS);
    icon.map(|icon| icon.entity).or_else(|| Some(nearest_surface(world, lens.ray(pointer))?.0))
}

/// The surface under the pointer, or else the ground plane, to the centimetre.
pub(super) fn drop_point(world: &World, lens: &Lens, pointer: Pos2) -> Vec3 {
    let (origin, direction) = lens.ray(pointer);
    let to_ground =
        Some(-origin.y / direction.y).filter(|distance| (0.0..1000.0).contains(distance));
    let distance =
        nearest_surface(world, (origin, direction)).map(|(_, distance)| distance).or(to_ground);
    ((origin + direction * distance.unwrap_or(ARM_LENGTH)) * 100.0).round() / 100.0 + 0.0
}

/// The box around what an entity draws, in its own space. Empty if it draws nothing.
pub(super) fn own_bounds(world: &World, entity: Entity) -> Bounds {
    let Ok(visual) = world.ecs.get::<&Visual>(entity) else { return Bounds::EMPTY };
    let mut pose = visual.model().rest_pose.clone();
    if let Ok(posed) = world.ecs.get::<&Pose>(entity) {
        pose.set_placed(&posed, &world.displayed(entity).inverse());
    }
    visual.model().bounds(visual.parts(), &pose)
}
