use riposte_gpu::{Attachment, Device, Frame, Pass, Result};

use super::{FrameData, ShadowPass, Targets};
use crate::{batches::Batch, mesh_pipelines::MeshPipelines};

/// Blends see-through meshes over the picture.
pub(crate) struct TransparentPass(MeshPipelines);

impl TransparentPass {
    pub(crate) fn new(device: &Device, multisampled: bool) -> Result<Self> {
        MeshPipelines::shaded(device, true, multisampled).map(Self)
    }

    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        data: &FrameData,
        shadow: &ShadowPass,
        targets: &Targets,
        batches: &[Batch],
    ) -> Result<()> {
        let writes = [Attachment::Keep(&targets.color), Attachment::Keep(&targets.depth)];
        let pass = Pass { name: "transparent", writes: &writes, reads: &[&shadow.map] };
        frame.pass(&pass, |encoder| {
            self.0.draw(encoder, &data.lit_bindings(shadow), &data.instances, batches)
        })
    }
}
