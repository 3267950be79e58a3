use std::rc::Rc;

use ash::{khr, vk};

use super::{Presentation, RawSurface};
use crate::{
    Device, Format, Frame, Image, Result,
    barrier::Usage,
    device::Owned,
    error::unsupported,
    frame::{FRAMES_IN_FLIGHT, fence, semaphore},
};

pub(super) struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    /// Each with the semaphore that its presentation waits for. One for each frame in flight would
    /// not do: only acquiring an image again shows that its last presentation is over.
    images: Vec<(Image, Owned<vk::Semaphore>)>,
    acquired: Owned<vk::Fence>,
    pub(super) asked: ([u32; 2], Presentation),
    /// Whether it no longer fits its window.
    pub(super) is_stale: bool,
    presented: usize,
    /// Whether its images are known to be out of use.
    is_finished: bool,
    device: Device,
    _surface: Rc<RawSurface>,
}

/// Every driver has the last, which waits for the display.
fn present_mode(offered: &[vk::PresentModeKHR], presentation: Presentation) -> vk::PresentModeKHR {
    let wanted = [
        (vk::PresentModeKHR::IMMEDIATE, !presentation.vsync),
        (vk::PresentModeKHR::MAILBOX, !presentation.vsync || presentation.is_paced),
    ];
    let fitting = wanted.into_iter().find(|(mode, is_wanted)| *is_wanted && offered.contains(mode));
    fitting.map_or(vk::PresentModeKHR::FIFO, |(mode, _)| mode)
}

impl Swapchain {
    /// None if the window has no area. Otherwise the `old` one is retired, even by a failure.
    pub(super) fn new(
        device: &Device,
        surface: &Rc<RawSurface>,
        (size, presentation): ([u32; 2], Presentation),
        old: Option<&Self>,
    ) -> Result<Option<Self>> {
        let adapter = device.0.adapter.raw;
        // SAFETY: The adapter and the surface belong to one instance.
        let (limits, formats, modes) = unsafe {
            (
                surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw)?,
                surface.functions.get_physical_device_surface_formats(adapter, surface.raw)?,
                surface
                    .functions
                    .get_physical_device_surface_present_modes(adapter, surface.raw)?,
            )
        };
        let (least, most) = (limits.min_image_extent, limits.max_image_extent);
        let extent = match limits.current_extent {
            // The window takes its size from the swapchain.
            vk::Extent2D { width: u32::MAX, .. } => vk::Extent2D {
                width: size[0].max(least.width).min(most.width),
                height: size[1].max(least.height).min(most.height),
            },
            fixed => fixed,
        };
        if extent.width.min(extent.height) == 0 {
            return Ok(None);
        }
        let is_srgb = |it: &&vk::SurfaceFormatKHR| {
            [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB].contains(&it.format)
                && it.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
        };
        let format = formats
            .iter()
            .find(is_srgb)
            .ok_or_else(|| unsupported("the window offers no sRGB format"))?;
        let most_images =
            if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // Each image in the queue is another refresh between input and picture.
        let spare_images = u32::from(!presentation.low_latency);
        // The lowest bit, which is opaque wherever that is offered.
        let alphas = limits.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((limits.min_image_count + spare_images).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(present_mode(&modes, presentation))
            .old_swapchain(old.map(|old| old.raw).unwrap_or_default())
            .clipped(true);
        let acquired = fence(device)?;
        let functions = khr::swapchain::Device::new(&device.0.instance.raw, device.raw());
        // SAFETY: Every setting is one that the surface reported, and any other swapchain of it is retired.
        let raw = unsafe { functions.create_swapchain(&info, None) }?;
        let (images, device, _surface) = (Vec::new(), device.clone(), surface.clone());
        let mut swapchain = Self {
            raw,
            functions,
            images,
            acquired,
            asked: (size, presentation),
            is_stale: false,
            presented: 0,
            is_finished: false,
            device,
            _surface,
        };
        // SAFETY: The swapchain was just created.
        for image in unsafe { swapchain.functions.get_swapchain_images(raw) }? {
            let image = Image::borrowed(
                &swapchain.device,
                image,
                [extent.width, extent.height],
                Format(format.format),
            );
            swapchain.images.push((image.with_view()?, semaphore(&swapchain.device)?));
        }
        Ok(Some(swapchain))
    }

    /// Takes the next image, and makes the frame wait for it. If it `will_wait`, the caller must then
    /// call [`wait_for_image`](Self::wait_for_image).
    pub(super) fn acquire(&mut self, frame: &mut Frame, will_wait: bool) -> Result<u32> {
        // SAFETY: The last frame to wait for this semaphore has finished, the fence has been reset
        // since its last use, and no image is held.
        let (index, suboptimal) = unsafe {
            self.functions.acquire_next_image(
                self.raw,
                u64::MAX,
                frame.slot.acquired.raw,
                if will_wait { self.acquired.raw } else { vk::Fence::null() },
            )
        }?;
        self.is_stale |= suboptimal;
        self.image(index).usages[0].set(Usage::Acquired);
        frame.signal = Some(self.images[index as usize].1.raw);
        Ok(index)
    }

    pub(super) fn wait_for_image(&self) -> Result<()> {
        // SAFETY: An acquisition signals the fence, and it is reset only once that has happened.
        unsafe {
            self.device.raw().wait_for_fences(&[self.acquired.raw], true, u64::MAX)?;
            Ok(self.device.raw().reset_fences(&[self.acquired.raw])?)
        }
    }

    pub(super) fn image(&self, index: u32) -> &Image {
        &self.images[index as usize].0
    }

    pub(super) fn present(&mut self, index: u32) -> Result<()> {
        let (wait, swapchains, indices) =
            ([self.images[index as usize].1.raw], [self.raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&wait)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: The image was acquired, and a submitted frame readies it and signals the semaphore.
        self.is_stale |= unsafe { self.functions.queue_present(self.device.0.queue, &info) }?;
        self.presented += 1;
        Ok(())
    }

    /// Destroys those before it, once they are out of use. Vulkan has no fence for a presentation, but
    /// by this count an image has come back and been drawn to again, so all earlier ones are over.
    pub(super) fn release(&self, retired: &mut Vec<Self>) {
        if self.presented > self.images.len() + FRAMES_IN_FLIGHT {
            for old in retired.iter_mut() {
                old.is_finished = true;
            }
            retired.clear();
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        if !self.is_finished {
            self.device.wait_idle().ok();
        }
        // SAFETY: Nothing uses the images any more. Their views may go later.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}

#[cfg(test)]
mod tests {
    use vk::PresentModeKHR as Mode;

    use super::*;

    #[test]
    fn without_vsync_the_least_waiting_mode_is_taken() {
        let all = [Mode::FIFO, Mode::MAILBOX, Mode::IMMEDIATE];
        let unsynced = Presentation { vsync: false, ..Presentation::default() };
        assert_eq!(present_mode(&all, Presentation::default()), Mode::FIFO);
        let paced = Presentation { is_paced: true, ..Presentation::default() };
        assert_eq!(present_mode(&all, paced), Mode::MAILBOX);
        for count in 1..=3 {
            assert_eq!(present_mode(&all[..count], unsynced), all[count - 1]);
        }
    }
}
