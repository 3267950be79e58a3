// Draws a line round whatever has been drawn into a mask.

import package::maths::screen_corner;

@group(0) @binding(0) var mask: texture_depth_2d;

const COLOR = vec3f(1.0, 0.43, 0.05);

fn is_covered(pixel: vec2i) -> f32 {
    let inside = clamp(pixel, vec2i(0), vec2i(textureDimensions(mask)) - 1);
    return f32(textureLoad(mask, inside, 0) < 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(place.xy);
    let width = max(2, i32(textureDimensions(mask).y) / 500);
    let around = is_covered(pixel + vec2i(width, 0)) + is_covered(pixel - vec2i(width, 0))
        + is_covered(pixel + vec2i(0, width)) + is_covered(pixel - vec2i(0, width));
    return vec4f(COLOR, 1.0) * saturate(around) * (1.0 - is_covered(pixel));
}
