// Draws a mesh's depth. MASKED: alpha cuts holes. OVERDRAW: each fragment adds some colour instead.

import package::deform::{Vertex, mapping_frame, outward, place};
import package::material::{material, mapped_base_color};
import package::styled::{Site, site_in, styled_color};
import package::varyings::{Bare, displaced, lens};

@vertex
fn vertex(in: Vertex) -> Bare {
    var placed = place(in);
    @if(HULL) {
        placed.position += outward(in, placed) * material.outline_width;
    }
    @if(DISPLACED) { placed.position = displaced(in, placed, lens.time); }
    var out: Bare;
    out.clip = lens.world_to_clip * vec4f(placed.position, 1.0);
    @if(MASKED && STYLED) {
        out.uvs = in.uv.xyxy;
        let site = site_in(mapping_frame(in), placed.position, placed.normal, in.uv);
        out.position = site.position;
        out.normal = site.normal;
    }
    @if(MASKED && !STYLED) {
        out.uvs = vec4f(in.uv, in.second_uv);
        out.alpha = in.color.a;
    }
    return out;
}

@if(MASKED && !OVERDRAW)
@fragment
fn fragment(in: Bare) {
    var alpha: f32;
    @if(STYLED) {
        alpha = styled_color(Site(in.position, normalize(in.normal), in.uvs.xy)).a;
    }
    @if(!STYLED) {
        alpha = mapped_base_color(in.uvs).a * in.alpha;
    }
    if alpha < material.alpha_cutoff {
        discard;
    }
}

@if(OVERDRAW)
@fragment
fn fragment(in: Bare) -> @location(0) vec4f {
    return vec4f(0.125, 0.04, 0.015, 0.0);
}
