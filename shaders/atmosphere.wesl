// The sky's colours, and fog. FOG: there is some.

import package::maths::PI;
import package::view::view;

fn sky_color(direction: vec3f) -> vec3f {
    let above = mix(view.horizon, view.zenith, sqrt(saturate(direction.y)));
    return mix(above, view.ground, smoothstep(0.0, 0.12, -direction.y));
}

// Where a direction is in an equirectangular picture that is turned about Y.
fn panorama_uv(direction: vec3f, turn: f32) -> vec2f {
    let around = atan2(direction.x, 1e-9 - direction.z) + turn;
    return vec2f(around / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// The exposed light that fog adds on the way from a point to the eye, and the share that it lets through.
fn fog_before(point: vec3f) -> vec4f {
    var fog = vec4f(0.0, 0.0, 0.0, 1.0);
    @if(FOG) {
        let way = (point - view.eye.xyz) * view.eye.w;
        // The density falls exponentially with height, so its mean along a line has a closed form.
        let lower = (min(point.y, view.eye.y) - view.fog_height) * view.fog_thinning;
        let climb = max(abs(way.y) * view.fog_thinning, 1e-3);
        let mean = exp(min(-lower, 30.0)) * (1.0 - exp(-climb)) / climb;
        let through = exp(-view.fog_density * mean * length(way));
        let sunward = pow(saturate(dot(way, view.to_sun) / max(length(way), 1e-6)), 8.0);
        let light = view.fog_color * (view.sky_brightness + view.sunlight * sunward * 0.15 * (1.0 - view.light_shafts));
        fog = vec4f(light * view.exposure * (1.0 - through), through);
    }
    return fog;
}
