//! Drawing to a window, through whatever happens to it.

mod swapchain;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::{
    Device, Error, Frame, Gpu, Image, Options, Result, adapter, barrier::Usage, error::unsupported,
    instance::Instance,
};
use swapchain::Swapchain;

trait Window: HasDisplayHandle + HasWindowHandle {}

impl<T: HasDisplayHandle + HasWindowHandle> Window for T {}

/// A Vulkan surface, which keeps its window alive.
struct RawSurface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _owners: (Rc<Instance>, Rc<dyn Window>),
}

impl RawSurface {
    fn new(instance: &Rc<Instance>, window: &Rc<dyn Window>) -> Result<Self> {
        let (display, handle) = (
            window.display_handle().map_err(unsupported)?,
            window.window_handle().map_err(unsupported)?,
        );
        // SAFETY: The instance has this display's extensions, and both it and the window are kept.
        let raw = unsafe {
            ash_window::create_surface(
                &instance.entry,
                &instance.raw,
                display.as_raw(),
                handle.as_raw(),
                None,
            )
        }?;
        Ok(Self {
            raw,
            functions: khr::surface::Instance::new(&instance.entry, &instance.raw),
            _owners: (instance.clone(), window.clone()),
        })
    }
}

impl Drop for RawSurface {
    fn drop(&mut self) {
        // SAFETY: A swapchain holds its surface, so none is left.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

/// A window to draw to. It recreates its swapchain and its surface whenever they stop fitting.
pub struct Surface {
    swapchain: Option<Swapchain>,
    raw: Option<Rc<RawSurface>>,
    window: Rc<dyn Window>,
    /// Results that stand in for the driver's, at the next acquisition and the next presentation.
    #[cfg(test)]
    faults: [Option<vk::Result>; 2],
}

impl Surface {
    /// Opens a GPU that can draw to a window.
    pub fn open<W: HasDisplayHandle + HasWindowHandle + 'static>(
        window: Rc<W>,
        options: &Options,
    ) -> Result<(Gpu, Self)> {
        let window: Rc<dyn Window> = window;
        let extensions = ash_window::enumerate_required_extensions(
            window.display_handle().map_err(unsupported)?.as_raw(),
        )?;
        let instance = Rc::new(Instance::new(options, extensions)?);
        let raw = RawSurface::new(&instance, &window)?;
        // SAFETY: The adapter, its queue family and the surface all belong to this instance.
        let presents = |adapter, family| unsafe { raw.functions.get_physical_device_surface_support(adapter, family, raw.raw) } == Ok(true);
        let adapter =
            adapter::choose(&adapter::usable(&instance, presents)?, options.adapter.as_deref())?;
        let gpu =
            Gpu::on(Device::new(instance, adapter, &[khr::swapchain::NAME.as_ptr()], options)?)?;
        let surface = Self {
            swapchain: None,
            raw: Some(Rc::new(raw)),
            window,
            #[cfg(test)]
            faults: [None; 2],
        };
        Ok((gpu, surface))
    }

    /// Records a frame with the window's next image, and shows it. `size` is the window's, in pixels.
    ///
    /// Returns false if nothing was shown, because the window has no area or has just changed.
    /// Calling again later is all that is needed.
    pub fn show(
        &mut self,
        gpu: &mut Gpu,
        size: [u32; 2],
        record: impl FnOnce(&mut Frame, &Image) -> Result<()>,
    ) -> Result<bool> {
        if size.contains(&0) {
            return Ok(false);
        }
        match self.try_show(gpu, size, record) {
            Err(Error::Vulkan(vk::Result::ERROR_OUT_OF_DATE_KHR)) => self.swapchain = None,
            Err(Error::Vulkan(vk::Result::ERROR_SURFACE_LOST_KHR)) => {
                (self.swapchain, self.raw) = (None, None)
            }
            other => return other,
        }
        Ok(false)
    }

    fn try_show(
        &mut self,
        gpu: &mut Gpu,
        size: [u32; 2],
        record: impl FnOnce(&mut Frame, &Image) -> Result<()>,
    ) -> Result<bool> {
        let raw = match &self.raw {
            Some(raw) => raw,
            None => {
                self.raw.insert(Rc::new(RawSurface::new(&gpu.device().0.instance, &self.window)?))
            }
        };
        // A window can have only one swapchain, so the old one goes first.
        self.swapchain.take_if(|swapchain| swapchain.asked_size != size || swapchain.is_suboptimal);
        if self.swapchain.is_none() {
            self.swapchain = Swapchain::new(gpu.device(), raw, size)?;
        }
        let Some(swapchain) = &mut self.swapchain else {
            return Ok(false);
        };

        let mut frame = gpu.begin_frame()?;
        #[cfg(test)]
        self.faults[0].take().map_or(Ok(()), Err)?;
        let index = swapchain.acquire(&mut frame)?;
        let image = swapchain.image(index);
        // An acquired image has to be presented, even if drawing to it fails.
        let recorded = record(&mut frame, image);
        frame.prepare([(image, 0, Usage::Presented)]);
        let submitted = frame.submit();
        if !matches!(submitted, Err(Error::Vulkan(_))) {
            swapchain.present(index)?;
        }
        #[cfg(test)]
        self.faults[1].take().map_or(Ok(()), Err)?;
        recorded.and(submitted).map(|()| true)
    }
}
