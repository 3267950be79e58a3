//! Draws an app's picture and its interface to a window.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use egui::{ClippedPrimitive, TexturesDelta};
use riposte_gpu::{Attachment, Format, Frame, Gpu, Image, Options, Result, Surface, UiPainter};
use riposte_render::{DynamicScale, Quality, Renderer, Shaders, View};
use riposte_world::World;
use winit::window::Window;

use crate::{
    App, Picture, Placement,
    output::{encode_png, quality_from_env},
};

const PHOTOGRAPH_SIZE: [u32; 2] = [384, 216];

thread_local! {
    /// A process has one window at most.
    static OPEN: RefCell<Weak<RefCell<Graphics>>> = const { RefCell::new(Weak::new()) };
}

/// Draws a world for a saved game, with the window's renderer. None if no window is open.
///
/// It draws at once, since the game may leave that world within the same tick.
pub(crate) fn photograph(world: &World) -> Option<Vec<u8>> {
    let graphics = OPEN.with_borrow(Weak::upgrade)?;
    let Graphics { pictures, gpu, .. } = &mut *graphics.try_borrow_mut().ok()?;
    let pixels = pictures.renderer.capture(gpu, world, &View::of(world), PHOTOGRAPH_SIZE).ok()?;
    encode_png(PHOTOGRAPH_SIZE, &pixels).ok()
}

pub(crate) struct Screen(Rc<RefCell<Graphics>>);

struct Graphics {
    pictures: Pictures,
    painter: UiPainter,
    surface: Surface,
    gpu: Gpu,
}

struct Pictures {
    usual: Quality,
    shaders: Shaders,
    renderer: Renderer,
    dynamic_scale: DynamicScale,
    scale: f32,
    /// The picture, and the inset.
    textures: [Option<Image>; 2],
}

impl Pictures {
    /// Returns whether the picture filled the window.
    fn draw(
        &mut self,
        frame: &mut Frame,
        window: &Image,
        Picture { world, view, placement, aids, quality, is_fleeting, loading }: Picture,
    ) -> Result<bool> {
        let quality = quality.unwrap_or(self.usual);
        if quality != self.renderer.quality() {
            self.renderer = Renderer::for_play(frame.device(), quality, &self.shaders)?;
        }
        let (Placement::Texture(size) | Placement::Inset(size)) = placement else {
            if let Some(left) = loading {
                left.set(self.renderer.load(frame, world, &view, window)?);
                if left.get() > 0 {
                    return Ok(false);
                }
            }
            self.renderer.set_scale(self.scale);
            return self.renderer.draw_in_play(frame, world, &view, window).map(|()| true);
        };
        let step = if is_fleeting && frame.device().is_software() { 2 } else { 1 };
        let size = size.map(|side| side.div_ceil(step));
        let kept = &mut self.textures[usize::from(matches!(placement, Placement::Inset(_)))];
        let target = match kept.take().filter(|texture| texture.size() == size) {
            Some(fitting) => kept.insert(fitting),
            None => {
                kept.insert(Image::target(frame.device(), "the viewport", size, Format::SRGB, 1)?)
            }
        };
        self.renderer.draw_with(
            frame,
            world,
            &view,
            target,
            aids.unwrap_or(&Default::default()),
        )?;
        Ok(false)
    }
}

impl Screen {
    pub(crate) fn new(
        window: Rc<Window>,
        shaders: &Shaders,
        is_paced: bool,
    ) -> anyhow::Result<Self> {
        let display = window.current_monitor().map_or(window.inner_size(), |it| it.size());
        let mut options = Options::from_env();
        options.cache_folder = dirs::cache_dir().map(|it| it.join("riposte").join("pipelines"));
        let (gpu, mut surface) = Surface::open(window, &options)?;
        surface.presentation.is_paced = is_paced;
        let usual = quality_from_env()?.unwrap_or(Quality::usual_for(gpu.device(), display.into()));
        let renderer = Renderer::for_play(gpu.device(), usual, shaders)?;
        let (shaders, dynamic_scale) = (shaders.clone(), DynamicScale::default());
        let graphics = Rc::new(RefCell::new(Graphics {
            pictures: Pictures {
                usual,
                shaders,
                renderer,
                dynamic_scale,
                scale: 1.0,
                textures: [None, None],
            },
            painter: UiPainter::new(gpu.device())?,
            surface,
            gpu,
        }));
        OPEN.set(Rc::downgrade(&graphics));
        Ok(Self(graphics))
    }

    pub(crate) fn update_textures(&mut self, changes: TexturesDelta) {
        self.0.borrow_mut().painter.update_textures(changes);
    }

    /// Returns false if nothing could be shown this time. `notify` is called just before anything is.
    pub(crate) fn show(
        &mut self,
        size: [u32; 2],
        app: &mut dyn App,
        (shapes, pixels_per_point): (Vec<ClippedPrimitive>, f32),
        notify: impl FnOnce(),
    ) -> Result<bool> {
        let Graphics { pictures, painter, surface, gpu } = &mut *self.0.borrow_mut();
        let display = app.display();
        surface.presentation.vsync = display.vsync;
        surface.presentation.low_latency = display.low_latency;
        let is_profiled = app.pass_times().map(|it| gpu.pass_times().clone_into(it)).is_some();
        let is_timed = is_profiled || display.dynamic_scale.is_some();
        surface.is_timed = is_timed;
        let milliseconds = gpu.pass_times().iter().map(|it| it.1).sum();
        let factor =
            display.dynamic_scale.map(|rate| pictures.dynamic_scale.update(milliseconds, rate));
        pictures.scale = display.render_scale * factor.unwrap_or(1.0);
        surface.show(gpu, size, |frame, window| {
            notify();
            if is_timed {
                frame.time_passes()?;
            }
            let mut filled = Ok(false);
            app.picture(&mut |picture| filled = pictures.draw(frame, window, picture));
            let target = if filled? {
                Attachment::Keep(window)
            } else {
                Attachment::Clear(window, [0.0, 0.0, 0.0, 1.0])
            };
            painter.paint(
                frame,
                target,
                pictures.textures.each_ref().map(Option::as_ref),
                pixels_per_point,
                shapes,
            )
        })
    }
}
