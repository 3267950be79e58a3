//! Gets a variant of a shader from an export, from the user's cache, or else from its source.

use std::{
    path::Path,
    rc::Rc,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

use riposte_assets::{DiskCache, ShaderCode};
use riposte_gpu::{Device, Layout, Pipeline, PipelineInfo, Result};

use crate::{bundle::Bundled, translating};

/// Raise it when the same source comes to other SPIR-V.
const TRANSLATOR: &[u8] = b"1";

/// The names of the features that are on.
pub(crate) type Features = Vec<&'static str>;

pub(crate) fn features(all: &[(&'static str, bool)]) -> Features {
    all.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect()
}

/// One variant of one shader.
pub(crate) struct Program {
    pub(crate) shader: &'static str,
    pub(crate) features: Features,
    /// The project's code that is added to it.
    pub(crate) own: Option<Arc<ShaderCode>>,
}

impl Program {
    pub(crate) fn new(shader: &'static str, features: Features) -> Self {
        Self { shader, features, own: None }
    }

    pub(crate) fn key(&self) -> u128 {
        static SOURCES: LazyLock<u128> = LazyLock::new(|| {
            DiskCache::key(&Vec::from_iter(translating::MODULES.iter().map(|it| it.1.as_bytes())))
        });
        let mut features = self.features.clone();
        features.sort_unstable();
        let (features, own) = (features.join(" "), self.own.as_ref().map_or("", |it| it.source()));
        let [shader, features, own] = [self.shader, &features, own].map(str::as_bytes);
        DiskCache::key(&[TRANSLATOR, &SOURCES.to_le_bytes(), shader, features, own])
    }
}

#[derive(Default)]
struct Store {
    bundled: Bundled,
    cache: Option<DiskCache>,
    translated: AtomicU64,
}

/// Where renderers get their shaders. By default, each is translated when it is first needed.
#[derive(Clone, Default)]
pub struct Shaders(Arc<Store>);

impl Shaders {
    /// Those in the file of a [`ShaderBundle`](crate::ShaderBundle), if it is there and whole. Others
    /// are kept in the user's cache folder.
    pub fn open(bundle: Option<&Path>) -> Self {
        Self(Arc::new(Store {
            bundled: bundle.and_then(Bundled::read).unwrap_or_default(),
            cache: Some(DiskCache::new("shaders", 256 << 20)),
            translated: AtomicU64::new(0),
        }))
    }

    /// How many have been in neither place.
    pub fn translated(&self) -> u64 {
        self.0.translated.load(Ordering::Relaxed)
    }

    pub(crate) fn spirv(&self, program: &Program) -> Result<Vec<u32>> {
        let (Store { bundled, cache, translated }, key) = (&*self.0, program.key());
        if let Some(known) = bundled.spirv(key).or_else(|| cache.as_ref()?.get(key)) {
            return Ok(known);
        }
        translated.fetch_add(1, Ordering::Relaxed);
        let words =
            translating::compile(program.shader, &program.features, program.own.as_deref())?;
        if let Some(cache) = cache {
            cache.put(key, &words);
        }
        Ok(words)
    }
}

/// Starts pipelines.
#[derive(Clone)]
pub(crate) struct Compiler {
    pub(crate) device: Device,
    pub(crate) shaders: Shaders,
}

impl Compiler {
    pub(crate) fn start(
        &self,
        layout: &Rc<Layout>,
        info: PipelineInfo,
        program: Program,
    ) -> Pipeline {
        let shaders = self.shaders.clone();
        Pipeline::start(&self.device, layout, info, move || shaders.spirv(&program))
    }
}
