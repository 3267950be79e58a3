//! Supplies the normals and tangents that a file leaves out, as the specification prescribes.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use riposte_world::Result;

use super::Budget;
use crate::{Material, Primitive, Topology};

pub(crate) fn complete_surface(
    primitive: &mut Primitive,
    material: &Material,
    budget: &Budget,
) -> Result<()> {
    if primitive.topology != Topology::Triangles {
        return Ok(());
    }
    // At worst every corner becomes a vertex.
    let vertex_bytes = 128 + 24 * primitive.influences.len() + 36 * primitive.morph_targets.len();
    if primitive.normals.is_empty() {
        budget.charge(primitive.indices.len(), vertex_bytes)?;
        primitive.tangents.clear();
        add_flat_normals(primitive);
    }
    if let Some(map) = material.normal_map.or(material.clearcoat.normal_map)
        && primitive.tangents.is_empty()
        && !primitive.uvs[map.uv_set].is_empty()
    {
        budget.charge(primitive.indices.len(), vertex_bytes)?;
        add_tangents(primitive, map.uv_set);
    }
    Ok(())
}

fn face_normal(corners: &[u32; 3], position: impl Fn(usize) -> Vec3) -> Vec3 {
    let [a, b, c] = corners.map(|corner| position(corner as usize));
    (b - a).cross(c - a).normalize_or(Vec3::Y)
}

pub(crate) fn add_flat_normals(primitive: &mut Primitive) {
    // Faces that are parallel now may not be once morphed, so then no two share a vertex.
    let morphs = !primitive.morph_targets.is_empty();
    let faces = primitive.indices.as_chunks::<3>().0.iter().enumerate();
    let keys = faces.flat_map(|(face, corners)| {
        let normal = face_normal(corners, |vertex| primitive.positions[vertex]);
        [normal.extend(if morphs { face as f32 } else { 0.0 }); 3]
    });
    let keys: Vec<Vec4> = keys.collect();
    primitive.normals = split_vertices(primitive, &keys).iter().map(|key| key.truncate()).collect();

    let Primitive { morph_targets, positions, normals, indices, .. } = primitive;
    for target in morph_targets.iter_mut().filter(|target| !target.positions.is_empty()) {
        target.normals = vec![Vec3::ZERO; positions.len()];
        for corners in indices.as_chunks::<3>().0 {
            let morphed =
                face_normal(corners, |vertex| positions[vertex] + target.positions[vertex]);
            for &vertex in corners {
                target.normals[vertex as usize] = morphed - normals[vertex as usize];
            }
        }
    }
}

struct Corners<'a> {
    primitive: &'a Primitive,
    uv_set: usize,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.primitive.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.primitive.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // glTF's v points down the image, and a normal map's green points up.
        let uv = self.primitive.uvs[self.uv_set][self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        if let Some(tangent) = tangent.filter(|tangent| tangent.is_finite()) {
            self.tangents[face * 3 + corner] = tangent;
        }
    }
}

fn add_tangents(primitive: &mut Primitive, uv_set: usize) {
    let tangents = super::derive("tangents", primitive, uv_set, || {
        let tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); primitive.indices.len()];
        let mut corners = Corners { primitive, uv_set, tangents };
        let outcome = bevy_mikktspace::generate_tangents(&mut corners);
        outcome.map(|()| corners.tangents).unwrap_or_default()
    });
    if !tangents.is_empty() {
        primitive.tangents = split_vertices(primitive, &tangents);
    }
}

/// Copies each vertex whose corners disagree about a value, and returns every vertex's value.
fn split_vertices(primitive: &mut Primitive, corner_values: &[Vec4]) -> Vec<Vec4> {
    let mut values: Vec<Option<Vec4>> = vec![None; primitive.positions.len()];
    let mut copies = HashMap::new();
    let mut originals = Vec::new();
    for (index, &value) in primitive.indices.iter_mut().zip(corner_values) {
        if *values[*index as usize].get_or_insert(value) != value {
            *index =
                *copies.entry((*index, value.to_array().map(f32::to_bits))).or_insert_with(|| {
                    originals.push(*index as usize);
                    values.push(Some(value));
                    values.len() as u32 - 1
                });
        }
    }

    fn append<T: Copy>(list: &mut Vec<T>, originals: &[usize]) {
        if !list.is_empty() {
            originals.iter().for_each(|&original| list.push(list[original]));
        }
    }
    append(&mut primitive.positions, &originals);
    append(&mut primitive.normals, &originals);
    append(&mut primitive.colors, &originals);
    primitive.uvs.iter_mut().for_each(|set| append(set, &originals));
    primitive.influences.iter_mut().for_each(|set| append(set, &originals));
    for target in &mut primitive.morph_targets {
        for list in [&mut target.positions, &mut target.normals, &mut target.tangents] {
            append(list, &originals);
        }
    }
    values.into_iter().map(|value| value.unwrap_or(Vec4::Y)).collect()
}
