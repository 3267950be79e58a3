// What a project's own post effect is given. It can also call `scene_color(uv)` and `scene_depth(uv)`.

struct Pixel {
    // From (0, 0) at the top left to (1, 1).
    uv: vec2f,
    // Of the picture, in pixels.
    size: vec2f,
    // The finished picture's, linear and from 0 to 1.
    scene: vec3f,
    // How far ahead of the eye the solid thing there is, in metres.
    depth: f32,
    // The seconds that the scene has been played for.
    time: f32,
    // The component's fields. The colour is linear.
    color: vec3f,
    amount: f32,
    values: vec3f,
}
