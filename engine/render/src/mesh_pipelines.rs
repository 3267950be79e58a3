//! Draws batches, with pipelines that do no more than each mesh needs.

use std::{
    rc::Rc,
    sync::{Arc, Weak},
};

use riposte_assets::ShaderCode;
use riposte_gpu::{
    Binding, BindingKind, Cull, Depth, Encoder, Format, Layout, Pipeline, PipelineInfo, Result,
};
use rustc_hash::FxHashMap;

use crate::{
    batches::Batch,
    gpu_material::GpuMaterial,
    needs::MeshNeed,
    passes::{Buffers, LIT_LAYOUT},
    shaders::{Compiler, Features},
    variants::{Deform, Role, Variant},
    vertex,
};

/// The `Weak` keeps a shader's address from being reused.
type Pipelines = FxHashMap<Variant, (Pipeline, Option<Weak<ShaderCode>>)>;

pub(crate) struct MeshPipelines {
    compiler: Compiler,
    /// For depth alone, for lit meshes, and for decals.
    layouts: [Rc<Layout>; 3],
    pipelines: FxHashMap<(Role, Features), Pipelines>,
}

impl MeshPipelines {
    pub(crate) fn new(compiler: &Compiler) -> Result<Self> {
        use BindingKind::{Storage, Texture, Uniform};
        let layout =
            |shared, own| Layout::new(&compiler.device, &[shared, own, &[Storage]]).map(Rc::new);
        let material = GpuMaterial::layout();
        let layouts = [
            layout(&[Uniform, Storage, Storage], &material)?,
            layout(&LIT_LAYOUT, &material)?,
            layout(&LIT_LAYOUT, &[Uniform, Texture])?,
        ];
        Ok(Self { compiler: compiler.clone(), layouts, pipelines: FxHashMap::default() })
    }

    /// Lets go of those whose shader has been edited.
    pub(crate) fn prune(&mut self) {
        for pipelines in self.pipelines.values_mut() {
            pipelines
                .retain(|_, (_, shader)| shader.as_ref().is_none_or(|it| it.strong_count() > 0));
        }
    }

    fn layout_index(role: Role) -> usize {
        usize::from(role.is_lit()) + usize::from(role == Role::Decal)
    }

    pub(crate) fn bind(
        &self,
        encoder: &mut Encoder,
        role: Role,
        group: usize,
        bindings: &[Binding],
    ) -> Result<()> {
        encoder.bind(&self.layouts[Self::layout_index(role)], group, bindings)
    }

    /// Starts to compile a variant, unless that has been done.
    pub(crate) fn prepare(&mut self, (role, scene, variant, shader): MeshNeed) {
        let layout = &self.layouts[Self::layout_index(role)];
        let pipelines = self.pipelines.entry((role, scene.clone())).or_default();
        pipelines
            .entry(variant)
            .or_insert_with(|| start((&self.compiler, layout), (role, &scene), variant, shader));
    }

    /// The first group must have been bound. `scene` holds the features that all the batches share.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut Encoder,
        (role, scene): (Role, &[&'static str]),
        buffers: &Buffers,
        batches: &[Batch],
    ) -> Result<()> {
        let layout = &self.layouts[Self::layout_index(role)];
        let pipelines = self.pipelines.entry((role, scene.into())).or_default();
        let mut bound = [None; 3];
        for batch @ Batch { primitive, material, mirrored, deform, .. } in batches {
            let traits = &material.traits;
            let variant = Variant::of(primitive.traits, traits, *deform, role);
            let (pipeline, _) = pipelines.entry(variant).or_insert_with(|| {
                start((&self.compiler, layout), (role, scene), variant, traits.shader.as_ref())
            });
            // A ceiling that is seen only from below still keeps the sun out.
            let has_backs = traits.double_sided || (role == Role::Shadow && primitive.is_flat);
            let cull = if has_backs { Cull::Nothing } else { Cull::Backs };
            encoder.set_pipeline(pipeline, cull, *mirrored)?;

            let is_posed = *deform == Deform::Posed;
            let reads_material = role != Role::Decal && (variant.has_normals || variant.masked);
            let extra = if is_posed {
                buffers.posed.as_ref().map(|it| &it.bindings)
            } else {
                primitive.extra.as_ref()
            };
            for (group, wanted) in [(1, reads_material.then_some(&material.bindings)), (2, extra)] {
                if let Some(wanted) = wanted
                    && bound[group].replace(std::ptr::from_ref(wanted)) != bound[group]
                {
                    encoder.bind_group(layout, group, wanted)?;
                }
            }
            let welded = primitive
                .depth_only
                .as_ref()
                .filter(|_| (!variant.has_normals || variant.is_hull) && !is_posed);
            let geometry = welded.unwrap_or(&primitive.shaded);
            let details = primitive.details.as_ref().unwrap_or(&geometry.vertices);
            let streams = [&*geometry.vertices, details, batch.kept.unwrap_or(&buffers.instances)];
            encoder.draw_range(
                streams,
                &geometry.indices,
                batch.indices(),
                batch.instances.clone(),
            );
        }
        Ok(())
    }
}

fn start(
    (compiler, layout): (&Compiler, &Rc<Layout>),
    (role, scene): (Role, &[&'static str]),
    variant: Variant,
    shader: Option<&Arc<ShaderCode>>,
) -> (Pipeline, Option<Weak<ShaderCode>>) {
    let mut info = PipelineInfo::default();
    (info.depth, info.blends) = match role {
        Role::Shadow => (Some(Depth::Shadow), false),
        Role::Prepass | Role::Depth | Role::Solid => (Some(Depth::Write), false),
        Role::Overdraw => (None, true),
        Role::Blended | Role::Decal => (Some(Depth::Test), true),
    };
    info.color = (role.is_lit() || role == Role::Overdraw).then_some(Format::HDR);
    info.multisampled = role == Role::Prepass || scene.contains(&"MULTISAMPLED");
    (info.topology, info.streams) = (variant.topology, vertex::streams(variant));
    info.alpha_to_coverage = variant.masked && scene.contains(&"COVERAGE");
    info.vertex_only = info.color.is_none() && !variant.masked;
    let program = variant.program(role, scene, shader);
    let own = program.own.as_ref().map(Arc::downgrade);
    (compiler.start(layout, info, program), own)
}
