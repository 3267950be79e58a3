// Finds what a mirrored ray meets among the solid things on the screen. SOFT: it takes more steps.

import package::lens::to_clip;
import package::reflection::filtering;
import package::view::{depth_of, distance_at, view};

// The picture so far, with mipmaps, and its depth.
@group(0) @binding(12) var backdrop: texture_2d<f32>;
@group(0) @binding(13) var backdrop_depth: texture_depth_2d;

// In metres.
const FARTHEST = 10000.0;
// A rougher surface mirrors nothing that could be told.
const ROUGHEST_MIRROR = 0.5;
// As a share of the picture's width.
const BEYOND = 0.3;

fn solid_depth(uv: vec2f) -> f32 {
    return textureLoad(backdrop_depth, clamp(vec2i(uv * view.size), vec2i(), vec2i(view.size) - 1), 0);
}

// Its coordinates, and its depth. A straight line is straight in these too.
fn on_screen(position: vec3f) -> vec3f {
    let clip = to_clip(view.camera, position);
    return vec3f(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}

fn is_hidden(point: vec3f) -> bool {
    return point.z < solid_depth(point.xy);
}

// The exposed light, and how far it can be trusted.
fn trace(position: vec3f, normal: vec3f, direction: vec3f, roughness: f32) -> vec4f {
    let origin = position + normal * (0.004 + 0.002 * depth_of(position));
    let nearing = max(-dot(direction, view.forward), 1e-6);
    let start = on_screen(origin);
    let whole = on_screen(origin + direction * min(FARTHEST, (depth_of(origin) - 1.1 * view.lens.z) / nearing)) - start;
    // The picture's side edges stand in for what is just beyond them.
    let to_edges = abs(mix(vec2f(-BEYOND, 0.0), vec2f(1.0 + BEYOND, 1.0), step(vec2f(), whole.xy)) - start.xy) / max(abs(whole.xy), vec2f(1e-6));
    let way = whole * min(min(to_edges.x, to_edges.y), 1.0);
    var steps = 20.0;
    @if(SOFT) { steps = 48.0; }
    let shortest = min(3.0 / length(way.xy * view.size), 1.0);

    // One that meets nothing ends in the sky, if that is in view.
    var end = start + way;
    var trust = f32(solid_depth(end.xy) <= 0.0);
    var last = shortest;
    var was_hidden = false;
    // Halfway from what has hidden it to where it was then.
    var behind = 0.0;
    var step_count = select(steps, 0.0, roughness < ROUGHEST_MIRROR);
    while step_count < steps {
        step_count += 1.0;
        let share = mix(shortest, 1.0, pow(step_count / steps, 1.4));
        let hides = is_hidden(start + way * share);
        var span = vec2f(last, share);
        for (var halvings = select(6, 0, hides && !was_hidden); halvings < 6; halvings++) {
            let middle = (span.x + span.y) / 2.0;
            span = select(vec2f(middle, span.y), vec2f(span.x, middle), is_hidden(start + way * middle));
        }
        let point = start + way * span.y;
        let solid = distance_at(solid_depth(point.xy));
        // It may only pass behind something, and may meet there what shows again beyond that.
        let meets = select((distance_at(point.z) - solid < 0.15 + 0.04 * solid), (solid > behind), was_hidden);
        if hides && meets {
            end = point;
            trust = 1.0;
            break;
        }
        behind = select((distance_at(point.z) + solid) / 2.0, behind, was_hidden);
        last = share;
        was_hidden = hides;
    }
    let margin = min(end.xy, 1.0 - end.xy);
    trust *= smoothstep(-BEYOND, 0.0, margin.x) * smoothstep(0.0, 0.06, margin.y) * smoothstep(0.0, 0.2, ROUGHEST_MIRROR - roughness);
    let blur = roughness * roughness * length((end.xy - start.xy) * view.size) * 2.0;
    let light = textureSampleLevel(backdrop, filtering, (floor(saturate(end.xy) * (view.size - 0.01)) + 0.5) / view.size, log2(max(blur, 1.0))).rgb;
    // The sun's disc is mirrored as a highlight already.
    return vec4f(select(light, min(light, vec3f(1.5)), solid_depth(end.xy) <= 0.0), trust);
}
