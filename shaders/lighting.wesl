// The light that a surface sends to the eye: GGX specular over Lambert diffuse.

import package::view::{view, sky_color};

const PI = 3.14159265;

struct Light {
    // A point (w = 1), or the direction to a light infinitely far away (w = 0).
    position: vec4f,
    intensity: vec3f,
    inverse_range_squared: f32,
    // A spot's axis, scaled so that its dot with a direction, plus `cone_offset`, fades from 1 to 0.
    cone_axis: vec3f,
    cone_offset: f32,
}

@group(0) @binding(3) var<storage> lights: array<Light>;
@group(0) @binding(4) var shadow_map: texture_depth_2d;
@group(0) @binding(5) var shadow_sampler: sampler_comparison;

struct Surface {
    position: vec3f,
    // Before normal mapping.
    plain_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

fn head_on_reflectance(surface: Surface) -> vec3f {
    return mix(vec3f(0.04), surface.color, surface.metallic);
}

// The share of a light's illuminance that reaches the eye.
fn reflected(surface: Surface, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_eye + to_light + vec3f(0.0, 1e-6, 0.0));
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, to_eye), 1e-4);
    let aligned = saturate(dot(surface.normal, halfway));

    // A perfect mirror would show a point of light in no pixel at all.
    let width = max(surface.roughness * surface.roughness, 0.003);
    let spread = width * width;
    let peak = aligned * aligned * (spread - 1.0) + 1.0;
    let distribution = spread / (PI * peak * peak);
    let masking = lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread));

    let grazing = 1.0 - saturate(dot(to_eye, halfway));
    let fresnel = mix(head_on_reflectance(surface), vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
    let diffuse = surface.color * (1.0 - surface.metallic) * (1.0 - fresnel) / PI;
    return (diffuse + fresnel * distribution * 0.5 / masking) * lit;
}

// The sky as a matt surface that faces a direction sees it.
fn blurred_sky(direction: vec3f) -> vec3f {
    return mix(view.ground, mix(view.horizon, view.zenith, 0.65), direction.y * 0.5 + 0.5);
}

fn sky_light(surface: Surface, to_eye: vec3f) -> vec3f {
    let grazing = 1.0 - saturate(dot(surface.normal, to_eye));
    let head_on = head_on_reflectance(surface);
    // Roughness dulls the bright rim.
    let rim = max(vec3f(1.0 - surface.roughness), head_on);
    let fresnel = mix(head_on, rim, grazing * grazing * grazing * grazing * grazing);
    let mirrored = reflect(-to_eye, surface.normal);
    let specular = mix(sky_color(mirrored), blurred_sky(mirrored), sqrt(surface.roughness));
    let diffuse = blurred_sky(surface.normal) * surface.color * (1.0 - surface.metallic);
    return mix(diffuse, specular, fresnel) * view.ambient * surface.occlusion;
}

// From 0 in shadow to 1 in the sun, over nine filtered taps.
fn sun_visibility(surface: Surface) -> f32 {
    // Stepping off the surface keeps it from shadowing itself.
    let point = surface.position + surface.plain_normal * view.shadow_texel * 1.5;
    let projected = (view.world_to_shadow * vec4f(point, 1.0)).xyz;
    let uv = projected.xy * 0.5 + 0.5;
    let depth = min(projected.z, 1.0);
    let step = 1.0 / f32(textureDimensions(shadow_map).x);
    let sum = tap_row(uv - vec2f(0.0, step), step, depth)
        + tap_row(uv, step, depth) * 2.0
        + tap_row(uv + vec2f(0.0, step), step, depth);

    let distance = dot(surface.position, view.forward) - view.eye_depth;
    let faded = smoothstep(0.9, 1.0, distance / view.shadow_distance);
    let outside = max(abs(projected.x), abs(projected.y)) > 1.0 || view.shadow_texel == 0.0;
    return select(mix(sum / 16.0, 1.0, faded), 1.0, outside);
}

fn tap_row(uv: vec2f, step: f32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv - vec2f(step, 0.0), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth) * 2.0
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(step, 0.0), depth);
}

fn punctual_light(surface: Surface, to_eye: vec3f, light: Light) -> vec3f {
    let offset = light.position.xyz - surface.position * light.position.w;
    let distance_squared = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance_squared);
    // Inverse-square, brought to zero at the range as KHR_lights_punctual recommends.
    let far = distance_squared * light.inverse_range_squared;
    let falloff = saturate(1.0 - far * far) / distance_squared;
    let cone = saturate(light.cone_offset - dot(light.cone_axis, to_light));
    return light.intensity * falloff * cone * cone * reflected(surface, to_eye, to_light);
}

fn shade(surface: Surface) -> vec3f {
    let to_eye = normalize(view.eye.xyz - surface.position * view.eye.w);
    var sum = sky_light(surface, to_eye);
    sum += view.sunlight * sun_visibility(surface) * reflected(surface, to_eye, view.to_sun);
    for (var i = 0u; i < view.light_count; i++) {
        sum += punctual_light(surface, to_eye, lights[i]);
    }
    return sum;
}
