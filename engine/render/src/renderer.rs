use std::rc::Rc;

use riposte_assets::Visual;
use riposte_gpu::{Device, Format, Frame, Gpu, Image, Result};
use riposte_world::World;

use crate::{
    Aids, DebugView, Quality, View,
    gpu_model::GpuModels,
    passes::{self, Lit, Recorder, Tools},
    plan::{Plan, Request},
    preparing::Preparer,
    shaders::Features,
};

/// What the latest picture took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The models that are on the GPU.
    pub models: usize,
    /// The primitives in view, counting each copy.
    pub visible: usize,
    /// The draw calls that those took, not counting shadows.
    pub draws: usize,
    /// Their triangles, at the levels of detail that they were drawn at.
    pub triangles: usize,
    /// The point and spot lights that reach into the view.
    pub lights: usize,
}

/// Draws worlds, keeping their models on the GPU for as long as anything holds them.
pub struct Renderer {
    quality: Quality,
    models: GpuModels,
    tools: Tools,
    statistics: Statistics,
    is_steady: bool,
    /// Whether it starts pipelines ahead of need.
    prepares: bool,
    /// The scene's features when it last did.
    prepared: Option<Features>,
}

impl Renderer {
    /// At [`Quality::High`] with `antialiasing`, and otherwise at [`Quality::Low`].
    pub fn new(device: &Device, antialiasing: bool) -> Result<Self> {
        Self::with_quality(device, if antialiasing { Quality::High } else { Quality::Low })
    }

    /// For another quality, make another renderer.
    pub fn with_quality(device: &Device, quality: Quality) -> Result<Self> {
        // A software driver decodes a whole block for every texel that it reads.
        let is_too_slow = device.is_software() && quality == Quality::Low;
        Ok(Self {
            quality,
            models: GpuModels::new(
                device,
                quality.budget().anisotropy,
                device.reads_blocks() && !is_too_slow,
            )?,
            tools: Tools::new(device)?,
            statistics: Statistics::default(),
            is_steady: false,
            prepares: false,
            prepared: None,
        })
    }

    /// For a game in motion. As a scene's models arrive, it compiles all that they and the usual
    /// effects need, on other threads.
    pub fn for_play(device: &Device, quality: Quality) -> Result<Self> {
        // A software driver runs both sides of a branch.
        let is_steady = !(device.is_software() && quality == Quality::Low);
        Ok(Self { is_steady, prepares: true, ..Self::with_quality(device, quality)? })
    }

    /// What it was made for.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// What the latest picture took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Draws a picture with no window, waits for it, and returns its RGBA pixels, top row first.
    pub fn capture(
        &mut self,
        gpu: &mut Gpu,
        world: &World,
        view: &View,
        size: [u32; 2],
    ) -> Result<Vec<u8>> {
        let target = Image::target(gpu.device(), "the picture", size, Format::SRGB, 1)?;
        let mut frame = gpu.begin_frame()?;
        self.draw(&mut frame, world, view, &target)?;
        frame.submit_and_read(&target)
    }

    /// Records a picture of a world, as it was last presented, into an sRGB image.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        world: &World,
        view: &View,
        target: &Image,
    ) -> Result<()> {
        self.draw_with(frame, world, view, target, &Aids::default())
    }

    /// As [`draw`](Self::draw), for an editor.
    pub fn draw_with(
        &mut self,
        frame: &mut Frame,
        world: &World,
        view: &View,
        target: &Image,
        aids: &Aids,
    ) -> Result<()> {
        let request = Request { world, view, size: target.size(), aids, baked: None };
        self.record(frame, request, Some(target)).map(drop)
    }

    /// Returns the exposed light, before it is brought into the range of any `target`.
    pub(crate) fn record(
        &mut self,
        frame: &mut Frame,
        request: Request,
        target: Option<&Image>,
    ) -> Result<Rc<Image>> {
        self.models.prune();
        self.tools.prune();
        let (mut visuals, mut arrivals) = (request.world.ecs.query::<&Visual>(), Vec::new());
        for visual in &mut visuals {
            if self.models.ensure(frame, visual)? {
                arrivals.push(visual);
            }
        }
        let mut budget = self.quality.budget();
        budget.is_steady = self.is_steady;
        let mut plan = Plan::new(request, &self.models, budget);
        if self.prepares && self.prepared.replace(plan.features()) != self.prepared {
            let mut preparer = Preparer::new(&mut self.tools, &plan);
            preparer.visuals(&self.models, request.world.ecs.query::<&Visual>().iter());
            preparer.usual(frame.device());
        } else if self.prepares && !arrivals.is_empty() {
            Preparer::new(&mut self.tools, &plan).visuals(&self.models, arrivals.into_iter());
        }
        self.statistics = plan.statistics(self.models.count());
        self.tools.atlas.assign_rows(frame.device(), &mut plan.surroundings)?;
        let recorder = &mut Recorder::new(frame, &mut self.tools, &plan, request)?;
        let light = match plan.debug {
            Some(DebugView::Overdraw) => passes::overdraw::record(recorder)?,
            _ => draw_light(recorder)?,
        };
        if let Some(target) = target {
            let bloom = passes::bloom::record(recorder, &light)?;
            passes::tone_map::record(recorder, &light, bloom.as_deref(), target)?;
            passes::outline::record(recorder, target)?;
        }
        Ok(light)
    }
}

/// The order of the passes. Each does nothing in a picture that has no use for it.
fn draw_light(recorder: &mut Recorder) -> Result<Rc<Image>> {
    let mut lit = Lit::new(recorder)?;
    lit.atlas = passes::prefilter::record(recorder)?;
    (lit.sun_map, lit.lamp_map) = passes::shadow::record(recorder)?;
    lit.occlusion = passes::occlusion::record(recorder)?;
    passes::opaque::record(recorder, &lit)?;
    passes::decals::record(recorder, &lit)?;
    passes::sky::record(recorder, &lit)?;
    passes::grid::record(recorder, &lit)?;
    passes::transmission::record(recorder, &mut lit)?;
    passes::transparent::record(recorder, &lit)?;
    passes::resolve::record(recorder, &lit.color)
}
