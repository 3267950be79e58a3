//! Passes that run one shader over their whole target.

use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
    sync::Arc,
};

use riposte_assets::ShaderCode;
use riposte_gpu::{
    Attachment, Binding, BindingKind, Cull, Depth, Format, Image, Layout, Pass, Pipeline,
    PipelineInfo, Result,
};

use super::Recorder;
use crate::shaders::{Compiler, Features, Program};

/// It reads the textures among its bindings.
#[derive(Default)]
pub(crate) struct Screen<'a> {
    pub(crate) name: &'static str,
    pub(crate) shader: &'static str,
    pub(crate) features: Features,
    /// The project's code that is added to it.
    pub(crate) own: Option<Arc<ShaderCode>>,
    /// A colour image, and any depth image to test against. Or else a depth image to fill.
    pub(crate) writes: &'a [Attachment<'a>],
    pub(crate) bindings: &'a [Binding<'a>],
    pub(crate) blends: bool,
    /// A corner and a size, to draw to only a part.
    pub(crate) area: Option<[[u32; 2]; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) shader: &'static str,
    pub(super) features: Features,
    pub(super) own: Option<Arc<ShaderCode>>,
    pub(super) format: Format,
    pub(super) samples: u32,
    pub(super) tests_depth: bool,
    pub(super) blends: bool,
}

pub(super) struct Screens {
    compiler: Compiler,
    pipelines: HashMap<Key, Pipeline>,
}

impl Screens {
    pub(super) fn new(compiler: &Compiler) -> Self {
        Self { compiler: compiler.clone(), pipelines: HashMap::new() }
    }

    /// Lets go of those whose code has been edited.
    pub(super) fn prune(&mut self) {
        self.pipelines.retain(|key, _| key.own.as_ref().is_none_or(|it| Arc::strong_count(it) > 1));
    }

    pub(super) fn get(
        &mut self,
        key: Key,
        bindings: impl Iterator<Item = BindingKind>,
    ) -> Result<&Pipeline> {
        let new = match self.pipelines.entry(key) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(new) => new,
        };
        let (key, mut info) = (new.key(), PipelineInfo::default());
        (info.color, info.depth) = match key.format {
            Format::DEPTH => (None, Some(Depth::Write)),
            color => (Some(color), key.tests_depth.then_some(Depth::Test)),
        };
        (info.blends, info.multisampled) = (key.blends, key.samples > 1);
        let layout = Rc::new(Layout::new(&self.compiler.device, &[&Vec::from_iter(bindings)])?);
        let program =
            Program { shader: key.shader, features: key.features.clone(), own: key.own.clone() };
        Ok(new.insert(self.compiler.start(&layout, info, program)))
    }
}

impl Recorder<'_, '_> {
    pub(crate) fn screen(&mut self, screen: Screen) -> Result<()> {
        let Screen { name, shader, features, own, writes, bindings, blends, area } = screen;
        let (format, samples) = (writes[0].image().format(), writes[0].image().samples());
        let kinds = bindings.iter().map(|it| match it {
            Binding::Texture(_) => BindingKind::Texture,
            Binding::Sampler(_) => BindingKind::Sampler,
            _ => BindingKind::Uniform,
        });
        let key =
            Key { shader, features, own, format, samples, tests_depth: writes.len() > 1, blends };
        let pipeline = self.tools.screens.get(key, kinds)?;
        self.frame.pass(&Pass { name, writes, reads: &textures(bindings) }, |encoder| {
            if let Some([corner, size]) = area {
                encoder.set_viewport(corner, size);
            }
            encoder.set_pipeline(pipeline, Cull::Nothing, false)?;
            encoder.bind(pipeline.layout(), 0, bindings)?;
            encoder.draw_triangle();
            Ok(())
        })
    }
}

pub(super) fn textures<'a>(bindings: &[Binding<'a>]) -> Vec<&'a Image> {
    let texture =
        |it: &Binding<'a>| if let Binding::Texture(image) = *it { Some(image) } else { None };
    bindings.iter().filter_map(texture).collect()
}
