// One step down or UP a chain of ever smaller pictures. FIRST: keeps only what is brighter than white.

import package::maths::{Screen, largest, screen};

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

// One hot pixel would otherwise flash over the whole picture.
const HOTTEST = 40.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

fn tap(uv: vec2f, texels: vec2f) -> vec3f {
    var light = textureSampleLevel(source, filtering, uv + texels / vec2f(textureDimensions(source)), 0.0).rgb;
    @if(FIRST) { light *= clamp(largest(light) - 1.0, 0.0, HOTTEST) / max(largest(light), 1.0); }
    return light;
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    var reach = 1.0;
    @if(UP) { reach = 0.7; }
    let sum = tap(in.uv, vec2f(reach)) + tap(in.uv, vec2f(-reach)) + tap(in.uv, vec2f(reach, -reach)) + tap(in.uv, vec2f(-reach, reach));
    // On the way up, much of each level is what the smaller ones give.
    var share = 1.0;
    @if(UP) { share = 0.6; }
    return vec4f(sum / 4.0, 1.0) * share;
}
