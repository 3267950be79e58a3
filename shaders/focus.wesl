// Blurs as a thin lens does: each point becomes a disc, which is wider the further it is from the focus.

import package::maths::{PI, Screen, screen};
import package::view::{distance_at, view};

struct Focus {
    // Both are in metres.
    aperture: f32,
    distance: f32,
}

@group(0) @binding(1) var<uniform> focus: Focus;
@group(0) @binding(2) var light: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_depth_2d;

const TAPS = 128;
// The largest radius, as a share of the picture's height.
const WIDEST = 0.02;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

// In pixels, and negative before the focus.
fn radius_at(pixel: vec2i) -> f32 {
    let angle = focus.aperture / 2.0 * (1.0 / focus.distance - 1.0 / distance_at(textureLoad(depths, pixel, 0)));
    return clamp(angle / (2.0 * view.lens.y), -WIDEST, WIDEST) * view.size.y;
}

// Each pixel gathers the discs that cover it.
@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let own = radius_at(vec2i(in.pixel.xy));
    let spacing = WIDEST * view.size.y / f32(TAPS);
    var weights = 1.0 / max(PI * own * own, 1.0);
    var sum = textureLoad(light, vec2i(in.pixel.xy), 0) * weights;
    for (var i = 0; i < TAPS; i++) {
        let distance = 0.7 + f32(i) * spacing;
        let angle = f32(i) * 2.39996323;
        let pixel = clamp(vec2i(in.pixel.xy + vec2f(cos(angle), sin(angle)) * distance), vec2i(), vec2i(view.size) - 1);
        let other = radius_at(pixel);
        // What lies behind cannot spread over something sharper.
        let radius = select(abs(other), min(abs(other), abs(own)), other > own);
        let weight = 2.0 * distance * spacing / max(radius * radius, 0.3) * saturate(radius - distance + 0.5);
        sum += textureLoad(light, pixel, 0) * weight;
        weights += weight;
    }
    return sum / weights;
}
