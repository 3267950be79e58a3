use std::cell::Cell;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::{MemoryLocation, vulkan::Allocation};

use crate::{Device, Result, error::unsupported, frame::FRAMES_IN_FLIGHT};

/// Vertices, indices, uniforms or storage. Only a compute shader changes it while anyone holds it.
pub struct Buffer {
    pub(crate) raw: vk::Buffer,
    pub(crate) capacity: usize,
    /// How many bytes are in use.
    pub(crate) length: usize,
    /// The number of the last frame that bound it.
    last_used: Cell<u64>,
    allocation: Option<Allocation>,
    device: Device,
}

impl Buffer {
    /// Vulkan has no empty buffers or bindings, so even an empty list takes this much.
    pub(crate) const SMALLEST: usize = 256;

    /// Room for a compute shader to write to. It holds anything until then.
    pub fn storage(device: &Device, name: &str, length: usize) -> Result<Self> {
        Self::new(device, name, length, MemoryLocation::GpuOnly)
    }

    /// In bytes.
    pub fn length(&self) -> usize {
        self.length
    }

    pub(crate) fn new(
        device: &Device,
        name: &str,
        capacity: usize,
        location: MemoryLocation,
    ) -> Result<Self> {
        let capacity = capacity.max(Self::SMALLEST);
        let usage = Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER;
        let info = vk::BufferCreateInfo::default()
            .size(capacity as u64)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: The size is not zero, and the usage is valid.
        let raw = unsafe { device.raw().create_buffer(&info, None) }?;
        let mut buffer = Self {
            raw,
            capacity,
            length: capacity,
            last_used: Cell::new(0),
            allocation: None,
            device: device.clone(),
        };
        // SAFETY: The buffer is new, and the memory is allocated to its requirements.
        unsafe {
            let requirements = device.raw().get_buffer_memory_requirements(raw);
            let allocation =
                buffer.allocation.insert(device.allocate(name, requirements, location, true)?);
            device.raw().bind_buffer_memory(raw, allocation.memory(), allocation.offset())?;
        }
        Ok(buffer)
    }

    /// The handle, for use in the frame that is being recorded.
    pub(crate) fn bind(&self) -> vk::Buffer {
        self.last_used.set(self.device.0.submitted.get() + 1);
        self.raw
    }

    /// While a frame is being recorded, whether every frame that bound the buffer has finished.
    pub(crate) fn is_idle(&self) -> bool {
        self.last_used.get() + FRAMES_IN_FLIGHT as u64 <= self.device.0.submitted.get() + 1
    }

    /// The memory of a buffer that the CPU can see. The GPU must not be using it.
    /// gpu-allocator makes such memory coherent, so nothing needs flushing.
    pub(crate) fn mapped(&mut self) -> Result<&mut [u8]> {
        let bytes = self.allocation.as_mut().and_then(Allocation::mapped_slice_mut);
        bytes.ok_or_else(|| unsupported("the driver did not map a buffer"))
    }

    /// The start of that memory, which is from now on the part in use.
    pub(crate) fn claim(&mut self, length: usize) -> Result<&mut [u8]> {
        self.length = length.max(Self::SMALLEST);
        Ok(&mut self.mapped()?[..length])
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let (raw, allocation) = (self.raw, self.allocation.take());
        self.device.defer(move |shared| {
            // SAFETY: This was the only owner, and deferring outlasts the GPU's use.
            unsafe { shared.raw.destroy_buffer(raw, None) };
            shared.free(allocation);
        });
    }
}
