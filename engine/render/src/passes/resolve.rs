//! Brings a multisampled picture down to one sample a pixel.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Result};

use super::{Recorder, screens::Screen};

pub(crate) fn record(recorder: &mut Recorder, color: &Rc<Image>) -> Result<Rc<Image>> {
    if color.samples() == 1 {
        return Ok(color.clone());
    }
    let resolved = recorder.target("the resolved picture", color.size(), Format::HDR)?;
    recorder.screen(Screen {
        name: "resolve",
        shader: "resolve",
        writes: &[Attachment::Overwrite(&resolved)],
        bindings: &[Binding::Texture(color)],
        ..Screen::default()
    })?;
    Ok(resolved)
}
