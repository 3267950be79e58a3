//! One file for each pass. A pass declares what it reads and writes, and holds no barrier.

mod grid;
mod opaque;
mod outline;
mod shadow;
mod sky;
mod tone_map;
mod transparent;

use std::rc::Rc;

use riposte_gpu::{Binding, Buffer, Image};

pub(crate) use grid::GridPass;
pub(crate) use opaque::OpaquePass;
pub(crate) use outline::OutlinePass;
pub(crate) use shadow::ShadowPass;
pub(crate) use sky::SkyPass;
pub(crate) use tone_map::ToneMapPass;
pub(crate) use transparent::TransparentPass;

/// What changes every frame, each in a buffer of its own.
pub(crate) struct FrameData {
    pub(crate) view: Rc<Buffer>,
    pub(crate) joints: Rc<Buffer>,
    pub(crate) morph_weights: Rc<Buffer>,
    pub(crate) lights: Rc<Buffer>,
    pub(crate) instances: Rc<Buffer>,
}

/// What the lit passes draw to.
pub(crate) struct Targets {
    pub(crate) color: Image,
    pub(crate) depth: Image,
}

impl FrameData {
    fn lit_bindings<'a>(&'a self, shadow: &'a ShadowPass) -> [Binding<'a>; 6] {
        let [view, joints, weights, lights] =
            [&self.view, &self.joints, &self.morph_weights, &self.lights]
                .map(|it| Binding::Buffer(it));
        [
            view,
            joints,
            weights,
            lights,
            Binding::Texture(&shadow.map),
            Binding::Sampler(&shadow.sampler),
        ]
    }
}
