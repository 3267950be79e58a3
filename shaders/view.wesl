// What is the same for everything in one picture.

struct View {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    world_to_shadow: mat4x4f,
    // The eye as a point (w = 1) or, in an orthographic view, as the direction to it (w = 0).
    eye: vec4f,
    to_sun: vec3f,
    // The width of a shadow texel in metres, or 0 if nothing casts a shadow.
    shadow_texel: f32,
    sunlight: vec3f,
    shadow_distance: f32,
    zenith: vec3f,
    ambient: f32,
    horizon: vec3f,
    // Applied before anything is stored, so that half floats hold any brightness.
    exposure: f32,
    ground: vec3f,
    light_count: u32,
    forward: vec3f,
    // The distance of the eye from the origin along `forward`.
    eye_depth: f32,
}

@group(0) @binding(0) var<uniform> view: View;

fn sky_color(direction: vec3f) -> vec3f {
    let above = mix(view.horizon, view.zenith, sqrt(saturate(direction.y)));
    return mix(above, view.ground, smoothstep(0.0, 0.12, -direction.y));
}

// A corner of a triangle that covers the whole target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}
