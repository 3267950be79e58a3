//! One primitive's buffers on the GPU.

use std::{ops::Range, rc::Rc};

use glam::{Vec3, Vec4};
use riposte_assets::{MorphTarget, Primitive};
use riposte_gpu::{BindGroup, Buffer, Frame, Result};
use riposte_world::Bounds;
use rustc_hash::FxHashMap;

use crate::{
    gpu_material::{GpuMaterial, SharedMaps},
    occluders::{Face, large_faces},
    passes::skinning::MOST_POSED,
    variants::{Finish, MeshTraits},
    vertex::{Detail, Vertex},
};

pub(crate) struct Geometry {
    pub(crate) vertices: Rc<Buffer>,
    pub(crate) indices: Rc<Buffer>,
}

pub(crate) struct GpuPrimitive {
    pub(crate) serial: u32,
    pub(crate) vertex_count: u32,
    pub(crate) shaded: Geometry,
    /// The same triangles without the vertices that differ only in their shading.
    pub(crate) depth_only: Option<Geometry>,
    pub(crate) details: Option<Rc<Buffer>>,
    /// Matches `Extra` in `shaders/deform.wesl`.
    pub(crate) extra: Option<BindGroup>,
    /// Its vertices and details, if the skinning pass can take it.
    pub(crate) skinning: Option<BindGroup>,
    /// The indices of each level of detail, with how far it strays, as a share of the mesh's diagonal.
    pub(crate) levels: Vec<(Range<u32>, f32)>,
    pub(crate) large_faces: Vec<Face>,
    /// Whether it has no thickness, as a plane has.
    pub(crate) is_flat: bool,
    pub(crate) traits: MeshTraits,
    pub(crate) material: Rc<GpuMaterial>,
}

fn or_default<T: Copy + Default>(list: &[T], index: usize) -> T {
    list.get(index).copied().unwrap_or_default()
}

impl GpuPrimitive {
    pub(crate) fn upload(
        frame: &mut Frame,
        primitive: &Primitive,
        material: Rc<GpuMaterial>,
        shared: &mut SharedMaps,
    ) -> Result<Self> {
        let (traits, device) = (MeshTraits::of(primitive, &material.traits), frame.device());
        let all = 0..primitive.positions.len();
        let vertex = |index: usize| {
            let heaviest = primitive.influences.first().map(|set| set[index]).unwrap_or_default();
            Vertex {
                position: primitive.positions[index],
                joints: heaviest.joints,
                weights: heaviest.weights,
                normal: or_default(&primitive.normals, index),
                uv: or_default(&primitive.uvs[0], index),
            }
        };
        let detail = |index| Detail {
            tangent: or_default(&primitive.tangents, index).into(),
            second_uv: or_default(&primitive.uvs[1], index),
            color: primitive.colors.get(index).unwrap_or(&Vec4::ONE).to_array(),
        };
        let vertices: Vec<Vertex> = all.clone().map(vertex).collect();
        let details = (traits.finish >= Finish::Full)
            .then(|| {
                frame
                    .upload_buffer("vertex details", &all.map(detail).collect::<Vec<_>>())
                    .map(Rc::new)
            })
            .transpose()?;
        let extra = extra_data(primitive)
            .map(|data| frame.upload_buffer("morph targets and influences", &data))
            .map(|data| shared.bind_buffers(device, &[&data?.into()]))
            .transpose()?;
        let mut geometry = |vertices: &[Vertex], indices: &[u32]| -> Result<Geometry> {
            Ok(Geometry {
                vertices: frame.upload_buffer("vertices", vertices)?.into(),
                indices: frame.upload_buffer("indices", indices)?.into(),
            })
        };
        let mut indices = primitive.indices.clone();
        let mut levels = vec![(0..indices.len() as u32, 0.0)];
        let size = Bounds::around(primitive.positions.iter().copied()).size();
        for level in &primitive.detail_levels {
            let start = indices.len() as u32;
            indices.extend(&level.indices);
            levels.push((start..indices.len() as u32, level.error / size.length()));
        }
        let shaded = geometry(&vertices, &indices)?;
        let welded =
            (extra.is_none() && !material.traits.masked).then(|| weld(&vertices, &indices));
        let is_skinned = !primitive.influences.is_empty();
        let streams = [&shaded.vertices, details.as_ref().unwrap_or(&shaded.vertices)];
        Ok(Self {
            serial: shared.serial(),
            vertex_count: vertices.len() as u32,
            skinning: (is_skinned && vertices.len() <= MOST_POSED as usize)
                .then(|| shared.bind_buffers(device, &streams))
                .transpose()?,
            shaded,
            depth_only: welded
                .flatten()
                .map(|(fewer, indices)| geometry(&fewer, &indices))
                .transpose()?,
            details,
            extra,
            levels,
            large_faces: if is_skinned {
                Vec::new()
            } else {
                large_faces(primitive, size.length())
            },
            is_flat: size.min_element() == 0.0,
            traits,
            material,
        })
    }

    /// Triangles whose vertices are in a format of their own.
    pub(crate) fn of_geometry(
        shaded: Geometry,
        index_count: u32,
        material: Rc<GpuMaterial>,
        serial: u32,
    ) -> Self {
        let (depth_only, details, extra, skinning, large_faces) = Default::default();
        let traits = MeshTraits::PLAIN;
        let levels = vec![(0..index_count, 0.0)];
        Self {
            serial,
            vertex_count: 0,
            shaded,
            depth_only,
            details,
            extra,
            skinning,
            levels,
            large_faces,
            is_flat: false,
            traits,
            material,
        }
    }

    /// About how many bytes it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.shaded.vertices.length()
            + self.shaded.indices.length()
            + self.details.as_ref().map_or(0, |it| it.length())
    }
}

/// Merges the vertices that always end up in the same place. Their normals become the way out that
/// moves each face by a unit, so that an outline has no gaps at corners. None if that saves less than a tenth.
fn weld(vertices: &[Vertex], indices: &[u32]) -> Option<(Vec<Vertex>, Vec<u32>)> {
    let mut places = FxHashMap::with_capacity_and_hasher(vertices.len(), Default::default());
    let mut kept = Vec::new();
    let renumber = |(index, vertex): (u32, &Vertex)| {
        let is_same =
            |other: &Vertex| (other.joints, other.weights) == (vertex.joints, vertex.weights);
        let place =
            places.entry(vertex.position.to_array().map(f32::to_bits)).or_insert(kept.len() as u32);
        if !kept.get(*place as usize).is_some_and(|it| is_same(&vertices[*it as usize])) {
            *place = kept.len() as u32;
            kept.push(index);
        }
        *place
    };
    let numbers = Vec::from_iter((0..).zip(vertices).map(renumber));
    (kept.len() * 10 < vertices.len() * 9).then(|| {
        let mut fewer = Vec::from_iter(kept.iter().map(|it| vertices[*it as usize]));
        for (Vertex { normal, .. }, number) in vertices.iter().zip(&numbers) {
            let outward = &mut fewer[*number as usize].normal;
            *outward = (*outward + *normal * (1.0 - outward.dot(*normal))).clamp_length_max(2.0);
        }
        (fewer, indices.iter().map(|it| numbers[*it as usize]).collect())
    })
}

fn extra_data(primitive: &Primitive) -> Option<Vec<Vec4>> {
    let (sets, targets) =
        (primitive.influences.get(1..).unwrap_or_default(), &primitive.morph_targets);
    if sets.is_empty() && targets.is_empty() {
        return None;
    }
    fn streams_of(target: &MorphTarget) -> [&[Vec3]; 3] {
        [&target.positions, &target.normals, &target.tangents]
    }
    let used = targets
        .iter()
        .filter_map(|target| streams_of(target).iter().rposition(|stream| !stream.is_empty()));
    let (streams, count) = (used.max().unwrap_or(0) + 1, primitive.positions.len());

    let mut data = vec![bytemuck::cast(
        [count, sets.len(), targets.len(), streams].map(|number| number as u32),
    )];
    data.extend(
        sets.iter()
            .flatten()
            .flat_map(|set| [Vec4::from(set.joints.map(f32::from)), set.weights.into()]),
    );
    for target in targets {
        for vertex in 0..count {
            data.extend(
                streams_of(target)[..streams]
                    .iter()
                    .map(|stream| or_default(stream, vertex).extend(0.0)),
            );
        }
    }
    Some(data)
}
