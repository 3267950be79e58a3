//! Draws lakes and rivers, over a copy of what lies under them and around them.

use riposte_gpu::{
    Attribute, Binding, Cull, Depth, Format, Pass, PipelineInfo, Result, VertexStream,
};
use riposte_terrain::Pool;

use super::{Lit, Recorder};
use crate::{shaders::Program, uniform::block};

/// Matches the vertex of `shaders/water.wesl`.
type Vertex = [f32; 5];

/// `scene` holds the features of the lit passes.
pub(crate) fn pipeline(scene: &[&'static str]) -> (Program, PipelineInfo) {
    let mut info = PipelineInfo::default();
    (info.color, info.depth, info.multisampled) =
        (Some(Format::HDR), Some(Depth::Write), scene.contains(&"MULTISAMPLED"));
    let attributes = vec![(0, Attribute::VEC3, 0), (1, Attribute::VEC2, 12)];
    info.streams =
        vec![VertexStream { stride: size_of::<Vertex>(), per_instance: false, attributes }];
    (Program::new("water", [scene, &["TRACED"]].concat()), info)
}

fn triangles(pool: &Pool) -> Vec<Vertex> {
    let edges = pool.edges();
    let corners = edges
        .array_windows()
        .flat_map(|[near, far]| [(near, 0), (near, 1), (far, 1), (near, 0), (far, 1), (far, 0)]);
    corners
        .map(|((ends, flow), side)| [ends[side].x, ends[side].y, ends[side].z, flow.x, flow.z])
        .collect()
}

/// Matches `Water` in `shaders/water.wesl`.
fn uniform(pool: &Pool, eye: glam::Vec3) -> [f32; 64] {
    let settings = &pool.settings;
    block(&[
        &settings.color.to_linear().to_array(),
        &[settings.clarity, settings.ripples, settings.foam, pool.at(eye).is_some().into()],
    ])
}

pub(crate) fn record(recorder: &mut Recorder, lit: &mut Lit) -> Result<()> {
    let (name, pools, eye) = ("water", &recorder.plan.pools, recorder.plan.view.eye.position);
    if pools.is_empty() {
        return Ok(());
    }
    super::backdrop::both(recorder, name, lit)?;
    let (Recorder { frame, tools, .. }, meshes) =
        (recorder, Vec::from_iter(pools.iter().map(triangles)));
    let vertices = frame.stream("water", &meshes.concat())?;
    let uniforms =
        frame.stream("kinds of water", &Vec::from_iter(pools.iter().map(|it| uniform(it, eye))))?;
    let pipeline = tools.lit.get(pipeline(&lit.features));
    frame.pass(&Pass { name, writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        let mut first = 0;
        encoder.set_pipeline(pipeline, Cull::Nothing, false)?;
        encoder.bind(pipeline.layout(), 0, &lit.bindings())?;
        for (index, mesh) in meshes.iter().enumerate() {
            encoder.bind(pipeline.layout(), 1, &[Binding::Block(&uniforms, index)])?;
            let end = first + mesh.len() as u32;
            encoder.draw(&vertices, std::mem::replace(&mut first, end)..end);
        }
        Ok(())
    })
}
