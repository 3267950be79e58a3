//! Coats, glass, filtering, levels of detail and the project's own shaders.

use glam::{Quat, Vec3};
use riposte_art::Gltf;
use riposte_assets::{DataFile, ShaderCode};
use riposte_render::Quality;
use serde_json::{Value, json};

use super::{dark_room, furnace, looking, solid, sun, unlit, white_floor};
use crate::support::{
    Picture, Studio, assert_close, assert_contains, assert_near, entity, models, overhead,
};

fn with(extensions: Value, color: [f32; 4]) -> Gltf {
    let surface = json!({ "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0 });
    models::square(json!({ "pbrMetallicRoughness": surface, "extensions": extensions }))
}

#[test]
fn a_coat_and_an_index_of_refraction_reflect_what_fresnel_says() {
    let coat = json!({ "KHR_materials_clearcoat": { "clearcoatFactor": 1 }, "KHR_materials_ior": { "ior": 1 } });
    for (extensions, share) in [(coat, 0.04), (json!({ "KHR_materials_ior": { "ior": 3 } }), 0.25)]
    {
        let sandbox = furnace(2.0);
        sandbox.model("m.glb", &with(extensions, [0.0, 0.0, 0.0, 1.0]));
        let mut play =
            sandbox.add(&[entity("M", [0.0; 3], json!({ "model": { "path": "m.glb" } }))]).play();
        assert_close(Picture::of(&mut play, overhead(2.0)).light_at([0.0; 3]).x, 2.0 * share, 0.01);
    }
}

#[test]
fn glass_tints_absorbs_and_bends_what_is_behind_it() {
    let volume = json!({ "thicknessFactor": 1, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 1] });
    let glass = with(
        json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_volume": volume }),
        [0.5, 1.0, 1.0, 1.0],
    );
    let strip = solid("Strip", [0.0, -1.0, 0.0], [0.1, 0.01, 8.0], json!({ "glow": 1 }));
    let pane = entity("Pane", [0.0; 3], json!({ "model": { "path": "m.glb" } }));
    let mut play = dark_room().model("m.glb", &glass).add(&[strip, pane]).play();
    for quality in [Quality::Low, Quality::Medium] {
        let mut studio = Studio::new(quality);
        let level = studio.shoot(
            play.set("Pane", "transform", json!({ "rotation": Quat::IDENTITY })),
            overhead(2.0),
        );
        assert_near(level.light_at([0.0; 3]), Vec3::new(0.5, 0.25, 1.0) * 0.96, 0.02);
        let tilt = json!({ "rotation": Quat::from_rotation_z(45_f32.to_radians()) });
        let tilted = studio.shoot(play.set("Pane", "transform", tilt), overhead(2.0));
        // By Snell's law, it is bent from 45° to 28.1°.
        let shift = 16.9_f32.to_radians().sin();
        assert_eq!(
            [-shift, 0.0, shift].map(|x| tilted.light_at([x, 0.0, 0.0]).z > 0.5),
            [true, false, false]
        );
    }
}

#[test]
fn see_through_things_are_sorted_whatever_their_order_in_the_scene() {
    let veil = |color| {
        unlit(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": color } }))
    };
    let sandbox = dark_room();
    sandbox
        .model("red.glb", &veil([1.0, 0.0, 0.0, 0.5]))
        .model("blue.glb", &veil([0.0, 0.0, 1.0, 0.5]));
    let things = [("red", 1.0), ("blue", 2.0)].map(|(name, y)| {
        entity(name, [0.0, y, 0.0], json!({ "model": { "path": format!("{name}.glb") } }))
    });
    let (mut play, mut studio) = (sandbox.add(&things).play(), Studio::new(Quality::Low));
    assert_near(studio.shoot(&mut play, overhead(2.0)).light_at([0.0; 3]), [0.25, 0.0, 0.5], 0.01);
    play.set("red", "transform", json!({ "position": [0, 3, 0] }));
    assert_near(studio.shoot(&mut play, overhead(2.0)).light_at([0.0; 3]), [0.5, 0.0, 0.25], 0.01);
}

#[test]
fn stripes_that_run_away_from_the_eye_stay_sharp_at_high_quality() {
    let mut gltf = unlit(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    models::add_texture(
        &mut gltf,
        256,
        |x, _| if x / 8 % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] },
    );
    let mut play = dark_room()
        .model("m.glb", &gltf)
        .add(&[entity("M", [0.0; 3], json!({ "model": { "path": "m.glb" } }))])
        .play();
    let [low, high] = [Quality::Low, Quality::High].map(|quality| {
        let picture = Studio::new(quality).shoot(&mut play, looking([0.0, 0.12, 2.0], [0.0; 3]));
        picture.light_at([1.0 / 32.0, 0.0, 0.0]).x - picture.light_at([-1.0 / 32.0, 0.0, 0.0]).x
    });
    assert!(low < 0.3 && high > 0.7, "{low} {high}");
}

/// A dome two metres across, of 8,192 triangles.
fn dome() -> Gltf {
    let (mut gltf, side) = (models::square(json!({})), 65_u16);
    let normals = Vec::from_iter((0..side * side).flat_map(|it| {
        Vec3::new(f32::from(it % side) - 32.0, 24.0, f32::from(it / side) - 32.0)
            .normalize()
            .to_array()
    }));
    let corners = (0..side * (side - 1)).filter(|it| it % side < side - 1);
    let indices = Vec::from_iter(
        corners.flat_map(|it| [it, it + side, it + 1, it + 1, it + side, it + side + 1]),
    );
    let (points, indices) = (gltf.floats(3, &normals), gltf.shorts(1, &indices));
    *models::primitive(&mut gltf) =
        json!({ "attributes": { "POSITION": points, "NORMAL": points }, "indices": indices });
    gltf
}

#[test]
fn a_far_mesh_has_fewer_triangles_and_much_the_same_picture() {
    let model = entity("M", [0.0; 3], json!({ "model": { "path": "m.glb" } }));
    let (mut play, mut studio) = (
        furnace(0.5).model("m.glb", &dome()).add(&[model, sun([1.0, -1.0, 0.0], 1.0)]).play(),
        Studio::new(Quality::High),
    );
    let views = [1.2, 6.0, 40.0].map(|it| looking([0.0, it, 0.1], [0.0; 3]));
    let [near, middle, far] = views.map(|it| studio.shoot(&mut play, it));
    let counts = [&near, &middle, &far].map(|it| it.statistics.triangles);
    assert!(counts[0] == 8192 && counts[1] < 3000 && counts[2] < counts[1], "{counts:?}");
    let whole =
        studio.shoot(play.set("M", "model", json!({ "levels_of_detail": false })).run(1), views[1]);
    assert!(
        whole.statistics.triangles == 8192 && whole.difference(&middle) <= 12,
        "{}",
        whole.difference(&middle)
    );
}

const STRIPES: &str = "fn surface(at: Point, given: Paint) -> Paint {
    var paint = given;
    paint.emissive = at.color * at.amount * step(at.values.x + at.time, at.position.x);
    return paint;
}";

#[test]
fn a_shader_is_reloaded_live_and_a_broken_one_names_its_line_and_leaves_the_last_good_one() {
    let mut floor = white_floor();
    floor["components"]["shader"] =
        json!({ "path": "a.wgsl", "color": [0, 1, 0], "amount": 0.5, "values": [-1, 0, 0] });
    let (sandbox, mut studio) = (dark_room(), Studio::new(Quality::Low));
    let mut play = sandbox.write("a.wgsl", STRIPES).add(&[floor]).play();
    let mut greens = |play: &mut crate::support::Play| {
        let picture = studio.shoot(play, overhead(2.0));
        [-1.5, -0.5, 0.5].map(|x| picture.at([x, 0.0, 0.0])[1])
    };
    assert_eq!(
        [greens(&mut play), greens(play.run(60))].map(|it| it.map(|it| it > 180)),
        [[false, true, true], [false, false, true]]
    );
    sandbox.write("a.wgsl", STRIPES.replace("at.amount", "at.amount * 2.0"));
    play.assets.reload_changed();
    assert_eq!(greens(play.run(1)), [0, 0, 255]);
    sandbox.write("a.wgsl", STRIPES.replace("at.amount", "at.amont"));
    play.assets.reload_changed();
    assert_contains(play.run_with_errors(1).concat(), "a.wgsl:3: invalid field accessor `amont`");
    assert_eq!(greens(&mut play), [0, 0, 255]);
}

#[test]
fn a_shader_s_discard_cuts_a_mesh_and_may_end_a_loop() {
    let mut floor = white_floor();
    floor["components"]["shader"] = json!({ "path": "a.wgsl" });
    let code = "fn surface(at: Point, given: Paint) -> Paint {
        if at.position.x < -1.0 { discard; }
        loop { if at.position.x > 1.0 { discard; } else { break; } }
        var paint = given;
        paint.emissive = vec3f(1.0);
        return paint;
    }";
    let mut play = dark_room().write("a.wgsl", code).add(&[floor]).play();
    let picture = Studio::new(Quality::Medium).shoot(&mut play, overhead(2.0));
    assert_eq!([-1.5, 0.0, 1.5].map(|x| picture.at([x, 0.0, 0.0])[1] > 200), [false, true, false]);
}

#[test]
fn a_shader_moves_a_mesh_with_its_shadow_or_makes_it_see_through() {
    let mut roof =
        solid("Roof", [0.0, 1.0, 0.0], [1.0; 3], json!({ "kind": "plane", "color": [1, 0, 0] }));
    roof["components"]["shader"] = json!({ "path": "a.wgsl", "values": [0.9, 0, 0] });
    let code = "fn displace(at: Point) -> vec3f { return at.values; }
        fn surface(at: Point, given: Paint) -> Paint { var it = given; it.alpha = 0.5; return it; }";
    let mut play = dark_room()
        .write("a.wgsl", code)
        .add(&[roof, white_floor(), sun([0.0, -1.0, 1.5], 4.0)])
        .play();
    let (mut studio, full) =
        (Studio::new(Quality::Low), 4.0 / 3.25_f32.sqrt() / std::f32::consts::PI);
    let points = [[0.0, 0.0, 0.0], [0.9, 0.0, 0.0], [0.0, 0.0, 1.5], [0.9, 0.0, 1.5]];
    for (transparent, greens) in [(false, [1.0, 0.0, 1.0, 0.0]), (true, [1.0, 0.5, 1.0, 1.0])] {
        let picture = studio.shoot(
            play.set("Roof", "shader", json!({ "transparent": transparent })).run(1),
            overhead(2.5),
        );
        points
            .into_iter()
            .zip(greens)
            .for_each(|(at, share)| assert_close(picture.light_at(at).y, full * share, 0.03));
    }
}

#[test]
fn what_is_wrong_with_a_shader_is_named() {
    for (text, line, cause) in [
        ("", None, "defines neither"),
        ("\r\nfn displace(at: Point) -> vec3f { return 1u; }", Some(2), "vec3"),
        ("fn displace(at: Point) -> vec3f {", None, "is a brace missing"),
        ("fn surface() {}", None, "may define `fn surface(at: Point"),
        ("fn displace(at: Point) -> vec3f { return dpdx(at.normal); }", None, "stage"),
        ("@group(0) @binding(0) var<uniform> x: f32;", None, "cannot have bindings"),
        ("fn refract() {}", None, "cannot declare `refract`"),
        ("\nfn noise() {}", Some(2), "redefinition of `noise`"),
        (
            &format!("const x = {}1{};", "(".repeat(50_000), ")".repeat(50_000)),
            None,
            "limited to 250",
        ),
        (&format!("const x = 1{};", "+1/*;*/".repeat(9000)), Some(1), "limited to 250"),
        (&format!("const x = 1{};", "+1".repeat(250)), None, "defines neither"),
    ] {
        let error = ShaderCode::parse(text).unwrap_err();
        assert!(line.is_none() || error.line() == line, "{error}");
        assert_contains(error, cause);
    }
}
