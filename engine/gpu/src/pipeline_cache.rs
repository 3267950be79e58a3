//! Keeps the driver's compiled pipelines on disk. Whatever goes wrong here only costs time.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ash::vk;
use xxhash_rust::xxh3::xxh3_64;

use crate::adapter::Adapter;

/// Each edit of a shader adds to it, so past this many bytes it starts afresh.
const LARGEST: usize = 128 << 20;

pub(crate) struct PipelineCache {
    /// Null if the driver has refused to make one.
    pub(crate) raw: vk::PipelineCache,
    file: Option<PathBuf>,
}

/// Drivers trust what they are given, so a file that is cut short or damaged must not reach them.
fn read(file: &Path) -> Option<Vec<u8>> {
    let bytes = fs::read(file).ok()?;
    let (sum, data) = bytes.split_first_chunk()?;
    (data.len() <= LARGEST && xxh3_64(data).to_le_bytes() == *sum).then(|| data.into())
}

fn write(file: &Path, data: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(file.with_file_name(""))?;
    fs::write(file, [&xxh3_64(data).to_le_bytes(), data].concat())
}

impl PipelineCache {
    pub(crate) fn open(device: &ash::Device, adapter: &Adapter, folder: Option<&Path>) -> Self {
        let vk::PhysicalDeviceProperties { vendor_id, device_id, .. } = adapter.properties;
        let file = folder.map(|it| it.join(format!("{vendor_id:x}-{device_id:x}.pipelines")));
        let data = file.as_deref().and_then(read).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&data);
        // SAFETY: The data is what a driver gave, and one of another version ignores it by its header.
        let raw = unsafe { device.create_pipeline_cache(&info, None) };
        Self { raw: raw.unwrap_or_default(), file }
    }

    /// # Safety
    /// `device` is the one that it was opened on, no pipeline is being compiled, and it is not used again.
    pub(crate) unsafe fn close(&self, device: &ash::Device) {
        if let Some(file) = self.file.as_ref().filter(|_| self.raw != vk::PipelineCache::null())
            // SAFETY: The cache is alive, and of this device.
            && let Ok(data) = unsafe { device.get_pipeline_cache_data(self.raw) }
        {
            write(file, &data).ok();
        }
        // SAFETY: Nothing uses it any more.
        unsafe { device.destroy_pipeline_cache(self.raw, None) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Gpu, Options};

    #[test]
    fn it_is_kept_and_a_damaged_one_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let cache_folder = folder.path().join("new");
        let options = Options {
            validation: true,
            cache_folder: Some(cache_folder.clone()),
            ..Options::from_env()
        };
        drop(Gpu::headless(&options).unwrap());
        let file = fs::read_dir(cache_folder).unwrap().next().unwrap().unwrap().path();
        let whole = fs::read(&file).unwrap();
        assert!(read(&file).unwrap().len() >= size_of::<vk::PipelineCacheHeaderVersionOne>());
        for length in [0, 20] {
            fs::write(&file, &whole[..length]).unwrap();
            assert_eq!(read(&file), None);
            drop(Gpu::headless(&options).unwrap());
            assert!(read(&file).is_some());
        }
        assert!(!crate::validation_failed());
    }
}
