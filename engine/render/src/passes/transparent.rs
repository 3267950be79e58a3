//! Blends see-through meshes, particles and trails over the picture, from far to near.

use std::collections::{HashMap, hash_map::Entry};

use riposte_effects::{Corner, Sprites};
use riposte_gpu::{
    Attribute, Binding, BindingKind, Cull, Depth, Device, Format, Layout, Pass, Pipeline,
    PipelineInfo, Result, VertexStream,
};

use super::{LIT_LAYOUT, Lit, Recorder};
use crate::{
    mesh_pipelines::Role,
    shaders::{self, Features, features},
};

/// Matches the vertex of `shaders/sprite.wesl`.
type Vertex = [f32; 11];

fn vertex(Corner { position: at, uv, color, seed, ragged, .. }: &Corner) -> Vertex {
    [at.x, at.y, at.z, uv.x, uv.y, *seed, *ragged, color.x, color.y, color.z, color.w]
}

pub(crate) struct SpritePipelines {
    layout: Layout,
    pipelines: HashMap<Features, Pipeline>,
}

impl SpritePipelines {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let layout = Layout::new(device, &[&LIT_LAYOUT, &[BindingKind::Texture]])?;
        Ok(Self { layout, pipelines: HashMap::new() })
    }

    fn get(&mut self, device: &Device, features: Features) -> Result<&Pipeline> {
        let new = match self.pipelines.entry(features) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(new) => new,
        };
        let (spirv, mut info) =
            (shaders::compile("sprite", new.key(), None)?, PipelineInfo::default());
        (info.spirv, info.blends, info.multisampled) =
            (&spirv, true, new.key().contains(&"MULTISAMPLED"));
        (info.color, info.depth) = (Some(Format::HDR), Some(Depth::Test));
        let attributes =
            vec![(0, Attribute::VEC3, 0), (1, Attribute::VEC4, 12), (2, Attribute::VEC4, 28)];
        info.streams =
            vec![VertexStream { stride: size_of::<Vertex>(), per_instance: false, attributes }];
        Ok(new.insert(Pipeline::new(device, &self.layout, &info)?))
    }
}

pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<()> {
    let Recorder { frame, tools, plan, request, .. } = recorder;
    let sprites = if plan.debug.is_some() { &[] } else { &plan.sprites[..] };
    if plan.blended.is_empty() && sprites.is_empty() {
        return Ok(());
    }
    let vertices = Vec::from_iter(sprites.iter().flat_map(|it| &it.corners).map(vertex));
    let (vertices, device) = (frame.stream("sprites", &vertices)?, frame.device());
    let image = |it: &Sprites| tools.images.file(frame, request.world, &it.image);
    let images = sprites.iter().map(image).collect::<Result<Vec<_>>>()?;
    let pass = Pass { name: "transparent", writes: &lit.writes(), reads: &lit.reads() };
    frame.pass(&pass, |encoder| {
        let (mut meshes, mut first) = (&plan.blended[..], 0);
        for next in sprites.iter().zip(&images).map(Some).chain([None]) {
            let depth = next.map_or(f32::MIN, |it| it.0.position.dot(plan.view.forward()));
            let behind;
            (behind, meshes) = meshes.split_at(meshes.partition_point(|it| it.depth >= depth));
            if !behind.is_empty() {
                tools.meshes.bind(encoder, Role::Blended, 0, &lit.bindings())?;
                tools.meshes.draw(
                    encoder,
                    (Role::Blended, &lit.features),
                    &lit.buffers.instances,
                    behind,
                )?;
            }
            let Some((sprites, image)) = next else { break };
            let own = [
                ("IMAGE", image.is_some()),
                ("LIT", sprites.is_lit),
                ("FADES", lit.occlusion.is_some()),
            ];
            let pipeline =
                tools.sprites.get(device, [lit.features.clone(), features(&own)].concat())?;
            encoder.set_pipeline(pipeline, Cull::Nothing, false);
            encoder.bind(&tools.sprites.layout, 0, &lit.bindings())?;
            let texture = Binding::Texture(image.as_ref().unwrap_or(&lit.table));
            encoder.bind(&tools.sprites.layout, 1, &[texture])?;
            let end = first + sprites.corners.len() as u32;
            encoder.draw(&vertices, std::mem::replace(&mut first, end)..end);
        }
        Ok(())
    })
}
