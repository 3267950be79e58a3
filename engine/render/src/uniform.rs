//! What the shaders are told of a whole picture.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

use crate::{
    Projection,
    plan::Plan,
    surroundings::{MOST_PROBES, ProbeUniform},
    vertex::{Rows, rows},
};

/// Matches `View` in `shaders/view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    eye: Vec4,
    lens: Vec4,
    forward: Vec3,
    eye_depth: f32,
    size: Vec2,
    time: f32,
    exposure: f32,
    to_sun: Vec3,
    debug: u32,
    sunlight: Vec3,
    clouds: f32,
    zenith: Vec3,
    sky_turn: f32,
    horizon: Vec3,
    sky_brightness: f32,
    ground: Vec3,
    padding: f32,
    fog_color: Vec3,
    fog_density: f32,
    fog_height: f32,
    fog_thinning: f32,
    occlusion: f32,
    occlusion_radius: f32,
    cluster_counts: UVec3,
    probe_count: u32,
    slicing: Vec2,
    lamp_tile: f32,
    cascade_count: u32,
    world_to_sun: Rows,
    /// A column for each of a cascade's four numbers.
    cascades: Mat4,
    probes: [ProbeUniform; MOST_PROBES + 1],
}

impl ViewUniform {
    pub(crate) fn of(plan: &Plan) -> Self {
        let Plan { view, lighting, cascades, clusters, surroundings, .. } = plan;
        let (sky, forward) = (&lighting.environment, view.forward());
        let (eye, far) = match view.projection {
            Projection::Perspective { .. } => (view.eye.position.extend(1.0), 0.0),
            Projection::Orthographic { far, .. } => ((-forward).extend(0.0), far),
        };
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|it| cascades.all.get(it).map_or(Vec4::MAX, |it| it.placing));
        let probe =
            |index| surroundings.0.get(index).map_or(Zeroable::zeroed(), |it: &(_, _)| it.0);
        Self {
            world_to_clip: plan.world_to_clip,
            clip_to_world: plan.world_to_clip.inverse(),
            eye,
            lens: view.half_extent(1.0, plan.aspect()).extend(view.near).extend(far),
            forward,
            eye_depth: view.eye.position.dot(forward),
            size: UVec2::from(plan.size).as_vec2(),
            time: plan.time,
            exposure: sky.exposure.exp2(),
            to_sun: lighting.to_sun,
            debug: plan.debug.map_or(0, |it| it as u32),
            sunlight: lighting.sunlight,
            clouds: sky.clouds,
            zenith: sky.zenith.to_linear(),
            sky_turn: sky.sky_rotation.to_radians(),
            horizon: sky.horizon.to_linear(),
            sky_brightness: sky.sky_brightness,
            ground: sky.ground.to_linear(),
            padding: 0.0,
            fog_color: sky.fog_color.to_linear(),
            fog_density: sky.fog,
            fog_height: sky.fog_height,
            fog_thinning: std::f32::consts::LN_2 / sky.fog_falloff,
            occlusion: sky.occlusion,
            occlusion_radius: sky.occlusion_radius,
            cluster_counts: clusters.counts,
            probe_count: surroundings.0.len() as u32 - 1,
            slicing: clusters.slicing,
            lamp_tile: plan.budget.lamp_side as f32,
            cascade_count: cascades.all.len() as u32,
            world_to_sun: rows(&cascades.world_to_sun),
            cascades: Mat4::from_cols(a, b, c, d).transpose(),
            probes: std::array::from_fn(probe),
        }
    }
}

/// Pads some numbers to what [`Binding::Block`](riposte_gpu::Binding::Block) takes.
pub(crate) fn block(numbers: &[&[f32]]) -> [f32; 64] {
    let mut all = numbers.iter().copied().flatten();
    std::array::from_fn(|_| all.next().copied().unwrap_or_default())
}
