// Draws a mesh again, where a decal's box covers it. IMAGE: it has one, and is no blot.

import package::atmosphere::fog_before;
import package::deform::{Vertex, place};
import package::lens::{lens, to_clip};
import package::lighting::{screen_occlusion, shade};
import package::maths::unit;
import package::noise::noise;
import package::reflection::{filtering, plain_surface, respond};
import package::varyings::Shaded;
import package::view::{BRIGHTEST, to_eye_from, view};

struct Decal {
    // To a box from -1 to 1.
    world_to_box: mat3x4f,
    color: vec4f,
    roughness: f32,
    glow: f32,
    seed: f32,
}

@group(1) @binding(0) var<uniform> decal: Decal;
@group(1) @binding(1) var image: texture_2d<f32>;

@vertex
fn vertex(in: Vertex) -> Shaded {
    let placed = place(in);
    // A little nearer, since another shader need not round the same way.
    var out: Shaded;
    out.clip = to_clip(lens, placed.position) * vec4f(1.0, 1.0, 1.0002, 1.0);
    out.position = placed.position;
    out.normal = placed.normal;
    return out;
}

@fragment
fn fragment(in: Shaded, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let point = vec4f(in.position, 1.0) * decal.world_to_box;
    let normal = unit(in.normal) * select(-1.0, 1.0, is_front);
    var color = decal.color;
    @if(IMAGE) { color *= textureSample(image, filtering, point.xz * 0.5 + 0.5); }
    @if(!IMAGE) {
        let rag = noise(point.xz * 2.5 + decal.seed) * 0.35 + noise(point.xz * 8.0 + decal.seed) * 0.15;
        color.a *= 1.0 - smoothstep(0.75, 1.0, length(point.xz) + rag);
    }
    // On a surface that it only grazes, it would be smeared.
    color.a *= smoothstep(0.2, 0.4, dot(normal, unit(decal.world_to_box[1].xyz))) * (1.0 - smoothstep(0.8, 1.0, abs(point.y)));
    if color.a <= 0.0 || any(abs(point) > vec3f(1.0)) {
        discard;
    }
    var it = plain_surface(in.position, normal, color.rgb, decal.roughness);
    it.occlusion = screen_occlusion(in.clip.xy, in.position);
    let light = shade(it, respond(it, to_eye_from(in.position)), in.clip.xy) + color.rgb * decal.glow;
    let fog = fog_before(in.position);
    return vec4f(min(light * view.exposure * fog.a + fog.rgb, vec3f(BRIGHTEST)), 1.0) * color.a;
}
