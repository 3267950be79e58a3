// glTF's metallic-roughness material, with its clearcoat and transmission.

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
    has_coat_normal_map: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal_scale: f32,
    refraction: f32,
    absorption: vec3f,
    transmission: f32,
    // For the project's own shader.
    color: vec3f,
    amount: f32,
    values: vec3f,
    thickness: f32,
    // Two rows for each map: its transform in xyz and, in the first w, which coordinates it uses.
    uv_rows: array<vec4f, 20>,
    // The rest is for a material's own file.
    tiling: vec2f,
    offset: vec2f,
    toon_steps: f32,
    outline_width: f32,
    parameters: array<vec4f, 16>,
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
@group(1) @binding(11) var coat_map: texture_2d<f32>;
@group(1) @binding(12) var coat_sampler: sampler;
@group(1) @binding(13) var coat_roughness_map: texture_2d<f32>;
@group(1) @binding(14) var coat_roughness_sampler: sampler;
@group(1) @binding(15) var coat_normal_map: texture_2d<f32>;
@group(1) @binding(16) var coat_normal_sampler: sampler;
@group(1) @binding(17) var transmission_map: texture_2d<f32>;
@group(1) @binding(18) var transmission_sampler: sampler;
@group(1) @binding(19) var thickness_map: texture_2d<f32>;
@group(1) @binding(20) var thickness_sampler: sampler;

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

// A metallic-roughness factor in blue and green, and occlusion in red.
fn mapped_finish(uvs: vec4f) -> vec3f {
    let finish = textureSample(metallic_roughness_map, metallic_roughness_sampler, map_uv(1u, uvs));
    let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(3u, uvs)).r;
    return vec3f(mix(1.0, occlusion, material.occlusion_strength), finish.gb);
}

fn mapped_emissive(uvs: vec4f) -> vec3f {
    return material.emissive * textureSample(emissive_map, emissive_sampler, map_uv(4u, uvs)).rgb;
}

// Factors on the coat, its roughness, the transmission and the thickness.
fn mapped_layers(uvs: vec4f) -> vec4f {
    return vec4f(
        textureSample(coat_map, coat_sampler, map_uv(5u, uvs)).r,
        textureSample(coat_roughness_map, coat_roughness_sampler, map_uv(6u, uvs)).g,
        textureSample(transmission_map, transmission_sampler, map_uv(8u, uvs)).r,
        textureSample(thickness_map, thickness_sampler, map_uv(9u, uvs)).g,
    );
}

fn in_tangent_space(texel: vec4f, scale: f32, is_mapped: f32) -> vec3f {
    return select(vec3f(0.0, 0.0, 1.0), (texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0), is_mapped > 0.5);
}

fn mapped_normal(uvs: vec4f) -> vec3f {
    let texel = textureSample(normal_map, normal_sampler, map_uv(2u, uvs));
    return in_tangent_space(texel, material.normal_scale, material.has_normal_map);
}

fn mapped_coat_normal(uvs: vec4f) -> vec3f {
    let texel = textureSample(coat_normal_map, coat_normal_sampler, map_uv(7u, uvs));
    return in_tangent_space(texel, material.coat_normal_scale, material.has_coat_normal_map);
}
