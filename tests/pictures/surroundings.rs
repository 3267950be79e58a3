use glam::Vec3;
use riposte_assets::Panorama;
use riposte_render::{DebugView, Quality};
use serde_json::json;

use super::{dark_room, furnace, looking, solid, sun, white_floor};
use crate::support::{
    Picture, Sandbox, Studio, assert_close, assert_near, entity, models, overhead,
};

fn ball(shape: serde_json::Value) -> serde_json::Value {
    let mut ball = solid("Ball", [0.0; 3], [2.0; 3], shape);
    ball["components"]["shape"]["kind"] = "sphere".into();
    ball
}

#[test]
fn white_things_vanish_in_a_furnace_whatever_their_finish() {
    let mut things = Vec::new();
    for (x, roughness) in [(-3.0, 0.0), (-1.0, 0.3), (1.0, 0.6), (3.0, 1.0)] {
        for (z, metallic) in [(-3.0, 0.0), (-1.0, 0.5), (1.0, 1.0)] {
            let shape = json!({ "kind": "sphere", "roughness": roughness, "metallic": metallic });
            things.push(solid(&format!("{x} {z}"), [x, 0.0, z], [1.8; 3], shape));
        }
    }
    let coat = json!({ "extensions": { "KHR_materials_clearcoat": { "clearcoatFactor": 1 } } });
    things.push(entity("Coated", [0.0, 0.0, 3.0], json!({ "model": { "path": "m.glb" } })));
    let mut play = furnace(0.5).model("m.glb", &models::square(coat)).add(&things).play();
    let picture = Picture::of(&mut play, overhead(4.0));
    assert_eq!(picture.statistics.visible, 13);
    // Half of white is 187.5 in sRGB.
    assert!(picture.rgba.chunks(4).all(|it| it[..3].iter().all(|it| (186..=189).contains(it))));
}

/// The furnace holds by construction if the table of albedos is wrong. This does not.
#[test]
fn a_rough_white_metal_returns_all_of_the_light_of_a_dome_of_lamps() {
    let (count, radius) = (400, 50.0_f32);
    let lamps = (0..count).map(|index| {
        let up = (index as f32 + 0.5) / count as f32;
        let level = glam::Vec2::from_angle(index as f32 * 2.399_963) * (1.0 - up * up).sqrt();
        let intensity = 0.5 * std::f32::consts::TAU / count as f32 * radius * radius;
        let light =
            json!({ "point_light": { "color": [1, 1, 1], "intensity": intensity, "range": 1e4 } });
        entity(&index.to_string(), (Vec3::new(level.x, up, level.y) * radius).into(), light)
    });
    let plates = [(-1.0, 0.6), (1.0, 1.0)].map(|(x, roughness)| {
        solid(
            &format!("Plate {x}"),
            [x, 0.0, 0.0],
            [0.5; 3],
            json!({ "kind": "plane", "metallic": 1, "roughness": roughness }),
        )
    });
    let mut play = dark_room().add(&Vec::from_iter(lamps)).add(&plates).play();
    let picture = Picture::of(&mut play, looking([0.0, 4.0, 3.0], [0.0; 3]));
    [-1.0, 1.0]
        .into_iter()
        .for_each(|x| assert_close(picture.light_at([x, 0.0, 0.0]).x, 0.5, 0.02));
}

fn under_sky(light: impl Fn(Vec3) -> Vec3) -> Sandbox {
    let sandbox = Sandbox::new();
    let sky = json!({ "sky_file": "sky.hdr", "ambient": 1, "tone_mapping": "none" });
    sandbox.write("sky.hdr", Panorama::from_fn(128, light).to_bytes().unwrap());
    sandbox.add(&[entity("Room", [0.0; 3], json!({ "environment": sky }))]);
    sandbox
}

#[test]
fn a_matt_ball_under_half_a_sky_is_lit_as_the_cosine_law_says() {
    let sandbox = under_sky(|it| Vec3::splat(f32::from(it.x > 0.0)));
    let picture = Picture::of(&mut sandbox.add(&[ball(json!({}))]).play(), overhead(1.0));
    for x in [-0.8, -0.4, 0.0, 0.4, 0.8] {
        assert_close(picture.light_at([x, 0.0, 0.0]).x, (1.0 + x) / 2.0, 0.03);
    }
}

#[test]
fn a_mirror_and_the_sky_show_a_picture_the_same_way_round_and_it_can_be_turned() {
    let color = |it: Vec3| it * 0.4 + 0.5;
    let mirror = ball(json!({ "metallic": 1, "roughness": 0 }));
    let (mut play, mut studio) =
        (under_sky(color).add(&[mirror]).play(), Studio::new(Quality::Low));
    let picture = studio.shoot(&mut play, overhead(1.0));
    for [x, z] in [[0.0_f32, 0.0], [0.7, 0.0], [0.0, -0.7], [-0.6, 0.6]] {
        let normal = Vec3::new(x, (1.0 - x * x - z * z).sqrt(), z);
        assert_near(picture.light_at(normal), color(Vec3::NEG_Y.reflect(normal)), 0.04);
    }
    let east = looking([3.0, 0.0, 0.0], [9.0, 0.0, 0.0]);
    assert_near(studio.shoot(&mut play, east).light_at([9.0, 0.0, 0.0]), color(Vec3::X), 0.02);
    play.set("Room", "environment", json!({ "sky_rotation": 90 }));
    assert_near(studio.shoot(&mut play, east).light_at([9.0, 0.0, 0.0]), color(Vec3::Z), 0.02);
    assert_near(
        studio.shoot(&mut play, overhead(1.0)).light_at([0.7, 0.7, 0.0]),
        color(Vec3::Z),
        0.05,
    );
}

#[test]
fn a_sky_that_cannot_be_read_is_named_once_and_the_colours_stand_in() {
    let sandbox = under_sky(|_| Vec3::ONE);
    sandbox.write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 180000\n");
    let (mut play, mut studio) = (sandbox.play(), Studio::new(Quality::Low));
    let pictures = [(); 2].map(|()| studio.shoot(&mut play, overhead(1.0)));
    assert_near(pictures[1].light_at([0.0; 3]), [0.214, 0.196, 0.171], 0.005);
    let errors = play.run_with_errors(1);
    assert!(matches!(&errors[..], [it] if it.contains("sky.hdr: is 180000×90000")), "{errors:?}");
}

/// A closed room of 4 m, whose walls return half of the light. Its ceiling and floor are like its walls.
fn room(glow: f32) -> Sandbox {
    let sandbox = furnace(1.0);
    for (index, side) in
        [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|it| [it, -it]).enumerate()
    {
        let shape = json!({ "color": [0.735, 0.735, 0.735], "glow": glow });
        sandbox.add(&[solid(
            &index.to_string(),
            (side * 2.1).into(),
            (4.4 - side.abs() * 4.2).into(),
            shape,
        )]);
    }
    sandbox.add(&[entity(
        "Probe",
        [0.0; 3],
        json!({ "probe": { "size": [4, 4, 4], "file": "assets/room.hdr" } }),
    )]);
    sandbox
}

#[test]
fn a_baked_probe_keeps_the_sky_out_of_a_room_and_gathers_its_bounces() {
    let (sandbox, mut studio) = (room(0.2), Studio::new(Quality::Low));
    let (inside, outside) =
        (looking([0.0; 3], [0.0, 0.0, -2.0]), looking([0.0, 0.0, 9.0], [0.0; 3]));
    assert_close(studio.shoot(&mut sandbox.play(), inside).light_at([0.0, 0.0, -2.0]).x, 0.6, 0.02);
    assert_eq!(sandbox.command(&["bake", "--json"]).json()["baked"], json!(["assets/room.hdr"]));
    // Each wall gives 0.1, and three bounces add a half, a quarter and an eighth of that.
    assert_close(
        studio.shoot(&mut sandbox.play(), inside).light_at([0.0, 0.0, -2.0]).x,
        0.1875,
        0.01,
    );
    assert_close(studio.shoot(&mut sandbox.play(), outside).light_at([0.0, 0.0, 2.2]).x, 0.6, 0.02);
}

#[test]
fn a_probe_s_reflection_comes_from_its_wall_and_not_from_infinity() {
    let sandbox = room(0.0);
    let mirror = solid(
        "Mirror",
        [0.0, -1.9, 0.0],
        [4.0; 3],
        json!({ "kind": "plane", "metallic": 1, "roughness": 0 }),
    );
    let lamp =
        solid("Lamp", [1.2, 2.0, 0.0], [0.6, 0.02, 0.6], json!({ "color": [1, 0, 0], "glow": 1 }));
    sandbox.add(&[mirror, lamp]).command(&["bake", "--json"]).json();
    let mut view = overhead(2.0);
    view.eye.position.y = 1.0;
    let picture = Picture::of(&mut sandbox.play(), view);
    assert_eq!(
        [0.0, 1.2, 1.8].map(|x| picture.light_at([x, -1.9, 0.0]).x > 0.5),
        [false, true, false]
    );
}

#[test]
fn a_bake_overwrites_no_sky_and_says_what_a_probe_lacks() {
    let sandbox = Sandbox::new();
    let sky = Panorama::from_fn(256, |_| Vec3::ONE).to_bytes().unwrap();
    sandbox.write("sky.hdr", &sky);
    for (file, cause) in [
        ("", "needs a `probe.file`"),
        ("sky.hdr", "would overwrite sky.hdr"),
        ("../up.hdr", "outside"),
    ] {
        let probe = entity("Probe", [0.0; 3], json!({ "probe": { "file": file } }));
        sandbox.data("assets/scenes/main.scene.json", json!({ "entities": [probe] }));
        sandbox.command(&["bake"]).assert_refused(&[cause]);
    }
    assert_eq!(std::fs::read(sandbox.root.join("sky.hdr")).unwrap(), sky);
}

#[test]
fn occlusion_nears_a_half_in_a_corner_and_leaves_open_ground_and_sunlight_alone() {
    let wall = solid("Wall", [0.0, 2.0, -0.5], [20.0, 4.0, 1.0], json!({}));
    let mut play = dark_room().add(&[white_floor(), wall, sun([0.0, -1.0, -1.0], 2.0)]).play();
    let view = looking([0.0, 3.0, 3.0], [0.0; 3]);
    for quality in [Quality::Medium, Quality::High] {
        let mut studio = Studio::new(quality);
        studio.side = 600;
        let lit = studio.shoot(&mut play, view);
        assert_close(lit.light_at([0.0, 0.0, 0.06]).x, lit.light_at([0.0, 0.0, 1.5]).x, 0.01);
        studio.aids.debug = Some(DebugView::Occlusion);
        let picture = studio.shoot(&mut play, view);
        let [corner, near, open] = [0.03, 0.3, 1.5].map(|z| picture.light_at([0.0, 0.0, z]).x);
        assert!(
            (0.45..0.7).contains(&corner) && corner < near && open > 0.98,
            "{corner} {near} {open}"
        );
    }
}
