// Stone blocks, paving, tiles or planks, laid in the world's own axes.
// `values` are a block's length, its height and the gap, in metres. `amount` is how much blocks differ.

fn surface(at: Point, given: Paint) -> Paint {
    let axis = abs(at.normal);
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), axis.x > max(axis.y, axis.z));
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), axis.y > max(axis.x, axis.z));
    let flat = vec2f(dot(at.position, across), dot(at.position, up)) + 0.013;
    let row = floor(flat.y / at.values.y);
    let place = flat / at.values.xy + vec2f(row * 0.5 + hash(vec2i(i32(row), 9)) * 0.3, 0.0);
    let inside = fract(place) - 0.5;
    let to_edge = (0.5 - abs(inside)) * at.values.xy;

    // Gaps narrower than a pixel would shimmer, so they fade instead.
    let width = max(fwidth(flat), vec2f(at.values.z));
    let gaps = saturate(1.0 - to_edge / width) * at.values.z / width;
    let bevel = saturate(1.0 - to_edge / (2.5 * width)) * at.values.z / width * sign(inside);
    let tone = hash(vec2i(floor(place))) - 0.5;
    let grain = noise(place * vec2f(4.0, 5.0) + tone * 40.0) - 0.5;

    var paint = given;
    paint.color *= (1.0 + (tone * vec3f(1.15, 1.0, 0.8) + grain * 0.5) * at.amount) * (1.0 - 0.7 * max(gaps.x, gaps.y));
    paint.normal += (across * bevel.x + up * bevel.y) * 0.5;
    paint.roughness += tone * 0.2;
    return paint;
}
