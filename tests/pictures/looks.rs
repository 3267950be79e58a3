//! Fog, bloom, tone mapping, grading, antialiasing and the debug views.

use glam::Vec3;
use riposte_render::{DebugView, Quality};
use serde_json::json;

use super::{dark_room, furnace, looking, solid, unlit, white_floor};
use crate::support::{Picture, Studio, assert_close, assert_near, entity, models, overhead};

#[test]
fn every_srgb_byte_comes_back_from_a_texture_at_every_quality() {
    let mut gltf = unlit(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    let texel =
        |x: u32, y: u32| [(y / 4 * 16 + x / 4) as u8, 255 - (y / 4 * 16 + x / 4) as u8, 0, 255];
    models::add_texture(&mut gltf, 64, texel);
    let model = entity("Model", [0.0; 3], json!({ "model": { "path": "m.glb" } }));
    let mut play = dark_room().model("m.glb", &gltf).add(&[model]).play();
    for (quality, _) in Quality::ALL {
        let picture = Studio::new(*quality).shoot(&mut play, overhead(1.0));
        for (x, y) in (0..256).map(|it| (it % 16 * 4 + 2, it / 16 * 4 + 2)) {
            assert_eq!(
                picture.at([x as f32 / 32.0 - 1.0, 0.0, y as f32 / 32.0 - 1.0]),
                texel(x, y)
            );
        }
    }
}

#[test]
fn fog_follows_beer_s_law_and_halves_with_height() {
    let wall = solid("Wall", [0.0, 0.0, -10.5], [99.0, 99.0, 1.0], json!({ "color": [0, 0, 0] }));
    let (mut play, mut studio) = (dark_room().add(&[wall]).play(), Studio::new(Quality::Low));
    play.set(
        "Room",
        "environment",
        json!({ "fog": 0.1, "fog_color": [1, 1, 1], "fog_height": 1, "fog_falloff": 2 }),
    );
    // From 1 m up to 5 m, the mean density is 0.75 ÷ ln 4 of that at the start.
    let slanting = 116_f32.sqrt() * 0.1 * 0.75 / 4_f32.ln();
    for (eye, spot, depth) in
        [(1.0, 1.0, 1.0), (3.0, 3.0, 0.5), (1.0, 5.0, slanting), (5.0, 1.0, slanting)]
    {
        let picture = studio.shoot(&mut play, looking([0.0, eye, 0.0], [0.0, spot, -10.0]));
        assert_close(picture.light_at([0.0, spot, -10.0]).x, 1.0 - (-depth).exp(), 0.012);
    }
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    let lamp = solid("Lamp", [0.0; 3], [0.4; 3], json!({ "glow": 1 }));
    let (mut play, mut studio) = (dark_room().add(&[lamp]).play(), Studio::new(Quality::Medium));
    let mut halo = |glow: f32| {
        let picture =
            studio.shoot(play.set("Lamp", "shape", json!({ "glow": glow })).run(1), overhead(2.0));
        [0.25, 0.4, 0.7, -0.25].map(|x| picture.light_at([x, 0.0, 0.0]).x)
    };
    assert_eq!(halo(1.0), [0.0; 4]);
    let [near, middle, far, other_side] = halo(20.0);
    assert!(near > middle && middle > far && far > 0.0, "{near} {middle} {far}");
    assert_close(other_side / near, 1.0, 0.25);
}

#[test]
fn exposure_the_filmic_curve_and_grading_do_what_they_say() {
    let (sandbox, mut studio) = (furnace(0.18), Studio::new(Quality::Low));
    let mut seen =
        |fields| studio.shoot(sandbox.play().set("Room", "environment", fields), overhead(1.0));
    let mut middle = |fields| seen(fields).light_at([0.0; 3]);
    assert_close(middle(json!({ "exposure": 2 })).x, 0.72, 0.01);
    let film =
        [-2, 0, 2, 4, 6].map(|it| middle(json!({ "exposure": it, "tone_mapping": "filmic" })).x);
    assert!(film.is_sorted_by(|a, b| a < b) && film[0] < 0.045 && film[4] < 1.0, "{film:?}");
    assert_close(film[1], 0.18, 0.01);
    assert_close(middle(json!({ "exposure": 1, "contrast": 2 })).x, 0.72, 0.01);
    assert_near(middle(json!({ "ground": [0, 1, 0], "saturation": 0 })), [0.18 * 0.7152; 3], 0.005);
    assert_near(
        middle(json!({ "tint": [1, 0, 0], "shadow_tint": [0, 0, 0.5] })),
        [0.18, 0.0, 0.214],
        0.005,
    );
    let framed = seen(json!({ "vignette": 1 }));
    assert!(framed.light_at([0.0; 3]).x > 0.175 && framed.light_at([0.98, 0.0, 0.98]).x < 0.02);
}

#[test]
fn an_edge_moves_smoothly_through_a_pixel_however_bright_and_leaves_no_ghost() {
    let (mut play, mut studio) = (
        dark_room().add(&[solid("Card", [0.0; 3], [1.0; 3], json!({}))]).play(),
        Studio::new(Quality::Medium),
    );
    play.set("Room", "environment", json!({ "bloom": 0 }));
    for glow in [1, 500] {
        play.set("Card", "shape", json!({ "glow": glow })).run(1);
        // A pixel is 2 cm wide, and the edge goes back through it in quarters.
        let cover = [4.0, 3.0, 2.0, 1.0, 0.0].map(|quarters| {
            play.set("Card", "transform", json!({ "position": [quarters * 0.005, 0, 0] }));
            studio.shoot(&mut play, overhead(2.0)).light_at([0.51, 0.0, 0.0]).x
        });
        assert!(
            cover.is_sorted_by(|a, b| a >= b) && cover[0] == 1.0 && cover[4] == 0.0,
            "{cover:?}"
        );
        assert!((0.2..0.4).contains(&cover[3]), "{cover:?}");
    }
}

#[test]
fn a_cut_out_s_edge_is_smooth_too() {
    let mut leaf = unlit(
        json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    models::add_texture(&mut leaf, 16, |x, _| [255, 255, 255, if x < 8 { 255 } else { 0 }]);
    let model = entity("Leaf", [0.01, 0.0, 0.0], json!({ "model": { "path": "m.glb" } }));
    let picture = Studio::new(Quality::Medium)
        .shoot(&mut dark_room().model("m.glb", &leaf).add(&[model]).play(), overhead(2.0));
    assert_near(
        [-0.03, 0.01, 0.05].map(|x| picture.light_at([x, 0.0, 0.0]).x),
        [1.0, 0.5, 0.0],
        0.26,
    );
    assert_eq!(picture.at([0.01, 0.0, 0.0])[3], 255);
}

#[test]
fn debug_views_show_normals_roughness_and_overdraw() {
    let ball =
        solid("Ball", [0.0, 1.0, 0.0], [2.0; 3], json!({ "kind": "sphere", "roughness": 0.3 }));
    let (mut play, mut studio) =
        (dark_room().add(&[white_floor(), ball]).play(), Studio::new(Quality::Low));
    let mut at = |view, x: f32| -> Vec3 {
        studio.aids.debug = Some(view);
        studio.shoot(&mut play, overhead(2.0)).light_at([x, 0.0, 0.0])
    };
    assert_near(at(DebugView::Normals, 0.6), [0.8, 0.9, 0.5], 0.02);
    assert_near(at(DebugView::Roughness, 0.6), [0.3; 3], 0.01);
    assert_close(at(DebugView::Overdraw, 0.6).x, 0.25, 0.005);
    assert_close(at(DebugView::Overdraw, 1.5).x, 0.125, 0.005);
}

#[test]
fn clouds_whiten_the_sky_and_light_nothing() {
    let mut play = crate::support::Sandbox::new()
        .add(&[white_floor(), entity("Room", [0.0; 3], json!({ "environment": {} }))])
        .play();
    let view = looking([0.0, 1.0, 0.0], [0.0, 2.0, -5.0]);
    let [clear, cloudy] = [0, 1]
        .map(|it| Picture::of(play.set("Room", "environment", json!({ "clouds": it })), view));
    assert!(cloudy.light_at([0.0, 4.0, -5.0]).x > clear.light_at([0.0, 4.0, -5.0]).x + 0.1);
    assert_eq!(cloudy.at([0.0, 0.0, -6.0]), clear.at([0.0, 0.0, -6.0]));
}
