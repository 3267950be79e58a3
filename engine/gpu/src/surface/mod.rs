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

/// While a window's edge is dragged, no more old swapchains than this wait to be destroyed.
const MOST_RETIRED: usize = 8;

/// How frames reach the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presentation {
    /// Whether each waits for the display, so that none tears.
    pub vsync: bool,
    /// Whether the caller times its frames to the display itself, as it must on Wayland. Waiting there
    /// would last for as long as the window is hidden.
    pub is_paced: bool,
    /// Whether fewer are queued, which shows input sooner and may lower their rate.
    pub low_latency: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self { vsync: true, is_paced: false, low_latency: false }
    }
}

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
    /// It can be changed at any time.
    pub presentation: Presentation,
    /// Whether frames have their passes timed. The processor then waits for the window's next image,
    /// since that wait would otherwise count as the GPU's work.
    pub is_timed: bool,
    swapchain: Option<Swapchain>,
    retired: Vec<Swapchain>,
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
            adapter::choose(&adapter::all(&instance, presents)?, options.adapter.as_deref())?;
        let gpu =
            Gpu::on(Device::new(instance, adapter, &[khr::swapchain::NAME.as_ptr()], options)?)?;
        let surface = Self {
            presentation: Presentation::default(),
            is_timed: false,
            swapchain: None,
            retired: Vec::new(),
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
            Err(Error::Vulkan(vk::Result::ERROR_OUT_OF_DATE_KHR)) => {
                if let Some(swapchain) = &mut self.swapchain {
                    swapchain.is_stale = true;
                }
            }
            Err(Error::Vulkan(vk::Result::ERROR_SURFACE_LOST_KHR)) => {
                (self.swapchain, self.retired, self.raw) = (None, Vec::new(), None)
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
        let wanted = (size, self.presentation);
        if self.swapchain.as_ref().is_none_or(|it| it.asked != wanted || it.is_stale) {
            let new = Swapchain::new(gpu.device(), raw, wanted, self.swapchain.as_ref());
            let Some(new) = new.transpose() else { return Ok(false) };
            if self.retired.len() >= MOST_RETIRED {
                self.retired.clear();
            }
            self.retired.extend(self.swapchain.take());
            self.swapchain = Some(new?);
        }
        let Some(swapchain) = &mut self.swapchain else {
            return Ok(false);
        };

        let mut frame = gpu.begin_frame()?;
        #[cfg(test)]
        self.faults[0].take().map_or(Ok(()), Err)?;
        let index = swapchain.acquire(&mut frame, self.is_timed)?;
        let waited = if self.is_timed { swapchain.wait_for_image() } else { Ok(()) };
        let image = swapchain.image(index);
        // An acquired image has to be presented, even if drawing to it fails.
        let recorded = waited.and_then(|()| record(&mut frame, image));
        frame.prepare([(image, 0, Usage::Presented)]);
        let submitted = frame.submit();
        if !matches!(submitted, Err(Error::Vulkan(_))) {
            swapchain.present(index)?;
            swapchain.release(&mut self.retired);
            if self.presentation.low_latency {
                gpu.finish_frames()?;
            }
        }
        #[cfg(test)]
        self.faults[1].take().map_or(Ok(()), Err)?;
        recorded.and(submitted).map(|()| true)
    }
}
