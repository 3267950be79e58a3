//! Adds the light that fog scatters from the sun and from lamps. It is found at half size.

use riposte_gpu::{Attachment, Binding, Cull, Format, Pass, PipelineInfo, Result};

use super::{Lit, Recorder, screens::Screen};
use crate::shaders::Program;

/// `scene` holds the features of the lit passes.
pub(crate) fn pipeline(scene: &[&'static str]) -> (Program, PipelineInfo) {
    let mut info = PipelineInfo::default();
    info.color = Some(Format::HDR);
    (Program::new("shafts", scene.into()), info)
}

pub(crate) fn record(recorder: &mut Recorder, lit: &mut Lit) -> Result<()> {
    let (name, plan) = ("light shafts", recorder.plan);
    if !plan.has_shafts() {
        return Ok(());
    }
    let depth = super::backdrop::depth(recorder, name, &lit.depth)?;
    lit.backdrop_depth = Some(depth.clone());
    let shafts = recorder.target(name, plan.size.map(|side| side.div_ceil(2)), Format::HDR)?;
    let pipeline = recorder.tools.lit.get(pipeline(&lit.features));
    recorder.frame.pass(
        &Pass { name, writes: &[Attachment::Overwrite(&shafts)], reads: &lit.reads() },
        |encoder| {
            encoder.set_pipeline(pipeline, Cull::Nothing, false)?;
            encoder.bind(pipeline.layout(), 0, &lit.bindings())?;
            encoder.draw_triangle();
            Ok(())
        },
    )?;
    recorder.screen(Screen {
        name,
        shader: "shafts_blur",
        writes: &[Attachment::Keep(&lit.color)],
        bindings: &[
            Binding::Buffer(&lit.buffers.view),
            Binding::Texture(&shafts),
            Binding::Texture(&depth),
        ],
        blends: true,
        ..Screen::default()
    })
}
