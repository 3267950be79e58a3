use glam::{Vec3, Vec4};
use riposte_gpu::{
    Attachment, Binding, BindingKind, Cull, Depth, Device, Format, Frame, Layout, Pass, Pipeline,
    PipelineInfo, Result,
};

use super::{FrameData, Targets};
use crate::{Projection, View, shaders};

/// Draws the editor's grid.
pub(crate) struct GridPass {
    layout: Layout,
    pipeline: Pipeline,
}

impl GridPass {
    pub(crate) fn new(device: &Device, multisampled: bool) -> Result<Self> {
        let (layout, mut info) =
            (Layout::new(device, &[&[BindingKind::Uniform; 2]])?, PipelineInfo::default());
        (info.spirv, info.blends, info.multisampled) =
            (shaders::variant("grid", &[])?, true, multisampled);
        (info.color, info.depth) = (Some(Format::HDR), Some(Depth::Test));
        Ok(Self { pipeline: Pipeline::new(device, &layout, &info)?, layout })
    }

    pub(crate) fn record(
        &self,
        frame: &mut Frame,
        data: &FrameData,
        targets: &Targets,
        view: &View,
        spacing: f32,
    ) -> Result<()> {
        let (sight, is_flat) = (
            (view.eye.rotation * Vec3::Z).abs(),
            matches!(view.projection, Projection::Orthographic { .. }),
        );
        let normal = if is_flat && sight.max_element() > 0.999 { sight.round() } else { Vec3::Y };
        let grid = frame.stream("grid", &[Vec4::from((normal, spacing))])?;
        let writes = [&targets.color, &targets.depth].map(Attachment::Keep);
        frame.pass(&Pass { name: "grid", writes: &writes, reads: &[] }, |encoder| {
            encoder.set_pipeline(&self.pipeline, Cull::Nothing, false);
            encoder.bind(
                &self.layout,
                0,
                &[Binding::Buffer(&data.view), Binding::Buffer(&grid)],
            )?;
            encoder.draw_triangle();
            Ok(())
        })
    }
}
