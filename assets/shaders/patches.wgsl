// Grass, sand, rock or leaves: patches of a second `color`, and a fine grain.
// `values` are the patches' and the grain's sizes in metres, and how bumpy it is.

fn surface(at: Point, given: Paint) -> Paint {
    let axis = abs(at.normal);
    let flat = select(at.position.xz, select(at.position.xy, at.position.zy, axis.x > axis.z), axis.y < 0.6);
    let turned = flat * mat2x2f(0.8, 0.6, -0.6, 0.8);
    let broad = noise(flat / at.values.x) * 0.65 + noise(turned / at.values.x * 3.1) * 0.35;
    let nearness = saturate(1.5 - length(fwidth(flat)) / at.values.y * 2.0);
    let grain = (noise(turned / at.values.y) - 0.5) * nearness;

    var paint = given;
    paint.color = mix(given.color, at.color, smoothstep(0.35, 0.7, broad + grain * 0.2) * at.amount) * (1.0 + grain * 0.22);
    paint.normal += vec3f(grain, broad - 0.5, -grain) * at.values.z;
    return paint;
}
