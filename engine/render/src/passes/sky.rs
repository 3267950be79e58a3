use riposte_gpu::{
    Attachment, Binding, BindingKind, Cull, Depth, Device, Format, Frame, Layout, Pass, Pipeline,
    PipelineInfo, Result,
};

use super::{FrameData, Targets};
use crate::shaders;

/// Fills what no solid mesh has covered. Coming after them, it shades no hidden pixel.
pub(crate) struct SkyPass {
    layout: Layout,
    pipeline: Pipeline,
}

impl SkyPass {
    pub(crate) fn new(device: &Device, multisampled: bool) -> Result<Self> {
        let layout = Layout::new(device, &[&[BindingKind::Uniform]])?;
        let mut info = PipelineInfo::default();
        info.spirv = shaders::variant("sky", &[])?;
        (info.color, info.depth, info.multisampled) =
            (Some(Format::HDR), Some(Depth::Test), multisampled);
        Ok(Self { pipeline: Pipeline::new(device, &layout, &info)?, layout })
    }

    pub(crate) fn record(
        &self,
        frame: &mut Frame,
        data: &FrameData,
        targets: &Targets,
    ) -> Result<()> {
        let writes = [Attachment::Keep(&targets.color), Attachment::Keep(&targets.depth)];
        frame.pass(&Pass { name: "sky", writes: &writes, reads: &[] }, |encoder| {
            encoder.set_pipeline(&self.pipeline, Cull::Nothing, false);
            encoder.bind(&self.layout, 0, &[Binding::Buffer(&data.view)])?;
            encoder.draw_triangle();
            Ok(())
        })
    }
}
