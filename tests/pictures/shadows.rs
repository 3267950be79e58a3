use std::f32::consts::PI;

use glam::Vec3;
use riposte_render::{DebugView, Quality};
use riposte_world::Transform;
use serde_json::{Value, json};

use super::{dark_room, looking, solid, sun, unlit, white_floor};
use crate::support::{Picture, Studio, assert_close, entity, models, overhead};

#[test]
fn a_shadow_s_edge_stays_put_as_the_eye_moves_and_turns() {
    let roof = solid("Roof", [0.0, 1.0, 0.0], [2.0, 0.05, 2.0], json!({}));
    let mut play = dark_room().add(&[white_floor(), roof, sun([2.5, -1.0, 0.7], 6.0)]).play();
    for quality in [Quality::Low, Quality::High] {
        let mut studio = Studio::new(quality);
        // A pixel is 2 mm, and each step is a whole number of them, but not of the shadow map's texels.
        let mut edge = |[x, z]: [f32; 2], quarters: f32| {
            let mut view = overhead(0.2);
            view.eye.position = Vec3::new(3.56 + x, 10.0, 0.7 + z);
            view.eye.rotation =
                glam::Quat::from_rotation_y(quarters * PI / 2.0) * view.eye.rotation;
            let picture = studio.shoot(&mut play, view);
            Vec::from_iter(
                (-60..60).map(|it| picture.at([3.561 + it as f32 * 0.002, 0.0, 0.701])[0]),
            )
        };
        let first = edge([0.0; 2], 0.0);
        let between = first.iter().filter(|it| (10..first[119] - 10).contains(it)).count();
        assert!(first[0] == 0 && first[119] > 200 && between > 4, "{first:?}");
        for (step, quarters) in [([0.006, 0.0], 0.0), ([-0.034, 0.05], 0.0), ([0.07, -0.022], 1.0)]
        {
            let moved = edge(step, quarters);
            assert!(
                first.iter().zip(&moved).all(|(a, b)| a.abs_diff(*b) <= 3),
                "{first:?}\n{moved:?}"
            );
        }
    }
}

#[test]
fn each_cascade_puts_shadows_in_their_place_with_no_acne_and_no_gap() {
    let mut things = vec![
        solid("Ground", [0.0, -0.5, 0.0], [200.0, 1.0, 200.0], json!({})),
        sun([2.0, -1.0, 0.0], 4.0),
    ];
    let places = [(-1.7, 0.2), (-5.0, 0.6), (-11.0, 1.2), (-19.0, 2.0)];
    things.extend(places.map(|(z, size)| {
        solid(&z.to_string(), [-size / 2.0, size / 4.0, z], [size, size / 2.0, size], json!({}))
    }));
    let mut play = dark_room().add(&things).play();
    for quality in [Quality::Medium, Quality::High] {
        let mut studio = Studio::new(quality);
        for (index, (z, size)) in places.into_iter().enumerate() {
            let view = looking([0.0, -z * 0.4, z * 0.1], [0.0, 0.0, z]);
            studio.aids.debug = None;
            let picture = studio.shoot(&mut play, view);
            let light = |x: f32| picture.light_at([x * size, 0.0, z]).x;
            assert!(light(0.08) < 0.03 && light(0.85) < 0.03, "{quality:?} at {z}");
            (0..20).for_each(|it| {
                assert_close(light(1.15 + it as f32 * 0.05), 4.0 / 5_f32.sqrt() / PI, 0.03)
            });
            studio.aids.debug = Some(DebugView::Cascades);
            let hue = studio
                .shoot(&mut play, view)
                .light_at([1.5 * size, 0.0, z])
                .cmpgt(Vec3::splat(0.4));
            assert_eq!(hue.bitmask(), [1, 2, 4, 3][index]);
        }
    }
}

fn lamps(height: f32) -> [Value; 2] {
    let light = json!({ "color": [1, 1, 1], "intensity": 20, "range": 100, "shadows": true });
    let mut spot = json!({ "spot_light": light, "transform": Transform::default().looking_along(Vec3::NEG_Y) });
    (spot["spot_light"]["angle"], spot["spot_light"]["softness"]) = (70.into(), 0.into());
    [json!({ "point_light": light }), spot].map(|it| entity("Lamp", [0.0, height, 0.0], it))
}

#[test]
fn a_lamp_s_shadow_is_enlarged_as_similar_triangles_say_on_every_side() {
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    let roofs = sides.map(|[x, z]| {
        solid(
            &format!("{x} {z}"),
            [x * 1.5 + z * 0.3, 1.5, z * 1.5 + x * 0.3],
            [0.6, 0.01, 0.6],
            json!({}),
        )
    });
    for (lamp, quality) in lamps(3.0).into_iter().zip([Quality::Medium, Quality::High]) {
        let mut play = dark_room().add(&roofs).add(&[white_floor(), lamp]).play();
        let picture = Studio::new(quality).shoot(&mut play, overhead(4.0));
        for [x, z] in sides {
            let at =
                |out: f32, across: f32| Vec3::new(x * out + z * across, 0.0, z * out + x * across);
            for point in [at(2.55, 0.15), at(3.45, 1.05)] {
                assert_eq!(picture.light_at(point), Vec3::ZERO, "{point}");
            }
            for point in [at(2.2, 0.6), at(3.8, 0.6), at(3.0, -0.2), at(3.0, 1.4), at(0.5, 0.0)] {
                let expected = 20.0 * 3.0 / point.distance(Vec3::Y * 3.0).powi(3) / PI;
                assert_close(picture.light_at(point).x / expected, 1.0, 0.06);
            }
        }
    }
}

#[test]
fn posed_and_masked_meshes_cast_lamps_shadows() {
    let mut leaf = unlit(
        json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    models::add_texture(&mut leaf, 16, |x, _| [255, 0, 0, if x < 8 { 255 } else { 0 }]);
    let things = [
        entity(
            "Leaf",
            [0.0, 2.0, 1.4],
            json!({ "model": { "path": "leaf.glb" }, "transform": { "scale": [0.4, 1, 0.4] } }),
        ),
        entity(
            "Limb",
            [-2.0, 2.0, -0.5],
            json!({ "model": { "path": "m.glb" }, "animator": { "clip": "curl", "start": 1 } }),
        ),
        white_floor(),
    ];
    for lamp in lamps(4.0) {
        let sandbox = dark_room();
        sandbox
            .model("leaf.glb", &leaf)
            .model("m.glb", &models::ribbon(2, 1, 1.0))
            .add(&things)
            .add(&[lamp]);
        let picture = Studio::new(Quality::Medium).shoot(&mut sandbox.play(), overhead(4.0));
        let points = [[-0.4, 0.0, 2.8], [0.4, 0.0, 2.8], [-2.0, 0.0, -2.4], [-0.3, 0.0, -1.0]];
        assert_eq!(points.map(|it| picture.light_at(it).x > 0.1), [false, true, false, true]);
    }
}

#[test]
fn a_ceiling_that_is_unseen_from_above_keeps_the_sun_out() {
    let mut ceiling =
        solid("Ceiling", [0.0, 2.0, 0.0], [2.0; 3], json!({ "kind": "plane", "glow": 1 }));
    ceiling["components"]["transform"]["rotation"] = json!([1, 0, 0, 0]);
    let mut play = dark_room().add(&[white_floor(), ceiling, sun([0.0, -1.0, 0.0], 2.0)]).play();
    let picture = Picture::of(&mut play, overhead(2.0));
    assert_eq!([0.0, 1.5].map(|x| picture.light_at([x, 0.0, 0.0]).x > 0.5), [false, true]);
}
