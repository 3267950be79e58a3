use std::{rc::Rc, sync::Arc};

use riposte_gpu::{Device, Format, Frame, Gpu, Image, Result};
use riposte_world::World;
use rustc_hash::FxHashMap;

use crate::{
    Aids, DebugView, Quality, SCALES, Shaders, View,
    gpu_material::Blocks,
    gpu_model::GpuModels,
    needs::Needs,
    outdoors::Outdoors,
    passes::{self, Lit, Recorder, Tools},
    plan::{Plan, Request},
    quality::Budget,
    scene::{Drawable, Runs, Scene},
    shaders::{Compiler, Features},
    stills::Stills,
};

/// How many bytes of models go to the GPU in a frame of play, and in one of a loading screen.
const PLAYING_ALLOWANCE: usize = 8 << 20;
const LOADING_ALLOWANCE: usize = 64 << 20;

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
    /// The primitives that are kept on the GPU because they stand still, in view or not.
    pub still: usize,
    /// The primitives that were drawn into shadow maps, counting each time.
    pub shadow_casters: usize,
    /// The vertices that were skinned once for all views.
    pub skinned_ahead: usize,
    /// The textures and primitives that still wait to be uploaded.
    pub backlog: usize,
}

/// Draws worlds, keeping their models on the GPU for as long as anything holds them.
pub struct Renderer {
    quality: Quality,
    budget: Budget,
    scale: f32,
    models: GpuModels,
    stills: Stills,
    outdoors: Outdoors,
    tools: Tools,
    statistics: Statistics,
    /// Whether it starts pipelines ahead of need.
    prepares: bool,
    /// The scene's features when it last did.
    prepared: Option<Features>,
}

/// What is done with a plan.
#[derive(Clone, Copy)]
enum Goal<'a> {
    Picture(&'a Image),
    /// The exposed light, before it is brought into the range of any image.
    Light,
    /// Only to be ready for pictures in a format.
    Readiness(Format),
}

impl Renderer {
    /// At [`Quality::High`] with `antialiasing`, and otherwise at [`Quality::Low`].
    pub fn new(device: &Device, antialiasing: bool) -> Result<Self> {
        Self::with_quality(device, if antialiasing { Quality::High } else { Quality::Low })
    }

    /// For another quality, make another renderer.
    pub fn with_quality(device: &Device, quality: Quality) -> Result<Self> {
        Self::open(device, quality, &Shaders::default(), false)
    }

    /// For a game in motion. As a scene's models arrive, it compiles all that they and the usual
    /// effects need, on other threads. It also has large textures compressed, for the next run.
    pub fn for_play(device: &Device, quality: Quality, shaders: &Shaders) -> Result<Self> {
        Self::open(device, quality, shaders, true)
    }

    fn open(
        device: &Device,
        quality: Quality,
        shaders: &Shaders,
        is_for_play: bool,
    ) -> Result<Self> {
        // A software driver runs both sides of a branch, and decodes a whole block for every texel.
        let is_slow = device.is_software() && quality == Quality::Low;
        let blocks = match (device.reads_blocks() && !is_slow, is_for_play) {
            (false, _) => Blocks::None,
            (true, false) => Blocks::Authored,
            (true, true) => Blocks::All,
        };
        let budget = Budget { is_steady: is_for_play && !is_slow, ..quality.budget() };
        Ok(Self {
            quality,
            budget,
            scale: 1.0,
            models: GpuModels::new(device, budget.anisotropy, blocks)?,
            stills: Stills::default(),
            outdoors: Outdoors::default(),
            tools: Tools::new(&Compiler { device: device.clone(), shaders: shaders.clone() })?,
            statistics: Statistics::default(),
            prepares: is_for_play,
            prepared: None,
        })
    }

    /// Has [`draw_in_play`](Self::draw_in_play) draw at a share of its target's sides, and enlarge that.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = scale.max(*SCALES.start()).min(*SCALES.end());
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
        self.record(frame, request, Goal::Picture(target), usize::MAX).map(drop)
    }

    /// As [`draw`](Self::draw), at its [scale](Self::set_scale). A large model that is new is
    /// uploaded over several frames, and appears once it is whole and its pipelines are compiled.
    pub fn draw_in_play(
        &mut self,
        frame: &mut Frame,
        world: &World,
        view: &View,
        target: &Image,
    ) -> Result<()> {
        let size = target.size().map(|side| (side as f32 * self.scale).round().max(1.0) as u32);
        let request = Request { world, view, size, aids: &Aids::default(), baked: None };
        self.record(frame, request, Goal::Picture(target), PLAYING_ALLOWANCE).map(drop)
    }

    /// Gets nearer to being able to draw a world to an image with no pause, and draws nothing.
    /// Returns how many uploads and pipelines are left.
    pub fn load(
        &mut self,
        frame: &mut Frame,
        world: &World,
        view: &View,
        target: &Image,
    ) -> Result<usize> {
        let request =
            Request { world, view, size: target.size(), aids: &Aids::default(), baked: None };
        self.record(frame, request, Goal::Readiness(target.format()), LOADING_ALLOWANCE)?;
        Ok(self.statistics.backlog + frame.device().pipelines_pending())
    }

    /// The exposed light, before it is brought into the range of any image.
    pub(crate) fn record_light(
        &mut self,
        frame: &mut Frame,
        request: Request,
    ) -> Result<Rc<Image>> {
        let light = self.record(frame, request, Goal::Light, usize::MAX)?;
        light.ok_or_else(|| riposte_gpu::Error::Unsupported("no light has been drawn".into()))
    }

    /// Uploads what entities need, and starts the pipelines of what is new. With an `allowance`, a large
    /// model stays out of pictures until both are done. Returns how much is left.
    fn admit(
        &mut self,
        frame: &mut Frame,
        loose: &[Drawable],
        mut allowance: usize,
    ) -> Result<usize> {
        let (device, may_wait) = (frame.device(), allowance < usize::MAX);
        if !may_wait || device.pipelines_pending() == 0 {
            self.models.release_all();
        }
        let (mut waiting, mut last) = (FxHashMap::default(), None);
        for &(_, visual, ..) in loose {
            let model = visual.model();
            if last.replace(Arc::as_ptr(model)) == last && visual.repainted().is_empty() {
                continue;
            }
            let is_first = !self.models.knows(model);
            if self.models.ensure(frame, visual, &mut allowance)?
                && let Some(features) = &self.prepared
            {
                let mut needs = Needs::default();
                needs.add_visual(visual);
                needs
                    .meshes(features, &self.budget)
                    .into_iter()
                    .for_each(|need| self.tools.meshes.prepare(need));
                if is_first && may_wait && device.pipelines_pending() > 0 {
                    self.models.hold(model);
                }
            }
            if self.models.primitives(model).is_none() {
                waiting.insert(Arc::as_ptr(model), self.models.steps_left(model));
            }
        }
        Ok(waiting.values().sum())
    }

    /// `allowance` is how many bytes it may upload, besides the last piece that it begins.
    fn record(
        &mut self,
        frame: &mut Frame,
        request: Request,
        goal: Goal,
        allowance: usize,
    ) -> Result<Option<Rc<Image>>> {
        let Self { models, stills, tools, .. } = self;
        // The maps are right only for the picture that directly follows the one that has left them.
        let shadow_maps = std::mem::take(&mut tools.shadow_maps);
        stills.follow(request.world, request.aids);
        models.prune();
        tools.prune();
        let drawables = request.world.ecs.view();
        let mut loose = stills.loose(&drawables);
        let backlog = self.admit(frame, &loose, allowance)?;
        let Self { models, stills, outdoors, tools, .. } = self;
        if outdoors.follow(frame, models, request, &self.budget)? {
            stills.disturbed = None;
        }
        if !request.aids.without_shortcuts {
            stills.settle(frame, models, &drawables, &mut loose)?;
        }
        let (runs, mut scene) = (Runs::of(&loose), Scene::default());
        let joints = frame.stream_with("joint matrices", runs.joint_count(), |room| {
            scene = runs.read(models, room)
        })?;
        let mut plan =
            Plan::new(request, (&loose, scene), (stills, outdoors), &shadow_maps, self.budget);
        self.statistics = Statistics {
            models: models.count(),
            still: stills.count(),
            backlog,
            ..plan.statistics()
        };

        let format = match goal {
            Goal::Picture(target) => target.format(),
            Goal::Readiness(format) => format,
            Goal::Light => Format::SRGB,
        };
        let features = plan.features();
        if self.prepares && self.prepared.replace(features.clone()) != self.prepared {
            let mut needs = Needs::default();
            needs.add_world(request.world);
            needs.add_usual();
            needs
                .meshes(&features, &plan.budget)
                .into_iter()
                .for_each(|need| tools.meshes.prepare(need));
            tools.prepare(&plan, &features, format, needs.has_water)?;
        }
        if let Goal::Readiness(_) = goal {
            return Ok(None);
        }
        tools.atlas.assign_rows(frame.device(), &mut plan.surroundings)?;
        let recorder = &mut Recorder::new(frame, tools, &plan, request, joints)?;
        passes::skinning::record(recorder)?;
        let (light, depth) = match plan.debug {
            Some(DebugView::Overdraw) => (passes::overdraw::record(recorder)?, None),
            _ => draw_light(recorder)?,
        };
        if let Goal::Picture(target) = goal {
            finish(recorder, &light, depth, target)?;
        }
        Ok(Some(light))
    }
}

/// The order of the passes. Each does nothing in a picture that has no use for it. Returns the light, and its depth.
fn draw_light(recorder: &mut Recorder) -> Result<(Rc<Image>, Option<Rc<Image>>)> {
    let mut lit = Lit::new(recorder)?;
    lit.probe_maps = recorder.tools.probe_maps.follow(recorder.frame, &recorder.plan.volumes)?;
    lit.atlas = passes::prefilter::record(recorder)?;
    [lit.sun_map, lit.lamp_map] = passes::shadow::record(recorder)?;
    if let Some(depth) = passes::prepass::record(recorder, &lit)? {
        lit.occlusion = Some(passes::occlusion::record(recorder, depth)?);
    }
    passes::opaque::record(recorder, &lit)?;
    passes::sky::record(recorder, &lit)?;
    passes::reflections::record(recorder, &mut lit)?;
    passes::decals::record(recorder, &lit)?;
    passes::water::record(recorder, &mut lit)?;
    passes::grid::record(recorder, &lit)?;
    passes::transmission::record(recorder, &mut lit)?;
    passes::shafts::record(recorder, &mut lit)?;
    passes::transparent::record(recorder, &lit)?;
    passes::faded::record(recorder, &lit)?;
    let light = passes::resolve::record(recorder, &lit.color)?;
    Ok((passes::focus::record(recorder, light, &lit.depth)?, Some(lit.depth)))
}

fn finish(
    recorder: &mut Recorder,
    light: &Rc<Image>,
    depth: Option<Rc<Image>>,
    last: &Image,
) -> Result<()> {
    let effects =
        depth.map(|depth| passes::post::Effects::of(recorder, depth, last)).transpose()?.flatten();
    let target = effects.as_ref().map_or(last, |it| &it.first);
    let bloom = passes::bloom::record(recorder, light)?;
    if light.size() == target.size() {
        passes::tone_map::record(recorder, light, bloom.as_deref(), target)?;
    } else {
        let small = recorder.target("the scaled picture", light.size(), target.format())?;
        passes::tone_map::record(recorder, light, bloom.as_deref(), &small)?;
        passes::upscale::record(recorder, &small, target)?;
    }
    if let Some(effects) = &effects {
        passes::post::record(recorder, effects, last)?;
    }
    passes::outline::record(recorder, last)
}
