use std::f32::consts::PI;

use glam::Vec3;
use riposte_art::Gltf;
use riposte_render::View;
use riposte_world::{Camera, Transform};
use serde_json::json;

use super::{dark_room, shown, sun, unlit, white_floor};
use crate::support::{Picture, Sandbox, assert_close, assert_near, entity, models, overhead};

#[test]
fn a_shadow_falls_where_the_light_says() {
    let picture = shown(&models::square(json!({})), &[white_floor(), sun([2.0, -1.0, -1.0], 4.0)]);
    // The square is one metre up, so its shadow is moved by (2, -1).
    for (x, z) in [(2.0, -1.0), (1.15, -1.85), (2.85, -0.15)] {
        assert_eq!(picture.light_at([x, 0.0, z]), Vec3::ZERO, "at {x}, {z}");
    }
    for (x, z) in [(3.15, -1.0), (2.0, 0.15), (2.0, -2.15), (0.85, -1.5), (-2.0, 1.0)] {
        assert_close(picture.light_at([x, 0.0, z]).x, 4.0 / 6.0_f32.sqrt() / PI, 0.02);
    }
}

#[test]
fn a_lone_caster_far_from_the_origin_keeps_its_whole_shadow() {
    let ground = json!({ "transform": { "scale": [20, 1, 20] }, "shape": { "kind": "plane", "cast_shadows": false } });
    let things = [
        entity("Ground", [300.0, 0.0, 200.0], ground),
        entity("Roof", [300.0, 2.0, 200.0], json!({ "shape": { "kind": "plane" } })),
    ];
    let mut view = overhead(4.0);
    view.eye.position += Vec3::new(300.0, 0.0, 200.0);
    let picture =
        Picture::of(&mut dark_room().add(&things).add(&[sun([1.0, -1.0, 0.5], 4.0)]).play(), view);
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        let light = |reach: f32| picture.light_at([302.0 + x * reach, 0.0, 201.0 + z * reach]).x;
        assert!(light(0.42) == 0.0 && light(0.58) > 0.3, "towards {x}, {z}");
    }
}

#[test]
fn a_skinned_limb_casts_the_shadow_of_its_pose() {
    let limb = entity(
        "Limb",
        [-2.0, 1.0, 0.0],
        json!({ "model": { "path": "m.glb" }, "animator": { "clip": "curl", "start": 1 } }),
    );
    let sandbox = dark_room();
    sandbox.model("m.glb", &models::ribbon(2, 1, 1.0)).add(&[
        limb,
        white_floor(),
        sun([0.0, -1.0, 2.0], 4.0),
    ]);
    let picture = Picture::of(&mut sandbox.play(), overhead(4.0));
    assert_eq!(picture.light_at([-1.0, 0.0, 1.3]).x, 0.0);
    assert!(picture.light_at([-0.3, 0.0, 2.0]).x > 0.5);
}

#[test]
fn a_point_light_falls_off_with_the_square_of_distance() {
    let lamp = entity(
        "Lamp",
        [0.0, 1.0, 0.0],
        json!({ "point_light": { "color": [1, 1, 1], "intensity": 2.5, "range": 1000 } }),
    );
    let picture = Picture::of(&mut dark_room().add(&[white_floor(), lamp]).play(), overhead(2.0));
    for x in [0.01_f32, 0.51, 1.01, 1.51] {
        let expected = 2.5 / (1.0 + x * x).powf(1.5) / PI;
        assert_close(picture.light_at([x, 0.0, 0.01]).x / expected, 1.0, 0.05);
    }
}

#[test]
fn a_model_s_spot_light_keeps_to_its_cone() {
    let mut gltf = Gltf::default();
    let spot = json!({ "type": "spot", "intensity": 2, "color": [0, 1, 0], "spot": { "innerConeAngle": 0.5, "outerConeAngle": PI / 4.0 } });
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([spot]);
    let down = Transform::default().looking_along(Vec3::NEG_Y).rotation;
    gltf.node(
        None,
        json!({ "rotation": down, "extensions": { "KHR_lights_punctual": { "light": 0 } } }),
    );
    let picture = shown(&gltf, &[white_floor()]);
    assert_near(picture.light_at([0.0; 3]), [0.0, 2.0 / PI, 0.0], 0.03);
    assert_eq!(picture.light_at([1.1, 0.0, 0.0]), Vec3::ZERO);
}

#[test]
fn a_smooth_metal_shows_the_sun_only_in_the_mirror_direction() {
    let metal = models::square(
        json!({ "pbrMetallicRoughness": { "metallicFactor": 1, "roughnessFactor": 0.2 } }),
    );
    assert_eq!(shown(&metal, &[sun([0.0, -1.0, 0.0], 1.0)]).at([0.0; 3]), [255; 4]);
    assert!(shown(&metal, &[sun([1.0, -1.0, 0.0], 1.0)]).light_at([0.0; 3]).x < 0.02);
}

#[test]
fn tone_mapping_tells_apart_lights_that_would_clip() {
    let brightness = |lux| {
        let mut play = dark_room().add(&[white_floor(), sun([0.0, -1.0, 0.0], lux)]).play();
        Picture::of(
            play.set("Room", "environment", json!({ "tone_mapping": "neutral" })),
            overhead(1.0),
        )
        .at([0.0; 3])[0]
    };
    let levels = [4.0, 6.0, 12.0].map(brightness);
    assert!(levels[0] < levels[1] && levels[1] < levels[2] && levels[2] < 255, "{levels:?}");
}

#[test]
fn the_sky_has_its_colours_above_and_below() {
    let sky = json!({ "environment": { "zenith": [0, 0, 0.6], "ground": [0.4, 0.2, 0] } });
    let mut play = Sandbox::new().add(&[entity("Sky", [0.0; 3], sky)]).play();
    for (direction, [red, green, blue]) in [(Vec3::Y, [0, 0, 153]), (Vec3::NEG_Y, [102, 51, 0])] {
        let pixel = Picture::of(
            &mut play,
            View::new(Transform::default().looking_along(direction), &Camera::default()),
        )
        .at(direction);
        assert_near(
            [0, 1, 2].map(|channel| f32::from(pixel[channel])),
            [red, green, blue].map(|it: u8| f32::from(it)),
            2.0,
        );
    }
}

#[test]
fn a_texture_keeps_its_colours_and_its_way_up_and_can_be_moved() {
    let quarters = |x: u32, y: u32| {
        [[[200, 30, 30, 255], [30, 160, 30, 255]], [[30, 30, 120, 255], [90, 90, 90, 255]]]
            [y as usize / 8][x as usize / 8]
    };
    let mut gltf = unlit(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    models::add_texture(&mut gltf, 16, quarters);
    let picture = shown(&gltf, &[]);
    assert_eq!(
        [[-0.5, 1.0, -0.5], [0.5, 1.0, -0.5], [-0.5, 1.0, 0.5]].map(|point| picture.at(point)),
        [quarters(0, 0), quarters(8, 0), quarters(0, 8)]
    );

    let second = gltf.floats(2, &[0.25; 8]);
    models::primitive(&mut gltf)["attributes"]["TEXCOORD_3"] = second.into();
    let moved =
        json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [1, 3], "texCoord": 3 } });
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved;
    assert_eq!(shown(&gltf, &[]).at([-0.5, 1.0, -0.5]), quarters(8, 8));
}

#[test]
fn mipmaps_average_a_fine_pattern_in_linear_light() {
    let mut gltf = unlit(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    models::add_texture(&mut gltf, 512, |x, _| if x % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let picture = shown(&gltf, &[]);
    (0..20).for_each(|step| {
        assert_close(picture.light_at([step as f32 * 0.04 - 0.4, 1.0, 0.0]).x, 0.25, 0.01)
    });
}

#[test]
fn alpha_blends_or_cuts_holes_that_let_the_sun_through() {
    let veil = unlit(
        json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.25] } }),
    );
    let glow = entity(
        "Glow",
        [0.0; 3],
        json!({ "shape": { "kind": "plane", "color": [0, 0, 1], "glow": 1 } }),
    );
    assert_near(shown(&veil, &[glow]).light_at([0.0; 3]), [0.25, 0.0, 0.75], 0.01);

    let mut leaf = unlit(
        json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    models::add_texture(&mut leaf, 16, |x, _| [255, 0, 0, if x < 8 { 255 } else { 0 }]);
    let picture = shown(&leaf, &[white_floor(), sun([0.0, -1.0, 2.5], 5.0)]);
    let green = [[-0.5, 1.0, 0.0], [0.5, 1.0, 0.0], [-0.5, 0.0, 2.5], [0.5, 0.0, 2.5]]
        .map(|point| picture.light_at(point).y > 0.3);
    assert_eq!(green, [false, true, false, true]);
}

#[test]
fn backs_are_drawn_only_if_double_sided_and_a_mirror_swaps_nothing() {
    for (double_sided, node, is_drawn) in [
        (false, json!({ "rotation": [1, 0, 0, 0] }), false),
        (true, json!({ "rotation": [1, 0, 0, 0] }), true),
        (false, json!({ "scale": [-1, 1, 1] }), true),
    ] {
        let mut gltf = models::square(
            json!({ "doubleSided": double_sided, "pbrMetallicRoughness": { "metallicFactor": 0 } }),
        );
        gltf.json["nodes"][0] = node;
        gltf.json["nodes"][0]["mesh"] = 0.into();
        assert_close(
            shown(&gltf, &[sun([0.0, -1.0, 0.0], 2.0)]).light_at([0.0; 3]).x,
            f32::from(is_drawn) * 2.0 / PI,
            0.03,
        );
    }
}

#[test]
fn a_normal_map_s_green_leans_towards_the_top_of_the_image() {
    let mut gltf = models::square(
        json!({ "normalTexture": { "index": 0 }, "pbrMetallicRoughness": { "metallicFactor": 0 } }),
    );
    models::add_texture(&mut gltf, 2, |_, _| [128, 218, 218, 255]);
    // The top of the image lies towards -Z.
    let lit_from = |z: f32| shown(&gltf, &[sun([0.0, -1.0, -z], 2.0)]).light_at([0.0; 3]).x;
    assert_close(lit_from(-1.0), 2.0 / PI, 0.04);
    assert_close(lit_from(1.0), 0.0, 0.02);
}

#[test]
fn vertex_colours_emission_and_instances_are_drawn() {
    let mut gltf = unlit(json!({}));
    let (colors, places) = (
        gltf.floats(3, &[0.0, 0.5, 0.0].repeat(4)),
        gltf.floats(3, &[-2.5, 0.0, 0.0, 2.5, 0.0, 0.0]),
    );
    models::primitive(&mut gltf)["attributes"]["COLOR_0"] = colors.into();
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        places.into();
    let picture = shown(&gltf, &[]);
    assert_near([-2.5, 0.0, 2.5].map(|x| picture.light_at([x, 1.0, 0.0]).y), [0.5, 0.0, 0.5], 0.01);
    assert_eq!(picture.statistics.draws, 1);

    let ember = json!({ "emissiveFactor": [0.1, 0, 0], "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } } });
    assert_near(shown(&models::square(ember), &[]).light_at([0.0; 3]), [0.4, 0.0, 0.0], 0.01);
}

#[test]
fn a_vertex_colour_is_not_carried_past_its_triangle_s_edge() {
    let mut gltf =
        unlit(json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.2, 0.2, 0.2, 1] } }));
    let colors = gltf.floats(3, &[[0.0; 6], [1.0; 6]].concat());
    models::primitive(&mut gltf)["attributes"]["COLOR_0"] = colors.into();
    // A sliver from black to grey, across the pixels of an equally grey sky.
    let transform = json!({ "scale": [0.003, 1, 1], "rotation": glam::Quat::from_rotation_y(0.3) });
    let model =
        entity("Model", [0.0; 3], json!({ "model": { "path": "m.glb" }, "transform": transform }));
    let mut play = super::furnace(0.2).model("m.glb", &gltf).add(&[model]).play();
    let picture = crate::support::Studio::new(riposte_render::Quality::Medium)
        .shoot(&mut play, overhead(2.0));
    let (sky, reds) = (picture.rgba[0], || picture.rgba.iter().copied().step_by(4));
    let (least, most) = (reds().min().unwrap(), reds().max().unwrap());
    assert!(
        least < sky && least > sky / 2 && most <= sky + 1,
        "from {least} to {most}, under {sky}"
    );
}
