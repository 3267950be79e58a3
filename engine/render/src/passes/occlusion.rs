//! Finds from the solid meshes' depth how much of the sky each pixel can see.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Result};

use super::{Recorder, screens::Screen};
use crate::shaders::features;

pub(crate) fn record(recorder: &mut Recorder, depth: Rc<Image>) -> Result<Rc<Image>> {
    let (size, buffers, mut source) = (depth.size(), recorder.buffers.clone(), depth);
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
    Ok(source)
}
