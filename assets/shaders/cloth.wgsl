// Stripes of the `color`, on a sheet that stirs in the wind.
// `values` is how many stripes there are along each of its axes.

fn surface(at: Point, given: Paint) -> Paint {
    let along = dot(at.local + 0.5, at.values);
    let stripe = saturate((abs(fract(along) - 0.5) - 0.25) / max(fwidth(along), 1e-4) + 0.5);
    var paint = given;
    paint.color = mix(given.color, at.color, stripe);
    paint.normal += vec3f(0.15, 0.1, 0.15) * at.amount * sin(dot(at.position, vec3f(4.0, 1.5, 3.0)) + at.time * 2.0);
    return paint;
}
