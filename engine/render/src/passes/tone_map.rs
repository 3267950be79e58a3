//! Grades the light, and brings it into the range of the final image.

use riposte_gpu::{Attachment, Binding, Image, Result};
use riposte_world::{Environment, ToneMapping};

use super::{Recorder, screens::Screen};
use crate::shaders::features;

/// Matches `Look` in `shaders/tone_map.wesl`, but for bloom.
fn grading(it: &Environment) -> [[f32; 4]; 3] {
    [
        it.tint.to_linear().extend(it.contrast).into(),
        it.shadow_tint.to_linear().extend(it.saturation).into(),
        [0.0, it.vignette, 0.0, 0.0],
    ]
}

pub(crate) fn record(
    recorder: &mut Recorder,
    light: &Image,
    bloom: Option<&Image>,
    target: &Image,
) -> Result<()> {
    let (environment, is_plain) =
        (&recorder.plan.lighting.environment, recorder.plan.debug.is_some());
    let mut look = grading(environment);
    let is_graded = recorder.plan.budget.is_steady || look != grading(&Environment::default());
    look[2][0] = environment.bloom;
    let (look, samplers) = (recorder.frame.stream("look", &look)?, recorder.tools.samplers.clone());
    recorder.screen(Screen {
        name: "tone map",
        shader: "tone_map",
        features: features(&[
            ("BLOOM", bloom.is_some()),
            ("GRADED", is_graded && !is_plain),
            ("NEUTRAL", environment.tone_mapping == ToneMapping::Neutral && !is_plain),
            ("FILMIC", environment.tone_mapping == ToneMapping::Filmic && !is_plain),
        ]),
        writes: &[Attachment::Overwrite(target)],
        bindings: &[
            Binding::Buffer(&look),
            Binding::Texture(light),
            Binding::Texture(bloom.unwrap_or(light)),
            Binding::Sampler(&samplers.filtering),
        ],
        ..Screen::default()
    })
}
