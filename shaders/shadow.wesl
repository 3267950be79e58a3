// Draws a mesh's depth as the sun sees it. MASKED: alpha cuts holes, so there is a fragment shader.

import package::deform::{Vertex, place};
import package::material::{material, mapped_base_color};
import package::view::view;

struct Varyings {
    @builtin(position) clip: vec4f,
    @if(MASKED) @location(0) uvs: vec4f,
    @if(MASKED) @location(1) alpha: f32,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out: Varyings;
    out.clip = view.world_to_shadow * vec4f(place(in).position, 1.0);
    @if(MASKED) {
        out.uvs = vec4f(in.uv, in.second_uv);
        out.alpha = in.color.a;
    }
    return out;
}

@if(MASKED)
@fragment
fn fragment(in: Varyings) {
    if mapped_base_color(in.uvs).a * in.alpha < material.alpha_cutoff {
        discard;
    }
}
