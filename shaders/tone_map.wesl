// Brings the light into the screen's range. NEUTRAL: rolls highlights off; otherwise they clip.

import package::view::screen_corner;

@group(0) @binding(0) var light: texture_2d<f32>;

// Below this, colours pass through unchanged.
const KNEE = 0.7;

// Compresses the brightest channel towards 1, keeping the hue, and fades what is far too bright to white.
fn roll_off(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let room = 1.0 - KNEE;
    let compressed = 1.0 - room * room / (peak - KNEE + room);
    let excess = (peak - compressed) * 0.15;
    return mix(color * compressed / peak, vec3f(compressed), excess / (excess + 1.0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(light, vec2i(pixel.xy), 0);
    // Image files hold colour that is not multiplied by alpha.
    var color = stored.rgb / max(stored.a, 1e-4);
    @if(NEUTRAL) { color = roll_off(color); }
    return vec4f(color, stored.a);
}
