// What vertices are seen through: the eye, or a light for its shadows. `View` begins with one, so
// vertex stages read it alike in all passes.

struct Lens {
    // From an offset from `origin`. Far from the world's own origin, a matrix alone would round
    // differently in each picture, and all would shake.
    offset_to_clip: mat4x4f,
    origin: vec3f,
    time: f32,
    // Where the picture is seen from.
    eye: vec3f,
    // What stand-ins turn to: a point (w = 1), or a direction (w = 0).
    viewer: vec4f,
    wind: vec2f,
}

@group(0) @binding(0) var<uniform> lens: Lens;

fn to_clip(through: Lens, position: vec3f) -> vec4f {
    return through.offset_to_clip * vec4f(position - through.origin, 1.0);
}
