//! Enlarges a picture that has been drawn at a lower scale.

use riposte_gpu::{Attachment, Binding, BindingKind, Format, Image, Result};

use super::{
    Recorder,
    screens::{Key, Screen, Screens},
};

const NAME: &str = "upscale";

/// The scale may first fall in the middle of a fight.
pub(super) fn prepare(screens: &mut Screens, format: Format) -> Result<()> {
    let key = Key {
        own: None,
        shader: NAME,
        features: Vec::new(),
        format,
        samples: 1,
        tests_depth: false,
        blends: false,
    };
    screens.get(key, [BindingKind::Texture].into_iter()).map(drop)
}

pub(crate) fn record(recorder: &mut Recorder, small: &Image, target: &Image) -> Result<()> {
    recorder.screen(Screen {
        name: NAME,
        shader: NAME,
        writes: &[Attachment::Overwrite(target)],
        bindings: &[Binding::Texture(small)],
        ..Screen::default()
    })
}
