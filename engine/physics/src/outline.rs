use glam::Vec3;
use rapier3d::prelude::{SharedShape, TypedShape};
use riposte_world::{Entity, World};

use crate::{Character, Collider, components::ColliderParts, placement::Placement, shapes};

/// The edges of an entity's collider and of its character's capsule, in the world's space.
pub fn outline(world: &World, entity: Entity) -> Vec<[Vec3; 2]> {
    let Placement { pose, stretch } = Placement::of(world, entity);
    let mut lines = Vec::new();
    if let Some(parts @ (_, visual, _)) = world.ecs.view::<ColliderParts>().get(entity)
        && let Some(collider) = Collider::of(parts)
    {
        let shapes::Form { shape, middle, .. } =
            shapes::of_collider(&collider, visual, &stretch, false);
        lines.extend(edges(&shape).map(|edge| edge.map(|end| pose * (middle + end))));
    }
    if let Ok(character) = world.ecs.get::<&Character>(entity) {
        let (shape, middle) = shapes::of_character(&character, 0.0);
        let shape = SharedShape::new(shape);
        lines.extend(edges(&shape).map(|edge| edge.map(|end| pose.translation + middle + end)));
    }
    lines
}

fn edges(shape: &SharedShape) -> impl Iterator<Item = [Vec3; 2]> {
    const STEPS: u32 = 24;
    let sides = |(points, faces): (Vec<Vec3>, Vec<[u32; 3]>)| {
        (points, faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect())
    };
    let (points, lines) = match shape.as_typed_shape() {
        TypedShape::Cuboid(shape) => shape.to_outline(),
        TypedShape::Ball(shape) => shape.to_outline(STEPS),
        TypedShape::Capsule(shape) => shape.to_outline(STEPS),
        TypedShape::ConvexPolyhedron(shape) => sides(shape.to_trimesh()),
        TypedShape::TriMesh(shape) => sides((shape.vertices().to_vec(), shape.indices().to_vec())),
        _ => Default::default(),
    };
    lines.into_iter().map(move |line| line.map(|end| points[end as usize]))
}
