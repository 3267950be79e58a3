//! Paints each decal, by drawing again the meshes that its box touches.

use glam::{Mat4, UVec2, Vec2, Vec3};
use riposte_gpu::{Binding, Pass, Result};
use riposte_world::Bounds;

use super::{Lit, Recorder};
use crate::{
    plan::{PlacedDecal, Plan},
    shaders::features,
    uniform::block,
    variants::Role,
    vertex::rows,
};

/// Matches `Decal` in `shaders/decal.wesl`.
fn uniform(PlacedDecal { decal, box_to_world, .. }: &PlacedDecal) -> [f32; 64] {
    let seed = (box_to_world.translation.element_sum() * 37.0) % 100.0;
    block(&[
        rows(&box_to_world.inverse()).as_flattened(),
        &decal.color.to_linear().to_array(),
        &[decal.opacity, decal.roughness, decal.glow, seed],
    ])
}

/// The corner and the size of the pixels that a decal can cover.
fn area(plan: &Plan, placed: &PlacedDecal) -> [[u32; 2]; 2] {
    let to_clip = plan.world_to_clip * Mat4::from(placed.box_to_world);
    let corners = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.corners();
    if corners.iter().any(|it| (to_clip * it.extend(1.0)).w <= 0.0) {
        return [[0; 2], plan.size];
    }
    let seen = Bounds::around(corners.map(|it| to_clip.project_point3(it)));
    let pixel = |it: Vec3| {
        (it.truncate().clamp(Vec2::NEG_ONE, Vec2::ONE) + 1.0) / 2.0
            * UVec2::from(plan.size).as_vec2()
    };
    let corner = pixel(seen.min).floor();
    [corner, pixel(seen.max).ceil() - corner].map(|it| it.as_uvec2().into())
}

pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<()> {
    let Recorder { frame, tools, plan, request, .. } = recorder;
    if plan.decals.is_empty() || plan.debug.is_some() {
        return Ok(());
    }
    let uniforms = frame.stream("decals", &Vec::from_iter(plan.decals.iter().map(uniform)))?;
    let image = |it: &PlacedDecal| tools.images.file(frame, request.world, &it.decal.image);
    let images = plan.decals.iter().map(image).collect::<Result<Vec<_>>>()?;
    frame.pass(&Pass { name: "decals", writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Decal, 0, &lit.bindings())?;
        for (index, (placed, image)) in plan.decals.iter().zip(&images).enumerate() {
            let [corner, size] = area(plan, placed);
            encoder.set_scissor(corner, size);
            let texture = Binding::Texture(image.as_ref().unwrap_or(&lit.table));
            tools.meshes.bind(
                encoder,
                Role::Decal,
                1,
                &[Binding::Block(&uniforms, index), texture],
            )?;
            let features = [lit.features.clone(), features(&[("IMAGE", image.is_some())])].concat();
            tools.meshes.draw(
                encoder,
                (Role::Decal, &features),
                &lit.buffers,
                &placed.receivers,
            )?;
        }
        Ok(())
    })
}
