//! Finds what is under the pointer, against the very triangles that are drawn.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use glam::Vec3;
use riposte_assets::{Model, Pose, Shape, ShapeKind, Topology, Visual};
use riposte_terrain::Landscape;
use riposte_world::{Bounds, Displayed, Entity, EntityId, World, hit_triangle};

/// An origin and a direction.
pub type Ray = (Vec3, Vec3);

pub struct Hit {
    pub entity: Entity,
    pub point: Vec3,
    /// It faces the ray.
    pub normal: Vec3,
}

fn may_hit((origin, direction): Ray, bounds: Bounds) -> bool {
    let [a, b] = [bounds.min - 1e-3, bounds.max + 1e-3].map(|corner| (corner - origin) / direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element()
}

/// Measures entities, and each model at rest only once.
#[derive(Default)]
pub struct Ruler(HashMap<*const Model, Bounds>);

impl Ruler {
    /// The box around what an entity draws, in its own space. Empty if it draws nothing.
    pub fn own(&mut self, world: &World, entity: Entity) -> Bounds {
        let Ok(visual) = world.ecs.get::<&Visual>(entity) else { return Bounds::EMPTY };
        let model = visual.model();
        let measure = |pose: &Pose| model.bounds(visual.parts(), pose);
        if let Ok(posed) = world.ecs.get::<&Pose>(entity) {
            let mut pose = Pose::default();
            pose.set_placed(&posed, &world.displayed(entity).inverse());
            measure(&pose)
        } else if !visual.is_whole() {
            measure(visual.rest_pose())
        } else {
            *self.0.entry(Arc::as_ptr(model)).or_insert_with(|| measure(&model.rest_pose))
        }
    }

    /// As [`extent`].
    pub fn extent(&mut self, world: &World, roots: &[EntityId]) -> Bounds {
        let all = subtrees(world, roots);
        let drawn = all
            .iter()
            .map(|&entity| self.in_world(world, entity))
            .fold(Bounds::EMPTY, Bounds::union);
        if drawn.is_empty() {
            Bounds::around(all.iter().map(|&entity| world.displayed(entity).translation.into()))
        } else {
            drawn
        }
    }

    pub fn in_world(&mut self, world: &World, entity: Entity) -> Bounds {
        if let Some(ground) =
            Landscape::of(world).and_then(|all| all.grounds.iter().find(|it| it.entity == entity))
        {
            return ground.bounds().transformed(&ground.grid.place());
        }
        let own = self.own(world, entity);
        if own.is_empty() { own } else { own.transformed(&world.displayed(entity)) }
    }
}

pub fn nearest_surface(world: &World, ray: Ray, counts: impl Fn(Entity) -> bool) -> Option<Hit> {
    let (mut rest, mut ruler) = (Pose::default(), Ruler::default());
    let mut all = world.ecs.query::<(Entity, &Visual, &Displayed, Option<&Pose>)>();
    let hits = all.iter().filter_map(|(entity, visual, place, posed)| {
        (counts(entity) && (posed.is_some() || may_hit(ray, ruler.in_world(world, entity))))
            .then_some(())?;
        // From behind, a plane is not drawn.
        let is_plane = world.ecs.get::<&Shape>(entity).is_ok_and(|it| it.kind == ShapeKind::Plane);
        (!is_plane || ray.1.dot(place.0.y_axis.into()) < 0.0).then_some(())?;
        rest.set_placed(visual.rest_pose(), &place.0);
        let (points, triangles) = visual.model().triangles(visual.parts(), posed.unwrap_or(&rest));
        let hits = triangles
            .iter()
            .filter_map(|corners| hit_triangle(ray, corners.map(|corner| points[corner as usize])));
        Some((entity, hits.min_by(|a, b| a.0.total_cmp(&b.0))?))
    });
    let grounds =
        Landscape::of(world).into_iter().flat_map(|it| &it.grounds).filter(|it| counts(it.entity));
    let (direction, length) = ray.1.normalize_and_length();
    let on_ground = grounds.filter_map(|it| {
        it.cast_ray(ray.0, direction, 1e6)
            .map(|(distance, normal)| (it.entity, (distance / length, normal)))
    });
    let (entity, (distance, normal)) =
        hits.chain(on_ground).min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    Some(Hit { entity, point: ray.0 + ray.1 * distance, normal })
}

/// Some entities and all below them.
pub fn subtrees<'a>(
    world: &World,
    roots: impl IntoIterator<Item = &'a EntityId>,
) -> HashSet<Entity> {
    let (mut found, mut pending) =
        (HashSet::new(), Vec::from_iter(roots.into_iter().filter_map(|id| world.entity(id))));
    while let Some(entity) = pending.pop() {
        if found.insert(entity) {
            pending.extend(world.children(entity));
        }
    }
    found
}

/// The box around what some subtrees draw or, if they draw nothing, around their places.
pub fn extent(world: &World, roots: &[EntityId]) -> Bounds {
    Ruler::default().extent(world, roots)
}

/// Visits each triangle that an entity draws, in the world, with the index of its material.
pub fn visit_triangles(world: &World, entity: Entity, mut visit: impl FnMut(usize, [Vec3; 3])) {
    let (Ok(visual), mut rest) = (world.ecs.get::<&Visual>(entity), Pose::default()) else {
        return;
    };
    rest.set_placed(visual.rest_pose(), &world.displayed(entity));
    let posed = world.ecs.get::<&Pose>(entity);
    for part in visual.parts() {
        visual.model().deform(part, posed.as_deref().unwrap_or(&rest), |primitive, points| {
            for corners in primitive
                .indices
                .as_chunks::<3>()
                .0
                .iter()
                .filter(|_| primitive.topology == Topology::Triangles)
            {
                visit(primitive.material, corners.map(|corner| points[corner as usize]));
            }
        });
    }
}

/// The name of the material that a ray meets on an entity whose model has several.
pub fn material_at(world: &World, entity: Entity, ray: Ray) -> Option<String> {
    let mut nearest = (f32::INFINITY, None);
    visit_triangles(world, entity, |material, corners| {
        if let Some((distance, _)) = hit_triangle(ray, corners).filter(|hit| hit.0 < nearest.0) {
            nearest = (distance, Some(material));
        }
    });
    let (model, material) = (world.ecs.get::<&Visual>(entity).ok()?.model().clone(), nearest.1?);
    model
        .primitives
        .iter()
        .any(|it| it.material != material)
        .then(|| model.materials[material].name.clone())
}
