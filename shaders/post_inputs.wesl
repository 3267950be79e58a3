// What a post effect reads. These names are mangled here, and so cannot clash with the project's.

struct Settings {
    color: vec3f,
    amount: f32,
    values: vec3f,
}

@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_depth_2d;
@group(0) @binding(4) var filtering: sampler;
