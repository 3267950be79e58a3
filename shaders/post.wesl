// Runs the project's `post` over the finished picture.

import package::maths::{Screen, screen};
import package::post_inputs::{depths, filtering, picture, settings};
import package::view::{distance_at, view};

fn scene_color(uv: vec2f) -> vec3f {
    return textureSampleLevel(picture, filtering, uv, 0.0).rgb;
}

fn scene_depth(uv: vec2f) -> f32 {
    return distance_at(textureLoad(depths, clamp(vec2i(uv * view.size), vec2i(), vec2i(view.size) - 1), 0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let at = Pixel(in.uv, size, scene_color(in.uv), scene_depth(in.uv), view.time, settings.color, settings.amount, settings.values);
    return vec4f(saturate(post(at)), textureLoad(picture, vec2i(in.pixel.xy), 0).a);
}
