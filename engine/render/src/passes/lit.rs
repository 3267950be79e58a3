//! What the passes that light things all write and read.

use std::{f32::consts::TAU, rc::Rc};

use glam::Vec3;
use riposte_gpu::{Attachment, Binding, BindingKind, Format, Image, Result};

use super::{
    Recorder,
    recorder::{Buffers, Samplers},
};
use crate::{gpu_images::halves, shaders::Features};

/// In the order of [`Lit::bindings`].
pub(crate) const LIT_LAYOUT: [BindingKind; 15] = {
    use BindingKind::{Sampler as S, Storage as B, Texture as T, Uniform as U};
    [U, B, B, B, B, T, T, S, T, S, T, T, T, T, T]
};
const TABLE_SIDE: u32 = 32;
const TABLE_SAMPLES: u32 = 128;

pub(crate) struct Lit {
    pub(crate) color: Rc<Image>,
    pub(crate) depth: Rc<Image>,
    pub(crate) features: Features,
    pub(crate) atlas: Option<Rc<Image>>,
    pub(crate) sun_map: Option<Rc<Image>>,
    pub(crate) lamp_map: Option<Rc<Image>>,
    pub(crate) occlusion: Option<Rc<Image>>,
    pub(crate) backdrop: Option<Rc<Image>>,
    pub(crate) backdrop_depth: Option<Rc<Image>>,
    pub(crate) probe_maps: Option<Rc<Image>>,
    /// It also stands in for any colour image that no shader reads, as `no_depth` does for depth.
    pub(crate) table: Rc<Image>,
    no_depth: Rc<Image>,
    pub(crate) buffers: Rc<Buffers>,
    samplers: Rc<Samplers>,
}

/// The albedo of a GGX lobe under Schlick's Fresnel: its factor on the head-on reflectance, and the rest.
fn albedo(seen: f32, roughness: f32) -> [f32; 3] {
    let (width, to_eye) = (roughness * roughness, Vec3::new((1.0 - seen * seen).sqrt(), 0.0, seen));
    let squashed = Vec3::new(width, width, 1.0);
    let (leaning, mut sum) = ((to_eye * squashed).normalize(), Vec3::ZERO);
    // The ratio of a direction's projected microfacets to its cosine, doubled.
    let slant = |cosine: f32| (1.0 + width * width * (cosine.powi(-2) - 1.0)).sqrt();
    for index in 0..TABLE_SAMPLES {
        // The normals that the eye sees are those halfway to an even spread over a cap.
        let up = (index as f32 + 0.5) / TABLE_SAMPLES as f32 * (1.0 + leaning.z) - leaning.z;
        let (sin, cos) = (index as f32 * 0.618_034 * TAU).sin_cos();
        let across = (1.0 - up * up).sqrt();
        let halfway =
            ((Vec3::new(cos * across, sin * across, up) + leaning) * squashed).normalize();
        let (lit, grazing) = ((-to_eye).reflect(halfway).z, (1.0 - to_eye.dot(halfway)).powi(5));
        if lit > 0.0 {
            let unshadowed = (1.0 + slant(seen)) / (slant(seen) + slant(lit));
            sum += Vec3::new(1.0 - grazing, grazing, 0.0) * unshadowed;
        }
    }
    (sum / TABLE_SAMPLES as f32).into()
}

impl Lit {
    pub(crate) fn new(recorder: &mut Recorder) -> Result<Self> {
        let (size, samples) = (recorder.plan.size, recorder.plan.budget.samples);
        let [color, depth] = [(0, Format::HDR), (1, Format::DEPTH)].map(|(number, format)| {
            recorder.kept(("the picture", number), size, |frame| {
                Image::target(frame.device(), "the picture", size, format, samples)
            })
        });
        let table = recorder.kept(("albedos", 0), [TABLE_SIDE; 2], |frame| {
            let share = |it: u32| it as f32 / (TABLE_SIDE - 1) as f32;
            let texel = |it| albedo(share(it % TABLE_SIDE).max(0.01), share(it / TABLE_SIDE));
            let texels = halves((0..TABLE_SIDE * TABLE_SIDE).map(texel));
            frame.upload_texture("albedos", [TABLE_SIDE; 2], Format::HDR, &texels)
        })?;
        let (atlas, sun_map, lamp_map, occlusion, backdrop, backdrop_depth, probe_maps) =
            Default::default();
        Ok(Self {
            color: color?,
            depth: depth?,
            features: recorder.plan.features(),
            atlas,
            sun_map,
            lamp_map,
            occlusion,
            backdrop,
            backdrop_depth,
            probe_maps,
            table,
            no_depth: recorder.target("no depth", [1, 1], Format::DEPTH)?,
            buffers: recorder.buffers.clone(),
            samplers: recorder.tools.samplers.clone(),
        })
    }

    /// To draw over what is there.
    pub(crate) fn writes(&self) -> [Attachment<'_>; 2] {
        [Attachment::Keep(&self.color), Attachment::Keep(&self.depth)]
    }

    pub(crate) fn reads(&self) -> Vec<&Image> {
        super::screens::textures(&self.bindings())
    }

    pub(crate) fn bindings(&self) -> [Binding<'_>; LIT_LAYOUT.len()] {
        let Buffers { view, joints, morph_weights, lights, clusters, .. } = &*self.buffers;
        let [sun_map, lamp_map, backdrop_depth] =
            [&self.sun_map, &self.lamp_map, &self.backdrop_depth]
                .map(|it| Binding::Texture(it.as_ref().unwrap_or(&self.no_depth)));
        let [atlas, occlusion, backdrop, probe_maps] =
            [&self.atlas, &self.occlusion, &self.backdrop, &self.probe_maps]
                .map(|it| Binding::Texture(it.as_ref().unwrap_or(&self.table)));
        [
            Binding::Buffer(view),
            Binding::Buffer(joints),
            Binding::Buffer(morph_weights),
            Binding::Buffer(lights),
            Binding::Buffer(clusters),
            sun_map,
            lamp_map,
            Binding::Sampler(&self.samplers.comparing),
            atlas,
            Binding::Sampler(&self.samplers.filtering),
            Binding::Texture(&self.table),
            occlusion,
            backdrop,
            backdrop_depth,
            probe_maps,
        ]
    }
}
