// All the light that a surface sends to the eye. Each of SUN_SHADOWS, LAMPS, LAMP_SHADOWS and
// OCCLUDED is on only in a scene that has them.

import package::maths::largest;
import package::reflection::{Response, Surface, reflected};
import package::shadows::{cascade_at, lamp_visibility, sun_visibility};
import package::surroundings::surrounding_light;
import package::view::{depth_of, view};

struct Light {
    // A point (w = 1), or the direction to a light infinitely far away (w = 0).
    position: vec4f,
    intensity: vec3f,
    inverse_range_squared: f32,
    // Of a spot. The cosine to it, times `cone_scale` and plus `cone_offset`, fades from 1 to 0.
    axis: vec3f,
    cone_scale: f32,
    cone_offset: f32,
    first_tile: u32,
    // Half of what a tile covers a metre away, or 0 with no shadow.
    half_width: f32,
}

@group(0) @binding(3) var<storage> lights: array<Light>;
// Where each cluster's list starts in this same array, and then those lists of lights.
@group(0) @binding(4) var<storage> clusters: array<u32>;
// Visibility, and the depth that it is for.
@group(0) @binding(11) var occlusion_picture: texture_2d<f32>;

// The direction from a point to a light, and the factor on its intensity there.
fn arriving(light: Light, position: vec3f, normal: vec3f) -> vec4f {
    let offset = light.position.xyz - position * light.position.w;
    let distance_squared = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance_squared);
    // Inverse-square, brought to zero at the range as KHR_lights_punctual recommends.
    let far = distance_squared * light.inverse_range_squared;
    let cone = saturate(light.cone_offset - dot(light.axis, to_light) * light.cone_scale);
    var share = saturate(1.0 - far * far) / distance_squared * cone * cone;
    @if(LAMP_SHADOWS)
    if light.half_width > 0.0 && share > 0.0 {
        let range = inverseSqrt(light.inverse_range_squared);
        share *= lamp_visibility(-offset, normal, light.axis, light.first_tile, light.half_width, range);
    }
    return vec4f(to_light, share);
}

fn punctual_light(surface: Surface, response: Response, light: Light) -> vec3f {
    let way = arriving(light, surface.position, surface.plain_normal);
    return light.intensity * way.w * reflected(surface, response, way.xyz);
}

// The start and the end of a list of lights.
fn cluster_at(pixel: vec2f, position: vec3f) -> vec2u {
    let counts = view.cluster_counts;
    let slice = log2(max(depth_of(position), 1e-4)) * view.slicing.x + view.slicing.y;
    let cell = min(vec3u(max(vec3f(pixel / view.size * vec2f(counts.xy), slice), vec3f())), counts - 1u);
    let index = (cell.z * counts.y + cell.y) * counts.x + cell.x;
    return vec2u(clusters[index], clusters[index + 1u]);
}

fn occlusion_texel(texel: vec2i, depth: f32) -> vec2f {
    let stored = textureLoad(occlusion_picture, clamp(texel, vec2i(), vec2i(textureDimensions(occlusion_picture)) - 1), 0);
    return vec2f(stored.r, 1.0) * max(1.0 - abs(stored.g - depth) / (0.04 * depth), 0.0);
}

// Only texels at the same depth count, so that none of it spills over an edge.
fn screen_occlusion(pixel: vec2f, position: vec3f) -> f32 {
    var visibility = 1.0;
    @if(OCCLUDED) {
        let place = pixel / view.size * vec2f(textureDimensions(occlusion_picture)) - 0.5;
        let texel = vec2i(floor(place));
        let share = fract(place) * 0.9 + 0.05;
        let depth = depth_of(position);
        let top = mix(occlusion_texel(texel, depth), occlusion_texel(texel + vec2i(1, 0), depth), share.x);
        let bottom = mix(occlusion_texel(texel + vec2i(0, 1), depth), occlusion_texel(texel + 1, depth), share.x);
        let sum = mix(top, bottom, share.y) + 1e-4;
        visibility = pow(sum.x / sum.y, view.occlusion);
    }
    return visibility;
}

fn shade(surface: Surface, response: Response, pixel: vec2f) -> vec3f {
    var sum = surrounding_light(surface, response) * surface.occlusion;
    var sunlight = view.sunlight;
    @if(SUN_SHADOWS) { sunlight *= sun_visibility(surface.position, surface.plain_normal); }
    sum += sunlight * reflected(surface, response, view.to_sun);
    @if(LAMPS) {
        let list = cluster_at(pixel, surface.position);
        for (var i = list.x; i < list.y; i++) {
            sum += punctual_light(surface, response, lights[clusters[i]]);
        }
    }
    return sum;
}

// By the numbers of `DebugView`.
fn debug_color(surface: Surface, pixel: vec2f) -> vec3f {
    let list = cluster_at(pixel, surface.position);
    let count = f32(list.y - list.x);
    let cascade = cascade_at(surface.position);
    let form = 0.6 + 0.4 * abs(dot(surface.normal, normalize(vec3f(0.3, 0.8, 0.5))));
    switch view.debug {
        case 0u: { return surface.normal * 0.5 + 0.5; }
        case 1u: { return vec3f(surface.roughness); }
        case 2u: { return vec3f(surface.occlusion); }
        case 3u: {
            let hue = vec3f(f32(cascade == 0u || cascade == 3u), f32(cascade == 1u || cascade == 3u), f32(cascade == 2u));
            var lit = 1.0;
            @if(SUN_SHADOWS) { lit = sun_visibility(surface.position, surface.plain_normal); }
            return select(hue * 0.8 + 0.05, vec3f(0.3), cascade >= view.cascade_count) * form * (0.3 + 0.7 * lit);
        }
        default: {
            let heat = saturate(1.0 - abs(min(log2(max(count, 1.0)), 4.0) - vec3f(4.0, 2.0, 0.0)) / 2.0);
            return select(heat / largest(heat), vec3f(0.03), count == 0.0) * form;
        }
    }
}
