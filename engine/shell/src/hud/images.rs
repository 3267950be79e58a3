use std::{collections::HashMap, sync::Arc};

use egui::{ColorImage, TextureHandle, TextureOptions};
use image::{RgbaImage, imageops::FilterType};
use riposte_game::{Slots, assets::Project};
use riposte_world::{Error, Result, Widget, World, files};

/// A larger picture is scaled down to what every driver takes.
const LONGEST_SIDE: u32 = 2048;

/// The pixels, and the size of the file's picture.
pub fn read_image(project: &Project, path: &str) -> Result<(RgbaImage, [u32; 2])> {
    let bytes = files::read(&project.find(path)?).map_err(|error| project.shorten(error))?;
    let image =
        image::load_from_memory_with_format(&bytes, riposte_game::assets::image_format(&bytes));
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
    /// That of the slots when their pictures were read.
    slots_revision: u64,
    pub(crate) problems: Vec<Error>,
}

fn upload(context: &egui::Context, name: &str, pixels: &RgbaImage) -> TextureHandle {
    let size = [pixels.width(), pixels.height()].map(|it| it as usize);
    let image = ColorImage::from_rgba_unmultiplied(size, pixels);
    context.load_texture(name, image, TextureOptions::LINEAR)
}

impl Images {
    /// Reads the pictures of saved games that widgets name. A slot with none shows nothing.
    pub(super) fn follow_slots(&mut self, context: &egui::Context, world: &World, slots: &Slots) {
        if std::mem::replace(&mut self.slots_revision, slots.revision()) != slots.revision() {
            self.loaded.retain(|path, _| !path.starts_with(Slots::PICTURE_PREFIX));
        }
        for widget in world.ecs.query::<&Widget>().iter() {
            let Some(slot) = widget.image.strip_prefix(Slots::PICTURE_PREFIX) else { continue };
            self.loaded.entry(widget.image.clone()).or_insert_with(|| {
                let pixels = image::load_from_memory(&slots.picture(slot)?).ok()?.into_rgba8();
                let (width, height) = pixels.dimensions();
                let size = egui::vec2(width as f32, height as f32);
                (width.max(height) <= LONGEST_SIDE).then(|| (upload(context, slot, &pixels), size))
            });
        }
    }

    pub(crate) fn get(
        &mut self,
        context: &egui::Context,
        project: &Project,
        path: &Arc<str>,
    ) -> Option<(egui::TextureId, egui::Vec2)> {
        let load = || {
            let read =
                Some(path).filter(|path| !path.is_empty()).map(|path| read_image(project, path))?;
            let (pixels, [width, height]) = read.map_err(|error| self.problems.push(error)).ok()?;
            Some((upload(context, path, &pixels), egui::vec2(width as f32, height as f32)))
        };
        self.loaded
            .entry(path.clone())
            .or_insert_with(load)
            .as_ref()
            .map(|(texture, size)| (texture.id(), *size))
    }
}
