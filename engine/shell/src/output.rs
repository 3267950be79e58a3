//! What the command-line programs print and write.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use riposte_gpu::{Attachment, Format, Gpu, Image, Options, UiPainter};
use riposte_render::{Quality, Renderer, View};
use riposte_world::{World, files};

use crate::{Playing, hud::Hud};

/// Prints a result to standard output. A reader that has gone, such as `head`, is no error.
pub fn print_line(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

/// Prints anything that is not a result to standard error.
pub fn print_note(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
    crate::log::note(line);
}

/// Reports how a command ended: status 0, or 1 with the cause.
pub fn exit_status(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Ok(()) if !riposte_gpu::validation_failed() => return ExitCode::SUCCESS,
        Ok(()) => print_note("error: Vulkan validation reported a problem"),
        Err(error) => {
            let trace = error.downcast_ref().map(riposte_world::Error::trace_text);
            writeln!(io::stderr(), "error: {error:#}{}", trace.unwrap_or_default()).ok();
        }
    }
    ExitCode::FAILURE
}

pub(crate) fn quality_from_env() -> anyhow::Result<Option<Quality>> {
    let given = std::env::var("RIPOSTE_QUALITY").ok().filter(|it| !it.is_empty());
    given
        .map(|it| it.parse().map_err(|cause| anyhow::anyhow!("RIPOSTE_QUALITY: {cause}")))
        .transpose()
}

/// A still picture is worth waiting for on any driver.
fn renderer_for_stills(gpu: &Gpu, wanted: Option<Quality>) -> anyhow::Result<Renderer> {
    let quality = wanted.or(quality_from_env()?).unwrap_or(Quality::High);
    Ok(Renderer::with_quality(gpu.device(), quality)?)
}

pub(crate) fn encode_png([width, height]: [u32; 2], rgba: &[u8]) -> image::ImageResult<Vec<u8>> {
    let mut encoded = Vec::new();
    PngEncoder::new(&mut encoded).write_image(rgba, width, height, ExtendedColorType::Rgba8)?;
    Ok(encoded)
}

/// Writes RGBA pixels as a PNG file.
pub fn save_png(path: &Path, size: [u32; 2], rgba: &[u8]) -> anyhow::Result<()> {
    Ok(files::write(path, &encode_png(size, rgba)?)?)
}

/// Draws a world into a PNG file, with no window.
pub fn save_screenshot(
    path: &Path,
    size: [u32; 2],
    world: &World,
    view: &View,
) -> anyhow::Result<()> {
    let mut gpu = Gpu::headless(&Options::from_env())?;
    let pixels = renderer_for_stills(&gpu, None)?.capture(&mut gpu, world, view, size)?;
    save_png(path, size, &pixels)
}

/// Draws a game with its interface into PNG files, with no window.
pub(crate) struct Screenshots {
    renderer: Renderer,
    gpu: Gpu,
    size: [u32; 2],
}

impl Screenshots {
    pub(crate) fn new(size: [u32; 2], quality: Option<Quality>) -> anyhow::Result<Self> {
        let gpu = Gpu::headless(&Options::from_env())?;
        Ok(Self { renderer: renderer_for_stills(&gpu, quality)?, gpu, size })
    }

    /// Saves the latest tick.
    pub(crate) fn save(&mut self, path: &Path, playing: &mut Playing) -> anyhow::Result<()> {
        let Self { renderer, gpu, size } = self;
        let (context, area) = (
            egui::Context::default(),
            egui::Rect::from_min_size(egui::Pos2::ZERO, size.map(|it| it as f32).into()),
        );
        playing.game.present(1.0);
        // The textures of an earlier picture belong to its own context.
        playing.hud = Hud::default();
        let mut painter = UiPainter::new(gpu.device())?;
        let target = Image::target(gpu.device(), "the picture", *size, Format::SRGB, 1)?;
        let input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        let output = context.run_ui(input, |ui| playing.paint(ui.painter(), area));
        painter.update_textures(output.textures_delta);
        let (mut frame, world) = (gpu.begin_frame()?, playing.game.world());
        renderer.draw(&mut frame, &world, &View::of(&world), &target)?;
        painter.paint(
            &mut frame,
            Attachment::Keep(&target),
            [None; 2],
            1.0,
            context.tessellate(output.shapes, 1.0),
        )?;
        save_png(path, *size, &frame.submit_and_read(&target)?)
    }
}
