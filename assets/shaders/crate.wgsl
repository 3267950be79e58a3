// A frame round boards, on a box. It goes by the box's own space, so it moves with it.

fn surface(at: Point, given: Paint) -> Paint {
    let side = abs(at.local);
    let flat = select(select(at.local.xy, at.local.zy, side.x > 0.499), at.local.xz, side.y > 0.499);
    let pixel = max(length(fwidth(flat)), 0.012);
    let to_frame = min(0.39 - max(abs(flat.x), abs(flat.y)), abs(flat.x - flat.y) * 0.7 - 0.05);
    let boards = smoothstep(0.0, pixel, to_frame);
    let gap = 1.0 - smoothstep(0.0, pixel, (0.5 - abs(fract(flat.y * 5.0) - 0.5)) / 5.0);
    let tone = 0.62 + 0.2 * hash(vec2i(i32(floor(flat.y * 5.0)), 3));

    var paint = given;
    paint.color *= mix(1.1, tone * (1.0 - 0.6 * gap) * (0.55 + 0.45 * smoothstep(0.0, 0.05, to_frame)), boards);
    paint.color *= 0.9 + 0.2 * noise(flat * vec2f(4.0, 40.0));
    return paint;
}
