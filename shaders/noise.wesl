// A project's own shaders get these too, so this file is plain WGSL.

// From 0 to 1.
fn hash(cell: vec2i) -> f32 {
    var bits = (u32(cell.x) * 0x9e3779b1u) ^ (u32(cell.y) * 0x7feb352du);
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// From 0 to 1, with bumps about one unit apart.
fn noise(place: vec2f) -> f32 {
    let cell = vec2i(floor(place));
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    let rows = mix(
        vec2f(hash(cell), hash(cell + vec2i(0, 1))),
        vec2f(hash(cell + vec2i(1, 0)), hash(cell + 1)),
        share.x,
    );
    return mix(rows.x, rows.y, share.y);
}
