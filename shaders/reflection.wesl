// How a surface sends light to the eye: GGX specular over Lambert diffuse. LAYERED: under a clear coat.

import package::maths::PI;

@group(0) @binding(9) var filtering: sampler;
// By the cosine of the view and by roughness: the factor on the head-on reflectance, and what is added to it.
@group(0) @binding(10) var albedo_table: texture_2d<f32>;

const COAT_REFLECTANCE = 0.04;

struct Surface {
    position: vec3f,
    // Before normal mapping.
    plain_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    // Head on, where it is no metal.
    reflectance: f32,
    transmission: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal: vec3f,
    toon_steps: f32,
}

fn plain_surface(position: vec3f, normal: vec3f, color: vec3f, roughness: f32) -> Surface {
    return Surface(position, normal, normal, color, 0.0, roughness, 1.0, 0.04, 0.0, 0.0, 0.0, normal, 0.0);
}

// What is the same for every light. The four shares of a white surface add up to 1.
struct Response {
    to_eye: vec3f,
    head_on: vec3f,
    // Makes up for the light that bounces between microfacets, which the lobe leaves out.
    gain: vec3f,
    specular: vec3f,
    diffuse: vec3f,
    transmitted: vec3f,
    coat: f32,
}

fn fresnel(head_on: vec3f, cosine: f32) -> vec3f {
    let grazing = 1.0 - saturate(cosine);
    return mix(head_on, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
}

fn albedo(head_on: vec3f, table: vec2f) -> vec3f {
    return (head_on * table.x + table.y) * (1.0 + head_on * (1.0 / (table.x + table.y) - 1.0));
}

fn respond(surface: Surface, to_eye: vec3f) -> Response {
    let place = vec2f(saturate(dot(surface.normal, to_eye)), surface.roughness);
    let side = f32(textureDimensions(albedo_table).x);
    let table = textureSampleLevel(albedo_table, filtering, (place * (side - 1.0) + 0.5) / side, 0.0).xy;
    var coat = 0.0;
    @if(LAYERED) { coat = surface.coat * fresnel(vec3f(COAT_REFLECTANCE), dot(surface.coat_normal, to_eye)).x; }

    let head_on = mix(vec3f(surface.reflectance), surface.color, surface.metallic);
    let gloss = albedo(vec3f(surface.reflectance), table);
    let specular = mix(gloss, albedo(surface.color, table), surface.metallic) * (1.0 - coat);
    let entering = surface.color * (1.0 - surface.metallic) * (1.0 - gloss) * (1.0 - coat);
    let gain = specular / max(head_on * table.x + table.y, vec3f(1e-6));
    let transmitted = entering * surface.transmission;
    return Response(to_eye, head_on, gain, specular, entering - transmitted, transmitted, coat);
}

// Without Fresnel's factor, and with the cosine of the light.
fn lobe(normal: vec3f, roughness: f32, to_eye: vec3f, to_light: vec3f, halfway: vec3f) -> f32 {
    let lit = saturate(dot(normal, to_light));
    let seen = max(dot(normal, to_eye), 1e-4);
    let aligned = saturate(dot(normal, halfway));
    // A perfect mirror would show a point of light in no pixel at all.
    let width = max(roughness * roughness, 0.003);
    let spread = width * width;
    let peak = aligned * aligned * (spread - 1.0) + 1.0;
    let masking = lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread));
    return spread / (PI * peak * peak) * 0.5 / masking * lit;
}

// The share of a light's illuminance that reaches the eye.
fn reflected(surface: Surface, response: Response, to_light: vec3f) -> vec3f {
    let to_eye = response.to_eye;
    let halfway = normalize(to_eye + to_light + vec3f(0.0, 1e-6, 0.0));
    let tint = fresnel(response.head_on, dot(to_eye, halfway)) * response.gain;
    var lit = saturate(dot(surface.normal, to_light));
    var gloss = lobe(surface.normal, surface.roughness, to_eye, to_light, halfway);
    @if(TOON) {
        // Bands of light, and a highlight with a hard edge where the lobe outshines white paint.
        lit = ceil(lit * surface.toon_steps - 0.02) / surface.toon_steps;
        gloss = step(4.0, gloss) * 8.0;
    }
    var sum = response.diffuse * lit / PI + tint * gloss;
    @if(LAYERED) { sum += response.coat * lobe(surface.coat_normal, surface.coat_roughness, to_eye, to_light, halfway); }
    return sum;
}
