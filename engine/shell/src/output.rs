//! What the command-line programs print and write.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use riposte_gpu::{Gpu, Options};
use riposte_render::{Renderer, View};
use riposte_world::{World, files};

/// Prints a result to standard output. A reader that has gone, such as `head`, is no error.
pub fn print_line(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

/// Prints anything that is not a result to standard error.
pub fn print_note(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Reports how a command ended: status 0, or 1 with the cause.
pub fn exit_status(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Ok(()) if !riposte_gpu::validation_failed() => return ExitCode::SUCCESS,
        Ok(()) => print_note("error: Vulkan validation reported a problem"),
        Err(error) => print_note(format_args!("error: {error:#}")),
    }
    ExitCode::FAILURE
}

/// Writes RGBA pixels as a PNG file.
pub fn save_png(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> anyhow::Result<()> {
    let mut encoded = Vec::new();
    PngEncoder::new(&mut encoded).write_image(rgba, width, height, ExtendedColorType::Rgba8)?;
    Ok(files::write(path, &encoded)?)
}

/// Draws a world into a PNG file, with no window.
pub fn save_screenshot(
    path: &Path,
    size: [u32; 2],
    world: &World,
    view: &View,
) -> anyhow::Result<()> {
    let mut gpu = Gpu::headless(&Options::from_env())?;
    let pixels = Renderer::new(gpu.device(), true)?.capture(&mut gpu, world, view, size)?;
    save_png(path, size, &pixels)
}
