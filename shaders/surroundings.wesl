// Light from the sky. PROBES: and from the probes that a surface is in. VOLUMES: and from light volumes.
// TRACED: what is mirrored is looked for on the screen first.

import package::atlas::{LEVEL_CURVE, ROUGHEST, ROW_HEIGHT, tile, to_octahedron};
import package::maths::{first_bits, largest};
import package::reflection::{Response, Surface, filtering};
import package::tracing::trace;
import package::view::{Probe, view};
import package::volumes::volume_light;

@group(0) @binding(8) var atlas: texture_2d<f32>;

fn read_tile(row: f32, level: u32, uv: vec2f) -> vec3f {
    let texel = vec2f(tile(level).x, row * ROW_HEIGHT) + 0.5 + uv * (tile(level).y - 1.0);
    return textureSampleLevel(atlas, filtering, texel / vec2f(textureDimensions(atlas)), 0.0).rgb;
}

fn mirrored_light(probe: Probe, position: vec3f, normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    // A wide lobe leans towards the normal.
    let width = roughness * roughness;
    var direction = mix(reflect(-to_eye, normal), normal, width * width);
    @if(PROBES) {
        // What is mirrored is taken to be on the box's walls.
        let start = vec4f(position, 1.0) * probe.world_to_box;
        let way = vec4f(direction, 0.0) * probe.world_to_box;
        let along = max(-largest((start * sign(way) - probe.half_size) / max(abs(way), vec3f(1e-6))), 0.0);
        let to_wall = normalize((probe.world_to_box * (start + way * along)).xyz);
        direction = mix(to_wall, direction, width);
    }
    let level = pow(roughness, 1.0 / LEVEL_CURVE) * f32(ROUGHEST);
    let sharper = min(u32(level), ROUGHEST - 1u);
    let uv = to_octahedron(direction);
    return mix(read_tile(probe.row, sharper, uv), read_tile(probe.row, sharper + 1u, uv), level - f32(sharper));
}

// The light that arrives for each of a surface's lobes: the diffuse, the specular and the coat's.
fn light_of(probe: Probe, surface: Surface, response: Response) -> mat3x3f {
    let to_eye = response.to_eye;
    var lobes = mat3x3f();
    lobes[0] = read_tile(probe.row, ROUGHEST, to_octahedron(surface.normal));
    lobes[1] = mirrored_light(probe, surface.position, surface.normal, to_eye, surface.roughness);
    @if(LAYERED) { lobes[2] = mirrored_light(probe, surface.position, surface.coat_normal, to_eye, surface.coat_roughness); }
    return lobes * probe.intensity;
}

// Stepping along the normal puts a wall's inside in the box, and its outside beyond the fade.
fn weight_of(probe: Probe, surface: Surface) -> f32 {
    let point = vec4f(surface.position + surface.plain_normal * probe.fade / 2.0, 1.0) * probe.world_to_box;
    return 1.0 - smoothstep(0.0, probe.fade, largest(abs(point) - probe.half_size));
}

fn surrounding_light(surface: Surface, response: Response) -> vec3f {
    var sum = mat3x3f();
    @if(!PROBES) { sum = light_of(view.probes[0], surface, response); }
    @if(PROBES) {
        // Finding them first spares a software driver, which takes both sides of a branch, the others' textures.
        var around = 1u << view.probe_count;
        for (var rest = first_bits(view.probe_count); rest != 0u; rest &= rest - 1u) {
            let i = firstTrailingBit(rest);
            around |= u32(weight_of(view.probes[i], surface) > 0.0) << i;
        }
        var left = 1.0;
        loop {
            let probe = view.probes[firstTrailingBit(around)];
            let share = weight_of(probe, surface) * left;
            sum += light_of(probe, surface, response) * share;
            left -= share;
            around &= around - 1u;
            continuing {
                break if around == 0u || left < 1e-3;
            }
        }
    }
    @if(VOLUMES) {
        // A mirror image keeps its shapes, and takes on the brightness of the place.
        let baked = volume_light(surface);
        let diffuse = sum[0] * (1.0 - baked.a) + baked.rgb;
        let factor = min(largest(diffuse) / max(largest(sum[0]), 1e-9), 16.0);
        sum = mat3x3f(diffuse, mix(sum[1] * factor, diffuse, surface.roughness * baked.a), sum[2] * factor);
    }
    @if(TRACED) {
        let has_coat = surface.coat > 0.0;
        let normal = select(surface.normal, surface.coat_normal, has_coat);
        let roughness = select(surface.roughness, surface.coat_roughness, has_coat);
        let found = trace(surface.position, surface.plain_normal, reflect(-response.to_eye, normal), roughness);
        sum[1] = mix(sum[1], found.rgb / view.exposure, found.a * f32(!has_coat));
        sum[2] = mix(sum[2], found.rgb / view.exposure, found.a);
    }
    return response.diffuse * sum[0] + response.specular * sum[1] + response.coat * sum[2];
}
