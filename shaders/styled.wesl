// Reads the maps of a material's own file. They all lie alike, and need no tangents.
//
// WORLD: they lie along the world's axes, and blend where a surface faces between those.

import package::material::{
    material, in_tangent_space, base_color_map, base_color_sampler, metallic_roughness_map, metallic_roughness_sampler,
    normal_map, normal_sampler, occlusion_map, occlusion_sampler, emissive_map, emissive_sampler, coat_map, coat_sampler,
    coat_roughness_map, coat_roughness_sampler, coat_normal_map, coat_normal_sampler, transmission_map,
    transmission_sampler, thickness_map, thickness_sampler
};
import package::maths::unit;

struct Site {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
}

// A point of a surface, as seen from a `mapping_frame`.
fn site_in(frame: mat4x3f, position: vec3f, normal: vec3f, uv: vec2f) -> Site {
    return Site(((position - frame[3]) * frame).xyz, unit((normal * frame).xyz), uv);
}

fn tiled(uv: vec2f) -> vec2f {
    return uv * material.tiling + material.offset;
}

// A picture's right and its down on the plane across an axis, such that it is upright and not mirrored.
fn plane(axis: u32, normal: vec3f) -> mat2x3f {
    let side = select(-1.0, 1.0, normal[axis] >= 0.0);
    switch axis {
        case 0u: { return mat2x3f(0.0, 0.0, -side, 0.0, -1.0, 0.0); }
        case 1u: { return mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, side); }
        default: { return mat2x3f(side, 0.0, 0.0, 0.0, -1.0, 0.0); }
    }
}

fn plane_shares(normal: vec3f) -> vec3f {
    let sharp = pow(abs(normal) + 1e-3, vec3f(8.0));
    return sharp / (sharp.x + sharp.y + sharp.z);
}

// For the project's shader, which gets one set of coordinates.
fn site_uv(at: Site) -> vec2f {
    var uv = at.uv;
    @if(WORLD) {
        let size = abs(at.normal);
        let axis = select(select(2u, 0u, size.x > size.z + 1e-3), 1u, size.y > max(size.x, size.z) + 1e-3);
        uv = at.position * plane(axis, at.normal);
    }
    return tiled(uv);
}

fn on_plane(picture: texture_2d<f32>, reader: sampler, at: Site, axis: u32) -> vec4f {
    return textureSample(picture, reader, tiled(at.position * plane(axis, at.normal)));
}

@if(WORLD)
fn texel(picture: texture_2d<f32>, reader: sampler, at: Site) -> vec4f {
    let shares = plane_shares(at.normal);
    return on_plane(picture, reader, at, 0u) * shares.x
        + on_plane(picture, reader, at, 1u) * shares.y
        + on_plane(picture, reader, at, 2u) * shares.z;
}

@if(!WORLD)
fn texel(picture: texture_2d<f32>, reader: sampler, at: Site) -> vec4f {
    return textureSample(picture, reader, tiled(at.uv));
}

// A normal map's green points up its picture.
fn leaning(normal: vec3f, axes: mat2x3f, slope: vec3f) -> vec3f {
    let across = axes * vec2f(slope.x, -slope.y);
    return across - normal * dot(across, normal) + normal * slope.z;
}

@if(WORLD)
fn bumped(picture: texture_2d<f32>, reader: sampler, at: Site, scale: f32, is_mapped: f32) -> vec3f {
    let shares = plane_shares(at.normal);
    var sum = vec3f();
    for (var axis = 0u; axis < 3u; axis++) {
        let slope = in_tangent_space(on_plane(picture, reader, at, axis), scale, is_mapped);
        sum += leaning(at.normal, plane(axis, at.normal), slope * vec3f(sign(material.tiling), 1.0)) * shares[axis];
    }
    return unit(sum);
}

// The picture's axes follow from how its coordinates change across a pixel.
@if(!WORLD)
fn bumped(picture: texture_2d<f32>, reader: sampler, at: Site, scale: f32, is_mapped: f32) -> vec3f {
    let uv_x = dpdx(tiled(at.uv));
    let uv_y = dpdy(tiled(at.uv));
    let side = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    let right = (dpdx(at.position) * uv_y.y - dpdy(at.position) * uv_x.y) * side;
    let down = (dpdy(at.position) * uv_x.x - dpdx(at.position) * uv_y.x) * side;
    // Both are tiny up close.
    let size = max(max(length(right), length(down)), 1e-30);
    let slope = in_tangent_space(texel(picture, reader, at), scale, is_mapped);
    return unit(leaning(at.normal, mat2x3f(unit(right / size), unit(down / size)), slope));
}

fn styled_color(at: Site) -> vec4f {
    return material.base_color * texel(base_color_map, base_color_sampler, at);
}

fn styled_emissive(at: Site) -> vec3f {
    return material.emissive * texel(emissive_map, emissive_sampler, at).rgb;
}

// As `mapped_finish`.
fn styled_finish(at: Site) -> vec3f {
    let occlusion = mix(1.0, texel(occlusion_map, occlusion_sampler, at).r, material.occlusion_strength);
    return vec3f(occlusion, texel(metallic_roughness_map, metallic_roughness_sampler, at).gb);
}

// As `mapped_layers`.
fn styled_layers(at: Site) -> vec4f {
    return vec4f(
        texel(coat_map, coat_sampler, at).r,
        texel(coat_roughness_map, coat_roughness_sampler, at).g,
        texel(transmission_map, transmission_sampler, at).r,
        texel(thickness_map, thickness_sampler, at).g,
    );
}

fn styled_normal(at: Site) -> vec3f {
    return bumped(normal_map, normal_sampler, at, material.normal_scale, material.has_normal_map);
}

fn styled_coat_normal(at: Site) -> vec3f {
    return bumped(coat_normal_map, coat_normal_sampler, at, material.coat_normal_scale, material.has_coat_normal_map);
}
