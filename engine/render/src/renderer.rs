use glam::{Vec3, Vec4};
use riposte_assets::Visual;
use riposte_gpu::{Device, Format, Frame, Gpu, Image, Result, Topology};
use riposte_world::World;

use crate::{
    Aids, View,
    batches::{Order, batch},
    gpu_model::GpuModels,
    lighting::Lighting,
    passes::{
        FrameData, GridPass, OpaquePass, OutlinePass, ShadowPass, SkyPass, Targets, ToneMapPass,
        TransparentPass,
    },
    scene::{Item, Scene},
    shadow_fit::ShadowFit,
    view::Frustum,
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
}

/// Draws worlds, keeping their models on the GPU for as long as anything holds them.
pub struct Renderer {
    samples: u32,
    models: GpuModels,
    /// With multisampling, also the image that the colour is averaged into.
    targets: Option<(Targets, Option<Image>)>,
    shadow: ShadowPass,
    opaque: OpaquePass,
    sky: SkyPass,
    transparent: TransparentPass,
    tone_map: ToneMapPass,
    /// A game never needs these.
    grid: Option<GridPass>,
    outline: Option<OutlinePass>,
    statistics: Statistics,
}

fn casts_shadow(item: &&Item) -> bool {
    item.casts_shadow
        && item.primitive.topology == Topology::Triangles
        && !item.primitive.material.blends
}

impl Renderer {
    /// With `antialiasing`, each pixel has four samples.
    pub fn new(device: &Device, antialiasing: bool) -> Result<Self> {
        Ok(Self {
            samples: if antialiasing { 4 } else { 1 },
            models: GpuModels::default(),
            targets: None,
            shadow: ShadowPass::new(device)?,
            opaque: OpaquePass::new(device, antialiasing)?,
            sky: SkyPass::new(device, antialiasing)?,
            transparent: TransparentPass::new(device, antialiasing)?,
            tone_map: ToneMapPass::new(device)?,
            grid: None,
            outline: None,
            statistics: Statistics::default(),
        })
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
        self.models.prune();
        for visual in &mut world.ecs.query::<&Visual>() {
            self.models.ensure(frame, visual)?;
        }
        let (targets, resolved) = match self
            .targets
            .take()
            .filter(|(targets, _)| targets.color.size() == target.size())
        {
            Some(fitting) => self.targets.insert(fitting),
            None => {
                self.targets.insert(create_targets(frame.device(), target.size(), self.samples)?)
            }
        };

        let aspect = target.size()[0] as f32 / target.size()[1] as f32;
        let (world_to_clip, forward) =
            (view.world_to_clip(aspect), view.eye.rotation * Vec3::NEG_Z);
        let frustum = Frustum::of(&world_to_clip);
        let (scene, lighting) =
            (Scene::read(world, &self.models, aids), Lighting::read(world, &frustum, aids));
        let casters = || scene.items.iter().filter(casts_shadow);
        let fit = lighting.shadow_distance.and_then(|reach| {
            ShadowFit::new(lighting.to_sun, reach, view, aspect, casters().map(|it| it.bounds))
        });

        let mut instances = Vec::new();
        let (blended, solid): (Vec<_>, Vec<_>) = scene
            .items
            .iter()
            .filter(|it| frustum.touches(it.bounds))
            .partition(|it| it.primitive.material.blends);
        let solid = batch(solid.into_iter(), Order::Grouped, forward, &mut instances);
        let blended = batch(blended.into_iter(), Order::BackToFront, forward, &mut instances);
        self.statistics = Statistics {
            models: self.models.count(),
            visible: instances.len(),
            draws: solid.len() + blended.len(),
        };
        let shadowing = fit.as_ref().map(|fit| {
            let covered = Frustum::of(&fit.world_to_clip);
            batch(
                casters().filter(|item| covered.touches(item.bounds)),
                Order::Grouped,
                -lighting.to_sun,
                &mut instances,
            )
        });

        let outlined = scene.outlined.iter().map(|&index| &scene.items[index]);
        let outlined = outlined.filter(|item| item.primitive.topology == Topology::Triangles);
        let outlined = batch(outlined, Order::Grouped, forward, &mut instances);
        let uniform = lighting.uniform(view, world_to_clip, fit.as_ref());
        let data = FrameData {
            view: frame.stream("view", &[uniform])?,
            joints: frame.stream("joint matrices", &scene.joints)?,
            morph_weights: frame.stream("morph weights", &scene.morph_weights)?,
            lights: frame.stream("lights", &lighting.lights)?,
            instances: frame.stream("instances", &instances)?,
        };
        let environment = &lighting.environment;
        let background = if view.transparent {
            Vec4::ZERO
        } else {
            environment.background.to_linear().extend(1.0)
        };
        if let Some(batches) = &shadowing {
            self.shadow.record(frame, &data, batches)?;
        }
        self.opaque.record(frame, &data, &self.shadow, targets, background, &solid)?;
        if environment.sky && !view.transparent {
            self.sky.record(frame, &data, targets)?;
        }
        if let Some(spacing) = aids.grid {
            let pass = self
                .grid
                .take()
                .map_or_else(|| GridPass::new(frame.device(), self.samples > 1), Ok)?;
            self.grid.insert(pass).record(frame, &data, targets, view, spacing)?;
        }
        if !blended.is_empty() {
            self.transparent.record(frame, &data, &self.shadow, targets, &blended)?;
        }
        if let Some(resolved) = resolved {
            frame.resolve(&targets.color, resolved)?;
        }
        self.tone_map.record(
            frame,
            resolved.as_ref().unwrap_or(&targets.color),
            target,
            environment.tone_mapping,
        )?;
        if !outlined.is_empty() {
            let fitting = self.outline.take().filter(|pass| pass.format == target.format());
            let pass = fitting.map_or_else(|| OutlinePass::new(frame, target.format()), Ok)?;
            let view = frame.stream("the outlines' view", &[uniform.seen_as_shadow()])?;
            self.outline.insert(pass).record(frame, &data, &view, &outlined, target)?;
        }
        Ok(())
    }
}

fn create_targets(
    device: &Device,
    size: [u32; 2],
    samples: u32,
) -> Result<(Targets, Option<Image>)> {
    let create = |format, samples| Image::target(device, "the picture", size, format, samples);
    let targets =
        Targets { color: create(Format::HDR, samples)?, depth: create(Format::DEPTH, samples)? };
    Ok((targets, (samples > 1).then(|| create(Format::HDR, 1)).transpose()?))
}
