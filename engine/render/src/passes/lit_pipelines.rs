//! Pipelines that read the lights, and draw no meshes.

use std::{collections::HashMap, rc::Rc};

use riposte_gpu::{BindingKind, Layout, Pipeline, PipelineInfo, Result};

use super::LIT_LAYOUT;
use crate::shaders::{Compiler, Features, Program};

/// Each has one uniform of its own, in the second group.
pub(crate) struct LitPipelines {
    compiler: Compiler,
    layout: Rc<Layout>,
    pipelines: HashMap<(&'static str, Features), Pipeline>,
}

impl LitPipelines {
    pub(crate) fn new(compiler: &Compiler) -> Result<Self> {
        let layout = Layout::new(&compiler.device, &[&LIT_LAYOUT, &[BindingKind::Uniform]])?.into();
        Ok(Self { compiler: compiler.clone(), layout, pipelines: HashMap::new() })
    }

    pub(crate) fn get(&mut self, (program, info): (Program, PipelineInfo)) -> &Pipeline {
        let key = (program.shader, program.features.clone());
        self.pipelines
            .entry(key)
            .or_insert_with(|| self.compiler.start(&self.layout, info, program))
    }
}
