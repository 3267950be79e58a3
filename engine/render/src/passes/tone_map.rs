use std::collections::{HashMap, hash_map::Entry};

use riposte_gpu::{
    Attachment, Binding, BindingKind, Cull, Device, Format, Frame, Image, Layout, Pass, Pipeline,
    PipelineInfo, Result,
};
use riposte_world::ToneMapping;

use crate::shaders;

/// Brings the light into the range of the final image.
pub(crate) struct ToneMapPass {
    layout: Layout,
    pipelines: HashMap<(Format, bool), Pipeline>,
}

impl ToneMapPass {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            layout: Layout::new(device, &[&[BindingKind::Texture]])?,
            pipelines: HashMap::new(),
        })
    }

    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        light: &Image,
        target: &Image,
        mapping: ToneMapping,
    ) -> Result<()> {
        let neutral = mapping == ToneMapping::Neutral;
        let pipeline = match self.pipelines.entry((target.format(), neutral)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut info = PipelineInfo::default();
                (info.spirv, info.color) =
                    (shaders::variant("tone_map", &[("NEUTRAL", neutral)])?, Some(target.format()));
                new.insert(Pipeline::new(frame.device(), &self.layout, &info)?)
            }
        };
        frame.pass(
            &Pass { name: "tone map", writes: &[Attachment::Overwrite(target)], reads: &[light] },
            |encoder| {
                encoder.set_pipeline(pipeline, Cull::Nothing, false);
                encoder.bind(&self.layout, 0, &[Binding::Texture(light)])?;
                encoder.draw_triangle();
                Ok(())
            },
        )
    }
}
