//! Work that another thread does before a picture needs it. One that comes too soon does it or waits, so no picture lacks anything.

use std::{
    hash::Hash,
    sync::{
        Arc, LazyLock,
        mpsc::{Sender, channel},
    },
};

use rustc_hash::FxHashMap;

type Work<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

/// It is not one of rayon's, since a frame that waits for those would take up this work itself.
static WORKER: LazyLock<Sender<Box<dyn FnOnce() + Send>>> = LazyLock::new(|| {
    let (sender, jobs) = channel::<Box<dyn FnOnce() + Send>>();
    // With no thread to be had, all is done when it is needed.
    std::thread::Builder::new().spawn(move || jobs.into_iter().for_each(|job| job())).ok();
    sender
});

pub(super) struct Ahead<K, T>(FxHashMap<K, Work<T>>);

impl<K, T> Default for Ahead<K, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash, T: Send + Sync + 'static> Ahead<K, T> {
    /// Starts some work, unless it has been started. Returns whether it is done.
    pub(super) fn ask(&mut self, key: K, work: impl FnOnce() -> T + Send + 'static) -> bool {
        let started = self.0.entry(key).or_insert_with(|| {
            let own: Work<T> = Arc::new(LazyLock::new(Box::new(work)));
            let shared = Arc::downgrade(&own);
            WORKER
                .send(Box::new(move || {
                    shared.upgrade().iter().for_each(|it| _ = LazyLock::force(it))
                }))
                .ok();
            own
        });
        LazyLock::get(started).is_some()
    }

    /// What was started under a key, or else this work. It is done when it is first read.
    pub(super) fn take(&mut self, key: &K, work: impl FnOnce() -> T + Send + 'static) -> Work<T> {
        self.0.remove(key).unwrap_or_else(|| Arc::new(LazyLock::new(Box::new(work))))
    }

    pub(super) fn retain(&mut self, stays: impl Fn(&K) -> bool) {
        self.0.retain(|key, _| stays(key));
    }
}
