// Draws the editor's grid, where nothing solid is in front of it.

import package::maths::screen_corner;
import package::view::view;

// The normal of the grid's plane, which is an axis, and the spacing of its lines.
@group(0) @binding(1) var<uniform> grid: vec4f;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) screen: vec2f,
}

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(vec4f(screen_corner(index), 0.0, 1.0), screen_corner(index));
}

// How much of a pixel the lines cover. They fade out before they crowd.
fn lines(place: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let away = abs(fract(place / spacing + 0.5) - 0.5) * spacing / pixel;
    return saturate(1.0 - min(away.x, away.y)) * smoothstep(4.0, 24.0, spacing / max(pixel.x, pixel.y));
}

@fragment
fn fragment(in: Varyings) -> Fragment {
    let near = view.clip_to_world * vec4f(in.screen, 1.0, 1.0);
    let origin = near.xyz / near.w;
    let ray = select(view.forward, (view.clip_to_world * vec4f(in.screen, 0.0, 1.0)).xyz, view.eye.w > 0.5);
    let along = -dot(origin, grid.xyz) / dot(ray, grid.xyz);
    let point = origin + ray * along;
    let place = select(select(point.xy, point.zy, grid.x > 0.5), point.xz, grid.y > 0.5);
    let pixel = max(fwidth(place), vec2f(1e-6));
    let cover = max(
        lines(place, pixel, grid.w) * 0.25,
        max(lines(place, pixel, grid.w * 10.0), lines(place, pixel, grid.w * 100.0)) * 0.5,
    );
    if !(along > 0.0 && cover > 0.0) {
        discard;
    }
    // A little nearer than it is, so that it shows on a floor at the same height.
    let clip = view.world_to_clip * vec4f(point - ray * along * 5e-4, 1.0);
    return Fragment(vec4f(vec3f(0.04), 1.0) * cover, saturate(clip.z / clip.w));
}
