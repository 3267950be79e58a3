// What a project's own shader is given, and gives back.

struct Point {
    // In the world, in metres.
    position: vec3f,
    // In the mesh's own space, before it is posed.
    local: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    // The mesh's first texture coordinates. A material's own file maps and tiles them.
    uv: vec2f,
    // The seconds that the scene has been played for.
    time: f32,
    // The component's fields. The colour is linear.
    color: vec3f,
    amount: f32,
    values: vec3f,
}

struct Paint {
    color: vec3f,
    alpha: f32,
    // In the world.
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
}
