//! Copies to, from and within the GPU's memory.

use ash::vk::{self, ImageUsageFlags as Flags};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use crate::{
    Buffer, Format, Frame, Image, Result,
    barrier::{Reader, Usage},
    error::unsupported,
};

fn bytes_in(image: &Image) -> Result<usize> {
    let each = match (image.format(), image.samples()) {
        (Format::SRGB | Format::LINEAR, 1) => 4,
        (Format::HDR, 1) => 8,
        _ => {
            return Err(unsupported(
                "only plain colour images of one sample a pixel can be copied",
            ));
        }
    };
    Ok(image.size().iter().map(|&side| side as usize).product::<usize>()
        * each
        * image.layer_count.unwrap_or(1) as usize)
}

fn whole(image: &Image, level: u32) -> [vk::BufferImageCopy; 1] {
    let [width, height] = image.size_at(level);
    [vk::BufferImageCopy::default()
        .image_subresource(image.layers(level))
        .image_extent(vk::Extent3D { width, height, depth: 1 })]
}

impl Frame<'_> {
    fn stage(&self, bytes: &[u8]) -> Result<Buffer> {
        let mut staging =
            Buffer::new(self.device(), "staging", bytes.len(), MemoryLocation::CpuToGpu)?;
        staging.claim(bytes.len())?.copy_from_slice(bytes);
        Ok(staging)
    }

    /// Creates a buffer that never changes. This frame can already use it.
    pub fn upload_buffer<T: Pod>(&mut self, name: &str, data: &[T]) -> Result<Buffer> {
        let staging = self.stage(bytemuck::cast_slice(data))?;
        let buffer = Buffer::new(self.device(), name, staging.length, MemoryLocation::GpuOnly)?;
        let all = [vk::BufferCopy::default().size(staging.length as u64)];
        // SAFETY: Both buffers hold this many bytes, and neither is in use elsewhere.
        unsafe {
            self.device().raw().cmd_copy_buffer(self.commands(), staging.raw, buffer.raw, &all)
        };
        self.publish_copies(Reader::Shaders);
        Ok(buffer)
    }

    /// `bytes` must hold the whole level.
    fn fill_level(&mut self, image: &Image, level: u32, bytes: &[u8]) -> Result<()> {
        let (staging, layout) = (self.stage(bytes)?, Usage::CopyTarget.layout());
        self.prepare([(image, level, Usage::CopyTarget)]);
        let (device, all) = (self.device().raw(), whole(image, level));
        // SAFETY: The buffer holds every pixel, and the level is ready to be copied to.
        unsafe {
            device.cmd_copy_buffer_to_image(self.commands(), staging.raw, image.raw, layout, &all)
        };
        Ok(())
    }

    /// Scales one level into another. Both must have one sample, and a format that is neither depth nor blocks.
    fn blit(&mut self, (source, from): (&Image, u32), (target, to): (&Image, u32)) {
        self.prepare([(source, from, Usage::CopySource), (target, to, Usage::CopyTarget)]);
        let corners = |image: &Image, level| {
            let [x, y] = image.size_at(level).map(|side| side as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        let all = vk::ImageBlit::default()
            .src_subresource(source.layers(from))
            .src_offsets(corners(source, from))
            .dst_subresource(target.layers(to))
            .dst_offsets(corners(target, to));
        // SAFETY: The two levels are distinct and ready, and such formats can be blitted with filtering.
        unsafe {
            self.device().raw().cmd_blit_image(
                self.commands(),
                source.raw,
                Usage::CopySource.layout(),
                target.raw,
                Usage::CopyTarget.layout(),
                &[all],
                vk::Filter::LINEAR,
            )
        };
    }

    fn make_mipmaps(&mut self, image: &Image) {
        let levels = image.usages.len() as u32;
        (1..levels).for_each(|level| self.blit((image, level - 1), (image, level)));
        self.prepare((0..levels).map(|level| (image, level, Usage::Sampled)));
    }

    /// Creates a texture that never changes, with all of its mipmaps. This frame can already use it.
    pub fn upload_texture(
        &mut self,
        name: &str,
        size: [u32; 2],
        format: Format,
        rgba: &[u8],
    ) -> Result<Image> {
        self.fill_texture(name, Image::mipmapped(self.device(), name, size, format)?, rgba)
    }

    /// The same for an array of pictures, whose pixels follow each other.
    pub fn upload_layers(
        &mut self,
        name: &str,
        size: [u32; 2],
        format: Format,
        layers: &[Vec<u8>],
    ) -> Result<Image> {
        let image =
            Image::mipmapped_layers(self.device(), name, size, format, Some(layers.len() as u32))?;
        self.fill_texture(name, image, &layers.concat())
    }

    fn fill_texture(&mut self, name: &str, image: Image, rgba: &[u8]) -> Result<Image> {
        if rgba.len() != bytes_in(&image)? {
            return Err(unsupported(format!("{name} has the wrong number of bytes for its size")));
        }
        self.fill_level(&image, 0, rgba)?;
        self.make_mipmaps(&image);
        self.stamp("uploads");
        Ok(image)
    }

    /// Replaces a rectangle of an image of one level and four bytes a pixel, which can then be sampled.
    pub(crate) fn write_pixels(
        &mut self,
        image: &Image,
        corner: [u32; 2],
        size: [u32; 2],
        rgba: &[u8],
    ) -> Result<()> {
        let fits = |axis: usize| size[axis] > 0 && corner[axis] + size[axis] <= image.size()[axis];
        if !fits(0) || !fits(1) || rgba.len() != 4 * size[0] as usize * size[1] as usize {
            return Err(unsupported("some pixels do not fit their texture"));
        }
        let (staging, layout) = (self.stage(rgba)?, Usage::CopyTarget.layout());
        let part = [vk::BufferImageCopy::default()
            .image_subresource(image.layers(0))
            .image_offset(vk::Offset3D { x: corner[0] as i32, y: corner[1] as i32, z: 0 })
            .image_extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })];
        self.prepare([(image, 0, Usage::CopyTarget)]);
        let device = self.device().raw();
        // SAFETY: The rectangle is within the image, which is ready, and the buffer holds all of it.
        unsafe {
            device.cmd_copy_buffer_to_image(self.commands(), staging.raw, image.raw, layout, &part)
        };
        self.prepare([(image, 0, Usage::Sampled)]);
        Ok(())
    }

    /// As [`upload_texture`](Self::upload_texture), from the BC7 blocks of each level. They stay compressed.
    pub fn upload_blocks(
        &mut self,
        name: &str,
        size: [u32; 2],
        is_srgb: bool,
        levels: &[Vec<u8>],
    ) -> Result<Image> {
        let fits = |(level, blocks): (u32, &Vec<u8>)| {
            let [across, down] = size.map(|side| (side >> level).max(1).div_ceil(4) as usize);
            size[0].max(size[1]) >> level > 0 && blocks.len() == across * down * 16
        };
        if !self.device().reads_blocks() || levels.is_empty() || !(0..).zip(levels).all(fits) {
            return Err(unsupported(format!("{name} has blocks that this GPU cannot read")));
        }
        let format = if is_srgb { vk::Format::BC7_SRGB_BLOCK } else { vk::Format::BC7_UNORM_BLOCK };
        let (usage, count) = (Flags::SAMPLED | Flags::TRANSFER_DST, levels.len() as u32);
        let image = Image::new(self.device(), name, size, Format(format), usage, count, 1)?;
        (0..).zip(levels).try_for_each(|(level, blocks)| self.fill_level(&image, level, blocks))?;
        self.prepare((0..count).map(|level| (&image, level, Usage::Sampled)));
        Ok(image)
    }

    /// Scales a colour target into a [mipmapped](Image::mipmapped) image, and into all of its levels.
    pub fn copy_with_mipmaps(&mut self, name: &str, source: &Image, target: &Image) -> Result<()> {
        bytes_in(source).and(bytes_in(target))?;
        if !source.is_target || target.is_target {
            return Err(unsupported(format!("the images of the {name} pass do not go together")));
        }
        self.blit((source, 0), (target, 0));
        self.make_mipmaps(target);
        self.stamp(name);
        Ok(())
    }

    /// Averages the samples of a multisampled colour target into a plain one of the same size and format.
    pub fn resolve(&mut self, source: &Image, target: &Image) -> Result<()> {
        let alike = (source.size(), source.format()) == (target.size(), target.format());
        if !alike
            || source.samples() == 1
            || target.samples() != 1
            || source.format() == Format::DEPTH
        {
            return Err(unsupported("these images cannot be resolved one into the other"));
        }
        self.prepare([(source, 0, Usage::CopySource), (target, 0, Usage::CopyTarget)]);
        let all = vk::ImageResolve::default()
            .src_subresource(source.layers(0))
            .dst_subresource(target.layers(0));
        let (from, to) = (Usage::CopySource.layout(), Usage::CopyTarget.layout());
        // SAFETY: The images were checked to match, and are ready.
        unsafe {
            self.device().raw().cmd_resolve_image(
                self.commands(),
                source.raw,
                from,
                target.raw,
                to,
                &[all.extent(source.extent().into())],
            )
        };
        Ok(())
    }

    /// Submits the frame, waits for it, and returns an image's pixels as RGBA, top row first.
    pub fn submit_and_read(mut self, image: &Image) -> Result<Vec<u8>> {
        let (device, length) = (self.device(), bytes_in(image)?);
        let mut buffer = Buffer::new(device, "read-back", length, MemoryLocation::GpuToCpu)?;
        self.prepare([(image, 0, Usage::CopySource)]);
        // SAFETY: The buffer has room for every pixel, and the image is ready to be copied from.
        unsafe {
            device.raw().cmd_copy_image_to_buffer(
                self.commands(),
                image.raw,
                Usage::CopySource.layout(),
                buffer.raw,
                &whole(image, 0),
            )
        };
        self.publish_copies(Reader::Host);
        self.submit()?;
        device.wait_idle()?;
        Ok(buffer.mapped()?[..length].to_vec())
    }
}
