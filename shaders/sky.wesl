// Fills what no mesh has covered. PANORAMA: the sky is a picture. CLOUDS: it has some. DAY: it follows the time of day.

import package::atlas::to_octahedron;
import package::atmosphere::{fog_before, panorama_uv, sky_color};
import package::maths::screen_corner;
import package::noise::{hash, noise};
import package::view::{BRIGHTEST, view};

@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var wrapping: sampler;

// As far as fog is concerned, in metres.
const SKY_DISTANCE = 5000.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let clip = vec4f(screen_corner(index), 0.0, 1.0);
    // Depth 0 is infinitely far away in a perspective view, so this is a direction.
    let ray = (view.clip_to_world * clip).xyz;
    return Varyings(clip, select(view.forward, ray, view.eye.w > 0.5));
}

fn billows(place: vec2f) -> f32 {
    return noise(place) * 0.52 + noise(place * 2.1 + 7.0) * 0.27 + noise(place * 4.7) * 0.14 + noise(place * 11.3) * 0.07;
}

// A flat layer, lit on the side that faces the sun.
fn behind_clouds(light: vec3f, direction: vec3f) -> vec3f {
    let drift = vec2f(view.time * 0.01 + view.sky_turn * 9.0, 0.0);
    let place = direction.xz / (max(direction.y, 0.0) + 0.22) * 1.7 + drift;
    let thickness = billows(place);
    let lit = saturate(0.6 + (thickness - billows(place + view.to_sun.xz * 0.12)) * 5.0);
    let cover = smoothstep(0.0, 0.16, thickness - mix(0.8, 0.2, view.clouds)) * smoothstep(0.0, 0.2, direction.y);
    let color = mix(view.horizon, view.zenith, 0.25) * view.sky_brightness + view.sunlight * lit * 0.2;
    return mix(light, color, cover);
}

fn starlight(direction: vec3f) -> f32 {
    let place = to_octahedron(direction) * 420.0;
    let cell = vec2i(floor(place));
    let offset = fract(place) - vec2f(hash(cell + 977), hash(cell - 313)) * 0.5 - 0.25;
    return pow(hash(cell), 120.0) * smoothstep(0.0, 0.25, 0.25 - length(offset)) * smoothstep(0.0, 0.2, direction.y);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    var light: vec3f;
    @if(PANORAMA) {
        light = textureSampleLevel(panorama, wrapping, panorama_uv(direction, view.sky_turn), 0.0).rgb;
        light *= view.sky_brightness;
    }
    @if(!PANORAMA) {
        let sunward = saturate(dot(direction, view.to_sun));
        // A probe would otherwise light things with the sun a second time.
        var disc = 0.0;
        @if(!BAKING) { disc = smoothstep(0.9995, 0.9998, sunward) * 4.0; }
        // A low sun is dim, and its disc is still far brighter than the sky.
        @if(DAY) { disc *= 12.0; }
        let halo = pow(sunward, 96.0) * 0.12;
        light = sky_color(direction) * view.sky_brightness + view.sunlight * (disc + halo) * step(0.0, direction.y);
    }
    @if(DAY) {
        let around = pow(dot(direction, view.to_sun) * 0.5 + 0.5, 5.0) * exp(-5.0 * abs(direction.y));
        light += (view.glow * around + view.stars * starlight(direction)) * view.sky_brightness;
    }
    @if(CLOUDS) { light = behind_clouds(light, direction); }
    let fog = fog_before(view.eye.xyz + direction * SKY_DISTANCE);
    return vec4f(min(light * view.exposure * fog.a + fog.rgb, vec3f(BRIGHTEST)), 1.0);
}
