//! Models on the GPU. Each is uploaded once, however many entities show it.

use std::{
    collections::HashMap,
    ops::Range,
    rc::Rc,
    sync::{Arc, Weak},
};

use glam::{Vec3, Vec4};
use riposte_assets::{self as assets, Material, Model, MorphTarget, Primitive, ShaderCode, Visual};
use riposte_gpu::{BindGroup, Buffer, Device, Frame, Result, Topology};
use riposte_world::Bounds;

use crate::{
    gpu_material::{GpuMaterial, SharedMaps, shader_numbers},
    mesh_pipelines::Finish,
    vertex::{Detail, Vertex},
};

pub(crate) struct Geometry {
    pub(crate) vertices: Buffer,
    pub(crate) indices: Buffer,
}

pub(crate) struct GpuPrimitive {
    /// Distinct for every primitive, in the order of upload.
    pub(crate) serial: u64,
    pub(crate) shaded: Geometry,
    /// The same triangles without the vertices that differ only in their shading.
    pub(crate) depth_only: Option<Geometry>,
    pub(crate) details: Option<Buffer>,
    /// Matches `Extra` in `shaders/deform.wesl`.
    pub(crate) extra: Option<BindGroup>,
    /// The indices of each level of detail, with how far it strays, as a share of the mesh's diagonal.
    pub(crate) levels: Vec<(Range<u32>, f32)>,
    pub(crate) topology: Topology,
    /// Whether it has no thickness, as a plane has.
    pub(crate) is_flat: bool,
    pub(crate) finish: Finish,
    pub(crate) material: Rc<GpuMaterial>,
}

/// A model's address, one of its materials, and all that an entity can change about that.
type Paint = (*const Model, usize, [[u32; 4]; 4], Option<(*const ShaderCode, bool)>);

fn paint(visual: &Visual, (index, it): &(usize, Material)) -> Paint {
    let [first, second] = shader_numbers(it);
    let numbers =
        [it.base_color.with_w(it.roughness), it.emissive.extend(it.metallic), first, second];
    let shader =
        it.shader.as_ref().map(|(code, settings)| (Arc::as_ptr(code), settings.transparent));
    (Arc::as_ptr(visual.model()), *index, bytemuck::cast(numbers), shader)
}

pub(crate) struct GpuModels {
    /// By address, which the `Weak` keeps from being reused.
    by_model: HashMap<*const Model, (Weak<Model>, Vec<GpuPrimitive>)>,
    /// Each with whether the latest picture used it.
    repainted: HashMap<Paint, (GpuMaterial, bool)>,
    shared: SharedMaps,
    uploaded: u64,
}

impl GpuModels {
    /// With `keeps_blocks`, compressed textures stay so.
    pub(crate) fn new(device: &Device, anisotropy: u8, keeps_blocks: bool) -> Result<Self> {
        let shared = SharedMaps::new(device, anisotropy, keeps_blocks)?;
        Ok(Self { by_model: HashMap::new(), repainted: HashMap::new(), shared, uploaded: 0 })
    }

    /// Lets go of the models that nothing holds any more.
    pub(crate) fn prune(&mut self) {
        self.by_model.retain(|_, (model, _)| model.strong_count() > 0);
        self.repainted.retain(|paint, (_, is_used)| {
            std::mem::take(is_used) && self.by_model.contains_key(&paint.0)
        });
    }

    pub(crate) fn count(&self) -> usize {
        self.by_model.len()
    }

    /// Returns whether its model or one of its materials is new.
    pub(crate) fn ensure(&mut self, frame: &mut Frame, visual: &Visual) -> Result<bool> {
        let mut is_new = !self.by_model.contains_key(&Arc::as_ptr(visual.model()));
        if is_new {
            self.upload(frame, visual.model())?;
        }
        for change in visual.repainted() {
            let key = paint(visual, change);
            if let Some((_, is_used)) = self.repainted.get_mut(&key) {
                *is_used = true;
            } else if let Some(user) =
                visual.model().primitives.iter().position(|it| it.material == change.0)
            {
                let material = self.by_model[&key.0].1[user].material.repainted(
                    frame,
                    &change.1,
                    &self.shared,
                )?;
                self.repainted.insert(key, (material, true));
                is_new = true;
            }
        }
        Ok(is_new)
    }

    /// An entity's own version of one of its model's materials, if it has one.
    pub(crate) fn repainted(&self, visual: &Visual, material: usize) -> Option<&GpuMaterial> {
        let change = visual.repainted().iter().find(|(index, _)| *index == material)?;
        self.repainted.get(&paint(visual, change)).map(|(material, _)| material)
    }

    fn upload(&mut self, frame: &mut Frame, model: &Arc<Model>) -> Result<()> {
        let materials = GpuMaterial::upload_all(frame, model, &mut self.shared)?;
        let mut primitives = Vec::new();
        for primitive in &model.primitives {
            self.uploaded += 1;
            primitives.push(upload(
                frame,
                primitive,
                materials[primitive.material].clone(),
                self.uploaded,
                &self.shared,
            )?);
        }
        self.by_model.insert(Arc::as_ptr(model), (Arc::downgrade(model), primitives));
        Ok(())
    }

    /// In the order of [`Model::primitives`]; none if the model has not been uploaded.
    pub(crate) fn primitives(&self, model: &Arc<Model>) -> Option<&[GpuPrimitive]> {
        self.by_model.get(&Arc::as_ptr(model)).map(|(_, primitives)| primitives.as_slice())
    }
}

fn or_default<T: Copy + Default>(list: &[T], index: usize) -> T {
    list.get(index).copied().unwrap_or_default()
}

fn upload(
    frame: &mut Frame,
    primitive: &Primitive,
    material: Rc<GpuMaterial>,
    serial: u64,
    shared: &SharedMaps,
) -> Result<GpuPrimitive> {
    let topology = match primitive.topology {
        assets::Topology::Triangles => Topology::Triangles,
        assets::Topology::Lines => Topology::Lines,
        assets::Topology::Points => Topology::Points,
    };
    let needs_full = !primitive.colors.is_empty() || topology != Topology::Triangles;
    let finish = if needs_full { material.finish.max(Finish::Full) } else { material.finish };

    let all = 0..primitive.positions.len();
    let vertex = |index| {
        let heaviest = primitive.influences.first().map(|set| set[index]).unwrap_or_default();
        let (normal, uv) =
            (or_default(&primitive.normals, index), or_default(&primitive.uvs[0], index));
        Vertex {
            position: primitive.positions[index],
            joints: heaviest.joints,
            weights: heaviest.weights,
            normal,
            uv,
        }
    };
    let detail = |index| Detail {
        tangent: or_default(&primitive.tangents, index).into(),
        second_uv: or_default(&primitive.uvs[1], index),
        color: primitive.colors.get(index).unwrap_or(&Vec4::ONE).to_array(),
    };
    let vertices: Vec<Vertex> = all.clone().map(vertex).collect();
    let details = (finish >= Finish::Full)
        .then(|| frame.upload_buffer("vertex details", &all.map(detail).collect::<Vec<_>>()))
        .transpose()?;
    let extra = extra_data(primitive)
        .map(|data| frame.upload_buffer("morph targets and influences", &data))
        .map(|data| shared.bind_extra(frame.device(), data?))
        .transpose()?;
    let mut geometry = |vertices: &[Vertex], indices: &[u32]| -> Result<Geometry> {
        Ok(Geometry {
            vertices: frame.upload_buffer("vertices", vertices)?,
            indices: frame.upload_buffer("indices", indices)?,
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
    let welded = (extra.is_none() && !material.masked).then(|| weld(&vertices, &indices));
    Ok(GpuPrimitive {
        serial,
        shaded: geometry(&vertices, &indices)?,
        depth_only: welded
            .filter(|(fewer, _)| fewer.len() < vertices.len())
            .map(|(fewer, indices)| geometry(&fewer, &indices))
            .transpose()?,
        details,
        extra,
        levels,
        is_flat: size.min_element() == 0.0,
        topology,
        finish,
        material,
    })
}

/// Merges the vertices that always end up in the same place.
fn weld(vertices: &[Vertex], indices: &[u32]) -> (Vec<Vertex>, Vec<u32>) {
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    let renumber = |&index: &u32| {
        let vertex = vertices[index as usize];
        let key = (
            vertex.position.to_array().map(f32::to_bits),
            vertex.joints,
            vertex.weights.map(f32::to_bits),
        );
        *places.entry(key).or_insert_with(|| {
            kept.push(vertex);
            kept.len() as u32 - 1
        })
    };
    let indices = indices.iter().map(renumber).collect();
    (kept, indices)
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
