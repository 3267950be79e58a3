//! egui-ash-renderer takes raw handles and destroys things at once. This makes it safe to use.

use std::{collections::HashMap, sync::Arc};

use ash::vk;
use egui::{
    ClippedPrimitive, ColorImage, ImageData, TextureId, TexturesDelta,
    epaint::{ImageDelta, Primitive},
};
use egui_ash_renderer::{DynamicRendering, RenderMode, Renderer, allocator::GpuAllocator};

use crate::{
    Attachment, Device, Format, Frame, Image, Pass, Result, Sampler, SamplerInfo,
    device::Owned,
    error::unsupported,
    frame::{FRAMES_IN_FLIGHT, command_pool},
};

/// Draws egui's output.
pub struct UiPainter {
    // Declared before the device, which it needs while it drops.
    renderer: Renderer<GpuAllocator>,
    format: Format,
    textures: HashMap<TextureId, ColorImage>,
    /// Textures that egui let go of in the last frame, which that frame still drew with.
    freed: Vec<TextureId>,
    last_frame: Option<u64>,
    picture_layout: Owned<vk::DescriptorSetLayout>,
    sampler: Sampler,
    pool: Owned<vk::CommandPool>,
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
    /// The texture that stands for the picture given to [`paint`](Self::paint).
    pub const PICTURE: TextureId = TextureId::User(u64::MAX);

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
            picture_layout: Owned::new(device, layout, ash::Device::destroy_descriptor_set_layout),
            renderer: renderer.map_err(unsupported)?,
            format: Format::SRGB,
            textures: HashMap::new(),
            freed: Vec::new(),
            last_frame: None,
            sampler: Sampler::new(device, SamplerInfo::default())?,
            pool: command_pool(device)?,
            device: device.clone(),
        })
    }

    /// Applies egui's changes to its textures. Call it once for each of egui's passes, between frames.
    pub fn update_textures(&mut self, mut delta: TexturesDelta) -> Result<()> {
        let (set, freed) = (
            std::mem::take(&mut delta.set),
            std::mem::replace(&mut self.freed, delta.free.drain().collect()),
        );
        if set.is_empty() && freed.is_empty() {
            return Ok(());
        }
        self.device.wait_idle()?;
        for id in freed {
            self.textures.remove(&id);
            self.renderer.free_texture(id).map_err(unsupported)?;
        }
        for (id, changes) in set {
            // The renderer's partial update starts from an undefined layout, which lets a driver
            // discard the rest of the texture. So patches are applied here, and all of it is sent.
            let whole = self.textures.entry(id).or_default();
            changes.iter().for_each(|change| patch(whole, change));
            let all = ImageDelta::full(whole.clone(), Default::default());
            self.renderer
                .set_texture(self.device.0.queue, self.pool.raw, id, &all)
                .map_err(unsupported)?;
        }
        Ok(())
    }

    /// Records a pass that draws the interface, at most once a frame.
    pub fn paint(
        &mut self,
        frame: &mut Frame,
        target: Attachment,
        picture: Option<&Image>,
        pixels_per_point: f32,
        mut shapes: Vec<ClippedPrimitive>,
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
        frame.pass(
            &Pass { name: "interface", writes: &[target], reads: picture.as_slice() },
            |encoder| {
                let mut picture_id = None;
                if let Some(picture) = picture {
                    let set =
                        encoder.descriptors.allocate(encoder.device, self.picture_layout.raw)?;
                    let info = [encoder.sampled(picture)?.sampler(self.sampler.0.raw)];
                    let write = vk::WriteDescriptorSet::default()
                        .dst_set(set)
                        .descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
                    // SAFETY: The set is new, and its layout is one combined image sampler.
                    unsafe {
                        encoder.device.raw().update_descriptor_sets(&[write.image_info(&info)], &[])
                    };
                    picture_id = Some(self.renderer.add_user_texture(set));
                }
                shapes.retain_mut(|shape| match &mut shape.primitive {
                    Primitive::Mesh(mesh) if mesh.texture_id == Self::PICTURE => {
                        picture_id.map(|id| mesh.texture_id = id).is_some()
                    }
                    _ => true,
                });
                let drawn = self.renderer.cmd_draw(
                    encoder.commands,
                    image.extent(),
                    pixels_per_point,
                    &shapes,
                );
                picture_id.into_iter().for_each(|id| self.renderer.remove_user_texture(id));
                drawn.map_err(unsupported)
            },
        )
    }
}

fn patch(whole: &mut ColorImage, change: &ImageDelta) {
    let ImageData::Color(part) = &change.image;
    let Some([left, top]) = change.pos else {
        return whole.clone_from(part);
    };
    let width = whole.width();
    for (row, pixels) in part.pixels.chunks(part.width().max(1)).enumerate() {
        whole.pixels[(top + row) * width + left..][..pixels.len()].copy_from_slice(pixels);
    }
}

impl Drop for UiPainter {
    fn drop(&mut self) {
        // The renderer destroys its objects at once. A device that fails here is not running anything.
        self.device.wait_idle().ok();
    }
}
