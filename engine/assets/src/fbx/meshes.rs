//! Turns polygons with values at their corners into triangles over shared vertices, one primitive a material.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use riposte_world::{Color, Result, fail};
use rustc_hash::FxHashMap;

use super::{index_of, matrix, morphs, textures::flip};
use crate::{
    Model, Part, Primitive, Skin,
    decoding::{Budget, check_finite, complete_surface, set_influences},
};

pub(super) struct Meshes<'a> {
    budget: &'a Budget,
    /// The primitives made so far, by their mesh and its materials. Each node may give it others.
    made: FxHashMap<(u32, Vec<usize>), Range<usize>>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, made: FxHashMap::default() }
    }

    pub(super) fn add_part(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        model: &mut Model,
    ) -> Result<()> {
        let material_of = |part: &ufbx::MeshPart| {
            let own = node.materials.get(part.index as usize);
            own.map_or(model.materials.len() - 1, |it| it.element.typed_id as usize)
        };
        let key =
            (mesh.element.typed_id, Vec::from_iter(mesh.material_parts.iter().map(material_of)));
        let deformer = mesh.skin_deformers.iter().find(|it| !it.clusters.is_empty());
        let deformer = deformer.map(|it| &**it);
        let skin = deformer.map(|it| read_skin(node, it)).transpose()?;
        if !self.made.contains_key(&key) {
            let first = model.primitives.len();
            for (part, &material) in mesh.material_parts.iter().zip(&key.1) {
                if part.num_triangles > 0 {
                    let primitive = self.primitive(node, mesh, deformer, part, material, model)?;
                    model.primitives.push(primitive);
                }
            }
            self.made.insert(key.clone(), first..model.primitives.len());
        }
        let offset =
            if skin.is_some() { Default::default() } else { matrix(&node.geometry_to_node) };
        check_finite(&offset.to_cols_array())?;
        model.parts.push(Part {
            node: index_of(node),
            primitives: self.made[&key].clone(),
            skin: skin.is_some().then_some(model.skins.len()),
            copies: vec![offset],
        });
        model.skins.extend(skin);
        Ok(())
    }

    fn primitive(
        &self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        deformer: Option<&ufbx::SkinDeformer>,
        part: &ufbx::MeshPart,
        material: usize,
        model: &Model,
    ) -> Result<Primitive> {
        self.budget.charge(part.num_triangles, size_of::<[u32; 3]>())?;
        let mut primitive = Primitive { material, ..Primitive::default() };
        let points = add_vertices(mesh, part, &model.materials[material], &mut primitive)?;
        self.budget
            .charge(points.len(), 64 + 6 * deformer.map_or(0, |it| it.max_weights_per_vertex))?;
        if let Some(deformer) = deformer {
            add_influences(deformer, &points, &mut primitive);
        }
        primitive.morph_targets = morphs::read(node, &points, &primitive, self.budget)?;
        complete_surface(&mut primitive, &model.materials[material], self.budget)?;
        primitive.measure();
        Ok(primitive)
    }
}

/// The last joint is the mesh's own node, for the vertices that no bone moves.
fn read_skin(node: &ufbx::Node, deformer: &ufbx::SkinDeformer) -> Result<Skin> {
    if deformer.clusters.len() > usize::from(u16::MAX) {
        fail!("has more than the limit of {} joints", u16::MAX);
    }
    let own = (index_of(node), matrix(&node.geometry_to_node));
    let bones = deformer.clusters.iter().map(|cluster| match &cluster.bone_node {
        Some(bone) => (index_of(bone), matrix(&cluster.geometry_to_bone)),
        None => own,
    });
    let (joints, inverse_binds): (Vec<_>, Vec<_>) = bones.chain([own]).unzip();
    inverse_binds.iter().try_for_each(|bind| check_finite(&bind.to_cols_array()))?;
    Ok(Skin { joints, inverse_binds })
}

/// A corner's value, unless the mesh has none.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// Returns the mesh's point that each vertex lies at.
fn add_vertices(
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    material: &crate::Material,
    primitive: &mut Primitive,
) -> Result<Vec<usize>> {
    let uv_sets = [0, 1].map(|slot| {
        // A material's own file may come to need the first.
        let is_used = slot == 0 || material.all_maps().flatten().any(|map| map.uv_set == slot);
        mesh.uv_sets
            .get(slot)
            .or(mesh.uv_sets.first())
            .filter(|_| is_used)
            .map(|set| &set.vertex_uv)
    });
    // Under a texture, they are mostly masks for some other engine's shader.
    let has_colors = mesh.vertex_color.exists && material.base_color_map.is_none();
    let (mut known, mut points, mut corners) = (FxHashMap::default(), Vec::new(), Vec::new());
    for &face in part.face_indices.iter() {
        let triangles = ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]);
        for corner in corners[..triangles as usize * 3].iter().map(|&it| it as usize) {
            let narrow = |it: ufbx::Vec3| Vec3::new(it.x as f32, it.y as f32, it.z as f32);
            let point = mesh.vertex_indices[corner] as usize;
            let Some(position) = mesh.vertices.get(point).copied().map(narrow) else {
                fail!("is damaged: a face names a vertex that is not there");
            };
            let normal = at(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner);
            let normal = normal.map_or(Vec3::Y, narrow).normalize_or(Vec3::Y);
            let uvs = uv_sets.map(|set| {
                let uv = set.and_then(|set| at(&set.values, &set.indices, corner));
                let uv = uv.map(|uv| flip(Vec2::new(uv.x as f32, uv.y as f32)));
                uv.filter(|uv| uv.is_finite()).unwrap_or_default()
            });
            let color = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner);
            let color =
                color.filter(|_| has_colors).map(|it| [it.x, it.y, it.z].map(|it| it as f32));
            let color = color.unwrap_or([1.0; 3]);
            let bits: ([u32; 3], [u32; 4], [u32; 3]) =
                (bytemuck::cast(normal), bytemuck::cast(uvs), bytemuck::cast(color));
            let vertex = *known.entry((point, bits)).or_insert(points.len() as u32);
            primitive.indices.push(vertex);
            if vertex as usize == points.len() {
                check_finite(&position.to_array())?;
                check_finite(&color)?;
                points.push(point);
                primitive.positions.push(position);
                primitive.normals.push(normal);
                for ((list, set), uv) in primitive.uvs.iter_mut().zip(uv_sets).zip(uvs) {
                    list.extend(set.map(|_| uv));
                }
                let linear = || Color(color.map(|it| it.clamp(0.0, 1.0))).to_linear();
                primitive.colors.extend(has_colors.then(|| Vec4::from((linear(), 1.0))));
            }
        }
    }
    Ok(points)
}

fn add_influences(deformer: &ufbx::SkinDeformer, points: &[usize], primitive: &mut Primitive) {
    let mut pulls = Vec::new();
    for (vertex, &point) in points.iter().enumerate() {
        let weights = deformer.vertices.get(point).and_then(|it| {
            deformer.weights.get(it.weight_begin as usize..)?.get(..it.num_weights as usize)
        });
        pulls.clear();
        pulls.extend(
            weights.into_iter().flatten().map(|it| (it.cluster_index as u16, it.weight as f32)),
        );
        pulls.retain(|&(_, weight)| weight > 0.0 && weight.is_finite());
        if pulls.is_empty() {
            pulls.push((deformer.clusters.len() as u16, 1.0));
        }
        set_influences(&mut primitive.influences, vertex, points.len(), &mut pulls);
    }
}
