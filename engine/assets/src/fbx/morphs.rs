//! Blend shapes. Each channel becomes a morph target, with its full shape and none of those between.

use glam::Vec3;
use riposte_world::Result;
use rustc_hash::FxHashMap;

use super::vector;
use crate::{
    MorphTarget, Primitive,
    decoding::{Budget, check_finite},
};

/// In the order of the node's weights.
pub(super) fn channels(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
    deformers.flat_map(|deformer| &deformer.channels)
}

/// Maya puts the deformer's name and a dot in front.
pub(super) fn name_of(channel: &ufbx::BlendChannel) -> String {
    let name = &*channel.element.name;
    let shape = channel.target_shape.as_ref().map_or("", |shape| &shape.element.name);
    let has_prefix =
        !shape.is_empty() && name.strip_suffix(shape).is_some_and(|it| it.ends_with('.'));
    if has_prefix { shape.into() } else { name.into() }
}

/// The normal at each of the mesh's points, from the faces around it.
fn smooth_normals(
    primitive: &Primitive,
    points: &[usize],
    position: impl Fn(usize) -> Vec3,
) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; points.iter().max().map_or(0, |last| last + 1)];
    for corners in primitive.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|vertex| position(vertex as usize));
        for &vertex in corners {
            sums[points[vertex as usize]] += (b - a).cross(c - a);
        }
    }
    points.iter().map(|&point| sums[point].normalize_or_zero()).collect()
}

/// `points` has the mesh's point for each of the primitive's vertices.
pub(super) fn read(
    node: &ufbx::Node,
    points: &[usize],
    primitive: &Primitive,
    budget: &Budget,
) -> Result<Vec<MorphTarget>> {
    let mut at_rest = None;
    let read_one = |channel: &ufbx::BlendChannel| {
        let Some(shape) = &channel.target_shape else { return Ok(MorphTarget::default()) };
        let offsets = shape.offset_vertices.iter().zip(shape.position_offsets.iter());
        let offsets: FxHashMap<_, _> =
            offsets.map(|(&at, &by)| (at as usize, vector(by))).collect();
        if !points.iter().any(|point| offsets.contains_key(point)) {
            return Ok(MorphTarget::default());
        }
        budget.charge(points.len(), 2 * size_of::<Vec3>())?;
        let positions =
            Vec::from_iter(points.iter().map(|it| offsets.get(it).copied().unwrap_or_default()));
        check_finite(bytemuck::cast_slice(&positions))?;
        // Files mostly hold zeros for the normals' offsets.
        let before = at_rest
            .get_or_insert_with(|| smooth_normals(primitive, points, |it| primitive.positions[it]));
        let after = smooth_normals(primitive, points, |it| primitive.positions[it] + positions[it]);
        let normals = after.iter().zip(before).map(|(after, before)| *after - *before).collect();
        Ok(MorphTarget { positions, normals, tangents: Vec::new() })
    };
    channels(node).map(read_one).collect()
}
