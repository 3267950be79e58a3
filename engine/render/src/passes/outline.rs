//! Draws the editor's selection into a mask, as a shadow map is drawn, and then a line round that mask.

use riposte_gpu::{Attachment, Binding, Format, Image, Pass, Result};

use super::{Recorder, screens::Screen};
use crate::{plan::OUTLINE_LENS, variants::Role};

pub(crate) fn record(recorder: &mut Recorder, target: &Image) -> Result<()> {
    if recorder.plan.outlined.is_empty() {
        return Ok(());
    }
    let mask = recorder.target("the outlines' mask", target.size(), Format::DEPTH)?;
    let (Recorder { frame, tools, plan, buffers, .. }, name) = (&mut *recorder, "outline");
    frame.pass(
        &Pass { name, writes: &[Attachment::Clear(&mask, [1.0; 4])], reads: &[] },
        |encoder| {
            buffers.draw_bare(
                (encoder, &mut tools.meshes),
                Role::Shadow,
                OUTLINE_LENS,
                &plan.outlined,
            )
        },
    )?;
    recorder.screen(Screen {
        name,
        shader: "outline",
        writes: &[Attachment::Keep(target)],
        bindings: &[Binding::Texture(&mask)],
        blends: true,
        ..Screen::default()
    })
}
