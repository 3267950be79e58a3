use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    ffi::c_char,
    mem::ManuallyDrop,
    rc::Rc,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{khr::portability_subset, vk};
use gpu_allocator::{
    AllocationError, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

use crate::{
    Error, Options, Result,
    adapter::Adapter,
    instance::{Instance, has_extension},
    pipeline_cache::PipelineCache,
};

type Destroy = Box<dyn FnOnce(&Shared)>;

/// A handle for creating resources. The Vulkan device lives until the last of them is dropped.
#[derive(Clone)]
pub struct Device(pub(crate) Rc<Shared>);

/// How often a device has done the things that can hold up a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Those that it has begun to compile.
    pub pipelines: u64,
    /// Waits until it had no work left.
    pub idle_waits: u64,
    /// Those that have been written.
    pub descriptor_sets: u64,
}

pub(crate) struct Shared {
    pub(crate) raw: ash::Device,
    pub(crate) queue: vk::Queue,
    pub(crate) adapter: Adapter,
    /// In an `Arc<Mutex>` because the egui renderer shares it.
    pub(crate) allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    pub(crate) pipeline_cache: PipelineCache,
    pub(crate) counters: RefCell<Counters>,
    /// Each pipeline holds a clone until it has been compiled.
    pub(crate) compiling: Arc<()>,
    /// How many frames have been submitted.
    pub(crate) submitted: Cell<u64>,
    /// In bytes.
    memory_in_use: Cell<u64>,
    memory_limit: u64,
    /// What has been dropped, each with the number of the last frame that could have used it.
    garbage: RefCell<VecDeque<(u64, Destroy)>>,
    pub(crate) instance: Rc<Instance>,
}

impl Device {
    pub(crate) fn new(
        instance: Rc<Instance>,
        adapter: Adapter,
        extensions: &[*const c_char],
        options: &Options,
    ) -> Result<Self> {
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        // Vulkan 1.3 guarantees those that are not copied from the adapter.
        let features = vk::PhysicalDeviceFeatures {
            robust_buffer_access: vk::TRUE,
            sampler_anisotropy: adapter.features.sampler_anisotropy,
            texture_compression_bc: adapter.features.texture_compression_bc,
            ..Default::default()
        };
        let mut modern = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .push_next(&mut modern);
        let mut extensions = extensions.to_vec();
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        // SAFETY: The adapter came from this instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }?;
        // A driver that has this lacks parts of Vulkan, and gives others only on request.
        if has_extension(&offered, portability_subset::NAME) {
            let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
            // SAFETY: The adapter has the extension whose features are asked for.
            unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut all) };
            extensions.push(portability_subset::NAME.as_ptr());
            info = info.push_next(&mut subset);
        }
        let info = info.enabled_extension_names(&extensions);
        // SAFETY: The adapter came from this instance and has this queue family.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }?;
        // SAFETY: The device was created with this queue.
        let queue = unsafe { raw.get_device_queue(adapter.queue_family, 0) };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        });
        // SAFETY: Nothing has been made from the device, and it is not used again.
        let allocator = allocator
            .map_err(Error::Memory)
            .inspect_err(|_| unsafe { raw.destroy_device(None) })?;
        let allocator = ManuallyDrop::new(Arc::new(Mutex::new(allocator)));
        Ok(Self(Rc::new(Shared {
            pipeline_cache: PipelineCache::open(&raw, &adapter, options.cache_folder.as_deref()),
            counters: RefCell::default(),
            compiling: Arc::default(),
            raw,
            queue,
            adapter,
            allocator,
            submitted: Cell::new(0),
            memory_in_use: Cell::new(0),
            memory_limit: options.memory_limit.unwrap_or(u64::MAX),
            garbage: RefCell::default(),
            instance,
        })))
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.0.adapter.name
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.0.adapter.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// The bytes of memory that it has to itself; none if it shares the processor's.
    pub fn own_memory(&self) -> Option<u64> {
        let adapter = &self.0.adapter;
        (adapter.properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU)
            .then_some(adapter.memory)
    }

    /// Since it was opened.
    pub fn counters(&self) -> Counters {
        *self.0.counters.borrow()
    }

    /// How many pipelines have been started and are not yet compiled.
    pub fn pipelines_pending(&self) -> usize {
        Arc::strong_count(&self.0.compiling) - 1
    }

    /// The steps to which the corners of triangles are rounded, in pixels.
    pub fn raster_step(&self) -> f32 {
        1.0 / (1_u64 << self.limits().sub_pixel_precision_bits) as f32
    }

    /// Whether it can sample BC7 blocks.
    pub fn reads_blocks(&self) -> bool {
        self.0.adapter.features.texture_compression_bc == vk::TRUE
    }

    /// The bytes that buffers and images hold, with those that are dropped but not yet destroyed.
    pub fn memory_in_use(&self) -> u64 {
        self.0.memory_in_use.get()
    }

    pub(crate) fn raw(&self) -> &ash::Device {
        &self.0.raw
    }

    pub(crate) fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.0.adapter.properties.limits
    }

    pub(crate) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        if self.memory_in_use() + requirements.size > self.0.memory_limit {
            return Err(Error::Memory(AllocationError::OutOfMemory));
        }
        let wanted =
            AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = self.0.allocator().allocate(&wanted).map_err(Error::Memory)?;
        self.0.memory_in_use.set(self.memory_in_use() + allocation.size());
        Ok(allocation)
    }

    /// Runs `destroy` once the frame being recorded, and so every earlier one, has finished.
    pub(crate) fn defer(&self, destroy: impl FnOnce(&Shared) + 'static) {
        self.0.garbage.borrow_mut().push_back((self.0.submitted.get() + 1, Box::new(destroy)));
    }

    /// Waits until the GPU has finished all submitted work.
    pub fn wait_idle(&self) -> Result<()> {
        self.0.counters.borrow_mut().idle_waits += 1;
        // SAFETY: The queue is used from this thread alone.
        unsafe { self.raw().device_wait_idle() }?;
        self.0.collect(self.0.submitted.get());
        self.0.instance.check()
    }
}

impl Shared {
    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn free(&self, allocation: Option<Allocation>) {
        let Some(allocation) = allocation else { return };
        self.memory_in_use.set(self.memory_in_use.get() - allocation.size());
        // This fails only for an allocation of another allocator.
        self.allocator().free(allocation).ok();
    }

    /// Destroys what no frame after `finished` can have used.
    pub(crate) fn collect(&self, finished: u64) {
        let next = || self.garbage.borrow_mut().pop_front_if(|(frame, _)| *frame <= finished);
        while let Some((_, destroy)) = next() {
            destroy(self);
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: The queue is used from this thread alone. A lost device counts as idle.
        unsafe { self.raw.device_wait_idle() }.ok();
        self.collect(u64::MAX);
        // SAFETY: Every resource held this `Rc`, so all are destroyed; no field is used again.
        unsafe {
            self.pipeline_cache.close(&self.raw);
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

/// A Vulkan object with no memory of its own, destroyed once the GPU has finished with it.
pub(crate) struct Owned<T: Copy + 'static> {
    pub(crate) raw: T,
    device: Device,
    destroy: Destructor<T>,
}

type Destructor<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

impl<T: Copy> Owned<T> {
    /// `raw` must be a new object of `device` that nothing else destroys.
    pub(crate) fn new(device: &Device, raw: T, destroy: Destructor<T>) -> Self {
        Self { raw, device: device.clone(), destroy }
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        let (raw, destroy) = (self.raw, self.destroy);
        // SAFETY: This was the only owner, and deferring outlasts the GPU's use.
        self.device.defer(move |shared| unsafe { destroy(&shared.raw, raw, None) });
    }
}
