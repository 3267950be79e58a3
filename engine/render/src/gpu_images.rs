//! Skies, and the images of decals and particles, on the GPU for as long as their files are loaded.

use std::{
    any::Any,
    collections::HashMap,
    rc::Rc,
    sync::{Arc, Weak},
};

use half::f16;
use riposte_assets::{self as assets, Assets, Panorama};
use riposte_gpu::{Format, Frame, Image, Result};
use riposte_world::World;

/// By address, which the `Weak` keeps from being reused.
#[derive(Default)]
pub(crate) struct GpuImages(HashMap<*const (), (Weak<dyn Any>, Rc<Image>)>);

/// As [`Format::HDR`] holds them.
pub(crate) fn halves(pixels: impl Iterator<Item = [f32; 3]>) -> Vec<u8> {
    let numbers = pixels.flat_map(|[red, green, blue]| [red, green, blue, 1.0]);
    numbers.flat_map(|it| f16::from_f32(it.min(f16::MAX.into())).to_ne_bytes()).collect()
}

impl GpuImages {
    pub(crate) fn prune(&mut self) {
        self.0.retain(|_, (file, _)| file.strong_count() > 0);
    }

    fn get(
        &mut self,
        file: Arc<dyn Any>,
        upload: impl FnOnce() -> Result<Image>,
    ) -> Result<Rc<Image>> {
        let address = Arc::as_ptr(&file).cast();
        if let Some((_, known)) = self.0.get(&address) {
            return Ok(known.clone());
        }
        let image = Rc::new(upload()?);
        self.0.insert(address, (Arc::downgrade(&file), image.clone()));
        Ok(image)
    }

    pub(crate) fn panorama(&mut self, frame: &mut Frame, it: &Arc<Panorama>) -> Result<Rc<Image>> {
        self.get(it.clone(), || {
            frame.upload_texture(
                "a sky",
                it.size(),
                Format::HDR,
                &halves(it.light().iter().copied()),
            )
        })
    }

    /// None for an empty path, or a file that cannot be read.
    pub(crate) fn file(
        &mut self,
        frame: &mut Frame,
        world: &World,
        path: &str,
    ) -> Result<Option<Rc<Image>>> {
        let file =
            world.resources.get::<Assets>().and_then(|it| it.for_show::<assets::Image>(path));
        file.map(|it| {
            self.get(it.clone(), || frame.upload_texture(path, it.size, Format::SRGB, it.rgba()))
        })
        .transpose()
    }
}
