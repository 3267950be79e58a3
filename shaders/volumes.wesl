// Diffuse light from the baked probes around a point. A probe that cannot see the point does not count, so
// no light passes through a wall. This matches `volumes/mod.rs`.

import package::atlas::to_octahedron;
import package::maths::{first_bits, largest};
import package::reflection::{Surface, filtering};
import package::view::{Volume, view};

// For each probe, an octahedral map of its light by the way that a surface faces, and of how far it sees.
@group(0) @binding(14) var probe_maps: texture_2d<f32>;

const SIDE = 16.0;
const COLUMNS = 256u;
// Over how many metres beyond its box a volume gives way.
const FADE = 0.2;

fn read_probe(index: u32, direction: vec3f) -> vec4f {
    let texel = vec2f(f32(index % COLUMNS), f32(index / COLUMNS)) * SIDE + 0.5 + to_octahedron(direction) * (SIDE - 1.0);
    return textureSampleLevel(probe_maps, filtering, texel / vec2f(textureDimensions(probe_maps)), 0.0);
}

// A little off the surface, which is so clear of what its probes see.
fn in_grid(volume: Volume, surface: Surface) -> vec3f {
    return vec4f(surface.position + surface.plain_normal * min(-0.2 * largest(-volume.cell), 0.5), 1.0) * volume.world_to_grid;
}

fn share_of(volume: Volume, surface: Surface) -> f32 {
    let counts = vec3f(volume.counts);
    return 1.0 - smoothstep(0.0, FADE, largest((abs(in_grid(volume, surface) + 0.5 - counts / 2.0) - counts / 2.0) * volume.cell));
}

fn light_in(volume: Volume, surface: Surface) -> vec3f {
    let point = in_grid(volume, surface);
    let normal = normalize((vec4f(surface.normal, 0.0) * volume.world_to_grid) * volume.cell);
    let slack = -0.08 * largest(-volume.cell);
    var sum = vec4f();
    var darkest = vec3f(1e9);
    for (var corner = 0u; corner < 8u; corner++) {
        let ideal = floor(point) + vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        let probe = vec3u(clamp(ideal, vec3f(), vec3f(volume.counts - 1u)));
        let index = volume.first + (probe.z * volume.counts.y + probe.y) * volume.counts.x + probe.x;
        let offset = (point - vec3f(probe)) * volume.cell + vec3f(0.0, 1e-5, 0.0);
        let sight = read_probe(index, offset).a;
        let light = read_probe(index, normal).rgb;
        let nearness = max(1.0 - abs(point - ideal), vec3f(0.01));
        let facing = 0.5 - 0.5 * dot(normalize(offset), normal);
        let seen = select(0.0, 1.0 - smoothstep(0.0, slack, length(offset) - sight), sight > 0.0);
        sum += vec4f(light, 1.0) * nearness.x * nearness.y * nearness.z * (facing * facing + 0.1) * seen;
        darkest = select(darkest, min(darkest, light), sight > 0.0);
    }
    // In a nook that none sees, the darkest is the safest guess.
    let guess = vec4f(select(darkest, vec3f(), darkest.x >= 1e9), 1.0) * 1e-9;
    return (sum.rgb + guess.rgb) / (sum.a + guess.a) * volume.intensity;
}

// The light, times the share that volumes have of a surface, and that share.
fn volume_light(surface: Surface) -> vec4f {
    var around = 0u;
    for (var rest = first_bits(view.volume_count); rest != 0u; rest &= rest - 1u) {
        let i = firstTrailingBit(rest);
        around |= u32(share_of(view.volumes[i], surface) > 0.0) << i;
    }
    var sum = vec4f();
    while around != 0u && sum.a < 0.999 {
        let volume = view.volumes[firstTrailingBit(around) & 7u];
        sum += vec4f(light_in(volume, surface), 1.0) * share_of(volume, surface) * (1.0 - sum.a);
        around &= around - 1u;
    }
    return sum;
}
