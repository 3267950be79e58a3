// Averages a pixel's four samples. Bright ones count for less, or one of them would fill the pixel
// after tone mapping, and the edge would be as jagged as before.

import package::maths::{Screen, largest, screen};

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let texel = vec2i(in.pixel.xy);
    let all = mat4x4f(textureLoad(samples, texel, 0), textureLoad(samples, texel, 1), textureLoad(samples, texel, 2), textureLoad(samples, texel, 3));
    let weights = 1.0 / max(vec4f(largest(all[0].rgb), largest(all[1].rgb), largest(all[2].rgb), largest(all[3].rgb)), vec4f(1.0));
    return all * weights / dot(weights, vec4f(1.0));
}
