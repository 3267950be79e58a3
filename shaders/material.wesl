// glTF's metallic-roughness material.

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    normal_scale: f32,
    metallic: f32,
    roughness: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    // Each is 0 or 1.
    unlit: f32,
    blends: f32,
    has_normal_map: f32,
    // Two rows for each map: its transform in xyz and, in the first w, which coordinates it uses.
    @align(16) uv_rows: array<vec4f, 10>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;

// Where to read a map, given both sets of coordinates.
fn map_uv(map: u32, uvs: vec4f) -> vec2f {
    let across = material.uv_rows[map * 2u];
    let down = material.uv_rows[map * 2u + 1u];
    let uv = vec3f(select(uvs.xy, uvs.zw, across.w > 0.5), 1.0);
    return vec2f(dot(across.xyz, uv), dot(down.xyz, uv));
}

fn mapped_base_color(uvs: vec4f) -> vec4f {
    return material.base_color * textureSample(base_color_map, base_color_sampler, map_uv(0u, uvs));
}
