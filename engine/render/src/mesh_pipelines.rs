//! Draws batches, with pipelines that do no more than each mesh needs.

use std::{
    collections::HashMap,
    rc::Rc,
    sync::{Arc, Weak},
};

use riposte_assets::ShaderCode;
use riposte_gpu::{
    Binding, BindingKind, Buffer, Cull, Depth, Device, Encoder, Format, Layout, Pipeline,
    PipelineInfo, Result, Topology,
};

use crate::{
    batches::Batch,
    gpu_material::GpuMaterial,
    gpu_model::GpuPrimitive,
    passes::LIT_LAYOUT,
    shaders::{self, Features, features},
    vertex,
};

/// How much of a material a shader reads, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Finish {
    Plain,
    Textured,
    Full,
    Layered,
}

/// What meshes are drawn for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Shadow,
    Depth,
    Overdraw,
    Solid,
    Blended,
    /// The caller binds the second group, to a decal.
    Decal,
}

impl Role {
    fn is_lit(self) -> bool {
        matches!(self, Self::Solid | Self::Blended | Self::Decal)
    }

    fn shades(self) -> bool {
        matches!(self, Self::Solid | Self::Blended)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) skinned: bool,
    pub(crate) extra: bool,
    pub(crate) has_normals: bool,
    pub(crate) finish: Finish,
    masked: bool,
    transmits: bool,
    /// The project's own.
    pub(crate) shader: Option<*const ShaderCode>,
    topology: Topology,
}

impl Variant {
    /// That of triangles with nothing special.
    pub(crate) fn usual(finish: Finish, skinned: bool, role: Role) -> Self {
        Self {
            skinned,
            extra: false,
            has_normals: role.is_lit(),
            finish: if role.shades() { finish } else { Finish::Plain },
            masked: false,
            transmits: false,
            shader: None,
            topology: Topology::Triangles,
        }
    }

    pub(crate) fn of(
        primitive: &GpuPrimitive,
        material: &GpuMaterial,
        skinned: bool,
        role: Role,
    ) -> Self {
        let shades = role.shades();
        let shader = material.shader.as_ref().filter(|it| shades || it.displaces());
        let masked = material.masked && role != Role::Decal;
        Self {
            skinned,
            extra: primitive.extra.is_some(),
            has_normals: role.is_lit() || shader.is_some(),
            finish: match (shades, masked) {
                (true, _) => primitive.finish,
                (false, true) => Finish::Full,
                (false, false) => Finish::Plain,
            },
            masked,
            transmits: shades && material.transmits,
            shader: shader.map(Arc::as_ptr),
            topology: primitive.topology,
        }
    }
}

/// The `Weak` keeps a shader's address from being reused.
type Pipelines = HashMap<Variant, (Pipeline, Option<Weak<ShaderCode>>)>;

pub(crate) struct MeshPipelines {
    device: Device,
    /// For depth alone, for lit meshes, and for decals.
    layouts: [Rc<Layout>; 3],
    pipelines: HashMap<(Role, Features), Pipelines>,
}

impl MeshPipelines {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        use BindingKind::{Storage, Texture, Uniform};
        let layout = |shared, own| Layout::new(device, &[shared, own, &[Storage]]).map(Rc::new);
        let material = GpuMaterial::layout();
        let layouts = [
            layout(&[Uniform, Storage, Storage], &material)?,
            layout(&LIT_LAYOUT, &material)?,
            layout(&LIT_LAYOUT, &[Uniform, Texture])?,
        ];
        Ok(Self { device: device.clone(), layouts, pipelines: HashMap::new() })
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

    /// Starts to compile a variant, unless that has been done. `shader` is its material's.
    pub(crate) fn prepare(
        &mut self,
        (role, scene): (Role, &[&'static str]),
        variant: Variant,
        shader: Option<&Arc<ShaderCode>>,
    ) {
        let layout = &self.layouts[Self::layout_index(role)];
        let pipelines = self.pipelines.entry((role, scene.into())).or_default();
        pipelines
            .entry(variant)
            .or_insert_with(|| start((&self.device, layout), (role, scene), variant, shader));
    }

    /// The first group must have been bound. `scene` holds the features that all the batches share.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut Encoder,
        (role, scene): (Role, &[&'static str]),
        instances: &Buffer,
        batches: &[Batch],
    ) -> Result<()> {
        let layout = &self.layouts[Self::layout_index(role)];
        let pipelines = self.pipelines.entry((role, scene.into())).or_default();
        let mut bound_material = None;
        for batch @ Batch { primitive, material, mirrored, skinned, .. } in batches {
            let variant = Variant::of(primitive, material, *skinned, role);
            let (pipeline, _) = pipelines.entry(variant).or_insert_with(|| {
                start((&self.device, layout), (role, scene), variant, material.shader.as_ref())
            });
            // A ceiling that is seen only from below still keeps the sun out.
            let has_backs = material.double_sided || (role == Role::Shadow && primitive.is_flat);
            let cull = if has_backs { Cull::Nothing } else { Cull::Backs };
            encoder.set_pipeline(pipeline, cull, *mirrored)?;

            let address = std::ptr::from_ref(*material);
            let reads_material = role != Role::Decal && (variant.has_normals || variant.masked);
            if reads_material && bound_material.replace(address) != Some(address) {
                encoder.bind_group(layout, 1, &material.bindings)?;
            }
            if let Some(extra) = &primitive.extra {
                encoder.bind_group(layout, 2, extra)?;
            }
            let welded = primitive.depth_only.as_ref().filter(|_| !variant.has_normals);
            let geometry = welded.unwrap_or(&primitive.shaded);
            let details = primitive.details.as_ref().unwrap_or(&geometry.vertices);
            let streams = [&geometry.vertices, details, instances];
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
    on: (&Device, &Rc<Layout>),
    (role, scene): (Role, &[&'static str]),
    variant: Variant,
    shader: Option<&Arc<ShaderCode>>,
) -> (Pipeline, Option<Weak<ShaderCode>>) {
    let own = variant.shader.and(shader);
    let mesh = features(&[
        ("SHADED", variant.has_normals),
        ("SKINNED", variant.skinned),
        ("EXTRA", variant.extra),
        ("TEXTURED", variant.finish == Finish::Textured),
        ("FULL", variant.finish >= Finish::Full),
        ("LAYERED", variant.finish == Finish::Layered),
        ("MASKED", variant.masked),
        ("TRANSMITS", variant.transmits),
        ("CUSTOM", own.is_some()),
        ("DISPLACED", own.is_some_and(|it| it.displaces())),
        ("POINTS", variant.topology == Topology::Points),
        ("OVERDRAW", role == Role::Overdraw),
    ]);
    let mut info = PipelineInfo::default();
    let shader;
    (shader, info.depth, info.blends) = match role {
        Role::Shadow => ("depth", Some(Depth::Shadow), false),
        Role::Depth => ("depth", Some(Depth::Write), false),
        Role::Overdraw => ("depth", None, true),
        Role::Solid => ("surface", Some(Depth::Write), false),
        Role::Blended => ("surface", Some(Depth::Test), true),
        Role::Decal => ("decal", Some(Depth::Test), true),
    };

    info.color = (role.is_lit() || role == Role::Overdraw).then_some(Format::HDR);
    info.multisampled = scene.contains(&"MULTISAMPLED");
    (info.topology, info.streams) = (variant.topology, vertex::streams(variant));
    info.alpha_to_coverage = variant.masked && scene.contains(&"COVERAGE");
    info.vertex_only = info.color.is_none() && !variant.masked;
    let pipeline = shaders::pipeline(on, info, (shader, [scene, &mesh].concat()), own.cloned());
    (pipeline, own.map(Arc::downgrade))
}
