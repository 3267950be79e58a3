// What a stretch of terrain is drawn from. It takes the place of a material, and matches `outdoors/pages.rs`.

struct Page {
    // The spot of its first texel, and the metres from one to the next.
    corner: vec2f,
    step: vec2f,
    // The terrain's X axis in the world, seen from above.
    along: vec2f,
    // For each layer, its colour and its roughness.
    finishes: array<vec4f, 16>,
    // Its copies a metre, and the factor on its normal map's slopes.
    scales: array<vec4f, 16>,
}

@group(1) @binding(0) var<uniform> page: Page;
// The first has the normal's X and Z, a mottling, and 0 in a hole. Each other has the weights of four layers.
@group(1) @binding(1) var page_maps: texture_2d_array<f32>;
@group(1) @binding(2) var clamping: sampler;
// For each layer, its colour and how high it stands there.
@group(1) @binding(3) var layer_colors: texture_2d_array<f32>;
@group(1) @binding(4) var repeating: sampler;
// The X and Y of its normal, and a factor on its roughness.
@group(1) @binding(5) var layer_finishes: texture_2d_array<f32>;

fn is_hole(spot: vec2f) -> bool {
    let texel = clamp(vec2i(floor((spot - page.corner) / page.step)), vec2i(), vec2i(textureDimensions(page_maps)) - 2);
    return textureLoad(page_maps, texel, 0, 0).a < 0.5;
}
