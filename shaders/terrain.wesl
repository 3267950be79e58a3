// Draws lit terrain. MASKED: it has holes.
//
// Its loops visit only the layers and the planes that count at a pixel. A software driver would take both sides of a branch.

import package::atmosphere::fog_before;
import package::deform::{Vertex, place, spot_of};
import package::lens::{lens, to_clip};
import package::lighting::{debug_color, screen_occlusion, shade};
import package::maths::{largest, unit};
import package::reflection::{plain_surface, respond};
import package::styled::{leaning, plane};
import package::terrain_maps::{clamping, is_hole, layer_colors, layer_finishes, page, page_maps, repeating};
import package::varyings::Shaded;
import package::view::{BRIGHTEST, to_eye_from, view};

// Less of a layer or of a plane is left out.
const FAINT = 0.02;

@vertex
fn vertex(in: Vertex) -> Shaded {
    let placed = place(in);
    return Shaded(to_clip(lens, placed.position), placed.position, placed.normal, spot_of(in, placed));
}

struct Site {
    position: vec3f,
    // How that changes across and down a pixel.
    changes: mat2x3f,
    normal: vec3f,
}

// Sums, by weight.
struct Blend {
    // With the roughness.
    finish: vec4f,
    normal: vec3f,
    weight: f32,
}

// Pictures lie along the world's axes, so a cliff does not stretch them.
fn with_layer(before: Blend, layer: u32, weight: f32, at: Site) -> Blend {
    let scale = page.scales[layer].xy;
    let sharp = pow(abs(at.normal) + 1e-3, vec3f(10.0));
    var shares = max(sharp / (sharp.x + sharp.y + sharp.z) - FAINT, vec3f());
    var sum = before;
    loop {
        let share = largest(shares);
        let axis = select(select(2u, 0u, shares.x == share), 1u, shares.y == share);
        let axes = plane(axis, at.normal);
        let uv = at.position * axes * scale.x;
        let across = at.changes[0] * axes * scale.x;
        let down = at.changes[1] * axes * scale.x;
        let color = textureSampleGrad(layer_colors, repeating, uv, layer, across, down);
        let finish = textureSampleGrad(layer_finishes, repeating, uv, layer, across, down);
        // What stands higher shows first, as pebbles do through sand.
        let standing = weight * (0.35 + color.a);
        let counts = standing * standing * standing * share;
        sum.finish += vec4f(color.rgb, finish.b) * page.finishes[layer] * counts;
        sum.normal += leaning(at.normal, axes, vec3f((finish.xy * 2.0 - 1.0) * scale.y, 1.0)) * counts;
        sum.weight += counts;
        shares *= vec3f(vec3u(0u, 1u, 2u) != vec3u(axis));
        continuing {
            break if largest(shares) <= 0.0;
        }
    }
    return sum;
}

@fragment
fn fragment(in: Shaded) -> @location(0) vec4f {
    let uv = ((in.spot - page.corner) / page.step + 0.5) / vec2f(textureDimensions(page_maps));
    let changes = mat2x2f(dpdx(uv), dpdy(uv));
    let lie = textureSample(page_maps, clamping, uv, 0);
    let own = (lie.xy * 255.0 - 127.0) / 127.0;
    let tilt = page.along * own.x + vec2f(-page.along.y, page.along.x) * own.y;
    let normal = unit(vec3f(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.003)), tilt.y));
    let site = Site(in.position, mat2x3f(dpdx(in.position), dpdy(in.position)), normal);

    var blend = Blend();
    for (var map = 1u; map < textureNumLayers(page_maps); map++) {
        var weights = textureSampleGrad(page_maps, clamping, uv, map, changes[0], changes[1]);
        var most = max(largest(weights.xyz), weights.w);
        while most > FAINT {
            let index = select(select(select(3u, 2u, weights.z == most), 1u, weights.y == most), 0u, weights.x == most);
            blend = with_layer(blend, 4u * (map - 1u) + index, most, site);
            weights *= vec4f(vec4u(0u, 1u, 2u, 3u) != vec4u(index));
            most = max(largest(weights.xyz), weights.w);
        }
    }
    @if(MASKED) {
        if is_hole(in.spot) {
            discard;
        }
    }
    let finish = blend.finish / max(blend.weight, 1e-12);
    // Wide patches, drier and lighter or lusher and darker, hide that the pictures repeat.
    let mottling = 1.0 + (lie.b * 2.0 - 1.0) * vec3f(0.42, 0.3, 0.2);
    var it = plain_surface(in.position, unit(in.normal), saturate(finish.rgb * mottling), saturate(finish.a));
    it.normal = unit(blend.normal);
    it.reflectance = 0.02;
    it.occlusion = screen_occlusion(in.clip.xy, in.position);
    let fog = fog_before(in.position);
    var light = shade(it, respond(it, to_eye_from(in.position)), in.clip.xy) * view.exposure * fog.a + fog.rgb;
    @if(DEBUG) { light = debug_color(it, in.clip.xy); }
    return vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)), 1.0);
}
