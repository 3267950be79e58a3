use ash::vk;

/// The result of a graphics call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a graphics call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to draw with.
    #[error(
        "no Vulkan 1.3 driver was found ({0}). Install your graphics card's driver or, on Debian and \
         Ubuntu, run: sudo apt-get install libvulkan1 mesa-vulkan-drivers"
    )]
    NoDriver(String),
    /// The machine, or the request, is outside what can be done.
    #[error("{0}")]
    Unsupported(String),
    /// The validation layer objected.
    #[error("Vulkan validation: {0}")]
    Validation(String),
    /// The driver refused.
    #[error("Vulkan: {0}")]
    Vulkan(vk::Result),
    /// Memory ran out.
    #[error("graphics memory: {0}")]
    Memory(gpu_allocator::AllocationError),
}

impl From<vk::Result> for Error {
    fn from(code: vk::Result) -> Self {
        Self::Vulkan(code)
    }
}

pub(crate) fn unsupported(cause: impl ToString) -> Error {
    Error::Unsupported(cause.to_string())
}
