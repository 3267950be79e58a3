// Draws particles and trails. IMAGE: they have one. LIT: the scene lights them.
// FADES: the solid things' depth is known, and they fade out before they cut into those.

import package::atmosphere::fog_before;
import package::lens::to_clip;
import package::lighting::{occlusion_picture, shade};
import package::noise::noise;
import package::reflection::{Response, filtering, plain_surface};
import package::view::{BRIGHTEST, depth_of, to_eye_from, view};

@group(1) @binding(0) var image: texture_2d<f32>;

// In metres.
const FADE_DEPTH = 0.2;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From -1 to 1 across it, its seed, and how ragged it is.
    @location(1) shape: vec4f,
    @location(2) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) shape: vec4f, @location(2) color: vec4f) -> Varyings {
    return Varyings(to_clip(view.camera, position), position, shape, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // At a multisampled edge, the middle of the pixel may lie outside the triangle.
    var color = vec4f(max(in.color.rgb, vec3f()), saturate(in.color.a));
    @if(IMAGE) {
        let texel = textureSample(image, filtering, in.shape.xy * 0.5 + 0.5);
        color *= vec4f(texel.rgb, 1.0) * texel.a;
    }
    @if(!IMAGE) {
        let place = in.shape.xy * 1.8 + in.shape.z * 97.0;
        let rag = (noise(place) * 0.65 + noise(place * 2.3) * 0.35) * in.shape.w;
        let body = saturate((1.0 - dot(in.shape.xy, in.shape.xy) - rag * 0.8) * (1.0 + in.shape.w));
        color *= body * body;
    }
    @if(FADES) {
        let solid = textureLoad(occlusion_picture, vec2i(in.clip.xy / view.size * vec2f(textureDimensions(occlusion_picture))), 0).g;
        color *= saturate((solid - depth_of(in.position)) / FADE_DEPTH + 0.1);
    }
    @if(LIT) {
        // Dust scatters light every way, which a matt face between up and the eye stands for.
        let to_eye = to_eye_from(in.position);
        let it = plain_surface(in.position, normalize(to_eye + vec3f(0.0, 1.2, 0.0)), color.rgb, 1.0);
        color = vec4f(shade(it, Response(to_eye, vec3f(), vec3f(), vec3f(), color.rgb, vec3f(), 0.0), in.clip.xy) * view.exposure, color.a);
    }
    let fog = fog_before(in.position);
    return vec4f(min(color.rgb * fog.a + fog.rgb * color.a, vec3f(BRIGHTEST)), color.a);
}
