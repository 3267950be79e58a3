// Brings the light into the screen's range, by the NEUTRAL or the FILMIC curve, or by clipping.
// BLOOM is added and the picture is GRADED before that.

import package::maths::{Screen, largest, screen};
import package::noise::hash;

struct Look {
    tint: vec3f,
    contrast: f32,
    shadow_tint: vec3f,
    saturation: f32,
    bloom: f32,
    vignette: f32,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var light: texture_2d<f32>;
@group(0) @binding(2) var bloom: texture_2d<f32>;
@group(0) @binding(3) var filtering: sampler;

// Below this, colours pass through the neutral curve unchanged.
const KNEE = 0.7;
const MIDDLE_GREY = 0.18;
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);
// How much each of a film's layers takes of the other colours' light, and the slope of its curve.
const CROSSTALK = 0.07;
const STEEPNESS = 1.6;

// Compresses the brightest channel towards 1, keeping the hue, and fades what is far too bright to white.
fn roll_off(color: vec3f) -> vec3f {
    let peak = max(largest(color), KNEE);
    let room = 1.0 - KNEE;
    let compressed = 1.0 - room * room / (peak - KNEE + room);
    let excess = (peak - compressed) * 0.15;
    return mix(color * compressed / peak, vec3f(compressed), excess / (excess + 1.0));
}

// A logistic curve over the logarithm of each channel, which keeps middle grey where it is.
fn film(color: vec3f) -> vec3f {
    let exposed = mix(color, vec3f(dot(color, LUMINANCE)), CROSSTALK);
    let odds = pow(exposed / MIDDLE_GREY + 1e-6, vec3f(STEEPNESS)) * MIDDLE_GREY / (1.0 - MIDDLE_GREY);
    return odds / (odds + 1.0);
}

fn grade(given: vec3f, uv: vec2f) -> vec3f {
    let luminance = max(dot(given, LUMINANCE), 1e-6);
    let color = max(mix(vec3f(luminance), given, look.saturation), vec3f()) * pow(luminance / MIDDLE_GREY, look.contrast - 1.0);
    return color * look.tint * (1.0 - look.vignette * smoothstep(0.25, 0.75, length(uv - 0.5))) + look.shadow_tint;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let stored = textureLoad(light, vec2i(in.pixel.xy), 0);
    // Image files hold colour that is not multiplied by alpha.
    var color = max(stored.rgb, vec3f()) / max(stored.a, 1e-4);
    @if(BLOOM) { color += textureSampleLevel(bloom, filtering, in.uv, 0.0).rgb * look.bloom; }
    @if(GRADED) { color = grade(color, in.uv); }
    @if(NEUTRAL) { color = roll_off(color); }
    @if(FILMIC) {
        color = film(color);
        // About one step of eight bits, which hides the bands in a sky.
        color += sqrt(color) * (hash(vec2i(in.pixel.xy)) - 0.5) / 128.0;
    }
    return vec4f(color, stored.a);
}
