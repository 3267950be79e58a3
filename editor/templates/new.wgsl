// `at` has position, local, normal, to_eye, uv and time, and the component's color, amount and values.
// `given` is what the material would be: color, alpha, normal, metallic, roughness and emissive.
fn surface(at: Point, given: Paint) -> Paint {
    var paint = given;
    let rim = pow(1.0 - saturate(dot(at.normal, at.to_eye)), 3.0);
    paint.emissive += at.color * at.amount * rim * (0.75 + 0.25 * sin(at.time * 4.0));
    return paint;
}
