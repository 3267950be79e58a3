//! Draws batches, with pipelines that are made on first use and do no more than each mesh needs.

use std::collections::{HashMap, hash_map::Entry};

use riposte_gpu::{
    Binding, BindingKind, Buffer, Cull, Depth, Device, Encoder, Format, Layout, Pipeline,
    PipelineInfo, Result, Topology,
};

use crate::{batches::Batch, gpu_material::GpuMaterial, shaders, vertex};

/// How much of a material a shader reads, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Finish {
    Plain,
    Textured,
    Full,
    Masked,
}

impl Finish {
    pub(crate) fn is_full(self) -> bool {
        self >= Self::Full
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) skinned: bool,
    pub(crate) extra: bool,
    pub(crate) finish: Finish,
    topology: Topology,
}

/// The pipelines of one pass.
pub(crate) struct MeshPipelines {
    device: Device,
    layout: Layout,
    /// The attachments and their use. With no colour, meshes are drawn for their depth alone.
    base: PipelineInfo<'static>,
    pipelines: HashMap<Variant, Pipeline>,
}

impl MeshPipelines {
    /// For a pass that lights its meshes.
    pub(crate) fn shaded(device: &Device, blends: bool, multisampled: bool) -> Result<Self> {
        use BindingKind::{Sampler, Storage, Texture, Uniform};
        let mut base = PipelineInfo::default();
        (base.color, base.blends, base.multisampled) = (Some(Format::HDR), blends, multisampled);
        base.depth = Some(if blends { Depth::Test } else { Depth::Write });
        Self::new(device, base, &[Uniform, Storage, Storage, Storage, Texture, Sampler])
    }

    /// For a shadow map.
    pub(crate) fn depth_only(device: &Device) -> Result<Self> {
        let mut base = PipelineInfo::default();
        base.depth = Some(Depth::Shadow);
        Self::new(device, base, &[BindingKind::Uniform, BindingKind::Storage, BindingKind::Storage])
    }

    fn new(device: &Device, base: PipelineInfo<'static>, shared: &[BindingKind]) -> Result<Self> {
        let layout =
            Layout::new(device, &[shared, &GpuMaterial::layout(), &[BindingKind::Storage]])?;
        Ok(Self { device: device.clone(), layout, base, pipelines: HashMap::new() })
    }

    fn pipeline(&mut self, variant: Variant) -> Result<&Pipeline> {
        let new = match self.pipelines.entry(variant) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(new) => new,
        };
        let (shaded, masked) = (self.base.color.is_some(), variant.finish == Finish::Masked);
        let features = [
            ("SHADED", shaded),
            ("SKINNED", variant.skinned),
            ("EXTRA", variant.extra),
            ("TEXTURED", variant.finish == Finish::Textured),
            ("FULL", variant.finish.is_full()),
            ("MASKED", masked),
        ];
        let mut info = self.base.clone();
        info.spirv = shaders::variant(if shaded { "surface" } else { "shadow" }, &features)?;
        (info.vertex_only, info.topology, info.streams) =
            (!shaded && !masked, variant.topology, vertex::streams(variant, shaded));
        Ok(new.insert(Pipeline::new(&self.device, &self.layout, &info)?))
    }

    /// `shared` is the first group of bindings.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut Encoder,
        shared: &[Binding],
        instances: &Buffer,
        batches: &[Batch],
    ) -> Result<()> {
        let shaded = self.base.color.is_some();
        encoder.bind(&self.layout, 0, shared)?;
        let mut bound_material = None;
        for Batch { primitive, material, skinned, mirrored, instances: range } in batches {
            let reads_material = shaded || primitive.finish == Finish::Masked;
            let finish = if reads_material { primitive.finish } else { Finish::Plain };
            let variant = Variant {
                skinned: *skinned,
                extra: primitive.extra.is_some(),
                finish,
                topology: primitive.topology,
            };
            let cull = if primitive.material.double_sided { Cull::Nothing } else { Cull::Backs };
            encoder.set_pipeline(self.pipeline(variant)?, cull, *mirrored);

            let address = std::ptr::from_ref(*material);
            if reads_material && bound_material.replace(address) != Some(address) {
                encoder.bind(&self.layout, 1, &material.bindings())?;
            }
            if let Some(extra) = &primitive.extra {
                encoder.bind(&self.layout, 2, &[Binding::Buffer(extra)])?;
            }
            let geometry =
                primitive.depth_only.as_ref().filter(|_| !shaded).unwrap_or(&primitive.shaded);
            let details = primitive.details.as_ref().unwrap_or(&geometry.vertices);
            encoder.draw_indexed(
                [&geometry.vertices, details, instances],
                &geometry.indices,
                primitive.index_count,
                range.clone(),
            );
        }
        Ok(())
    }
}
