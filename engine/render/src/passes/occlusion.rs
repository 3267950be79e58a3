//! Draws the solid meshes' depth, and finds from it how much of the sky each pixel can see.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Pass, Result};

use super::{Recorder, recorder::Screen};
use crate::{mesh_pipelines::Role, plan::EYE_LENS, shaders::features};

pub(crate) fn record(recorder: &mut Recorder) -> Result<Option<Rc<Image>>> {
    let (plan, buffers) = (recorder.plan, recorder.buffers.clone());
    let Some(step) = plan.occlusion_step() else { return Ok(None) };
    let size = plan.size.map(|side| side.div_ceil(step));
    let depth = recorder.target("occlusion's depth", size, Format::DEPTH)?;
    let writes = [Attachment::Clear(&depth, [0.0; 4])];
    recorder.frame.pass(&Pass { name: "depth", writes: &writes, reads: &[] }, |encoder| {
        buffers.draw_bare((encoder, &mut recorder.tools.meshes), Role::Depth, EYE_LENS, &plan.solid)
    })?;
    let mut source = depth;
    for (name, blurs) in [("noisy occlusion", false), ("occlusion", true)] {
        let target = recorder.target(name, size, Format::HDR)?;
        recorder.screen(Screen {
            name: "occlusion",
            shader: "occlusion",
            features: features(&[("BLUR", blurs)]),
            writes: &[Attachment::Overwrite(&target)],
            bindings: &[Binding::Buffer(&buffers.view), Binding::Texture(&source)],
            ..Screen::default()
        })?;
        source = target;
    }
    Ok(Some(source))
}
