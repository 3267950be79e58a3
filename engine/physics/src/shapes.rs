//! Builds Rapier's shapes. It cannot scale them, so scale is baked in.

use glam::Vec3;
use rapier3d::parry::shape::{Capsule, TriMeshFlags};
use rapier3d::prelude::SharedShape;
use riposte_assets::Visual;
use riposte_world::Bounds;

use crate::{Character, Collider, ColliderShape};

/// Half the thickness that a flat shape is given, in metres.
const THINNEST: f32 = 0.005;

/// A collider's shape, and where its middle lies relative to the entity.
pub(crate) fn of_collider(
    settings: &Collider,
    visual: Option<&Visual>,
    scale: Vec3,
    dynamic: bool,
) -> (SharedShape, Vec3) {
    let (offset, size) = (settings.offset * scale, scale.abs());
    let shape = match settings.shape {
        ColliderShape::Box => cuboid(settings.size.abs() * size),
        ColliderShape::Sphere => ball(settings.radius * size.max_element()),
        ColliderShape::Capsule => {
            capsule(settings.radius * size.x.max(size.z), settings.height * size.y)
        }
        fitted => {
            let (shape, middle) = fit(fitted, visual, scale, dynamic);
            return (shape, middle + offset);
        }
    };
    (shape, offset)
}

/// A character's capsule, and where its middle lies relative to the entity.
pub(crate) fn of_character(settings: &Character, margin: f32) -> (Capsule, Vec3) {
    let shape = bare_capsule(settings.radius + margin, settings.height + 2.0 * margin);
    (shape, Vec3::Y * (settings.height / 2.0).max(settings.radius))
}

pub(crate) fn ball(radius: f32) -> SharedShape {
    SharedShape::ball(radius.max(THINNEST))
}

pub(crate) fn cuboid(size: Vec3) -> SharedShape {
    let half = (size / 2.0).max(Vec3::splat(THINNEST));
    SharedShape::cuboid(half.x, half.y, half.z)
}

pub(crate) fn capsule(radius: f32, height: f32) -> SharedShape {
    SharedShape::new(bare_capsule(radius, height))
}

fn bare_capsule(radius: f32, height: f32) -> Capsule {
    Capsule::new_y((height / 2.0 - radius).max(0.0), radius.max(THINNEST))
}

fn fit(
    shape: ColliderShape,
    visual: Option<&Visual>,
    scale: Vec3,
    dynamic: bool,
) -> (SharedShape, Vec3) {
    let geometry =
        visual.map(|visual| visual.model().triangles(visual.parts(), &visual.model().rest_pose));
    let Some((mut points, triangles)) = geometry.filter(|(points, _)| !points.is_empty()) else {
        return (cuboid(scale.abs()), Vec3::ZERO);
    };
    points.iter_mut().for_each(|point| *point = (*point * scale).clamp_length_max(1e7));
    let bounds = Bounds::around(points.iter().copied());
    let exact = match shape {
        ColliderShape::Bounds => None,
        ColliderShape::Mesh if !dynamic => {
            let flags =
                TriMeshFlags::MERGE_DUPLICATE_VERTICES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            let has_area = bounds.size().max_element() > THINNEST;
            has_area
                .then(|| SharedShape::trimesh_with_flags(points, triangles, flags).ok())
                .flatten()
        }
        // Something flat has no hull, and its box is as good.
        _ if bounds.size().min_element() < THINNEST => None,
        _ => SharedShape::convex_hull(&points),
    };
    exact.map_or_else(|| (cuboid(bounds.size()), bounds.center()), |shape| (shape, Vec3::ZERO))
}
