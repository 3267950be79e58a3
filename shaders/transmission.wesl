// What is seen through glass.

import package::material::material;
import package::reflection::{Surface, filtering};
import package::tracing::backdrop;
import package::view::view;

// It is already exposed. `thickness` is in metres.
fn light_behind(surface: Surface, to_eye: vec3f, thickness: f32) -> vec3f {
    let exit = surface.position + refract(-to_eye, surface.normal, 1.0 / material.refraction) * thickness;
    let clip = view.world_to_clip * vec4f(exit, 1.0);
    // An index of 1 bends nothing, however rough the surface.
    let scatter = surface.roughness * surface.roughness * saturate(2.0 * material.refraction - 2.0);
    let level = log2(1.0 + scatter * view.size.y * 0.25);
    let light = textureSampleLevel(backdrop, filtering, clip.xy / clip.w * 0.5 + 0.5, level).rgb;
    return light * exp2(-material.absorption * thickness);
}
