// What is the same for everything in one picture.

import package::lens::Lens;

struct Probe {
    // Rows, as columns: a point times this matrix is in the box's space.
    world_to_box: mat3x4f,
    half_size: vec3f,
    fade: f32,
    // Its row in the atlas of surroundings.
    row: f32,
    intensity: f32,
}

struct Volume {
    // Rows, as columns: a point times this matrix has its probes at whole numbers.
    world_to_grid: mat3x4f,
    counts: vec3u,
    // The place of its first probe in their atlas.
    first: u32,
    // From one probe to the next, in metres.
    cell: vec3f,
    intensity: f32,
}

struct View {
    camera: Lens,
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    // The eye as a point (w = 1) or, in an orthographic view, as the direction to it (w = 0).
    eye: vec4f,
    // Half the width and height that are seen a metre ahead, and the near and far distances.
    lens: vec4f,
    forward: vec3f,
    // The distance of the eye from the origin along `forward`.
    eye_depth: f32,
    // In pixels.
    size: vec2f,
    time: f32,
    // Applied before anything is stored, so that half floats hold any brightness.
    exposure: f32,
    to_sun: vec3f,
    debug: u32,
    sunlight: vec3f,
    clouds: f32,
    zenith: vec3f,
    // In radians.
    sky_turn: f32,
    horizon: vec3f,
    sky_brightness: f32,
    ground: vec3f,
    stars: f32,
    // What a low sun adds to the sky around it.
    glow: vec3f,
    light_shafts: f32,
    fog_anisotropy: f32,
    // How many lamps shine in fog.
    shaft_lamps: u32,
    volume_count: u32,
    fog_color: vec3f,
    fog_density: f32,
    fog_height: f32,
    // The density falls by e in one over this many metres.
    fog_thinning: f32,
    occlusion: f32,
    occlusion_radius: f32,
    cluster_counts: vec3u,
    probe_count: u32,
    // A factor and an offset, from the logarithm of a depth to its slice of clusters.
    slicing: vec2f,
    // Of a tile in the lamps' shadow map, in texels.
    lamp_tile: f32,
    cascade_count: u32,
    // To metres across and down the sun's shadow map, and to its depth.
    world_to_sun: mat3x4f,
    // For each cascade: the depth at which it ends, its texels a metre, and where the origin falls.
    cascade_ends: vec4f,
    cascade_scales: vec4f,
    cascade_xs: vec4f,
    cascade_ys: vec4f,
    // The smallest first, and after them the sky.
    probes: array<Probe, 17>,
    // The smallest first.
    volumes: array<Volume, 8>,
}

@group(0) @binding(0) var<uniform> view: View;

// Just under the largest half float.
const BRIGHTEST = 60000.0;

fn depth_of(point: vec3f) -> f32 {
    return dot(point, view.forward) - view.eye_depth;
}

fn to_eye_from(point: vec3f) -> vec3f {
    return normalize(view.eye.xyz - point * view.eye.w);
}

// How far ahead of the eye a value of the depth buffer is.
fn distance_at(depth: f32) -> f32 {
    return select(mix(view.lens.w, view.lens.z, depth), view.lens.z / max(depth, 1e-7), view.eye.w > 0.5);
}
