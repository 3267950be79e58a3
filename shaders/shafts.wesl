// The light that fog scatters towards the eye, from the sun and the nearest lamps. Alpha is the depth that it is for.

import package::atmosphere::fog_before;
import package::lighting::{Light, arriving, lights};
import package::maths::{PI, Screen, first_bits, screen};
import package::shadows::{pick, sun_visibility_in_air};
import package::tracing::solid_depth;
import package::view::{BRIGHTEST, distance_at, view};

const SUN_STEPS = 24;
const LAMP_STEPS = 8;
// As far as the sky is, for fog, in metres.
const FARTHEST = 5000.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    return screen(index);
}

// Henyey and Greenstein's. The cosine is that between the ray and the way to the light.
fn phase(cosine: f32) -> f32 {
    let bias = view.fog_anisotropy;
    return (1.0 - bias * bias) / (4.0 * PI * pow(1.0 + bias * bias - 2.0 * bias * cosine, 1.5));
}

fn through(direction: vec3f, distance: f32) -> f32 {
    return fog_before(view.eye.xyz + direction * distance).a;
}

// Each stretch scatters just what it takes from the light behind it.
fn of_sun(direction: vec3f, reach: f32, jitter: f32) -> vec3f {
    var lit = 0.0;
    var left = 1.0;
    @if(SUN_SHADOWS) {
        let shadowed = min(reach, pick(view.cascade_ends, view.cascade_count - 1u) / dot(direction, view.forward));
        for (var i = 0; i < SUN_STEPS; i++) {
            let shares = (f32(i) + vec2f(jitter, 1.0)) / f32(SUN_STEPS);
            let distances = shares * sqrt(shares) * shadowed;
            let after = through(direction, distances.y);
            lit += (left - after) * sun_visibility_in_air(view.eye.xyz + direction * distances.x);
            left = after;
        }
    }
    return view.sunlight * (lit + left - through(direction, reach)) * phase(dot(direction, view.to_sun));
}

// Steps of equal angle, as the lamp sees them, each get the same light but for shadows.
fn of_lamp(light: Light, direction: vec3f, reach: f32, jitter: f32) -> vec3f {
    let to_lamp = light.position.xyz - view.eye.xyz;
    let nearest = dot(to_lamp, direction);
    let aside = max(length(to_lamp - direction * nearest), 0.05);
    let half = sqrt(max(1.0 / max(light.inverse_range_squared, 1e-12) - aside * aside, 0.0));
    let angles = atan((clamp(nearest + vec2f(-half, half), vec2f(), vec2f(reach)) - nearest) / aside);
    var sum = 0.0;
    for (var i = select(LAMP_STEPS, 0, angles.y > angles.x && light.position.w > 0.0); i < LAMP_STEPS; i++) {
        let along = aside * tan(mix(angles.x, angles.y, (f32(i) + jitter) / f32(LAMP_STEPS)));
        let point = view.eye.xyz + direction * (nearest + along);
        let way = arriving(light, point, vec3f());
        let density = view.fog_density * exp(min((view.fog_height - point.y) * view.fog_thinning, 30.0));
        let squared = dot(light.position.xyz - point, light.position.xyz - point);
        sum += way.w * squared * phase(dot(direction, way.xyz)) * density * through(direction, nearest + along);
    }
    return light.intensity * sum * (angles.y - angles.x) / (aside * f32(LAMP_STEPS));
}

@fragment
fn fragment(in: Screen) -> @location(0) vec4f {
    let direction = normalize((view.clip_to_world * vec4f(in.uv * 2.0 - 1.0, 0.0, 1.0)).xyz);
    let depth = min(distance_at(solid_depth(in.uv)), FARTHEST);
    let reach = min(depth / dot(direction, view.forward), FARTHEST);
    // Any four by four texels have each of sixteen offsets, and the blur over them evens those out.
    let texel = vec2u(in.pixel.xy) & vec2u(3u);
    let jitter = (f32((texel.x * 4u + texel.y * 9u) & 15u) + 0.5) / 16.0;
    var light = of_sun(direction, reach, jitter);
    for (var rest = first_bits(view.shaft_lamps); rest != 0u; rest &= rest - 1u) {
        let i = firstTrailingBit(rest);
        light += of_lamp(lights[i], direction, reach, jitter);
    }
    return vec4f(clamp(light * view.light_shafts * view.exposure, vec3f(), vec3f(BRIGHTEST)), depth);
}
