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
    if ![Format::SRGB, Format::LINEAR].contains(&image.format()) || image.samples() != 1 {
        return Err(unsupported("only images of four bytes a pixel can be copied"));
    }
    Ok(image.size().iter().map(|&side| side as usize).product::<usize>() * 4)
}

fn whole(image: &Image) -> [vk::BufferImageCopy; 1] {
    [vk::BufferImageCopy::default()
        .image_subresource(image.layers(0))
        .image_extent(image.extent().into())]
}

impl Frame<'_> {
    fn stage(&self, bytes: &[u8]) -> Result<Buffer> {
        let mut staging =
            Buffer::new(self.device(), "staging", bytes.len(), MemoryLocation::CpuToGpu)?;
        staging.fill(bytes)?;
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
        self.publish_copies(Reader::Draws);
        Ok(buffer)
    }

    /// Creates a texture that never changes, with all of its mipmaps. This frame can already use it.
    pub fn upload_texture(
        &mut self,
        name: &str,
        size: [u32; 2],
        format: Format,
        rgba: &[u8],
    ) -> Result<Image> {
        let levels = size[0].max(size[1]).max(1).ilog2() + 1;
        let image = Image::new(
            self.device(),
            name,
            size,
            format,
            Flags::SAMPLED | Flags::TRANSFER_SRC | Flags::TRANSFER_DST,
            levels,
            1,
        )?;
        if rgba.len() != bytes_in(&image)? {
            return Err(unsupported(format!("{name} has the wrong number of bytes for its size")));
        }
        let (staging, device) = (self.stage(rgba)?, self.device().raw());
        let (source, target) = (Usage::CopySource.layout(), Usage::CopyTarget.layout());
        self.prepare([(&image, 0, Usage::CopyTarget)]);
        // SAFETY: The buffer holds every pixel, and the level is ready to be copied to.
        unsafe {
            device.cmd_copy_buffer_to_image(
                self.commands(),
                staging.raw,
                image.raw,
                target,
                &whole(&image),
            )
        };

        let corners = |level: u32| {
            let [x, y] = size.map(|side| (side >> level).max(1) as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        for level in 1..levels {
            self.prepare([
                (&image, level - 1, Usage::CopySource),
                (&image, level, Usage::CopyTarget),
            ]);
            let from = vk::ImageBlit::default()
                .src_subresource(image.layers(level - 1))
                .src_offsets(corners(level - 1));
            let halve = [from.dst_subresource(image.layers(level)).dst_offsets(corners(level))];
            // SAFETY: The two levels are distinct and ready, and both formats can be blitted with filtering.
            unsafe {
                device.cmd_blit_image(
                    self.commands(),
                    image.raw,
                    source,
                    image.raw,
                    target,
                    &halve,
                    vk::Filter::LINEAR,
                )
            };
        }
        self.prepare((0..levels).map(|level| (&image, level, Usage::Sampled)));
        Ok(image)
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
                &whole(image),
            )
        };
        self.publish_copies(Reader::Host);
        self.submit()?;
        device.wait_idle()?;
        Ok(buffer.mapped()?[..length].to_vec())
    }
}
