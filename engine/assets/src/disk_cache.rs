//! Keeps what is slow to work out in the user's cache folder. Whatever goes wrong here only costs time.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Once,
    time::SystemTime,
};

use bytemuck::Pod;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// A folder of results, each named by a hash of all that it was made from. So none is ever out of date.
pub struct DiskCache {
    folder: Option<PathBuf>,
    /// In bytes. Before a run first adds to it, the least recently used go until it is within this.
    limit: u64,
    trimming: Once,
}

impl DiskCache {
    /// The one in `riposte/NAME`, of about so many bytes.
    pub fn new(name: &str, limit: u64) -> Self {
        let folder = dirs::cache_dir().map(|it| it.join("riposte").join(name));
        Self { folder, limit, trimming: Once::new() }
    }

    /// The key of what is made from some inputs, by this version of the engine.
    pub fn key(inputs: &[&[u8]]) -> u128 {
        let mut hasher = Xxh3::new();
        for input in [env!("CARGO_PKG_VERSION").as_bytes()].iter().chain(inputs) {
            hasher.update(&(input.len() as u64).to_le_bytes());
            hasher.update(input);
        }
        hasher.digest128()
    }

    fn path(&self, key: u128) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:032x}")))
    }

    /// None if it is missing or damaged.
    pub fn get<T: Pod>(&self, key: u128) -> Option<Vec<T>> {
        let mut file = File::options().read(true).write(true).open(self.path(key)?).ok()?;
        let mut sum = [0; 8];
        let length = (file.metadata().ok()?.len() as usize).checked_sub(sum.len())?;
        let mut items = vec![T::zeroed(); length / size_of::<T>()];
        file.read_exact(&mut sum).ok()?;
        file.read_exact(bytemuck::cast_slice_mut(&mut items)).ok()?;
        file.set_modified(SystemTime::now()).ok();
        (xxh3_64(bytemuck::cast_slice(&items)).to_le_bytes() == sum).then_some(items)
    }

    /// Stores a result, if it can.
    pub fn put<T: Pod>(&self, key: u128, items: &[T]) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(key)) else { return };
        self.trimming.call_once(|| drop(trim(folder, self.limit)));
        let bytes = bytemuck::cast_slice(items);
        let write = || -> io::Result<File> {
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&xxh3_64(bytes).to_le_bytes())?;
            file.write_all(bytes)?;
            Ok(file.persist(path)?)
        };
        write().ok();
    }

    pub(crate) fn get_or_make<T: Pod>(
        &self,
        inputs: &[&[u8]],
        make: impl FnOnce() -> Vec<T>,
    ) -> Vec<T> {
        let key = Self::key(inputs);
        self.get(key).unwrap_or_else(|| {
            let made = make();
            self.put(key, &made);
            made
        })
    }
}

fn trim(folder: &Path, limit: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in folder.read_dir()?.flatten() {
        let metadata = entry.metadata()?;
        files.push((metadata.modified()?, metadata.len(), entry.path()));
    }
    files.sort();
    let mut total = 0;
    for (_, length, path) in files.into_iter().rev() {
        total += length;
        if total > limit {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn open(folder: &tempfile::TempDir, limit: u64) -> DiskCache {
        DiskCache { folder: Some(folder.path().join("new")), limit, trimming: Once::new() }
    }

    #[test]
    fn a_result_is_made_once_and_again_if_it_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, inputs) = (open(&folder, 1000), [&b"a"[..], b"bc"]);
        assert_eq!(cache.get_or_make(&inputs, || vec![1_u32, 2]), [1, 2]);
        assert_eq!(cache.get_or_make(&inputs, || vec![3_u32]), [1, 2]);
        assert_eq!(cache.get_or_make(&[b"ab", b"c"], || vec![4_u32]), [4]);
        let path = cache.path(DiskCache::key(&inputs)).unwrap();
        for length in [13, 3] {
            File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
            assert_eq!(cache.get_or_make(&inputs, || vec![length, 6]), [length, 6]);
        }
    }

    #[test]
    fn the_least_recently_used_go_first() {
        let folder = tempfile::tempdir().unwrap();
        let first = open(&folder, 250);
        for key in 0..3 {
            first.put(key, &[0_u8; 100]);
            let file = File::options().write(true).open(first.path(key).unwrap()).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(key as u64)).unwrap();
        }
        first.get::<u8>(0).unwrap();
        open(&folder, 250).put(3, &[0_u8]);
        assert_eq!(
            [0, 1, 2, 3].map(|key| first.get::<u8>(key).is_some()),
            [true, false, true, true]
        );
    }
}
