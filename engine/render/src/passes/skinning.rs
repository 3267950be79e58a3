//! Skins the characters in view once, for the picture, its depth and all of its shadows.

use std::{collections::HashMap, rc::Rc};

use riposte_gpu::{
    BindGroup, Binding, BindingKind, Buffer, Dispatcher, Layout, Pipeline, PipelineInfo, Resource,
    Result,
};

use super::Recorder;
use crate::{
    gpu_primitive::GpuPrimitive,
    scene::Item,
    shaders::{Compiler, Program, features},
    variants::Deform,
};

/// A crowd's vertices would take more memory than skinning them again takes time, so any more than
/// this are skinned in each view.
pub(crate) const MOST_POSED: u32 = 1 << 19;
/// These match `shaders/skinning.wesl`.
const GROUP: u32 = 64;
const POSED_BYTES: usize = 48;

/// Whether a primitive has tangents, and whether it has extra data.
type Variant = [bool; 2];
pub(crate) const VARIANTS: [Variant; 4] =
    [[false, false], [true, false], [false, true], [true, true]];

pub(crate) fn program([is_full, has_extra]: Variant) -> Program {
    Program::new(
        "skinning",
        features(&[("SHADED", true), ("SKINNED", true), ("FULL", is_full), ("EXTRA", has_extra)]),
    )
}

#[derive(Default)]
pub(crate) struct Jobs<'a> {
    /// By their primitives. The numbers match `Job` in the shader.
    all: Vec<(&'a GpuPrimitive, [u32; 4])>,
    pub(crate) vertex_count: u32,
}

impl<'a> Jobs<'a> {
    /// Takes on those of the items that are `seen`, and worth it, and marks them as posed.
    pub(crate) fn take(items: &mut [Item<'a>], seen: &[usize]) -> Self {
        let mut jobs = Self::default();
        for &index in seen {
            let item = &mut items[index];
            let (primitive, count) = (&**item.primitive, item.primitive.vertex_count);
            // A coarse level of detail uses few of the vertices.
            if item.deform == Deform::Skinned
                && primitive.skinning.is_some()
                && primitive.levels[usize::from(item.level)].0.len() as u32 >= count
                && jobs.vertex_count + count <= MOST_POSED
                && jobs.all.len() < Dispatcher::MOST_GROUPS as usize
            {
                let first_joint =
                    std::mem::replace(&mut item.instance.first_joint, jobs.vertex_count);
                jobs.all.push((
                    primitive,
                    [first_joint, item.instance.first_weight, jobs.vertex_count, count],
                ));
                (item.deform, jobs.vertex_count) = (Deform::Posed, jobs.vertex_count + count);
            }
        }
        jobs.all.sort_by_key(|job| job.0.serial);
        jobs
    }
}

/// Room for skinned vertices.
pub(crate) struct Posed {
    buffer: Rc<Buffer>,
    /// It takes the place of a mesh's extra data.
    pub(crate) bindings: BindGroup,
}

pub(super) struct Skinning {
    compiler: Compiler,
    layout: Rc<Layout>,
    pipelines: HashMap<Variant, Pipeline>,
    posed: Option<Rc<Posed>>,
}

impl Skinning {
    pub(super) fn new(compiler: &Compiler) -> Result<Self> {
        use BindingKind::Storage;
        let layout =
            Layout::new(&compiler.device, &[&[Storage; 4], &[Storage; 2], &[Storage]])?.into();
        Ok(Self { compiler: compiler.clone(), layout, pipelines: HashMap::new(), posed: None })
    }

    fn get(&mut self, variant: Variant) -> &Pipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let mut info = PipelineInfo::default();
            info.computes = true;
            self.compiler.start(&self.layout, info, program(variant))
        })
    }

    pub(super) fn prepare(&mut self) {
        for variant in VARIANTS {
            self.get(variant);
        }
    }

    pub(super) fn make_room(&mut self, vertex_count: u32) -> Result<Option<Rc<Posed>>> {
        let (length, device) =
            (vertex_count.next_power_of_two() as usize * POSED_BYTES, &self.compiler.device);
        if vertex_count > 0 && self.posed.as_ref().is_none_or(|it| it.buffer.length() < length) {
            let buffer = Rc::new(Buffer::storage(device, "skinned vertices", length)?);
            let bindings =
                BindGroup::new(device, &self.layout, 2, vec![Resource::Buffer(buffer.clone())])?;
            self.posed = Some(Posed { buffer, bindings }.into());
        }
        Ok(self.posed.clone().filter(|_| vertex_count > 0))
    }
}

pub(crate) fn record(Recorder { frame, tools, plan, buffers, .. }: &mut Recorder) -> Result<()> {
    let (Some(posed), all) = (&buffers.posed, &plan.skinning.all) else { return Ok(()) };
    let jobs = frame.stream("skinning", &Vec::from_iter(all.iter().map(|job| job.1)))?;
    let (layout, mut first) = (tools.skinning.layout.clone(), 0);
    frame.compute("skinning", |dispatcher| {
        let shared = [&jobs, &buffers.joints, &buffers.morph_weights, &posed.buffer];
        dispatcher.bind(&layout, 0, &shared.map(|it| Binding::Buffer(it)))?;
        for alike in all.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let (primitive, end) = (alike[0].0, first + alike.len() as u32);
            for (group, bindings) in [(1, &primitive.skinning), (2, &primitive.extra)] {
                if let Some(bindings) = bindings {
                    dispatcher.bind_group(&layout, group, bindings)?;
                }
            }
            let pipeline =
                tools.skinning.get([primitive.details.is_some(), primitive.extra.is_some()]);
            dispatcher.dispatch(pipeline, primitive.vertex_count.div_ceil(GROUP), first..end)?;
            first = end;
        }
        Ok(())
    })
}
