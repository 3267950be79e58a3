// Waves, in the normal alone. Their crests take the `color`, and `amount` is how steep they are.

fn surface(at: Point, given: Paint) -> Paint {
    let place = at.position.xz + noise(at.position.xz * 0.3) * 2.5;
    let pixel = length(fwidth(at.position.xz));
    var slope = vec2f();
    var height = 0.0;
    var wave = vec2f(0.5, 0.9);
    for (var i = 0; i < 5; i++) {
        // In deep water, a wave's frequency goes by the root of its wave number.
        let phase = dot(place, wave) + at.time * sqrt(2.5 * length(wave));
        let share = saturate(1.2 - pixel * length(wave) * 0.4);
        slope += normalize(wave) * cos(phase) * share;
        height += sin(phase) * share / length(wave);
        wave = mat2x2f(-0.9, 1.45, -1.45, -0.9) * wave;
    }
    var paint = given;
    paint.normal -= vec3f(slope.x, 0.0, slope.y) * at.amount;
    paint.color = mix(given.color, at.color, saturate(height * 0.25 + 0.35));
    paint.roughness += saturate(pixel * 0.3) * 0.2;
    return paint;
}
