// Blurs a sky or a probe into one tile of the atlas. PANORAMA: it is a picture.

import package::atlas::{LEVEL_CURVE, ROUGHEST, from_octahedron, tile};
import package::atmosphere::{panorama_uv, sky_color};
import package::maths::{PI, Screen, screen, side_of};

struct Job {
    level: u32,
    samples: u32,
    turn: f32,
}

@group(0) @binding(1) var<uniform> job: Job;
@group(0) @binding(2) var panorama: texture_2d<f32>;
@group(0) @binding(3) var wrapping: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

// The mean over a solid angle, so that a small sun falls between no two samples.
fn light_from(direction: vec3f, solid_angle: f32) -> vec3f {
    var light: vec3f;
    @if(PANORAMA) {
        let texel = PI / f32(textureDimensions(panorama).y);
        let level = max(0.5 * log2(solid_angle / (texel * texel)), 0.0);
        light = textureSampleLevel(panorama, wrapping, panorama_uv(direction, job.turn), level).rgb;
    }
    @if(!PANORAMA) { light = sky_color(direction); }
    return light;
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let side = tile(job.level).y;
    let normal = from_octahedron(saturate((in.uv * side - 0.5) / (side - 1.0)));
    let basis = mat3x3f(side_of(normal), cross(normal, side_of(normal)), normal);
    let roughness = pow(f32(job.level) / f32(ROUGHEST), LEVEL_CURVE);
    let spread = max(roughness * roughness * roughness * roughness, 1e-7);
    var sum = vec4f();
    for (var i = 0u; i < job.samples; i++) {
        // Only those microfacets that reflect to above the horizon.
        let share = (f32(i) + 0.5) / f32(job.samples) / (1.0 + spread);
        let aligned = (1.0 - share) / (1.0 + (spread - 1.0) * share);
        let lit = select(2.0 * aligned - 1.0, 1.0, job.level == 0u);
        let around = f32(reverseBits(i)) * (2.0 * PI / 4294967296.0);
        let direction = basis * vec3f(vec2f(cos(around), sin(around)) * sqrt(saturate(1.0 - lit * lit)), lit);
        let peak = aligned * (spread - 1.0) + 1.0;
        let each = select(4.0 * PI * peak * peak / spread / f32(job.samples), 0.0, job.level == 0u);
        sum += vec4f(light_from(direction, max(2.0 * each, 4.0 * PI / (side * side))), 1.0) * lit;
    }
    return sum / sum.a;
}
