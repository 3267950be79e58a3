use riposte_gpu::{
    Attachment, Binding, Device, Format, Frame, Image, Pass, Result, Sampler, SamplerInfo,
};

use super::FrameData;
use crate::{batches::Batch, mesh_pipelines::MeshPipelines, shadow_fit::SHADOW_MAP_SIZE};

/// Draws the casters' depth as the sun sees it.
pub(crate) struct ShadowPass {
    pub(super) map: Image,
    pub(super) sampler: Sampler,
    pipelines: MeshPipelines,
}

impl ShadowPass {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let mut comparing = SamplerInfo::default();
        comparing.compares = true;
        Ok(Self {
            map: Image::target(device, "the shadow map", [SHADOW_MAP_SIZE; 2], Format::DEPTH, 1)?,
            sampler: Sampler::new(device, comparing)?,
            pipelines: MeshPipelines::depth_only(device)?,
        })
    }

    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        data: &FrameData,
        batches: &[Batch],
    ) -> Result<()> {
        let pass =
            Pass { name: "shadow", writes: &[Attachment::Clear(&self.map, [1.0; 4])], reads: &[] };
        let shared =
            [&data.view, &data.joints, &data.morph_weights].map(|buffer| Binding::Buffer(buffer));
        frame.pass(&pass, |encoder| self.pipelines.draw(encoder, &shared, &data.instances, batches))
    }
}
