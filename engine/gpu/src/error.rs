use ash::vk;

const OUT_OF_MEMORY: &str = "the GPU has run out of memory; close other programs, or choose a lower \
                             quality, as with RIPOSTE_QUALITY=low";

fn explain(code: vk::Result) -> String {
    match code {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            format!("{OUT_OF_MEMORY} ({code:?})")
        }
        vk::Result::ERROR_DEVICE_LOST => {
            "the GPU has stopped answering, as after a driver's reset \
                                          or a shader that never ends; start again"
                .into()
        }
        _ => format!("Vulkan: {code}"),
    }
}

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
    #[error("{}", explain(*.0))]
    Vulkan(vk::Result),
    /// Memory ran out.
    #[error("{OUT_OF_MEMORY} ({0})")]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_and_a_full_one_are_told_in_plain_words() {
        let told = |code: vk::Result| Error::from(code).to_string();
        assert!(told(vk::Result::ERROR_DEVICE_LOST).starts_with("the GPU has stopped answering"));
        assert!(told(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY).contains("RIPOSTE_QUALITY=low"));
    }
}
