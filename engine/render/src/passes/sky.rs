//! Fills what no solid mesh has covered. Coming after them, it shades no hidden pixel.

use riposte_gpu::{Binding, Result};

use super::{Lit, Recorder, screens::Screen};
use crate::shaders::features;

pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<()> {
    let (plan, samplers) = (recorder.plan, recorder.tools.samplers.clone());
    // The sky lights a probe even where it is not drawn.
    let (environment, is_baking) = (&plan.lighting.environment, recorder.request.baked.is_some());
    if !(environment.sky || is_baking) || plan.view.transparent || plan.debug.is_some() {
        return Ok(());
    }
    let picture = plan.surroundings.sky_picture();
    let picture =
        picture.map(|it| recorder.tools.images.panorama(recorder.frame, it)).transpose()?;
    recorder.screen(Screen {
        name: "sky",
        shader: "sky",
        features: features(&[
            ("PANORAMA", picture.is_some()),
            ("CLOUDS", picture.is_none() && environment.clouds > 0.0),
            ("FOG", lit.features.contains(&"FOG")),
            ("BAKING", is_baking),
            ("DAY", picture.is_none() && plan.lighting.has_day),
        ]),
        writes: &lit.writes(),
        bindings: &[
            Binding::Buffer(&lit.buffers.view),
            Binding::Texture(picture.as_ref().unwrap_or(&lit.table)),
            Binding::Sampler(&samplers.wrapping),
        ],
        ..Screen::default()
    })
}
