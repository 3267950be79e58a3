//! Reflections, shafts, focus, daylight and a project's own pass.

use std::f32::consts::PI;

use glam::Vec3;
use riposte_render::{Quality, View};
use riposte_world::{Camera, DayCycle, Transform};
use serde_json::json;

use super::{dark_room, furnace, looking, solid, sun, white_floor};
use crate::support::{
    Picture, Sandbox, Studio, assert_close, assert_contains, assert_near, entity, overhead,
};

#[test]
fn a_mirror_shows_what_is_on_screen_where_geometry_puts_it() {
    let mirror = solid(
        "Mirror",
        [0.0; 3],
        [20.0; 3],
        json!({ "kind": "plane", "metallic": 1, "roughness": 0 }),
    );
    let lamp =
        solid("Lamp", [0.0, 1.5, 0.0], [1.0, 1.0, 0.1], json!({ "color": [0, 1, 0], "glow": 0.5 }));
    let (mut play, view) =
        (dark_room().add(&[mirror, lamp]).play(), looking([0.0, 2.0, 7.0], [0.0; 3]));
    for quality in [Quality::Low, Quality::High] {
        let mut studio = Studio::new(quality);
        play.set("Room", "environment", json!({ "reflections": false, "bloom": 0 }));
        assert_eq!(studio.shoot(&mut play, view).light_at([0.0, -1.5, 0.0]), Vec3::ZERO);
        let picture =
            studio.shoot(play.set("Room", "environment", json!({ "reflections": true })), view);
        assert_near(picture.light_at([0.0, -1.5, 0.0]), [0.0, 0.5, 0.0], 0.04);
        for beside in [[0.7, -1.5, 0.0], [0.0, -0.7, 0.0], [0.0, -2.3, 0.0]] {
            assert_near(picture.light_at(beside), Vec3::ZERO, 0.02);
        }
    }
}

#[test]
fn a_mirror_has_no_band_at_the_picture_s_sides_and_no_gap_behind_a_thing() {
    let mirror = solid(
        "Mirror",
        [0.0; 3],
        [40.0; 3],
        json!({ "kind": "plane", "metallic": 1, "roughness": 0 }),
    );
    let wall = solid(
        "Wall",
        [0.0, 10.0, -4.0],
        [40.0, 20.0, 0.1],
        json!({ "color": [0, 1, 0], "glow": 0.5 }),
    );
    let ball = solid(
        "Ball",
        [0.0, 1.5, 2.0],
        [0.5; 3],
        json!({ "kind": "sphere", "color": [0, 1, 0], "glow": 0.5 }),
    );
    let mut play = dark_room().add(&[mirror, wall, ball]).play();
    let picture = Picture::of(
        play.set("Room", "environment", json!({ "reflections": true })),
        looking([0.0, 1.5, 7.0], [0.0, 1.5, 0.0]),
    );
    let dark = picture.rgba.chunks(4).take(200 * 160).filter(|it| it[1] < 160).count();
    assert!(dark < 250, "{dark} pixels");
}

/// Even black fog, which scatters all lamplight evenly.
fn foggy(density: f32) -> Sandbox {
    let sandbox = Sandbox::new();
    let air = json!({
        "sky": false, "ambient": 0, "tone_mapping": "none", "bloom": 0,
        "fog": density, "fog_color": [0, 0, 0], "fog_falloff": 1e5, "light_shafts": 1, "fog_anisotropy": 0,
    });
    let wall = solid(
        "Wall",
        [0.0, 0.0, -10.0],
        [40.0, 40.0, 0.1],
        json!({ "color": [0, 0, 0], "metallic": 1, "cast_shadows": false }),
    );
    sandbox.add(&[entity("Room", [0.0; 3], json!({ "environment": air })), wall]).clone()
}

#[test]
fn fog_scatters_sunlight_once_and_not_in_a_shadow() {
    let (sandbox, view) = (foggy(0.05), looking([0.0; 3], [0.0, 0.0, -1.0]));
    let mut studio = Studio::new(Quality::Medium);
    let lit = studio.shoot(&mut sandbox.add(&[sun([0.0, -1.0, 0.0], 4.0 * PI)]).play(), view);
    assert_close(lit.light_at([0.0, 0.0, -10.0]).x, 1.0 - (-0.5_f32).exp(), 0.03);
    // It shades the nearer half of the way.
    let roof = solid("Roof", [0.0, 8.0, 0.0], [20.0, 0.2, 10.0], json!({}));
    let shaded = studio.shoot(&mut sandbox.add(&[roof]).play(), view);
    assert_close(shaded.light_at([0.0, 0.0, -10.0]).x, (-0.25_f32).exp() - (-0.5_f32).exp(), 0.03);
}

#[test]
fn fog_glows_around_a_lamp_as_its_integral_says() {
    let lamp = entity(
        "Lamp",
        [0.0, 1.0, -5.0],
        json!({ "point_light": { "color": [1, 1, 1], "intensity": 200, "range": 1000 } }),
    );
    let mut play = foggy(0.01).add(&[lamp]).play();
    let picture =
        Studio::new(Quality::Medium).shoot(&mut play, looking([0.0; 3], [0.0, 0.0, -1.0]));
    let expected = 0.01 * 200.0 / (4.0 * PI) * 2.0 * 5.0_f32.atan() * (-0.05_f32).exp();
    assert_close(picture.light_at([0.0, 0.0, -10.0]).x, expected, 0.05);
}

#[test]
fn an_edge_is_blurred_as_wide_as_a_thin_lens_makes_it() {
    let mut studio = Studio::new(Quality::Low);
    studio.side = 600;
    let mut width = |distance: f32, aperture: f32| {
        let sides =
            [("Left", -1.0, 0.0), ("Right", 1.0, 1.0)].map(|(name, side, glow): (_, f32, f32)| {
                solid(
                    name,
                    [side * 20.0, 0.0, -distance],
                    [40.0, 40.0, 0.001],
                    json!({ "glow": glow }),
                )
            });
        let mut camera = Camera::default();
        (camera.aperture, camera.focus) = (aperture, 4.0);
        let picture = studio
            .shoot(&mut dark_room().add(&sides).play(), View::new(Transform::default(), &camera));
        picture
            .rgba
            .chunks(4)
            .skip(600 * 300)
            .take(600)
            .filter(|it| (30..253).contains(&it[0]))
            .count() as f32
    };
    assert_eq!((width(4.0, 0.15), width(12.0, 0.0)), (0.0, 0.0));
    for distance in [2.5_f32, 8.0, 20.0] {
        let angle = 0.15 * (1.0 / 4.0 - 1.0 / distance).abs();
        let expected = angle * 300.0 / 25.0_f32.to_radians().tan();
        assert_close(width(distance, 0.15), expected, 0.25 * expected);
    }
}

#[test]
fn the_sun_keeps_the_hours_and_the_sky_its_colours() {
    let mut cycle = DayCycle::default();
    (cycle.latitude, cycle.declination) = (50.0, 0.0);
    for (hour, expected) in
        [(6.0, Vec3::X), (12.0, Vec3::new(0.0, 0.643, 0.766)), (18.0, Vec3::NEG_X)]
    {
        cycle.hour = hour;
        assert_near(cycle.to_sun(), expected, 0.002);
    }
    let sky = json!({ "day_cycle": { "latitude": 0, "declination": 0 }, "sun": {}, "environment": { "tone_mapping": "none", "exposure": -2 } });
    let pole = solid("Pole", [0.0, 1.0, 0.0], [0.4, 2.0, 0.4], json!({}));
    let mut play = Sandbox::new().add(&[entity("Sky", [0.0; 3], sky), white_floor(), pole]).play();
    let mut studio = Studio::new(Quality::Low);
    let mut at =
        |hour: f32, view| studio.shoot(play.set("Sky", "day_cycle", json!({ "hour": hour })), view);
    // At nine, a shadow is as long as its pole, and lies to the west.
    let morning = at(9.0, overhead(4.0));
    let [shade, beyond, east] = [-1.9, -2.5, 1.0].map(|x| morning.light_at([x, 0.0, 0.0]).x);
    assert!(shade < 0.6 * beyond && (beyond - east).abs() < 0.01, "{shade} {beyond} {east}");
    let (up, west) =
        (looking([0.0, 3.0, 0.0], [0.0, 6.0, 3.0]), looking([0.0, 3.0, 0.0], [-9.0, 3.3, 2.0]));
    let (noon, dusk) =
        (at(12.0, up).light_at([0.0, 6.0, 3.0]), at(17.9, west).light_at([-9.0, 3.3, 2.0]));
    let night = at(0.0, up).light_at([0.0, 6.0, 3.0]);
    assert!(
        noon.z > 1.5 * noon.x && dusk.x > 1.3 * dusk.z && night.z < noon.z / 8.0,
        "{noon} {dusk} {night}"
    );

    play.set("Sky", "day_cycle", json!({ "hour": 23, "day_length": 0.2 })).run(90);
    let hour = play.game.world().ecs.get::<&DayCycle>(play.entity("Sky")).unwrap().hour;
    assert_close(hour, 2.0, 0.01);
}

#[test]
fn a_project_s_passes_run_in_order_with_colour_and_depth_and_a_broken_one_is_named() {
    let sandbox = furnace(0.5);
    sandbox.write("assets/a.post.wgsl", "fn post(at: Pixel) -> vec3f { return vec3f(at.scene.r * at.amount, at.depth / 20.0, at.uv.x); }");
    sandbox.write(
        "assets/b.post.wgsl",
        "fn post(at: Pixel) -> vec3f { return scene_color(vec2f(1.0 - at.uv.x, at.uv.y)).bgr; }",
    );
    let effect = |name: &str| {
        entity(
            name,
            [0.0; 3],
            json!({ "post_effect": { "path": format!("assets/{name}.post.wgsl"), "amount": 0.5 } }),
        )
    };
    let mut play = sandbox.add(&[white_floor(), effect("a"), effect("b")]).play();
    let mut studio = Studio::new(Quality::Medium);
    assert_near(
        studio.shoot(&mut play, overhead(4.0)).light_at([2.0, 0.0, 0.0]),
        [0.25, 0.5, 0.25],
        0.015,
    );
    play.set("b", "post_effect", json!({ "enabled": false }));
    assert_near(
        studio.shoot(&mut play, overhead(4.0)).light_at([2.0, 0.0, 0.0]),
        [0.25, 0.5, 0.75],
        0.015,
    );

    sandbox.write("assets/a.post.wgsl", "\nfn post(at: Pixel) -> vec3f { return at.colour; }");
    sandbox.command(&["check"]).assert_refused(&["assets/a.post.wgsl:2", "colour"]);
    assert_near(
        Picture::of(&mut sandbox.play(), overhead(4.0)).light_at([2.0, 0.0, 0.0]),
        [0.5; 3],
        0.015,
    );
}

#[test]
fn each_runs_no_pass_while_it_is_off() {
    let (mut play, mut studio) = (
        furnace(0.5)
            .add(&[
                solid("Ice", [0.0; 3], [9.0, 0.1, 9.0], json!({ "roughness": 0.1 })),
                sun([0.0, -1.0, 0.0], 1.0),
            ])
            .play(),
        Studio::new(Quality::High),
    );
    let mut passes = |play: &mut _, view| {
        (0..3).for_each(|_| drop(studio.shoot(play, view)));
        Vec::from_iter(studio.gpu.pass_times().iter().map(|it| it.0.to_string())).join(" ")
    };
    let (off, mut camera) =
        (passes(&mut play, looking([0.0, 2.0, 5.0], [0.0; 3])), Camera::default());
    camera.aperture = 0.1;
    play.set("Room", "environment", json!({ "fog": 0.1, "light_shafts": 1, "reflections": true }));
    let on = passes(&mut play, View::new(Transform::at(Vec3::Y), &camera));
    for name in ["shafts", "reflections", "depth of field"] {
        assert_contains(&on, name);
        assert!(!off.contains(name), "{off}");
    }
}
