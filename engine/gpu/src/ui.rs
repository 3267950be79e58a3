//! egui-ash-renderer takes raw handles and destroys things at once. This makes it safe to use.
//!
//! Its own textures are not used. It waits for the queue to upload one, lets a driver discard the rest
//! when it patches one, and tells the allocator that their optimal tiling is linear.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use ash::vk;
use egui::{
    ClippedPrimitive, ImageData, TextureId, TexturesDelta,
    epaint::{ImageDelta, Primitive},
};
use egui_ash_renderer::{DynamicRendering, RenderMode, Renderer, allocator::GpuAllocator};

use crate::{
    Attachment, Device, Encoder, Format, Frame, Image, Pass, Result, Sampler, SamplerInfo,
    device::Owned, error::unsupported, frame::FRAMES_IN_FLIGHT,
};

/// Draws egui's output.
pub struct UiPainter {
    // Declared before the device, which it needs while it drops.
    renderer: Renderer<GpuAllocator>,
    format: Format,
    textures: HashMap<TextureId, Image>,
    /// What has changed since the last frame that was painted.
    changes: TexturesDelta,
    last_frame: Option<u64>,
    texture_layout: Owned<vk::DescriptorSetLayout>,
    sampler: Sampler,
    device: Device,
}

fn mode(format: Format) -> RenderMode {
    RenderMode::DynamicRendering(DynamicRendering {
        color_attachment_format: format.0,
        depth_attachment_format: None,
        stencil_attachment_format: None,
    })
}

impl UiPainter {
    /// The textures that stand for the pictures given to [`paint`](Self::paint).
    pub const PICTURES: [TextureId; 2] = [TextureId::User(u64::MAX), TextureId::User(u64::MAX - 1)];

    /// Creates a painter for sRGB targets.
    pub fn new(device: &Device) -> Result<Self> {
        let options = egui_ash_renderer::Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            srgb_framebuffer: true,
            ..Default::default()
        };
        let renderer = Renderer::with_gpu_allocator(
            Arc::clone(&device.0.allocator),
            device.raw().clone(),
            mode(Format::SRGB),
            options,
        );
        let layout = egui_ash_renderer::vulkan::create_vulkan_descriptor_set_layout(device.raw())
            .map_err(unsupported)?;
        Ok(Self {
            texture_layout: Owned::new(device, layout, ash::Device::destroy_descriptor_set_layout),
            renderer: renderer.map_err(unsupported)?,
            format: Format::SRGB,
            textures: HashMap::new(),
            changes: TexturesDelta::default(),
            last_frame: None,
            sampler: Sampler::new(device, SamplerInfo::default())?,
            device: device.clone(),
        })
    }

    /// Takes egui's changes to its textures. Call it once for each of egui's passes.
    pub fn update_textures(&mut self, delta: TexturesDelta) {
        self.changes.append(delta);
    }

    fn upload(&mut self, frame: &mut Frame, id: TextureId, change: &ImageDelta) -> Result<()> {
        let ImageData::Color(pixels) = &change.image;
        let [corner, size] =
            [change.pos.unwrap_or_default(), pixels.size].map(|pair| pair.map(|it| it as u32));
        if change.is_whole() {
            let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
            let name = "an image of the interface";
            self.textures
                .insert(id, Image::new(&self.device, name, size, Format::SRGB, usage, 1, 1)?);
        }
        let rgba = Vec::from_iter(pixels.pixels.iter().flat_map(|pixel| pixel.to_array()));
        self.textures
            .get(&id)
            .map_or(Ok(()), |image| frame.write_pixels(image, corner, size, &rgba))
    }

    fn describe(&self, encoder: &mut Encoder, image: &Image) -> Result<vk::DescriptorSet> {
        let set = encoder.descriptors.allocate(encoder.device, self.texture_layout.raw)?;
        let info = [encoder.binder().sampled(image)?.sampler(self.sampler.0.raw)];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
        self.device.0.counters.borrow_mut().descriptor_sets += 1;
        // SAFETY: The set is new, and its layout is one combined image sampler.
        unsafe { self.device.raw().update_descriptor_sets(&[write.image_info(&info)], &[]) };
        Ok(set)
    }

    /// Leaves out the shapes whose texture is missing.
    fn draw(
        &mut self,
        encoder: &mut Encoder,
        (extent, pixels_per_point): (vk::Extent2D, f32),
        pictures: [Option<&Image>; 2],
        shapes: Vec<ClippedPrimitive>,
    ) -> Result<()> {
        let (mut lent, mut drawable) = (HashMap::new(), Vec::new());
        for mut shape in shapes {
            let Primitive::Mesh(mesh) = &mut shape.primitive else { continue };
            let id = mesh.texture_id;
            let place = Self::PICTURES.iter().position(|it| *it == id);
            let image = place.map_or(self.textures.get(&id), |place| pictures[place]);
            let Some(image) = image else { continue };
            mesh.texture_id = match lent.entry(id) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let set = self.describe(encoder, image)?;
                    *new.insert(self.renderer.add_user_texture(set))
                }
            };
            drawable.push(shape);
        }
        let drawn = self.renderer.cmd_draw(encoder.commands, extent, pixels_per_point, &drawable);
        for id in lent.into_values() {
            self.renderer.remove_user_texture(id);
        }
        drawn.map_err(unsupported)
    }

    /// Records a pass that draws the interface, at most once a frame.
    pub fn paint(
        &mut self,
        frame: &mut Frame,
        target: Attachment,
        pictures: [Option<&Image>; 2],
        pixels_per_point: f32,
        shapes: Vec<ClippedPrimitive>,
    ) -> Result<()> {
        let image = target.image();
        // The renderer takes turns between two vertex buffers, one for each frame in flight.
        if self.last_frame.replace(self.device.0.submitted.get()) == self.last_frame {
            return Err(unsupported("the interface can be painted only once a frame"));
        }
        if std::mem::replace(&mut self.format, image.format()) != self.format {
            self.device.wait_idle()?;
            self.renderer.set_render_mode(mode(self.format)).map_err(unsupported)?;
        }
        for (id, changes) in std::mem::take(&mut self.changes.set) {
            changes.iter().try_for_each(|change| self.upload(frame, id, change))?;
        }
        let reads = Vec::from_iter(pictures.into_iter().flatten());
        let pass = Pass { name: "interface", writes: &[target], reads: &reads };
        frame.pass(&pass, |encoder| {
            self.draw(encoder, (image.extent(), pixels_per_point), pictures, shapes)
        })?;
        for id in self.changes.free.drain() {
            self.textures.remove(&id);
        }
        Ok(())
    }
}

impl Drop for UiPainter {
    fn drop(&mut self) {
        self.changes.clear();
        // The renderer destroys its objects at once. A device that fails here is not running anything.
        self.device.wait_idle().ok();
    }
}
