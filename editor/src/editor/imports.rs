use std::{
    path::PathBuf,
    thread::{self, JoinHandle},
};

use riposte_assets::{Assets, import_model};
use riposte_world::{Error, Result};

/// Models that are being imported, one after another, on another thread.
#[derive(Default)]
pub(super) struct Imports {
    waiting: std::collections::VecDeque<PathBuf>,
    running: Option<(PathBuf, JoinHandle<Result<String>>)>,
}

impl Imports {
    pub(super) fn add(&mut self, file: PathBuf) {
        self.waiting.push_back(file);
    }

    pub(super) fn remaining(&self) -> usize {
        self.waiting.len() + usize::from(self.running.is_some())
    }

    /// Starts the next import if it can, and returns the outcome of one that has ended.
    pub(super) fn poll(&mut self, assets: &Assets) -> Option<Result<String>> {
        let ended = self.running.take_if(|(_, thread)| thread.is_finished());
        if self.running.is_none()
            && let Some(file) = self.waiting.pop_front()
        {
            let assets = assets.clone();
            self.running =
                Some((file.clone(), thread::spawn(move || import_model(&assets, &file))));
        }
        ended.map(|(file, thread)| {
            thread.join().unwrap_or_else(|_| Err(Error::new("could not be imported").in_file(file)))
        })
    }
}
