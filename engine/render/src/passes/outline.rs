use riposte_gpu::{
    Attachment, Binding, BindingKind, Buffer, Cull, Format, Frame, Image, Layout, Pass, Pipeline,
    PipelineInfo, Result,
};

use super::FrameData;
use crate::{batches::Batch, mesh_pipelines::MeshPipelines, shaders};

/// Draws some meshes into a mask, as a shadow map is drawn, and then a line round that mask.
pub(crate) struct OutlinePass {
    mask: Option<Image>,
    meshes: MeshPipelines,
    layout: Layout,
    pipeline: Pipeline,
    /// That of the final image.
    pub(crate) format: Format,
}

impl OutlinePass {
    pub(crate) fn new(frame: &Frame, format: Format) -> Result<Self> {
        let (device, mut info) = (frame.device(), PipelineInfo::default());
        (info.spirv, info.color, info.blends) =
            (shaders::variant("outline", &[])?, Some(format), true);
        let layout = Layout::new(device, &[&[BindingKind::Texture]])?;
        let (meshes, pipeline) =
            (MeshPipelines::depth_only(device)?, Pipeline::new(device, &layout, &info)?);
        Ok(Self { mask: None, meshes, layout, pipeline, format })
    }

    /// `view` has the eye in the sun's place.
    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        data: &FrameData,
        view: &Buffer,
        batches: &[Batch],
        target: &Image,
    ) -> Result<()> {
        let fitting = self.mask.take().filter(|mask| mask.size() == target.size());
        let create =
            || Image::target(frame.device(), "the outlines' mask", target.size(), Format::DEPTH, 1);
        let mask = &*self.mask.insert(fitting.map_or_else(create, Ok)?);
        let shared = [view, &data.joints, &data.morph_weights].map(Binding::Buffer);
        frame.pass(
            &Pass { name: "mask", writes: &[Attachment::Clear(mask, [1.0; 4])], reads: &[] },
            |encoder| self.meshes.draw(encoder, &shared, &data.instances, batches),
        )?;
        frame.pass(
            &Pass { name: "outline", writes: &[Attachment::Keep(target)], reads: &[mask] },
            |encoder| {
                encoder.bind(&self.layout, 0, &[Binding::Texture(mask)])?;
                encoder.set_pipeline(&self.pipeline, Cull::Nothing, false);
                encoder.draw_triangle();
                Ok(())
            },
        )
    }
}
