// Takes one sample of the picture's depth for each pixel or, at HALF size, for each four. SINGLE: it has only one.

import package::maths::{Screen, screen};

@if(!SINGLE) @group(0) @binding(0) var depths: texture_depth_multisampled_2d;
@if(SINGLE) @group(0) @binding(0) var depths: texture_depth_2d;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

@fragment
fn fragment(in: Screen) -> @builtin(frag_depth) f32 {
    var pixel = vec2u(in.pixel.xy);
    // The first sample of the last of the four is the nearest to their middle.
    @if(HALF) { pixel = min(pixel * 2u + 1u, textureDimensions(depths) - 1u); }
    return textureLoad(depths, pixel, 0);
}
