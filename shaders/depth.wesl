// Draws a mesh's depth. MASKED: alpha cuts holes. OVERDRAW: each fragment adds some colour instead.

import package::deform::{Vertex, mapping_frame, outward, place, spot_of};
import package::lens::{lens, to_clip};
import package::material::{material, mapped_base_color};
import package::stand_in::turned;
import package::styled::{Site, site_in, styled_color};
import package::terrain_maps::is_hole;
import package::varyings::{Bare, displaced};

@vertex
fn vertex(given: Vertex) -> Bare {
    var in = given;
    @if(STAND_IN) { in = turned(in); }
    var placed = place(in);
    @if(HULL) {
        placed.position += outward(in, placed) * material.outline_width;
    }
    @if(DISPLACED) { placed.position = displaced(in, placed, lens.time); }
    var out: Bare;
    out.clip = to_clip(lens, placed.position);
    @if(MASKED && STYLED) {
        out.uvs = in.uv.xyxy;
        let site = site_in(mapping_frame(in), placed.position, placed.normal, in.uv);
        out.position = site.position;
        out.normal = site.normal;
    }
    @if(MASKED && TERRAIN) { out.uvs = vec4f(spot_of(in, placed), 0.0, 0.0); }
    @if(MASKED && !STYLED && !TERRAIN) {
        out.uvs = vec4f(in.uv, in.second_uv);
        out.alpha = in.color.a;
    }
    return out;
}

@if(MASKED && TERRAIN && !OVERDRAW)
@fragment
fn fragment(in: Bare) {
    if is_hole(in.uvs.xy) {
        discard;
    }
}

@if(MASKED && !TERRAIN && !OVERDRAW)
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
