use glam::Vec4;
use riposte_gpu::{Attachment, Device, Frame, Pass, Result};

use super::{FrameData, ShadowPass, Targets};
use crate::{batches::Batch, mesh_pipelines::MeshPipelines};

/// Clears the picture, and draws the solid meshes.
pub(crate) struct OpaquePass(MeshPipelines);

impl OpaquePass {
    pub(crate) fn new(device: &Device, multisampled: bool) -> Result<Self> {
        MeshPipelines::shaded(device, false, multisampled).map(Self)
    }

    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        data: &FrameData,
        shadow: &ShadowPass,
        targets: &Targets,
        background: Vec4,
        batches: &[Batch],
    ) -> Result<()> {
        let writes = [
            Attachment::Clear(&targets.color, background.into()),
            Attachment::Clear(&targets.depth, [0.0; 4]),
        ];
        let pass = Pass { name: "opaque", writes: &writes, reads: &[&shadow.map] };
        frame.pass(&pass, |encoder| {
            self.0.draw(encoder, &data.lit_bindings(shadow), &data.instances, batches)
        })
    }
}
