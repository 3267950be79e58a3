// Adds the light in fog to the picture. Only texels at a like depth count, so that none of it spills over an edge.

import package::maths::{Screen, screen};
import package::view::distance_at;

@group(0) @binding(1) var shafts: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_2d;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(shafts));
    let first = vec2i(floor(in.uv * vec2f(size) - 1.5));
    let depth = min(distance_at(textureLoad(depths, vec2i(in.pixel.xy), 0)), 5000.0);
    var sum = vec4f();
    for (var i = 0; i < 16; i++) {
        let texel = textureLoad(shafts, clamp(first + vec2i(i & 3, i >> 2u), vec2i(), size - 1), 0);
        let gap = max(abs(texel.a - depth) / depth, 0.06);
        sum += vec4f(texel.rgb, 1.0) / (gap * gap * gap);
    }
    return vec4f(sum.rgb / sum.a, 0.0);
}
