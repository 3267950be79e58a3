//! Blurs what is nearer or farther than the camera's focus.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Result};

use super::{Recorder, screens::Screen};
use crate::Projection;

pub(crate) fn record(
    recorder: &mut Recorder,
    light: Rc<Image>,
    depth: &Image,
) -> Result<Rc<Image>> {
    let (name, plan) = ("depth of field", recorder.plan);
    if plan.view.focus[0] <= 0.0
        || plan.debug.is_some()
        || !matches!(plan.view.projection, Projection::Perspective { .. })
    {
        return Ok(light);
    }
    let (depth, blurred) = (
        super::backdrop::depth(recorder, name, depth)?,
        recorder.target(name, plan.size, Format::HDR)?,
    );
    let (focus, buffers) =
        (recorder.frame.stream("focus", &[plan.view.focus; 2])?, recorder.buffers.clone());
    recorder.screen(Screen {
        name,
        shader: "focus",
        writes: &[Attachment::Overwrite(&blurred)],
        bindings: &[
            Binding::Buffer(&buffers.view),
            Binding::Buffer(&focus),
            Binding::Texture(&light),
            Binding::Texture(&depth),
        ],
        ..Screen::default()
    })?;
    Ok(blurred)
}
