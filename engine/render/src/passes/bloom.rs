//! Spreads the light that is brighter than white, down a chain of ever smaller images and up again.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Result};

use super::{Recorder, screens::Screen};
use crate::shaders::features;

/// The chain ends at about this height, so that bloom is as wide at any resolution.
const SMALLEST: u32 = 12;

pub(crate) fn record(recorder: &mut Recorder, light: &Rc<Image>) -> Result<Option<Rc<Image>>> {
    let (plan, samplers) = (recorder.plan, recorder.tools.samplers.clone());
    let is_wanted = plan.budget.has_bloom && plan.lighting.environment.bloom > 0.0;
    if !is_wanted || plan.view.transparent || plan.debug.is_some() {
        return Ok(None);
    }
    let mut chain = vec![light.clone()];
    for level in 1..=(plan.size[1] / SMALLEST).max(2).ilog2() {
        let size = plan.size.map(|side| (side >> level).max(1));
        chain.push(recorder.kept(("bloom", level as usize), size, |frame| {
            Image::target(frame.device(), "bloom", size, Format::HDR, 1)
        })?);
    }
    let down = (1..chain.len()).map(|level| (level - 1, level));
    for (from, to) in down.chain((2..chain.len()).rev().map(|level| (level, level - 1))) {
        let attach = if from > to { Attachment::Keep } else { Attachment::Overwrite };
        recorder.screen(Screen {
            name: "bloom",
            shader: "bloom",
            features: features(&[("FIRST", from == 0), ("UP", from > to)]),
            writes: &[attach(&chain[to])],
            bindings: &[Binding::Texture(&chain[from]), Binding::Sampler(&samplers.filtering)],
            blends: from > to,
            ..Screen::default()
        })?;
    }
    Ok(chain.into_iter().nth(1))
}
