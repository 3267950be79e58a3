// What passes between the stages of the shaders that a project's own code is added to. Those declare
// nothing but their entry points, since other modules' names are mangled and so cannot clash with it.

import package::material::material;
import package::styled::{Site, site_uv};

// `clip` is invariant, since shading must come to the very depth that the prepass has left.
struct Shaded {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @if(TEXTURED || FULL || CUSTOM || STYLED) @location(2) uvs: vec4f,
    @if(FULL) @location(3) tangent: vec4f,
    @if(FULL) @location(4) color: vec4f,
    @if(CUSTOM) @location(5) local: vec3f,
    @if(TRANSMITS) @location(6) scale: f32,
    @if(BLENDED) @location(7) opacity: f32,
}

struct Bare {
    @builtin(position) @invariant clip: vec4f,
    @if(MASKED) @location(0) uvs: vec4f,
    @if(MASKED) @location(1) alpha: f32,
    @if(MASKED && STYLED) @location(2) position: vec3f,
    @if(MASKED && STYLED) @location(3) normal: vec3f,
}

struct Lens {
    world_to_clip: mat4x4f,
    time: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;

// It also gives the shader's parameters their values.
@if(CUSTOM)
fn point_at(position: vec3f, local: vec3f, normal: vec3f, to_eye: vec3f, uv: vec2f, time: f32) -> Point {
    package_load(material.parameters);
    var mapped = uv;
    @if(STYLED) {
        mapped = site_uv(Site(position, normal, uv));
    }
    return Point(position, local, normal, to_eye, mapped, time, material.color, material.amount, material.values);
}

// Culling allows for a metre each way.
@if(DISPLACED)
fn displaced(position: vec3f, local: vec3f, normal: vec3f, uv: vec2f, time: f32) -> vec3f {
    return position + clamp(displace(point_at(position, local, normal, vec3f(), uv, time)), vec3f(-1.0), vec3f(1.0));
}
