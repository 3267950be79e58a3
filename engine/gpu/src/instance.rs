use std::{
    env,
    ffi::{CStr, c_char, c_void},
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use ash::{ext::debug_utils, khr::portability_enumeration, vk};

use crate::{Error, Result, error::unsupported};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static VALIDATION_FAILED: AtomicBool = AtomicBool::new(false);

/// Whether the validation layer has objected to anything in this process, shutting down included.
pub fn validation_failed() -> bool {
    VALIDATION_FAILED.load(Ordering::Relaxed)
}

/// How to choose and run a GPU.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Turns on the validation layer, synchronization included. Its messages become errors.
    pub validation: bool,
    /// Part of an adapter's name, or its number. Without one, a discrete GPU is preferred.
    pub adapter: Option<String>,
    /// The most memory to take, in bytes, as a smaller GPU would allow.
    pub memory_limit: Option<u64>,
    /// Where the driver's compiled pipelines are kept for later runs.
    pub cache_folder: Option<PathBuf>,
}

impl Options {
    /// Reads `RIPOSTE_VALIDATION`, `RIPOSTE_GPU`, and `RIPOSTE_GPU_MEMORY`, which is in MiB.
    pub fn from_env() -> Self {
        let read = |name| env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            validation: read("RIPOSTE_VALIDATION").is_some_and(|value| value != "0"),
            adapter: read("RIPOSTE_GPU"),
            memory_limit: read("RIPOSTE_GPU_MEMORY")
                .and_then(|it| it.trim().parse::<u32>().ok())
                .map(|it| u64::from(it) << 20),
            cache_folder: None,
        }
    }
}

type Log = Mutex<Vec<String>>;

pub(crate) struct Instance {
    pub(crate) entry: ash::Entry,
    pub(crate) raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the messenger holds its address.
    log: Box<Log>,
}

extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid callback data, and `log` is the instance's, which outlives the messenger.
    let (message, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<Log>()) };
    let message = message.unwrap_or_default().to_string_lossy();
    eprintln!("Vulkan validation: {message}");
    VALIDATION_FAILED.store(true, Ordering::Relaxed);
    log.lock().unwrap_or_else(PoisonError::into_inner).push(message.into_owned());
    vk::FALSE
}

pub(crate) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str().is_ok_and(|it| it == name))
}

impl Instance {
    pub(crate) fn new(options: &Options, window_extensions: &[*const c_char]) -> Result<Self> {
        // SAFETY: This loads the system's Vulkan loader, whose initialisation has no preconditions.
        let entry =
            unsafe { ash::Entry::load() }.map_err(|error| Error::NoDriver(error.to_string()))?;
        let application =
            vk::ApplicationInfo::default().engine_name(c"Riposte").api_version(vk::API_VERSION_1_3);
        let mut extensions = window_extensions.to_vec();
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: Listing has no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
        // Without this, the loader hides a driver that runs over another interface, as on macOS.
        if has_extension(&offered.unwrap_or_default(), portability_enumeration::NAME) {
            extensions.push(portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if options.validation {
            extensions
                .extend([debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        // SAFETY: Everything that `info` points to lives until the call returns.
        let raw =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
        let raw = raw.map_err(|code| match code {
            vk::Result::ERROR_LAYER_NOT_PRESENT => unsupported(
                "RIPOSTE_VALIDATION needs the validation layer; on Debian and Ubuntu, run: \
                 sudo apt-get install vulkan-validationlayers",
            ),
            other => Error::NoDriver(format!("{other:?}")),
        })?;
        let mut instance = Self { entry, raw, messenger: None, log: Box::default() };
        if options.validation {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(std::ptr::from_ref(&*self.log).cast_mut().cast());
        let functions = debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: The extension is enabled, and `drop` destroys the messenger before the log goes.
        let messenger = unsafe { functions.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((functions, messenger));
        Ok(())
    }

    /// Fails with the first validation message since the last call.
    pub(crate) fn check(&self) -> Result<()> {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        log.drain(..).next().map_or(Ok(()), |message| Err(Error::Validation(message)))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: The device and every surface own the instance through an `Rc`, so they are gone.
        unsafe {
            if let Some((functions, messenger)) = self.messenger.take() {
                functions.destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
