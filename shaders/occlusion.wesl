// Finds how much of the cosine-weighted hemisphere is open, from the horizons in slices of the depth
// picture. Gives that and the depth. BLUR: averages the 4×4 pattern of slices away.

import package::maths::{PI, Screen, screen, unit};
import package::view::{BRIGHTEST, view};

@if(!BLUR) @group(0) @binding(1) var depths: texture_depth_2d;
@if(BLUR) @group(0) @binding(1) var noisy: texture_2d<f32>;

const SLICES = 2;
const STEPS = 4;
// As a share of the picture's height.
const WIDEST = 0.2;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

// With x to the right, y down and z ahead.
@if(!BLUR)
fn point_at(wanted: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(depths));
    let texel = clamp(wanted, vec2i(), size - 1);
    let stored = textureLoad(depths, texel, 0);
    let has_perspective = view.eye.w > 0.5;
    let depth = min(select(mix(view.lens.w, view.lens.z, stored), view.lens.z / stored, has_perspective), BRIGHTEST);
    let across = ((vec2f(texel) + 0.5) / vec2f(size) * 2.0 - 1.0) * view.lens.xy;
    return vec3f(across * select(1.0, depth, has_perspective), depth);
}

// Towards the neighbour that is more likely on the same surface.
@if(!BLUR)
fn tangent(texel: vec2i, middle: vec3f, step: vec2i) -> vec3f {
    let ahead = point_at(texel + step) - middle;
    let behind = middle - point_at(texel - step);
    let is_behind = (abs(behind.z) < abs(ahead.z) && any(behind != vec3f())) || all(ahead == vec3f());
    return select(ahead, behind, is_behind);
}

@if(!BLUR)
@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let texel = vec2i(in.pixel.xy);
    let middle = point_at(texel);
    let normal = unit(cross(tangent(texel, middle, vec2i(0, 1)), tangent(texel, middle, vec2i(1, 0))));
    let to_eye = -normalize(middle * vec3f(view.eye.ww, 1.0));
    let seen_height = 2.0 * view.lens.y * select(1.0, middle.z, view.eye.w > 0.5);
    let reach = min(view.occlusion_radius / seen_height, WIDEST) * f32(textureDimensions(depths).y);
    let cell = (texel.x & 3) + (texel.y & 3) * 4;
    let jitter = (vec2f(f32((cell * 5) & 15), f32((texel.x + texel.y * 2) & 3)) + 0.5) / vec2f(16.0, 4.0);

    var open = 1e-6;
    var whole = 1e-6;
    for (var slice = 0; slice < SLICES; slice++) {
        let turn = (f32(slice) + jitter.x) * PI / f32(SLICES);
        let way = vec3f(cos(turn), sin(turn), 0.0);
        let leaning = vec2f(dot(normal, unit(way - to_eye * dot(way, to_eye))), max(dot(normal, to_eye), 1e-4));
        let lean = atan2(leaning.x, leaning.y);
        whole += length(leaning) * (cos(lean) + lean * sin(lean));
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let lowest = -side * sin(lean);
            var highest = lowest;
            for (var i = 0; i < STEPS; i++) {
                let share = (f32(i) + jitter.y) / f32(STEPS);
                let offset = point_at(texel + vec2i(round(way.xy * side * (1.0 + share * share * reach)))) - middle;
                let nearness = 1.0 - smoothstep(0.6, 1.0, length(offset) / view.occlusion_radius);
                // A texel's middle is off the slice, which would let a flat slope occlude itself.
                let rise = smoothstep(0.05, 0.2, dot(unit(offset), normal));
                highest = max(highest, mix(lowest, dot(unit(offset), to_eye), nearness * rise));
            }
            let horizon = side * acos(clamp(highest, -1.0, 1.0));
            open += length(leaning) * (cos(lean) - cos(2.0 * horizon - lean) + 2.0 * horizon * sin(lean)) / 4.0;
        }
    }
    return vec4f(saturate(open / whole), middle.z, 0.0, 1.0);
}

@if(BLUR)
@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let texel = vec2i(in.pixel.xy);
    let depth = textureLoad(noisy, texel, 0).g;
    var sum = vec2f();
    for (var i = 0; i < 16; i++) {
        let other = textureLoad(noisy, clamp(texel + vec2i(i & 3, i >> 2u) - 1, vec2i(), vec2i(textureDimensions(noisy)) - 1), 0);
        sum += vec2f(other.r, 1.0) * (1.0 - smoothstep(0.03, 0.08, abs(other.g - depth) / depth));
    }
    return vec4f(sum.x / sum.y, depth, 0.0, 1.0);
}
