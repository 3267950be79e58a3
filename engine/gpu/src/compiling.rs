//! Compiles pipelines on other threads, from when they are asked for until they are first used.

use std::{
    cell::OnceCell,
    rc::Rc,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use ash::vk;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    Device, Layout, PipelineInfo, Result, device::Owned, error::unsupported, pipeline::Compiler,
};

/// Apart from the game's own pool, where a long job would hold up a tick.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Compilers recurse through a project's shaders.
    let pool = ThreadPoolBuilder::new().num_threads((cores / 2).clamp(1, 8)).stack_size(8 << 20);
    pool.build().ok()
});

enum Job {
    Queued(Box<dyn FnOnce() -> Result<vk::Pipeline> + Send>),
    Done(Result<vk::Pipeline>),
    Taken,
}

impl Job {
    fn run(&mut self) {
        *self = match std::mem::replace(self, Self::Taken) {
            Self::Queued(compile) => Self::Done(compile()),
            other => other,
        };
    }
}

/// Whoever runs a job holds its lock meanwhile.
fn lock(job: &Mutex<Job>) -> MutexGuard<'_, Job> {
    job.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A graphics or a compute pipeline. Its first use waits until it has been compiled, and reports any failure.
pub struct Pipeline {
    job: Arc<Mutex<Job>>,
    ready: OnceCell<Owned<vk::Pipeline>>,
    layout: Rc<Layout>,
    computes: bool,
    device: Device,
}

impl Pipeline {
    /// `spirv` gives a module with the entry point `compute`, or else with `vertex` and, unless it
    /// only writes depth, `fragment`.
    pub fn start(
        device: &Device,
        layout: &Rc<Layout>,
        info: PipelineInfo,
        spirv: impl FnOnce() -> Result<Vec<u32>> + Send + 'static,
    ) -> Self {
        device.0.counters.borrow_mut().pipelines += 1;
        // Dropping the pipeline ends its job, before these handles can go.
        let compiler = Compiler {
            device: device.raw().clone(),
            cache: device.0.pipeline_cache.raw,
            layout: layout.raw.raw,
        };
        let (computes, token) = (info.computes, device.0.compiling.clone());
        let job = Job::Queued(Box::new(move || {
            let _counted = token;
            compiler.compile(&info, &spirv()?)
        }));
        let job = Arc::new(Mutex::new(job));
        if let Some(pool) = &*POOL {
            let job = job.clone();
            pool.spawn_fifo(move || lock(&job).run());
        }
        Self {
            job,
            ready: OnceCell::new(),
            layout: layout.clone(),
            computes,
            device: device.clone(),
        }
    }

    /// What it was made for.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    fn take(&self, job: &mut Job) -> Result<Owned<vk::Pipeline>> {
        match std::mem::replace(job, Job::Taken) {
            Job::Done(raw) => Ok(Owned::new(&self.device, raw?, ash::Device::destroy_pipeline)),
            _ => Err(unsupported("a pipeline has not been compiled")),
        }
    }

    /// One that is still queued is compiled on this thread.
    pub(crate) fn raw(&self, point: vk::PipelineBindPoint) -> Result<vk::Pipeline> {
        if self.computes != (point == vk::PipelineBindPoint::COMPUTE) {
            return Err(unsupported("a pipeline is of the wrong kind for its pass"));
        }
        if let Some(ready) = self.ready.get() {
            return Ok(ready.raw);
        }
        let mut job = lock(&self.job);
        job.run();
        let pipeline = self.take(&mut job)?;
        Ok(self.ready.get_or_init(|| pipeline).raw)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        drop(self.take(&mut lock(&self.job)));
    }
}
