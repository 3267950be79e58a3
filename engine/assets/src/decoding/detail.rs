//! Makes coarser versions of a mesh, over the same vertices.

use meshopt::{SimplifyOptions, simplify_with_attributes_and_locks_decoder as simplify};
use riposte_world::Bounds;

use crate::{DetailLevel, Primitive, Topology};

/// A mesh with fewer triangles is not worth a coarser one.
const FEWEST: usize = 128;
/// What a change of normal and of texture coordinates counts for, beside one of place.
const WEIGHTS: [f32; 5] = [0.25, 0.25, 0.25, 0.5, 0.5];
/// As a share of the mesh's size.
const LARGEST_ERROR: f32 = 0.1;

pub(super) fn levels(primitive: &Primitive) -> Vec<DetailLevel> {
    // A morph may need the very vertices that seem idle at rest.
    let is_fit = primitive.topology == Topology::Triangles && primitive.morph_targets.is_empty();
    let Some(bounds) = primitive.bounds.filter(|_| is_fit && primitive.indices.len() >= 3 * FEWEST)
    else {
        return Vec::new();
    };
    let words = super::derive("levels", primitive, 0, || {
        let pack =
            |it: DetailLevel| [vec![it.error.to_bits(), it.indices.len() as u32], it.indices];
        simplified(primitive, bounds).into_iter().flat_map(pack).flatten().collect()
    });
    let (mut rest, mut levels) = (&words[..], Vec::new());
    while let Some(&[error, count]) = rest.split_off(..2)
        && let Some(indices) = rest.split_off(..count as usize)
    {
        levels.push(DetailLevel { indices: indices.into(), error: f32::from_bits(error) });
    }
    levels
}

fn simplified(primitive: &Primitive, bounds: Bounds) -> Vec<DetailLevel> {
    let Primitive { indices, positions, normals, uvs, .. } = primitive;
    let places: &[[f32; 3]] = bytemuck::cast_slice(positions);
    let attributes = Vec::from_iter(normals.iter().enumerate().flat_map(|(index, normal)| {
        let uv = uvs[0].get(index).copied().unwrap_or_default();
        [normal.x, normal.y, normal.z, uv.x, uv.y]
    }));
    let (locks, mut levels) = (vec![false; places.len()], Vec::<DetailLevel>::new());
    loop {
        let (finer, so_far) = levels.last().map_or((indices, 0.0), |it| (&it.indices, it.error));
        let mut error = 0.0;
        // Open edges stay, or gaps would show between a model's primitives.
        let indices = simplify(
            finer,
            places,
            &attributes,
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            &locks,
            finer.len() / 9 * 3,
            LARGEST_ERROR,
            SimplifyOptions::LockBorder,
            Some(&mut error),
        );
        if finer.len() < 3 * FEWEST || indices.is_empty() || indices.len() * 4 > finer.len() * 3 {
            return levels;
        }
        levels.push(DetailLevel { indices, error: so_far + error * bounds.size().max_element() });
    }
}
