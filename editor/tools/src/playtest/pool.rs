//! Threads that each have a bot, since a game and its snapshots stay on one thread.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use riposte_world::{Error, Result};

use super::{
    bot::Bot,
    work::{Done, Start, Work},
};

/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// For all bots' snapshots together.
const SNAPSHOT_BYTES: usize = 1 << 30;

type Job = (Work, mpsc::Sender<Result<Done>>);

pub(super) struct Pool(mpsc::Sender<Job>);

impl Pool {
    pub(super) fn new(start: Start, jobs: Option<NonZeroUsize>) -> Self {
        let count =
            jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from).min(super::ROUND);
        let (sender, receiver) = mpsc::channel::<Job>();
        let shared = Arc::new((start, Mutex::new(receiver)));
        for shared in vec![shared; count] {
            let work = move || {
                let (start, jobs) = &*shared;
                let mut bot = Bot::new(start, SNAPSHOT_BYTES / count);
                let next = || jobs.lock().ok()?.recv().ok();
                while let Some((work, answer)) = next() {
                    answer
                        .send(
                            bot.as_mut()
                                .map(|bot| work.do_with(bot))
                                .map_err(|error| error.clone()),
                        )
                        .ok();
                }
            };
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(work)
                .expect("the system has room for a thread");
        }
        Self(sender)
    }

    /// The results are in the order of the work.
    pub(super) fn map(&self, all: impl Iterator<Item = Work>) -> Result<Vec<Done>> {
        let start = |work| {
            let (sender, receiver) = mpsc::channel();
            self.0.send((work, sender)).ok();
            receiver
        };
        let answers = Vec::from_iter(all.map(start));
        answers
            .iter()
            .map(|answer| {
                answer.recv().map_err(|_| Error::new("the engine has crashed under a bot"))?
            })
            .collect()
    }
}
