//! What passes are recorded with.

use std::{collections::HashMap, rc::Rc};

use riposte_gpu::{
    Binding, Buffer, Encoder, Filter, Format, Frame, Image, Result, Sampler, SamplerInfo, Wrap,
};

use super::{
    lit_pipelines::LitPipelines,
    prefilter::Atlas,
    screens::Screens,
    shadow::KeptMaps,
    skinning::{Posed, Skinning},
    transparent::{self, SpritePipelines},
    upscale,
};
use crate::{
    batches::Batch,
    gpu_images::GpuImages,
    mesh_pipelines::MeshPipelines,
    plan::{Plan, Request},
    shaders::{Compiler, Features},
    uniform::ViewUniform,
    variants::Role,
    volumes::ProbeMaps,
};

/// An image that no picture has used for this long is let go.
const IDLE_PICTURES: u32 = 120;

pub(crate) struct Samplers {
    pub(crate) filtering: Sampler,
    /// For panoramas.
    pub(crate) wrapping: Sampler,
    pub(crate) comparing: Sampler,
}

/// Images by name and number, each with how many pictures ago it was used.
#[derive(Default)]
struct Targets(HashMap<(&'static str, usize), (Rc<Image>, u32)>);

/// What is kept from picture to picture.
pub(crate) struct Tools {
    pub(crate) atlas: Atlas,
    pub(crate) images: GpuImages,
    pub(crate) meshes: MeshPipelines,
    pub(crate) sprites: SpritePipelines,
    pub(crate) lit: LitPipelines,
    pub(crate) probe_maps: ProbeMaps,
    pub(crate) samplers: Rc<Samplers>,
    pub(crate) shadow_maps: KeptMaps,
    pub(super) skinning: Skinning,
    pub(super) screens: Screens,
    targets: Targets,
}

impl Tools {
    pub(crate) fn new(compiler: &Compiler) -> Result<Self> {
        let mut infos = [SamplerInfo::default(); 3];
        infos[..2].iter_mut().for_each(|it| it.mipmaps = Some(Filter::Linear));
        (infos[1].wrap[0], infos[2].compares) = (Wrap::Repeat, true);
        let [filtering, wrapping, comparing] = infos.map(|it| Sampler::new(&compiler.device, it));
        let samplers =
            Samplers { filtering: filtering?, wrapping: wrapping?, comparing: comparing? };
        Ok(Self {
            atlas: Atlas::default(),
            images: GpuImages::default(),
            meshes: MeshPipelines::new(compiler)?,
            sprites: SpritePipelines::new(compiler)?,
            lit: LitPipelines::new(compiler)?,
            probe_maps: ProbeMaps::default(),
            samplers: samplers.into(),
            targets: Targets::default(),
            shadow_maps: KeptMaps::default(),
            skinning: Skinning::new(compiler)?,
            screens: Screens::new(compiler),
        })
    }

    /// Starts the pipelines, other than meshes', that play may come to need. `format` is the final image's.
    pub(crate) fn prepare(
        &mut self,
        plan: &Plan,
        scene: &Features,
        format: Format,
        has_water: bool,
    ) -> Result<()> {
        for variant in transparent::VARIANTS {
            self.sprites.get(scene, variant);
        }
        if has_water {
            self.lit.get(super::water::pipeline(scene));
        }
        if plan.has_shafts() {
            self.lit.get(super::shafts::pipeline(scene));
        }
        if plan.budget.skins_ahead {
            self.skinning.prepare();
        }
        upscale::prepare(&mut self.screens, format)
    }

    pub(crate) fn prune(&mut self) {
        self.images.prune();
        self.meshes.prune();
        self.screens.prune();
        self.targets.0.retain(|_, (_, idle)| {
            *idle += 1;
            *idle < IDLE_PICTURES
        });
    }
}

/// What changes with every picture, each in a buffer of its own.
pub(crate) struct Buffers {
    pub(crate) view: Rc<Buffer>,
    pub(crate) lenses: Rc<Buffer>,
    pub(crate) joints: Rc<Buffer>,
    pub(crate) morph_weights: Rc<Buffer>,
    pub(crate) lights: Rc<Buffer>,
    pub(crate) clusters: Rc<Buffer>,
    pub(crate) instances: Rc<Buffer>,
    /// None if the skinning pass has no work.
    pub(crate) posed: Option<Rc<Posed>>,
}

impl Buffers {
    /// Draws meshes unlit, through one of the plan's lenses.
    pub(crate) fn draw_bare(
        &self,
        (encoder, meshes): (&mut Encoder, &mut MeshPipelines),
        role: Role,
        lens: usize,
        batches: &[Batch],
    ) -> Result<()> {
        let [joints, weights] = [&self.joints, &self.morph_weights].map(|it| Binding::Buffer(it));
        meshes.bind(encoder, role, 0, &[Binding::Block(&self.lenses, lens), joints, weights])?;
        meshes.draw(encoder, (role, &[]), self, batches)
    }
}

pub(crate) struct Recorder<'a, 'f> {
    pub(crate) frame: &'a mut Frame<'f>,
    pub(crate) tools: &'a mut Tools,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) request: Request<'a>,
    pub(crate) buffers: Rc<Buffers>,
}

impl<'a, 'f> Recorder<'a, 'f> {
    pub(crate) fn new(
        frame: &'a mut Frame<'f>,
        tools: &'a mut Tools,
        plan: &'a Plan<'a>,
        request: Request<'a>,
        joints: Rc<Buffer>,
    ) -> Result<Self> {
        let buffers = Buffers {
            view: frame.stream("view", &[ViewUniform::of(plan)])?,
            lenses: frame.stream("lenses", &plan.lenses)?,
            joints,
            morph_weights: frame.stream("morph weights", &plan.morph_weights)?,
            lights: frame.stream("lights", &plan.lighting.lights)?,
            clusters: frame.stream("clusters", &plan.clusters.lists)?,
            instances: frame.stream("instances", &plan.instances.0)?,
            posed: tools.skinning.make_room(plan.skinning.vertex_count)?,
        };
        Ok(Self { frame, tools, plan, request, buffers: buffers.into() })
    }

    /// The image that was last made under a name, if it has the size, and otherwise a new one.
    pub(crate) fn kept(
        &mut self,
        key: (&'static str, usize),
        size: [u32; 2],
        make: impl FnOnce(&mut Frame) -> Result<Image>,
    ) -> Result<Rc<Image>> {
        let known = self.tools.targets.0.remove(&key).filter(|it| it.0.size() == size);
        let image = known.map_or_else(|| make(self.frame).map(Rc::new), |it| Ok(it.0))?;
        self.tools.targets.0.insert(key, (image.clone(), 0));
        Ok(image)
    }

    /// A render target of one sample a pixel.
    pub(crate) fn target(
        &mut self,
        name: &'static str,
        size: [u32; 2],
        format: Format,
    ) -> Result<Rc<Image>> {
        self.kept((name, 0), size, |frame| Image::target(frame.device(), name, size, format, 1))
    }
}
