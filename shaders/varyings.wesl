// What passes between the stages of the shaders that a project's own code is added to. Those declare
// nothing but their entry points, since other modules' names are mangled and so cannot clash with it.

import package::material::material;
import package::deform::{Placed, Vertex, mapping_frame};
import package::styled::{site_in, site_uv};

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
    @if(WORLD) @location(8) @interpolate(flat) frame_x: vec4f,
    @if(WORLD) @location(9) @interpolate(flat) frame_y: vec4f,
    @if(WORLD) @location(10) @interpolate(flat) frame_z: vec4f,
    @if(PLANT) @location(11) @interpolate(flat) tint: vec3f,
    @if(STAND_IN) @location(12) @interpolate(flat) radius: f32,
    @if(TERRAIN) @location(2) spot: vec2f,
}

struct Bare {
    @builtin(position) @invariant clip: vec4f,
    @if(MASKED) @location(0) uvs: vec4f,
    @if(MASKED) @location(1) alpha: f32,
    @if(MASKED && STYLED) @location(2) position: vec3f,
    @if(MASKED && STYLED) @location(3) normal: vec3f,
}

// It also gives the shader's parameters their values.
@if(CUSTOM)
fn point_at(position: vec3f, local: vec3f, normal: vec3f, to_eye: vec3f, uv: vec2f, time: f32) -> Point {
    package_load(material.parameters);
    return Point(position, local, normal, to_eye, uv, time, material.color, material.amount, material.values);
}

// Culling allows for a metre each way.
@if(DISPLACED)
fn displaced(vertex: Vertex, placed: Placed, time: f32) -> vec3f {
    var uv = vertex.uv;
    @if(STYLED) {
        uv = site_uv(site_in(mapping_frame(vertex), placed.position, placed.normal, uv));
    }
    let at = point_at(placed.position, vertex.position, placed.normal, vec3f(), uv, time);
    return placed.position + clamp(displace(at), vec3f(-1.0), vec3f(1.0));
}
