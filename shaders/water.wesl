// Draws the surface of water over the picture so far, which is seen through it and mirrored in it.

import package::atmosphere::fog_before;
import package::lens::to_clip;
import package::lighting::{debug_color, shade};
import package::maths::largest;
import package::noise::{hash, noise};
import package::reflection::{filtering, plain_surface, respond};
import package::tracing::{backdrop, solid_depth};
import package::view::{BRIGHTEST, depth_of, distance_at, to_eye_from, view};

struct Water {
    color: vec3f,
    clarity: f32,
    ripples: f32,
    foam: f32,
    holds_eye: f32,
}

@group(1) @binding(0) var<uniform> water: Water;

// For how many seconds a pattern is carried by the flow before it is too stretched.
const PERIOD = 2.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From the eye, where it is exact.
    @location(0) offset: vec3f,
    @location(1) flow: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) flow: vec2f) -> Varyings {
    return Varyings(to_clip(view.camera, position), position - view.camera.origin, flow);
}

// How `noise` changes along each axis.
fn noise_slope(place: vec2f) -> vec2f {
    let cell = vec2i(floor(place));
    let part = fract(place);
    let share = part * part * (3.0 - 2.0 * part);
    let corners = vec4f(hash(cell), hash(cell + vec2i(1, 0)), hash(cell + vec2i(0, 1)), hash(cell + 1));
    return mix(corners.yz - corners.x, corners.w - corners.zy, share.yx) * 6.0 * part * (1.0 - part);
}

// The slope of its ripples, and the lace of its foam. `pixel` is how wide one is there.
fn pattern(spot: vec2f, pixel: f32) -> vec3f {
    let turn = mat2x2f(0.8, 0.6, -0.6, 0.8);
    let shown = saturate(1.0 - pixel * vec3f(0.5, 1.7, 4.5));
    let slope = noise_slope(spot * 0.7 + view.time * 0.21) * 0.5 * shown.x
        + noise_slope(turn * spot * 2.1 - view.time * 0.5) * turn * 0.45 * shown.y
        + noise_slope(spot * turn * 5.3 + view.time * vec2f(0.9, -0.7)) * 0.3 * shown.z;
    return vec3f(slope, mix(0.5, noise(spot * 3.1 + slope) * 0.6 + noise(turn * spot * 9.0) * 0.4, shown.y));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let position = in.offset + view.camera.origin;
    let to_eye = to_eye_from(position);
    // A river that runs down out of sight is still seen from above.
    let is_front = water.holds_eye < 0.5;
    let pixel = sqrt(length(dpdx(in.offset)) * length(dpdy(in.offset)));
    // Two copies take turns, each fading in as the other has drifted too far.
    let ages = fract(view.time / PERIOD + vec2f(0.0, 0.5));
    let look = mix(
        pattern(position.xz - in.flow * ages.x * PERIOD, pixel),
        pattern(position.xz - in.flow * ages.y * PERIOD + 17.3 * f32(any(in.flow != vec2f())), pixel),
        abs(2.0 * ages.x - 1.0),
    );
    let up = vec3f(0.0, select(-1.0, 1.0, is_front), 0.0);
    let tilt = look.xy * water.ripples * 0.09;

    let uv = in.clip.xy / view.size;
    let depth = depth_of(position);
    let slant = -dot(to_eye, view.forward);
    let straight = max(distance_at(solid_depth(uv)) - depth, 0.0) / slant;
    // What stands in front of it must not be bent into it.
    let bent = uv + tilt * min(straight, 1.0) / (1.0 + 0.5 * depth);
    let seen = select(uv, bent, distance_at(solid_depth(bent)) > depth);
    let way = select(0.0, max(distance_at(solid_depth(seen)) - depth, 0.0) / slant, is_front);
    let sounding = select(1e3, straight * max(abs(to_eye.y), 0.02), is_front);

    // The colours that it lacks fade first.
    let hue = (water.color + 1e-5) / (largest(water.color) + 1e-5);
    let through = exp2(-way / water.clarity * (1.8 - 0.8 * hue));
    let shallowness = 1.0 - sounding / max(water.foam, 1e-6);
    let foam = smoothstep(0.0, 0.35, shallowness - look.z * 0.9) * 0.8;
    let roughness = min(0.02 + water.ripples * (0.06 + 0.1 * saturate(pixel)), 0.28);
    var it = plain_surface(position, up, mix(water.color * (1.0 - through), vec3f(0.9), foam), mix(roughness, 0.8, foam));
    it.normal = normalize(up - vec3f(tilt.x, 0.0, tilt.y));
    it.reflectance = 0.02;
    let response = respond(it, to_eye);
    let passing = through * (1.0 - foam) * (1.0 - response.specular);
    let behind = textureSampleLevel(backdrop, filtering, seen, 0.0).rgb;
    // What is behind it has had its fog.
    let fog = fog_before(position);
    var light = shade(it, response, in.clip.xy) * view.exposure * fog.a + mix(fog.rgb, behind, passing);
    light = mix(behind, light, saturate(sounding / 0.015));
    @if(DEBUG) { light = debug_color(it, in.clip.xy); }
    return vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)), 1.0);
}
