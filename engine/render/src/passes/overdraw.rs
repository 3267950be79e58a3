//! Shows how many surfaces lie behind each pixel, in place of the picture.

use std::rc::Rc;

use riposte_gpu::{Attachment, Format, Image, Pass, Result};

use super::Recorder;
use crate::{plan::EYE_LENS, variants::Role};

pub(crate) fn record(recorder: &mut Recorder) -> Result<Rc<Image>> {
    let name = "overdraw";
    let counts = recorder.target(name, recorder.plan.size, Format::HDR)?;
    let Recorder { frame, tools, plan, buffers, .. } = recorder;
    let writes = [Attachment::Clear(&counts, [0.0, 0.0, 0.0, 1.0])];
    frame.pass(&Pass { name, writes: &writes, reads: &[] }, |encoder| {
        [&plan.solid, &plan.transmitting, &plan.blended].into_iter().try_for_each(|batches| {
            buffers.draw_bare((encoder, &mut tools.meshes), Role::Overdraw, EYE_LENS, batches)
        })
    })?;
    Ok(counts)
}
