//! What passes are recorded with.

use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
};

use riposte_gpu::{
    Attachment, Binding, BindingKind, Buffer, Cull, Depth, Device, Encoder, Filter, Format, Frame,
    Image, Layout, Pass, Pipeline, PipelineInfo, Result, Sampler, SamplerInfo, Wrap,
};

use super::{prefilter::Atlas, transparent::SpritePipelines};
use crate::{
    batches::Batch,
    gpu_images::GpuImages,
    mesh_pipelines::{MeshPipelines, Role},
    plan::{Plan, Request},
    shaders::{self, Features},
    uniform::ViewUniform,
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
    pub(crate) samplers: Rc<Samplers>,
    targets: Targets,
    screens: HashMap<(&'static str, Features, Format, u32), Pipeline>,
}

impl Tools {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let mut infos = [SamplerInfo::default(); 3];
        infos[..2].iter_mut().for_each(|it| it.mipmaps = Some(Filter::Linear));
        (infos[1].wrap[0], infos[2].compares) = (Wrap::Repeat, true);
        let [filtering, wrapping, comparing] = infos.map(|it| Sampler::new(device, it));
        let samplers =
            Samplers { filtering: filtering?, wrapping: wrapping?, comparing: comparing? };
        Ok(Self {
            atlas: Atlas::default(),
            images: GpuImages::default(),
            meshes: MeshPipelines::new(device)?,
            sprites: SpritePipelines::new(device)?,
            samplers: samplers.into(),
            targets: Targets::default(),
            screens: HashMap::new(),
        })
    }

    pub(crate) fn prune(&mut self) {
        self.images.prune();
        self.meshes.prune();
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
        meshes.draw(encoder, (role, &[]), &self.instances, batches)
    }
}

/// A pass that runs one shader over its whole target. It reads the textures among its bindings.
#[derive(Default)]
pub(crate) struct Screen<'a> {
    pub(crate) name: &'static str,
    pub(crate) shader: &'static str,
    pub(crate) features: Features,
    /// A colour image, and any depth image to test against.
    pub(crate) writes: &'a [Attachment<'a>],
    pub(crate) bindings: &'a [Binding<'a>],
    pub(crate) blends: bool,
    /// A corner and a size, to draw to only a part.
    pub(crate) area: Option<[[u32; 2]; 2]>,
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
    ) -> Result<Self> {
        let buffers = Buffers {
            view: frame.stream("view", &[ViewUniform::of(plan)])?,
            lenses: frame.stream("lenses", &plan.lenses)?,
            joints: frame.stream_pieces("joint matrices", &plan.joints)?,
            morph_weights: frame.stream("morph weights", &plan.morph_weights)?,
            lights: frame.stream("lights", &plan.lighting.lights)?,
            clusters: frame.stream("clusters", &plan.clusters.lists)?,
            instances: frame.stream("instances", &plan.instances)?,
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

    pub(crate) fn screen(&mut self, screen: Screen) -> Result<()> {
        let Screen { name, shader, features, writes, bindings, blends, area } = screen;
        let (target, device) = (writes[0].image(), self.frame.device());
        let key = (shader, features, target.format(), target.samples());
        let pipeline = match self.tools.screens.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let kinds = Vec::from_iter(bindings.iter().map(|it| match it {
                    Binding::Texture(_) => BindingKind::Texture,
                    Binding::Sampler(_) => BindingKind::Sampler,
                    _ => BindingKind::Uniform,
                }));
                let mut info = PipelineInfo::default();
                (info.color, info.blends) = (Some(target.format()), blends);
                (info.depth, info.multisampled) =
                    (writes.get(1).map(|_| Depth::Test), target.samples() > 1);
                let layout = Rc::new(Layout::new(device, &[&kinds])?);
                let variant = (shader, new.key().1.clone());
                new.insert(shaders::pipeline((device, &layout), info, variant, None))
            }
        };
        self.frame.pass(&Pass { name, writes, reads: &textures(bindings) }, |encoder| {
            area.into_iter().for_each(|[corner, size]| encoder.set_viewport(corner, size));
            encoder.set_pipeline(pipeline, Cull::Nothing, false)?;
            encoder.bind(pipeline.layout(), 0, bindings)?;
            encoder.draw_triangle();
            Ok(())
        })
    }
}

pub(super) fn textures<'a>(bindings: &[Binding<'a>]) -> Vec<&'a Image> {
    let texture =
        |it: &Binding<'a>| if let Binding::Texture(image) = *it { Some(image) } else { None };
    bindings.iter().filter_map(texture).collect()
}
