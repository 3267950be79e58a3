// Draws a lit mesh.
//
// TEXTURED: the material has a base colour map and nothing else. FULL: it may have any of the usual five.
// MASKED: alpha cuts holes, whose edges COVERAGE smooths. LAYERED: it has a clear coat, or it TRANSMITS.
// STYLED: the material has a file of its own, with MAPS besides its colour's. HULL: it is an outline. TOON: light falls in bands.
// STAND_IN: it is a card in place of a far PLANT. TRACED: it mirrors what is on the screen.
// BLENDED: its instance has an opacity. CUSTOM: the project's `surface` has a say. DISPLACED: so has its `displace`.

import package::atmosphere::fog_before;
import package::deform::{Vertex, mapping_frame, outward, place};
import package::lens::{lens, to_clip};
import package::lighting::{debug_color, screen_occlusion, shade};
import package::material::{
    material, mapped_base_color, mapped_coat_normal, mapped_emissive, mapped_finish, mapped_layers,
    mapped_normal, base_color_map, base_color_sampler
};
import package::maths::unit;
import package::reflection::{plain_surface, respond};
import package::stand_in::turned;
import package::styled::{
    site_in, site_uv, styled_coat_normal, styled_color, styled_emissive, styled_finish, styled_layers, styled_normal
};
import package::transmission::light_behind;
import package::varyings::{Shaded, displaced, point_at};
import package::view::{BRIGHTEST, to_eye_from, view};

// A `discard` of the project's sets this. See `discards.rs`.
@if(CUSTOM) var<private> package_is_discarded: bool;

@vertex
fn vertex(given: Vertex) -> Shaded {
    var in = given;
    @if(STAND_IN) { in = turned(in); }
    var placed = place(in);
    @if(HULL) {
        placed.position += outward(in, placed) * material.outline_width;
    }
    @if(DISPLACED) { placed.position = displaced(in, placed, lens.time); }
    var out: Shaded;
    out.clip = to_clip(lens, placed.position);
    out.position = placed.position;
    out.normal = placed.normal;
    @if(TEXTURED || CUSTOM || STYLED) { out.uvs = in.uv.xyxy; }
    @if(FULL) {
        out.uvs = vec4f(in.uv, in.second_uv);
        out.tangent = placed.tangent;
        out.color = in.color;
    }
    @if(WORLD) {
        let rows = transpose(mapping_frame(in));
        out.frame_x = rows[0];
        out.frame_y = rows[1];
        out.frame_z = rows[2];
    }
    @if(CUSTOM) { out.local = in.position; }
    @if(TRANSMITS) { out.scale = placed.scale; }
    @if(BLENDED) { out.opacity = in.opacity; }
    @if(PLANT) { out.tint = unpack4x8unorm(in.tint).rgb * 2.0; }
    @if(STAND_IN) { out.radius = in.second_uv.x * placed.scale; }
    return out;
}

@fragment
fn fragment(in: Shaded, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var color = material.base_color;
    var emissive = material.emissive;
    var unlit = material.unlit > 0.5;
    var thickness = material.thickness;
    let side = select(-1.0, 1.0, is_front);
    let normal = unit(in.normal);
    let to_eye = to_eye_from(in.position);
    var it = plain_surface(in.position, normal * side, vec3f(), material.roughness);
    let bend = (material.refraction - 1.0) / (material.refraction + 1.0);
    it.reflectance = bend * bend;
    it.metallic = material.metallic;
    it.toon_steps = material.toon_steps;

    @if(TEXTURED) { color *= textureSample(base_color_map, base_color_sampler, in.uvs.xy); }
    @if(FULL) {
        // At a multisampled edge, the middle of the pixel may lie outside the triangle.
        color = mapped_base_color(in.uvs) * saturate(in.color);
        emissive = mapped_emissive(in.uvs);
        let finish = mapped_finish(in.uvs);
        it.occlusion = finish.r;
        it.roughness *= finish.g;
        it.metallic *= finish.b;
        let tangent = unit(in.tangent.xyz);
        let basis = mat3x3f(tangent, cross(normal, tangent) * sign(in.tangent.w), normal) * side;
        it.normal = unit(basis * mapped_normal(in.uvs));
        @if(LAYERED) {
            let layers = mapped_layers(in.uvs);
            it.coat = material.coat * layers.x;
            it.coat_roughness = material.coat_roughness * layers.y;
            it.coat_normal = unit(basis * mapped_coat_normal(in.uvs));
            it.transmission = material.transmission * layers.z;
            thickness *= layers.w;
        }
        // Points and lines may come without normals.
        unlit = unlit || all(normal == vec3f());
    }
    @if(CUSTOM) var uv = in.uvs.xy;
    @if(STYLED) {
        var frame = mat4x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), vec3f());
        @if(WORLD) { frame = transpose(mat3x4f(in.frame_x, in.frame_y, in.frame_z)); }
        let site = site_in(frame, in.position, normal, in.uvs.xy);
        @if(CUSTOM) { uv = site_uv(site); }
        color = styled_color(site);
        @if(MAPS) {
            emissive = styled_emissive(site);
            let finish = styled_finish(site);
            it.occlusion = finish.r;
            it.roughness *= finish.g;
            it.metallic *= finish.b;
            it.normal = unit(frame * vec4f(styled_normal(site), 0.0)) * side;
        }
        @if(LAYERED) {
            let layers = styled_layers(site);
            it.coat = material.coat * layers.x;
            it.coat_roughness = material.coat_roughness * layers.y;
            it.coat_normal = unit(frame * vec4f(styled_coat_normal(site), 0.0)) * side;
            it.transmission = material.transmission * layers.z;
            thickness *= layers.w;
        }
        unlit = unlit || all(normal == vec3f());
    }
    @if(CUSTOM) {
        let at = point_at(in.position, in.local, it.plain_normal, to_eye, uv, view.time);
        let paint = surface(at, Paint(color.rgb, color.a, it.normal, it.metallic, it.roughness, emissive));
        color = saturate(vec4f(paint.color, paint.alpha));
        emissive = max(paint.emissive, vec3f());
        it.normal = unit(paint.normal);
        it.metallic = saturate(paint.metallic);
        it.roughness = saturate(paint.roughness);
    }
    @if(PLANT) { color = vec4f(color.rgb * in.tint, color.a); }
    it.color = color.rgb;
    // Its shadow is cast by another card, which crosses this one.
    @if(STAND_IN) { it.position += view.to_sun * in.radius * 0.6; }

    @if(MULTISAMPLED) {
        // A highlight narrower than a pixel would flicker, so the lobe takes in how the normal turns across one.
        let turning = dot(dpdx(it.normal), dpdx(it.normal)) + dot(dpdy(it.normal), dpdy(it.normal));
        let widths = vec2f(it.roughness, it.coat_roughness) * vec2f(it.roughness, it.coat_roughness);
        let widened = sqrt(sqrt(saturate(widths * widths + min(turning * 0.08, 0.1))));
        it.roughness = widened.x;
        it.coat_roughness = widened.y;
    }
    var cover = 1.0;
    @if(MASKED) {
        cover = step(material.alpha_cutoff, color.a);
        @if(COVERAGE) {
            let edge = fwidth(color.a);
            cover = select(cover, saturate((color.a - material.alpha_cutoff) / edge + 0.5), edge > 1e-4);
        }
        if cover <= 0.0 {
            discard;
        }
    }
    @if(CUSTOM) {
        if package_is_discarded {
            discard;
        }
    }

    it.occlusion = min(it.occlusion, screen_occlusion(in.clip.xy, in.position));
    let response = respond(it, to_eye);
    var light = (shade(it, response, in.clip.xy) + emissive * (1.0 - response.coat)) * view.exposure;
    @if(TRANSMITS) { light += response.transmitted * light_behind(it, to_eye, thickness * in.scale); }
    let fog = fog_before(in.position);
    light = select(light, color.rgb, unlit) * fog.a + fog.rgb;
    @if(DEBUG) { light = debug_color(it, in.clip.xy); }
    var alpha = mix(1.0, saturate(color.a), material.blends);
    @if(BLENDED) { alpha *= saturate(in.opacity); }
    return vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)) * alpha, alpha * cover);
}
