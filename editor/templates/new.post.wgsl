// Runs once for each pixel of the finished picture, and returns its new colour.
// `scene_color(uv)` and `scene_depth(uv)` read any other pixel.

fn post(at: Pixel) -> vec3f {
    let grey = dot(at.scene, vec3f(0.2126, 0.7152, 0.0722));
    return mix(at.scene, grey * at.color, at.amount);
}
