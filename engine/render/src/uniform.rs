//! What the shaders are told of a whole picture.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

use crate::{
    Projection, View,
    plan::Plan,
    surroundings::{MOST_PROBES, ProbeUniform},
    vertex::{Rows, rows},
    volumes::{MOST_VOLUMES, VolumeUniform},
};

/// Matches `Lens` in `shaders/lens.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lens {
    pub(crate) offset_to_clip: Mat4,
    origin: Vec3,
    time: f32,
    eye: Vec4,
    viewer: Vec4,
    wind: Vec4,
}

impl Lens {
    pub(crate) fn of_eye(view: &View, aspect: f32, time: f32, wind: Vec2) -> Self {
        let offset_to_clip =
            view.eye_to_clip(aspect) * Mat4::from_quat(view.eye.rotation.inverse());
        let (origin, wind) = (view.eye.position, wind.extend(0.0).extend(0.0));
        Self {
            offset_to_clip,
            origin,
            time,
            eye: view.vantage().extend(1.0),
            viewer: viewer_of(view),
            wind,
        }
    }

    /// Plants stand still in it, so that their shadows can be kept.
    pub(crate) fn of_light(world_to_clip: Mat4, eye: Vec3, time: f32) -> Self {
        let behind = world_to_clip.inverse() * Vec4::NEG_Z;
        let is_parallel = world_to_clip.row(3) == Vec4::W;
        let viewer = if is_parallel { behind.normalize() } else { behind / behind.w };
        Self { offset_to_clip: world_to_clip, time, eye: eye.extend(1.0), viewer, ..Self::zeroed() }
    }

    pub(crate) fn block(&self) -> [f32; 64] {
        block(&[bytemuck::cast_slice(std::slice::from_ref(self))])
    }
}

/// The eye as a point or, in an orthographic view, as the direction to it.
fn viewer_of(view: &View) -> Vec4 {
    match view.projection {
        Projection::Perspective { .. } => view.eye.position.extend(1.0),
        Projection::Orthographic { .. } => (-view.forward()).extend(0.0),
    }
}

/// How many of the nearest lamps shine in fog.
const SHAFT_LAMPS: usize = 16;

/// Matches `View` in `shaders/view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    camera: Lens,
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
    stars: f32,
    glow: Vec3,
    light_shafts: f32,
    fog_anisotropy: f32,
    shaft_lamps: u32,
    volume_count: u32,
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
    volumes: [VolumeUniform; MOST_VOLUMES],
}

impl ViewUniform {
    pub(crate) fn of(plan: &Plan) -> Self {
        let Plan { view, lighting, cascades, clusters, surroundings, .. } = plan;
        let (sky, forward) = (&lighting.environment, view.forward());
        let far =
            if let Projection::Orthographic { far, .. } = view.projection { far } else { 0.0 };
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|it| cascades.all.get(it).map_or(Vec4::MAX, |it| it.placing));
        let probe =
            |index| surroundings.0.get(index).map_or(Zeroable::zeroed(), |it: &(_, _)| it.0);
        Self {
            world_to_clip: plan.world_to_clip,
            camera: plan.lens,
            clip_to_world: Mat4::from(view.eye_to_world())
                * view.eye_to_clip(plan.aspect()).inverse(),
            eye: viewer_of(view),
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
            stars: lighting.stars,
            glow: lighting.glow,
            light_shafts: if plan.has_shafts() { sky.light_shafts } else { 0.0 },
            fog_anisotropy: sky.fog_anisotropy,
            shaft_lamps: lighting.lights.len().min(SHAFT_LAMPS) as u32,
            volume_count: plan.volumes.0.len() as u32,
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
            volumes: std::array::from_fn(|index| {
                plan.volumes.0.get(index).map_or(Zeroable::zeroed(), |it| it.0)
            }),
        }
    }
}

/// Pads some numbers to what [`Binding::Block`](riposte_gpu::Binding::Block) takes.
pub(crate) fn block(numbers: &[&[f32]]) -> [f32; 64] {
    let mut all = numbers.iter().copied().flatten();
    std::array::from_fn(|_| all.next().copied().unwrap_or_default())
}
