// What many shaders need.

const PI = 3.14159265;

// Unlike `normalize`, leaves a zero vector at zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// A bit for each of the first few places in a list. Loop over these bits, and not up to a count in a uniform:
// lavapipe in Mesa 22.3 would unroll that loop, compile the shader again for every draw, and never free it.
fn first_bits(count: u32) -> u32 {
    return (1u << count) - 1u;
}

// At a right angle to a direction. `lamp_shadows.rs` chooses the same.
fn side_of(direction: vec3f) -> vec3f {
    return normalize(cross(direction, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(direction.y) > 0.99)));
}

// A corner of a triangle that covers the whole target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

fn screen(index: u32) -> Screen {
    return Screen(vec4f(screen_corner(index), 0.0, 1.0), screen_corner(index) * 0.5 + 0.5);
}
