use std::{collections::HashMap, sync::Arc};

use egui::{ColorImage, TextureHandle, TextureOptions};
use image::{RgbaImage, imageops::FilterType};
use riposte_game::assets::Project;
use riposte_world::{Error, Result, files};

/// A larger picture is scaled down to what every driver takes.
const LONGEST_SIDE: u32 = 2048;

/// The pixels, and the size of the file's picture.
pub(crate) fn read_image(project: &Project, path: &str) -> Result<(RgbaImage, [u32; 2])> {
    let bytes = files::read(&project.find(path)?).map_err(|error| project.shorten(error))?;
    let image = image::load_from_memory(&bytes);
    let mut image =
        image.map_err(|error| Error::new(format!("cannot be shown: {error}")).in_file(path))?;
    let size = [image.width(), image.height()];
    if size.iter().any(|&side| side > LONGEST_SIDE) {
        image = image.resize(LONGEST_SIDE, LONGEST_SIDE, FilterType::Triangle);
    }
    Ok((image.into_rgba8(), size))
}

#[derive(Default)]
pub(crate) struct Images {
    /// None for a broken file.
    loaded: HashMap<Arc<str>, Option<(TextureHandle, egui::Vec2)>>,
    pub(crate) problems: Vec<Error>,
}

impl Images {
    pub(super) fn get(
        &mut self,
        context: &egui::Context,
        project: &Project,
        path: &Arc<str>,
    ) -> Option<(egui::TextureId, egui::Vec2)> {
        let load = || {
            let read =
                Some(path).filter(|path| !path.is_empty()).map(|path| read_image(project, path))?;
            let (pixels, [width, height]) = read.map_err(|error| self.problems.push(error)).ok()?;
            let image = ColorImage::from_rgba_unmultiplied(
                [pixels.width(), pixels.height()].map(|it| it as usize),
                &pixels,
            );
            Some((
                context.load_texture(&**path, image, TextureOptions::LINEAR),
                egui::vec2(width as f32, height as f32),
            ))
        };
        self.loaded
            .entry(path.clone())
            .or_insert_with(load)
            .as_ref()
            .map(|(texture, size)| (texture.id(), *size))
    }
}
