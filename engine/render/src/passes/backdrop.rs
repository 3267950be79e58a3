//! Copies of the picture so far, for passes that read it while they draw over it.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Result};

use super::{Lit, Recorder, screens::Screen};
use crate::shaders::features;

/// With mipmaps. `name` is that of the pass.
pub(super) fn color(recorder: &mut Recorder, name: &'static str, lit: &Lit) -> Result<Rc<Image>> {
    let (so_far, size) = (super::resolve::record(recorder, &lit.color)?, recorder.plan.size);
    let copy = recorder.kept(("the backdrop", 0), size, |frame| {
        Image::mipmapped(frame.device(), "the backdrop", size, Format::HDR)
    })?;
    recorder.frame.copy_with_mipmaps(name, &so_far, &copy)?;
    Ok(copy)
}

/// With one sample a pixel.
pub(super) fn depth(
    recorder: &mut Recorder,
    name: &'static str,
    depth: &Image,
) -> Result<Rc<Image>> {
    let copy = recorder.target("the backdrop's depth", depth.size(), Format::DEPTH)?;
    recorder.screen(Screen {
        name,
        shader: "depth_copy",
        features: features(&[("SINGLE", depth.samples() == 1)]),
        writes: &[Attachment::Clear(&copy, [0.0; 4])],
        bindings: &[Binding::Texture(depth)],
        ..Screen::default()
    })?;
    Ok(copy)
}

/// Gives the lit passes both.
pub(super) fn both(recorder: &mut Recorder, name: &'static str, lit: &mut Lit) -> Result<()> {
    (lit.backdrop, lit.backdrop_depth) =
        (Some(color(recorder, name, lit)?), Some(depth(recorder, name, &lit.depth)?));
    Ok(())
}
