// The layout of the atlas of surroundings, which matches `passes/prefilter.rs`. Each row has an
// octahedral map for each of five roughnesses. Seen head on, the roughest GGX lobe is Lambert's, so
// the last map is also the diffuse light.

const ROUGHEST = 4u;
const ROW_HEIGHT = 256.0;
// A level's roughness is its share of `ROUGHEST`, to this power.
const LEVEL_CURVE = 1.5;

// A tile's left edge and its side, in texels.
fn tile(level: u32) -> vec2f {
    return vec2f(f32(512u - (512u >> level)), f32(max(256u >> level, 32u)));
}

fn fold(place: vec2f, is_below: bool) -> vec2f {
    return select(place, (1.0 - abs(place.yx)) * select(vec2f(-1.0), vec2f(1.0), place >= vec2f()), is_below);
}

// From 0 to 1. The middles of a tile's outer texels lie on its edges, so it needs no border.
fn to_octahedron(direction: vec3f) -> vec2f {
    return fold(direction.xz / max(dot(abs(direction), vec3f(1.0)), 1e-9), direction.y < 0.0) * 0.5 + 0.5;
}

fn from_octahedron(uv: vec2f) -> vec3f {
    let place = uv * 2.0 - 1.0;
    let up = 1.0 - abs(place.x) - abs(place.y);
    let level = fold(place, up < 0.0);
    return normalize(vec3f(level.x, up, level.y));
}
