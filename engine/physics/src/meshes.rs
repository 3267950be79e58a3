//! Colliders of triangles, and what lies inside them.

use std::f32::consts::PI;

use glam::{IVec3, Vec3};
use indexmap::IndexMap;
use rapier3d::{
    parry::shape::{TriMesh, TriMeshFlags},
    prelude::SharedShape,
};
use riposte_world::Bounds;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::shapes::{Form, THINNEST};

/// Each three points are a triangle. None if it has no area.
pub(crate) fn build(points: &[Vec3]) -> Option<Form> {
    let size = Bounds::around(points.iter().copied()).size().max_element();
    if size <= THINNEST {
        return None;
    }
    // Models repeat a corner for each of its normals, and not always to the bit.
    let mut welded = IndexMap::<IVec3, Vec3, FxBuildHasher>::default();
    let weld = |point: &Vec3| {
        let entry = welded.entry((*point / (size * 1e-6)).round().as_ivec3());
        let index = entry.index() as u32;
        entry.or_insert(*point);
        index
    };
    let indices = Vec::from_iter(points.iter().map(weld));
    let mut triangles = indices.as_chunks::<3>().0.to_vec();
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    let is_sealed = sealed_points(welded.len(), &triangles);
    triangles.sort_by_key(|corners| !is_sealed[corners[0] as usize]);
    let sealed = triangles.partition_point(|corners| is_sealed[corners[0] as usize]) as u32;
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
    let shape = SharedShape::trimesh_with_flags(welded.into_values().collect(), triangles, flags);
    Some(Form { sealed, ..shape.ok()?.into() })
}

/// For each point, whether every edge of its part is passed as often one way as the other.
fn sealed_points(count: usize, triangles: &[[u32; 3]]) -> Vec<bool> {
    let (mut neighbours, mut balance) = (vec![Vec::new(); count], FxHashMap::default());
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        neighbours[from as usize].push(to);
        *balance.entry([from.min(to), from.max(to)]).or_insert(0) += if from < to { 1 } else { -1 };
    }
    let mut is_sealed = vec![true; count];
    let mut open = Vec::from_iter(balance.iter().filter(|it| *it.1 != 0).map(|it| it.0[0]));
    while let Some(point) = open.pop() {
        if std::mem::replace(&mut is_sealed[point as usize], false) {
            open.extend(&neighbours[point as usize]);
        }
    }
    is_sealed
}

/// Whether a mesh fills more than half of the view from a point, so that a hole does no harm.
pub(crate) fn surrounds(mesh: &TriMesh, point: Vec3) -> bool {
    let solid_angle = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        2.0 * libm::atan2f(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    let total = || mesh.triangles().map(|it| solid_angle([it.a, it.b, it.c])).sum::<f32>();
    mesh.local_aabb().contains_local_point(point) && total().abs() > 2.01 * PI
}
