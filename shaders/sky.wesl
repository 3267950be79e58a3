// Fills what no mesh has covered.

import package::view::{view, sky_color, screen_corner};

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let clip = vec4f(screen_corner(index), 0.0, 1.0);
    // Depth 0 is infinitely far away in a perspective view, so this is a direction.
    let ray = (view.clip_to_world * clip).xyz;
    return Varyings(clip, select(view.forward, ray, view.eye.w > 0.5));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    let sunward = saturate(dot(direction, view.to_sun));
    let disc = smoothstep(0.9995, 0.9998, sunward) * 4.0;
    let halo = pow(sunward, 96.0) * 0.12;
    let light = sky_color(direction) + view.sunlight * (disc + halo) * step(0.0, direction.y);
    return vec4f(min(light * view.exposure, vec3f(60000.0)), 1.0);
}
