//! Draws an app's picture and its interface to a window.

use std::rc::Rc;

use egui::{ClippedPrimitive, TexturesDelta};
use riposte_gpu::{Attachment, Format, Frame, Gpu, Image, Options, Result, Surface, UiPainter};
use riposte_render::{Quality, Renderer};
use winit::window::Window;

use crate::{App, Picture, Placement, output::quality_from_env};

pub(crate) struct Screen {
    pictures: Pictures,
    painter: UiPainter,
    surface: Surface,
    gpu: Gpu,
}

struct Pictures {
    usual: Quality,
    renderer: Renderer,
    texture: Option<Image>,
}

impl Pictures {
    /// Returns whether the picture filled the window.
    fn draw(
        &mut self,
        frame: &mut Frame,
        window: &Image,
        Picture { world, view, placement, aids, quality, is_fleeting }: Picture,
    ) -> Result<bool> {
        let quality = quality.unwrap_or(self.usual);
        if quality != self.renderer.quality() {
            self.renderer = Renderer::with_quality(frame.device(), quality)?;
        }
        let target = match placement {
            Placement::Window => window,
            Placement::Texture(size) => {
                let step = if is_fleeting && frame.device().is_software() { 2 } else { 1 };
                let size = size.map(|side| side.div_ceil(step));
                match self.texture.take().filter(|texture| texture.size() == size) {
                    Some(fitting) => self.texture.insert(fitting),
                    None => self.texture.insert(Image::target(
                        frame.device(),
                        "the viewport",
                        size,
                        Format::SRGB,
                        1,
                    )?),
                }
            }
        };
        self.renderer.draw_with(
            frame,
            world,
            &view,
            target,
            aids.unwrap_or(&Default::default()),
        )?;
        Ok(placement == Placement::Window)
    }
}

impl Screen {
    pub(crate) fn new(window: Rc<Window>) -> anyhow::Result<Self> {
        let (gpu, surface) = Surface::open(window, &Options::from_env())?;
        let usual = quality_from_env()?.unwrap_or(Quality::usual_for(gpu.device()));
        let renderer = Renderer::with_quality(gpu.device(), usual)?;
        Ok(Self {
            pictures: Pictures { usual, renderer, texture: None },
            painter: UiPainter::new(gpu.device())?,
            surface,
            gpu,
        })
    }

    /// Returns false if nothing could be shown this time.
    pub(crate) fn show(
        &mut self,
        size: [u32; 2],
        app: &mut dyn App,
        textures: TexturesDelta,
        shapes: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
    ) -> Result<bool> {
        self.painter.update_textures(textures)?;
        let is_timed = app.pass_times().map(|it| self.gpu.pass_times().clone_into(it)).is_some();
        self.surface.show(&mut self.gpu, size, |frame, window| {
            if is_timed {
                frame.time_passes()?;
            }
            let mut filled = Ok(false);
            app.picture(&mut |picture| filled = self.pictures.draw(frame, window, picture));
            let target = if filled? {
                Attachment::Keep(window)
            } else {
                Attachment::Clear(window, [0.0, 0.0, 0.0, 1.0])
            };
            self.painter.paint(
                frame,
                target,
                self.pictures.texture.as_ref(),
                pixels_per_point,
                shapes,
            )
        })
    }
}
