// How much of a light reaches a point, from 0 to 1. SOFT: the sun's filter is 6 texels wide, not 4.

import package::maths::{largest, side_of};
import package::view::{depth_of, view};

@group(0) @binding(5) var sun_map: texture_depth_2d;
@group(0) @binding(6) var lamp_map: texture_depth_2d;
@group(0) @binding(7) var comparing: sampler_comparison;

// These two match `lamp_shadows.rs`.
const LAMP_NEAR = 0.08;
const LAMP_COLUMNS = 6u;
// The share of a cascade's depth over which it gives way to the next, as in `cascades.rs`.
const OVERLAP = 0.1;

// `point` is in texels, and `slope` is the change of the receiver's depth for each.
fn tap(map: texture_depth_2d, point: vec3f, slope: vec2f, offset: vec2f) -> f32 {
    let uv = (point.xy + offset) / vec2f(textureDimensions(map));
    return textureSampleCompareLevel(map, comparing, uv, min(point.z + dot(slope, offset), 1.0));
}

// A cubic B-spline. Each filtered tap weighs two texels each way.
fn narrow_filter(map: texture_depth_2d, point: vec3f, slope: vec2f) -> f32 {
    let t = fract(point.xy - 0.5);
    let s = 1.0 - t;
    let outer = array(s * s * s / 6.0, t * t * t / 6.0);
    let low = 2.0 / 3.0 - t * t + 3.0 * outer[1] + outer[0];
    let a = -t - outer[0] / low;
    let b = s + outer[1] / (1.0 - low);
    let top = mix(tap(map, point, slope, vec2f(b.x, a.y)), tap(map, point, slope, a), low.x);
    let bottom = mix(tap(map, point, slope, b), tap(map, point, slope, vec2f(a.x, b.y)), low.x);
    return mix(bottom, top, low.y);
}

// The weights 1 3 4 3 1, slid between texels. Gives three taps' weights and offsets along one axis.
fn wide_taps(t: f32) -> mat2x3f {
    let second = vec3f(3.0 - 2.0 * t, 3.0 + t, t);
    let weights = vec3f(4.0 - 3.0 * t, 7.0, 1.0 + 3.0 * t);
    return mat2x3f(weights / 12.0, second / weights + vec3f(-2.0, 0.0, 2.0) - t);
}

fn wide_row(map: texture_depth_2d, point: vec3f, slope: vec2f, across: mat2x3f, down: f32) -> f32 {
    return dot(across[0], vec3f(
        tap(map, point, slope, vec2f(across[1].x, down)),
        tap(map, point, slope, vec2f(across[1].y, down)),
        tap(map, point, slope, vec2f(across[1].z, down)),
    ));
}

fn wide_filter(map: texture_depth_2d, point: vec3f, slope: vec2f) -> f32 {
    let across = wide_taps(fract(point.x - 0.5));
    let down = wide_taps(fract(point.y - 0.5));
    return dot(down[0], vec3f(
        wide_row(map, point, slope, across, down[1].x),
        wide_row(map, point, slope, across, down[1].y),
        wide_row(map, point, slope, across, down[1].z),
    ));
}

fn cascade_at(position: vec3f) -> u32 {
    return min(u32(dot(step(view.cascade_ends, vec4f(depth_of(position))), vec4f(1.0))), view.cascade_count);
}

// Picks by a product, which a software driver does far faster than it indexes.
fn pick(all: vec4f, cascade: u32) -> f32 {
    return dot(all, vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(cascade)));
}

fn in_cascade(position: vec3f, normal: vec3f, cascade: u32) -> f32 {
    let scale = pick(view.cascade_scales, cascade);
    // Stepping off the surface, and following its plane, keep it from shadowing itself.
    let seen = vec4f(position + normal * 1.2 / scale, 1.0) * view.world_to_sun;
    let point = vec3f(seen.xy * scale + vec2f(pick(view.cascade_xs, cascade), pick(view.cascade_ys, cascade)), seen.z);
    let tilt = (vec4f(normal, 0.0) * view.world_to_sun).xy / max(dot(normal, view.to_sun), 0.2);
    let slope = tilt * length(view.world_to_sun[2].xyz) / scale;
    var visibility: f32;
    @if(SOFT) { visibility = wide_filter(sun_map, point, slope); }
    @if(!SOFT) { visibility = narrow_filter(sun_map, point, slope); }
    return visibility;
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    var cascade = min(cascade_at(position), view.cascade_count - 1u);
    var shaded = 0.0;
    var left = 1.0;
    loop {
        let share = left * saturate((1.0 - depth_of(position) / pick(view.cascade_ends, cascade)) / OVERLAP);
        shaded += share * (1.0 - in_cascade(position, normal, cascade));
        left -= share;
        cascade++;
        continuing {
            break if left <= 0.0 || cascade >= view.cascade_count;
        }
    }
    return saturate(1.0 - shaded);
}

// `way` is from the lamp. A spot has one tile along its axis, and a point light, whose axis is 0, has six.
fn lamp_visibility(way: vec3f, normal: vec3f, axis: vec3f, first_tile: u32, half_width: f32, range: f32) -> f32 {
    let texel = 2.0 * half_width * length(way) / view.lamp_tile;
    let point = way + normal * texel * 1.5;
    let is_spot = any(axis != vec3f());
    let face = select(select(2u, 1u, abs(point.y) >= abs(point.z)), 0u, abs(point.x) >= largest(abs(point)));
    let along = vec3f(vec3u(0u, 1u, 2u) == vec3u(face));
    let is_back = dot(along, point) < 0.0;
    let ahead = select(select(along, -along, is_back), axis, is_spot);
    let tile = first_tile + select(face * 2u + u32(is_back), 0u, is_spot);

    let basis = mat3x3f(side_of(ahead), cross(ahead, side_of(ahead)), ahead);
    let seen = point * basis;
    let depth = max(seen.z, LAMP_NEAR);
    let place = clamp(seen.xy / depth / half_width, vec2f(-0.98), vec2f(0.98)) * 0.5 + 0.5;
    let corner = vec2f(f32(tile % LAMP_COLUMNS), f32(tile / LAMP_COLUMNS));
    let stored = range / (range - LAMP_NEAR);
    // The stored depth is linear in one over the distance, and so is a plane across the map.
    let facing = min(dot(normal, point), -0.2 * length(point));
    let slope = -stored * LAMP_NEAR * (normal * basis).xy / facing * 2.0 * half_width / view.lamp_tile;
    return narrow_filter(lamp_map, vec3f((corner + place) * view.lamp_tile, stored * (1.0 - LAMP_NEAR / depth)), slope);
}

// The same for a point in the air, with one tap.
fn sun_visibility_in_air(position: vec3f) -> f32 {
    let cascade = cascade_at(position);
    let used = min(cascade, view.cascade_count - 1u);
    let seen = vec4f(position, 1.0) * view.world_to_sun;
    let texel = seen.xy * pick(view.cascade_scales, used) + vec2f(pick(view.cascade_xs, used), pick(view.cascade_ys, used));
    return select(1.0, tap(sun_map, vec3f(texel, seen.z), vec2f(), vec2f()), cascade < view.cascade_count);
}
