use std::{collections::HashMap, rc::Rc};

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use crate::{
    Buffer, Device, Options, Result, adapter, barrier::Usage, descriptors::DescriptorArena,
    device::Owned, error::unsupported, instance::Instance,
};

pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

/// A device, and the frames in flight on it.
pub struct Gpu {
    slots: Vec<Slot>,
    pass_times: Vec<(String, f32)>,
    device: Device,
}

/// What one frame in flight has to itself.
pub(crate) struct Slot {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    finished: Owned<vk::Fence>,
    pub(crate) acquired: Owned<vk::Semaphore>,
    pub(crate) descriptors: DescriptorArena,
    pub(crate) timers: crate::timers::Timers,
    streams: HashMap<&'static str, Rc<Buffer>>,
    /// The number of the frame that is in flight here, if any.
    in_flight: Option<u64>,
}

pub(crate) fn semaphore(device: &Device) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: The default is a plain binary semaphore.
    let raw = unsafe { device.raw().create_semaphore(&Default::default(), None) }?;
    Ok(Owned::new(device, raw, ash::Device::destroy_semaphore))
}

pub(crate) fn fence(device: &Device) -> Result<Owned<vk::Fence>> {
    // SAFETY: The default is a fence that has not signalled.
    let raw = unsafe { device.raw().create_fence(&Default::default(), None) }?;
    Ok(Owned::new(device, raw, ash::Device::destroy_fence))
}

fn command_pool(device: &Device) -> Result<Owned<vk::CommandPool>> {
    let info =
        vk::CommandPoolCreateInfo::default().queue_family_index(device.0.adapter.queue_family);
    // SAFETY: The device has a queue of this family.
    let raw = unsafe { device.raw().create_command_pool(&info, None) }?;
    Ok(Owned::new(device, raw, ash::Device::destroy_command_pool))
}

impl Slot {
    fn new(device: &Device) -> Result<Self> {
        let pool = command_pool(device)?;
        let one =
            vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        // SAFETY: The pool is alive, and frees the buffer when it goes.
        let commands = unsafe { device.raw().allocate_command_buffers(&one) }?[0];
        let finished = fence(device)?;
        let (descriptors, timers, streams) = Default::default();
        Ok(Self {
            pool,
            commands,
            finished,
            acquired: semaphore(device)?,
            descriptors,
            timers,
            streams,
            in_flight: None,
        })
    }
}

impl Gpu {
    /// Opens a GPU for drawing to images. It needs no display.
    pub fn headless(options: &Options) -> Result<Self> {
        let instance = Rc::new(Instance::new(options, &[])?);
        let adapter =
            adapter::choose(&adapter::all(&instance, |_, _| true)?, options.adapter.as_deref())?;
        Self::on(Device::new(instance, adapter, &[], options)?)
    }

    pub(crate) fn on(device: Device) -> Result<Self> {
        Ok(Self {
            slots: (0..FRAMES_IN_FLIGHT).map(|_| Slot::new(&device)).collect::<Result<_>>()?,
            pass_times: Vec::new(),
            device,
        })
    }

    /// The device, for creating resources.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The milliseconds that each pass took, in the latest timed frame that is known to have finished.
    pub fn pass_times(&self) -> &[(String, f32)] {
        &self.pass_times
    }

    /// Waits until the frames that have been submitted are drawn, but not until they are shown.
    pub fn finish_frames(&self) -> Result<()> {
        for slot in self.slots.iter().filter(|slot| slot.in_flight.is_some()) {
            // SAFETY: The fence was submitted, and has not been reset.
            unsafe { self.device.raw().wait_for_fences(&[slot.finished.raw], true, u64::MAX) }?;
        }
        Ok(())
    }

    /// Starts recording a frame, first waiting for the one before the last to finish.
    pub fn begin_frame(&mut self) -> Result<Frame<'_>> {
        let (device, raw) = (&self.device, self.device.raw());
        let slot = &mut self.slots[device.0.submitted.get() as usize % FRAMES_IN_FLIGHT];
        if let Some(number) = slot.in_flight {
            // SAFETY: The fence was submitted, and is reset only once it has signalled.
            unsafe {
                raw.wait_for_fences(&[slot.finished.raw], true, u64::MAX)?;
                raw.reset_fences(&[slot.finished.raw])?;
            }
            slot.in_flight = None;
            device.0.collect(number);
            if let Some(times) = slot.timers.take(device)? {
                self.pass_times = times;
            }
        }
        slot.descriptors.reset(device)?;
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: Nothing from this slot is in flight.
        unsafe {
            raw.reset_command_pool(slot.pool.raw, Default::default())?;
            raw.begin_command_buffer(slot.commands, &once)?;
        }
        Ok(Frame { device, slot, signal: None, is_dry: false, submitted: false })
    }
}

/// A frame that is being recorded. Dropping it submits it too, since images already remember what
/// it does to them.
pub struct Frame<'a> {
    device: &'a Device,
    pub(crate) slot: &'a mut Slot,
    /// If it draws to a swapchain's image, the semaphore that presentation waits for.
    pub(crate) signal: Option<vk::Semaphore>,
    pub(crate) is_dry: bool,
    submitted: bool,
}

impl<'a> Frame<'a> {
    /// The device, for creating resources.
    pub fn device(&self) -> &'a Device {
        self.device
    }

    /// From now on it records the same commands, and they draw nothing. That times the engine's own part quickly on a slow driver.
    pub fn run_dry(&mut self) {
        self.is_dry = true;
    }

    pub(crate) fn commands(&self) -> vk::CommandBuffer {
        self.slot.commands
    }

    /// Puts data that changes every frame into a buffer of its own. Memory is reused by name.
    pub fn stream<T: Pod>(&mut self, name: &'static str, data: &[T]) -> Result<Rc<Buffer>> {
        self.stream_with(name, data.len(), |room| room.copy_from_slice(data))
    }

    /// The same for data that is made in place. `fill` should only write, since reading there is slow.
    pub fn stream_with<T: Pod>(
        &mut self,
        name: &'static str,
        count: usize,
        fill: impl FnOnce(&mut [T]),
    ) -> Result<Rc<Buffer>> {
        let length = count * size_of::<T>();
        let spare = self.slot.streams.remove(name).and_then(Rc::into_inner);
        let mut buffer = match spare.filter(|buffer| buffer.capacity >= length && buffer.is_idle())
        {
            Some(buffer) => buffer,
            None => Buffer::new(
                self.device,
                name,
                length.next_power_of_two(),
                MemoryLocation::CpuToGpu,
            )?,
        };
        fill(bytemuck::try_cast_slice_mut(buffer.claim(length)?).map_err(unsupported)?);
        let buffer = Rc::new(buffer);
        self.slot.streams.insert(name, buffer.clone());
        Ok(buffer)
    }

    /// Sends the frame to the GPU, without waiting for it.
    pub fn submit(mut self) -> Result<()> {
        self.send()
    }

    fn send(&mut self) -> Result<()> {
        self.submitted = true;
        let shared = &self.device.0;
        let at_output = |semaphore| {
            vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore)
                .stage_mask(Usage::Acquired.stage())
        };
        let (wait, signal) =
            (self.signal.map(|_| at_output(self.slot.acquired.raw)), self.signal.map(at_output));
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(self.slot.commands)];
        let submit = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&commands)
            .signal_semaphore_infos(signal.as_slice());
        // SAFETY: The commands are being recorded with no pass open, the fence is unsignalled, and
        // all that they use outlives them because destruction is deferred.
        unsafe {
            shared.raw.end_command_buffer(self.slot.commands)?;
            shared.raw.queue_submit2(shared.queue, &[submit], self.slot.finished.raw)?;
        }
        shared.submitted.set(shared.submitted.get() + 1);
        self.slot.in_flight = Some(shared.submitted.get());
        shared.instance.check()
    }
}

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        if !self.submitted {
            // Whoever dropped the frame early already has an error to report.
            self.send().ok();
        }
    }
}
