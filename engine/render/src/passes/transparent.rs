//! Blends see-through meshes, particles and trails over the picture, from far to near.

use std::{collections::HashMap, rc::Rc};

use riposte_effects::{Corner, Sprites};
use riposte_gpu::{
    Attribute, Binding, BindingKind, Cull, Depth, Format, Layout, Pass, Pipeline, PipelineInfo,
    Result, VertexStream,
};

use super::{LIT_LAYOUT, Lit, Recorder};
use crate::{
    shaders::{Compiler, Features, Program, features},
    variants::Role,
};

/// Matches the vertex of `shaders/sprite.wesl`.
type Vertex = [f32; 11];

fn vertex(Corner { position: at, uv, color, seed, ragged, .. }: &Corner) -> Vertex {
    [at.x, at.y, at.z, uv.x, uv.y, *seed, *ragged, color.x, color.y, color.z, color.w]
}

/// Whether sprites have an image, and whether they are lit.
type Variant = [bool; 2];
pub(crate) const VARIANTS: [Variant; 4] =
    [[false, false], [false, true], [true, false], [true, true]];

/// `scene` holds the features of the lit passes.
pub(crate) fn program(scene: &[&'static str], [has_image, is_lit]: Variant) -> Program {
    let own =
        features(&[("IMAGE", has_image), ("LIT", is_lit), ("FADES", scene.contains(&"OCCLUDED"))]);
    Program::new("sprite", [scene, &own].concat())
}

pub(crate) struct SpritePipelines {
    compiler: Compiler,
    layout: Rc<Layout>,
    pipelines: HashMap<Features, Pipeline>,
}

impl SpritePipelines {
    pub(crate) fn new(compiler: &Compiler) -> Result<Self> {
        let layout = Layout::new(&compiler.device, &[&LIT_LAYOUT, &[BindingKind::Texture]])?.into();
        Ok(Self { compiler: compiler.clone(), layout, pipelines: HashMap::new() })
    }

    pub(crate) fn get(&mut self, scene: &[&'static str], variant: Variant) -> &Pipeline {
        let program = program(scene, variant);
        self.pipelines.entry(program.features.clone()).or_insert_with_key(|features| {
            let mut info = PipelineInfo::default();
            (info.blends, info.multisampled) = (true, features.contains(&"MULTISAMPLED"));
            (info.color, info.depth) = (Some(Format::HDR), Some(Depth::Test));
            let attributes =
                vec![(0, Attribute::VEC3, 0), (1, Attribute::VEC4, 12), (2, Attribute::VEC4, 28)];
            info.streams =
                vec![VertexStream { stride: size_of::<Vertex>(), per_instance: false, attributes }];
            self.compiler.start(&self.layout, info, program)
        })
    }
}

pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<()> {
    let Recorder { frame, tools, plan, request, .. } = recorder;
    let sprites = if plan.debug.is_some() { &[] } else { &plan.sprites[..] };
    if plan.blended.is_empty() && sprites.is_empty() {
        return Ok(());
    }
    let vertices = Vec::from_iter(sprites.iter().flat_map(|it| &it.corners).map(vertex));
    let vertices = frame.stream("sprites", &vertices)?;
    let image = |it: &Sprites| tools.images.file(frame, request.world, &it.image);
    let images = sprites.iter().map(image).collect::<Result<Vec<_>>>()?;
    let pass = Pass { name: "transparent", writes: &lit.writes(), reads: &lit.reads() };
    frame.pass(&pass, |encoder| {
        let (mut meshes, mut first, mut is_bound) = (&plan.blended[..], 0, false);
        for next in sprites.iter().zip(&images).map(Some).chain([None]) {
            let depth = next.map_or(f32::MIN, |it| it.0.position.dot(plan.view.forward()));
            let behind;
            (behind, meshes) = meshes.split_at(meshes.partition_point(|it| it.depth >= depth));
            if !behind.is_empty() {
                is_bound = false;
                tools.meshes.bind(encoder, Role::Blended, 0, &lit.bindings())?;
                tools.meshes.draw(encoder, (Role::Blended, &lit.features), &lit.buffers, behind)?;
            }
            let Some((sprites, image)) = next else { break };
            let pipeline = tools.sprites.get(&lit.features, [image.is_some(), sprites.is_lit]);
            encoder.set_pipeline(pipeline, Cull::Nothing, false)?;
            if !std::mem::replace(&mut is_bound, true) {
                encoder.bind(pipeline.layout(), 0, &lit.bindings())?;
            }
            if let Some(image) = image {
                encoder.bind(pipeline.layout(), 1, &[Binding::Texture(image)])?;
            }
            let end = first + sprites.corners.len() as u32;
            encoder.draw(&vertices, std::mem::replace(&mut first, end)..end);
        }
        Ok(())
    })
}
