// Enlarges a picture with a sharp filter over 4×4 texels. The filter is drawn out along any edge, which
// smooths its steps, and the result is held within the nearest four texels, so that it never rings.

import package::maths::{Screen, screen};

@group(0) @binding(0) var small: texture_2d<f32>;

// Along a clear edge, and across it, distances count for this much.
const ALONG = 0.55;
const ACROSS = 1.1;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

// Close to Lanczos's window of two lobes.
fn weight(offset: vec2f) -> f32 {
    let square = min(dot(offset, offset), 4.0);
    let window = 1.0 - square / 4.0;
    return (1.0 - square) * window * window * window;
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(small));
    let place = in.uv * vec2f(size) - 0.5;
    let first = vec2i(floor(place)) - 1;
    let within = fract(place) + 1.0;
    // Square roots are about as the eye sees them.
    var texels: array<vec4f, 16>;
    var greys: array<f32, 16>;
    for (var i = 0; i < 16; i++) {
        texels[i] = sqrt(textureLoad(small, clamp(first + vec2i(i & 3, i >> 2u), vec2i(), size - 1), 0));
        greys[i] = dot(texels[i].rgb, vec3f(0.3, 0.6, 0.1));
    }

    // The slopes at the nearest four, as doubled angles, so that both sides of a line agree.
    var doubled = vec2f();
    var energy = 1e-4;
    var lowest = vec4f(1.0);
    var highest = vec4f();
    for (var corner = 0; corner < 4; corner++) {
        let cell = vec2i(corner & 1, corner >> 1u) + 1;
        let i = cell.y * 4 + cell.x;
        let nearness = 1.0 - abs(within - vec2f(cell));
        let slope = vec2f(greys[i + 1] - greys[i - 1], greys[i + 4] - greys[i - 4]);
        doubled += vec2f(slope.x * slope.x - slope.y * slope.y, 2.0 * slope.x * slope.y) * nearness.x * nearness.y;
        energy += dot(slope, slope) * nearness.x * nearness.y;
        lowest = min(lowest, texels[i]);
        highest = max(highest, texels[i]);
    }
    let clarity = pow(saturate(length(doubled) / energy), 2.0);
    let angle = atan2(doubled.y, doubled.x + 1e-12) / 2.0;
    let normal = vec2f(cos(angle), sin(angle));
    let axes = mat2x2f(normal * mix(1.0, ACROSS, clarity), vec2f(-normal.y, normal.x) * mix(1.0, ALONG, clarity));

    var sum = vec4f();
    var total = 0.0;
    for (var i = 0; i < 16; i++) {
        let share = weight((vec2f(f32(i & 3), f32(i >> 2u)) - within) * axes);
        sum += texels[i] * share;
        total += share;
    }
    let color = clamp(sum / total, lowest, highest);
    return color * color;
}
