// Draws a lit mesh.
//
// TEXTURED: the material has a base colour map and nothing else. FULL: it may have anything.
// MASKED: alpha cuts holes.

import package::deform::{Vertex, place, unit};
import package::lighting::{Surface, shade};
import package::material::{
    material, map_uv, mapped_base_color, base_color_map, base_color_sampler,
    metallic_roughness_map, metallic_roughness_sampler, normal_map, normal_sampler,
    occlusion_map, occlusion_sampler, emissive_map, emissive_sampler
};
import package::view::view;

// Just under the largest half float.
const BRIGHTEST = 60000.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @if(TEXTURED) @location(2) uv: vec2f,
    @if(FULL) @location(2) uvs: vec4f,
    @if(FULL) @location(3) tangent: vec4f,
    @if(FULL) @location(4) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let placed = place(in);
    var out: Varyings;
    out.clip = view.world_to_clip * vec4f(placed.position, 1.0);
    out.position = placed.position;
    out.normal = placed.normal;
    @if(TEXTURED) { out.uv = in.uv; }
    @if(FULL) {
        out.uvs = vec4f(in.uv, in.second_uv);
        out.tangent = placed.tangent;
        out.color = in.color;
    }
    return out;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var color = material.base_color;
    var emissive = material.emissive;
    var unlit = material.unlit > 0.5;
    let normal = unit(in.normal);
    var surface = Surface(in.position, normal, normal, vec3f(), material.metallic, material.roughness, 1.0);

    @if(TEXTURED) { color *= textureSample(base_color_map, base_color_sampler, in.uv); }
    @if(FULL) {
        color = mapped_base_color(in.uvs) * in.color;
        let finish = textureSample(metallic_roughness_map, metallic_roughness_sampler, map_uv(1u, in.uvs));
        surface.roughness *= finish.g;
        surface.metallic *= finish.b;

        let bump = textureSample(normal_map, normal_sampler, map_uv(2u, in.uvs)).xyz * 2.0 - 1.0;
        let tangent = unit(in.tangent.xyz);
        let tilt = tangent * bump.x + cross(normal, tangent) * sign(in.tangent.w) * bump.y;
        let bumped = unit(tilt * material.normal_scale + normal * bump.z);
        surface.normal = select(normal, bumped, material.has_normal_map > 0.5);

        let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(3u, in.uvs)).r;
        surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        emissive *= textureSample(emissive_map, emissive_sampler, map_uv(4u, in.uvs)).rgb;
        // Points and lines may come without normals.
        unlit = unlit || all(normal == vec3f());
    }
    @if(MASKED)
    if color.a < material.alpha_cutoff {
        discard;
    }

    let side = select(-1.0, 1.0, is_front);
    surface.plain_normal *= side;
    surface.normal *= side;
    surface.color = color.rgb;
    let light = select((shade(surface) + emissive) * view.exposure, color.rgb, unlit);
    let alpha = mix(1.0, saturate(color.a), material.blends);
    return vec4f(min(light, vec3f(BRIGHTEST)) * alpha, alpha);
}
