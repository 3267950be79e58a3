//! Materials that have files of their own.

use glam::{Quat, Vec3};
use riposte_render::Quality;
use serde_json::{Value, json};

use super::{dark_room, looking, solid, sun, white_floor};
use crate::support::{
    Picture, Sandbox, Studio, assert_close, assert_contains, assert_near, entity, models, overhead,
};

const MATERIAL: &str = "assets/m.material.json";
const QUARTERS: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];

fn picture(sandbox: &Sandbox, path: &str, pixel: impl Fn(u32, u32) -> [u8; 4]) {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(32, 32, |x, y| pixel(x, y).into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    sandbox.write(path, bytes.into_inner());
}

/// Its picture is red, green, blue and white, in reading order.
fn room(material: Value) -> Sandbox {
    let sandbox = dark_room();
    picture(&sandbox, "assets/q.png", |x, y| {
        QUARTERS[(x / 16 + y / 16 * 2) as usize].extend(1.0).to_array().map(|it| it as u8 * 255)
    });
    sandbox.data(MATERIAL, material);
    sandbox
}

fn shape(kind: &str, position: [f32; 3], scale: [f32; 3]) -> Value {
    solid(kind, position, scale, json!({ "kind": kind, "material": MATERIAL }))
}

#[test]
fn a_picture_lies_upright_on_a_shape_and_tiles() {
    let sandbox = room(json!({ "color_map": "assets/q.png", "unlit": true }));
    let mut play = sandbox.add(&[shape("box", [0.0; 3], [2.0; 3])]).play();
    let (top, front) = (
        Picture::of(&mut play, overhead(2.0)),
        Picture::of(&mut play, looking([0.0, 0.0, 5.0], [0.0; 3])),
    );
    for ([x, down], color) in
        [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].into_iter().zip(QUARTERS)
    {
        assert_near(top.light_at([x, 1.0, down]), color, 0.02);
        assert_near(front.light_at([x, -down, 1.0]), color, 0.02);
    }
    sandbox.data(MATERIAL, json!({ "color_map": "assets/q.png", "unlit": true, "tiling": 2, "offset": [0.5, 0], "color": "#f0f" }));
    play.assets.reload_changed();
    let tiled = Picture::of(play.run(1), overhead(2.0));
    assert_near(tiled.light_at([-0.25, 1.0, -0.75]), Vec3::X, 0.02);
    assert_near(tiled.light_at([0.25, 1.0, -0.25]), Vec3::new(1.0, 0.0, 1.0), 0.02);
}

#[test]
fn toon_shading_and_an_outline_alone_keep_a_things_own_colour() {
    let sandbox = room(json!({ "toon_steps": 2, "outline_width": 0.05 }));
    let mut red = shape("box", [0.0, -0.1, 0.0], [2.0, 0.2, 2.0]);
    red["components"]["shape"]["color"] = json!([1, 0, 0]);
    let lamp = entity("Lamp", [0.0, 2.0, 0.0], json!({ "point_light": { "intensity": 3 } }));
    let seen =
        Picture::of(&mut sandbox.add(&[red, lamp]).play(), overhead(4.0)).light_at([0.8, 0.0, 0.8]);
    assert!(seen.x > 0.0 && seen.y < seen.x / 4.0, "{seen}");
}

#[test]
fn what_can_move_carries_its_world_mapped_picture_along() {
    let sandbox = room(
        json!({ "color_map": "assets/q.png", "unlit": true, "mapping": "world", "tiling": 0.5 }),
    );
    let mut gate = shape("box", [0.0, -0.1, 0.0], [4.0, 0.2, 4.0]);
    gate["parent"] = "Hinge".into();
    let mut play = sandbox.add(&[entity("Hinge", [0.0; 3], json!({})), gate]).play();
    play.run(1).set(
        "Hinge",
        "opening",
        json!({ "open": true, "slide": [1, 0, 0], "turn": [0, 180, 0] }),
    );
    let seen = Picture::of(play.run(62), overhead(4.0));
    for ([x, z], color) in
        [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]].into_iter().zip(QUARTERS)
    {
        assert_near(seen.light_at([1.0 - x, 0.0, -z]), color, 0.02);
    }
}

#[test]
fn world_mapping_keeps_its_size_and_runs_on_from_shape_to_shape() {
    let sandbox = room(
        json!({ "color_map": "assets/q.png", "unlit": true, "mapping": "world", "tiling": 0.5 }),
    );
    let mut turned = shape("plane", [2.3, 0.0, 0.0], [4.0, 1.0, 3.4]);
    turned["components"]["transform"]["rotation"] =
        json!(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let mut play = sandbox.add(&[shape("box", [-1.7, -0.1, 0.0], [4.6, 0.2, 4.0]), turned]).play();
    let seen = Picture::of(&mut play, overhead(4.0));
    for corner in [-2.0, 0.0, 2.0] {
        for ([x, z], color) in
            [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]].into_iter().zip(QUARTERS)
        {
            assert_near(seen.light_at([corner + x, 0.0, z]), color, 0.02);
        }
    }
}

#[test]
fn a_normal_map_leans_towards_its_pictures_right_and_top() {
    for mapping in ["uv", "world"] {
        for (texel, towards) in [([218, 128, 218], [1.0, 0.0]), ([128, 218, 218], [0.0, -1.0])] {
            let sandbox = room(
                json!({ "normal_map": "assets/n.png", "mapping": mapping, "roughness": 1, "ior": 1 }),
            );
            picture(&sandbox, "assets/n.png", |_, _| [texel[0], texel[1], texel[2], 255]);
            let light = sun([-towards[0], -1.0, -towards[1]], std::f32::consts::PI / 2.0);
            let mut play = sandbox.add(&[shape("plane", [0.0; 3], [4.0; 3]), light]).play();
            // It faces the light squarely, where a flat floor would get 71%.
            assert_close(
                Picture::of(&mut play, overhead(2.0)).light_at([0.3, 0.0, 0.3]).x,
                0.5,
                0.03,
            );
        }
    }
}

#[test]
fn a_mask_cuts_its_shadow_too() {
    let sandbox = room(json!({ "color_map": "assets/a.png", "alpha_mode": "mask" }));
    picture(&sandbox, "assets/a.png", |x, _| [255, 255, 255, if x < 16 { 0 } else { 255 }]);
    let mut play = sandbox
        .add(&[
            shape("plane", [0.0, 2.0, -2.0], [2.0; 3]),
            white_floor(),
            sun([0.0, -1.0, 1.0], 3.0),
        ])
        .play();
    let seen = Picture::of(&mut play, overhead(4.0));
    assert!(seen.light_at([-0.5, 0.0, 0.0]).x > 0.5 && seen.light_at([0.5, 0.0, 0.0]).x < 0.05);
}

#[test]
fn toon_light_falls_in_bands() {
    let sandbox = room(json!({ "toon_steps": 2, "roughness": 1, "ior": 1 }));
    let mut play = sandbox
        .add(&[
            shape("sphere", [0.0; 3], [4.0; 3]),
            sun([-1.0, 0.0, 0.0], std::f32::consts::PI * 0.8),
        ])
        .play();
    let seen = Picture::of(&mut play, overhead(2.5));
    for (x, light) in [(-0.6, 0.0), (0.3, 0.4), (0.8, 0.4), (1.2, 0.8), (1.7, 0.8)] {
        assert_close(seen.light_at([x, 0.0, 0.0]).x, light, 0.03);
    }
}

#[test]
fn an_outline_is_as_wide_on_every_side_of_a_stretched_box() {
    let sandbox = room(json!({ "unlit": true, "outline_width": 0.2, "outline_color": [1, 0, 0] }));
    let mut play = sandbox.add(&[shape("box", [0.0; 3], [3.0, 1.0, 0.5])]).play();
    for quality in [Quality::Low, Quality::High] {
        let seen = Studio::new(quality).shoot(&mut play, overhead(2.0));
        for (place, color) in [
            ([0.0, 0.0], Vec3::ONE),
            ([1.62, 0.0], Vec3::X),
            ([0.0, 0.37], Vec3::X),
            ([1.62, -0.37], Vec3::X),
            ([1.8, 0.0], Vec3::ZERO),
            ([0.0, 0.55], Vec3::ZERO),
        ] {
            assert_near(seen.light_at([place[0], 0.0, place[1]]), color, 0.05);
        }
    }
}

#[test]
fn a_shader_gets_its_textures_and_parameters_by_name() {
    let sandbox = room(
        json!({ "unlit": true, "shader": "assets/s.wgsl", "textures": { "picture": "assets/q.png" }, "parameters": { "tint_color": [1, 1, 0] } }),
    );
    sandbox.write(
        "assets/s.wgsl",
        "var unused: texture_2d<f32>;
var picture: texture_2d<f32>;
var reader: sampler;
var<private> gain = 0.5;
var<private> tint_color = vec3f(1.0);
fn surface(at: Point, given: Paint) -> Paint {
var paint = given;
paint.color = textureSample(picture, reader, at.uv).rgb * tint_color * gain * at.amount;
return paint;
}",
    );
    let mut play = sandbox.add(&[shape("plane", [0.0; 3], [2.0; 3])]).play();
    assert_near(
        Picture::of(&mut play, overhead(2.0)).light_at([0.5, 0.0, 0.5]),
        Vec3::new(0.5, 0.5, 0.0),
        0.02,
    );
    play.set("plane", "shader", json!({ "amount": 0.5 })).run(1);
    assert_near(
        Picture::of(&mut play, overhead(2.0)).light_at([-0.5, 0.0, -0.5]),
        Vec3::X * 0.25,
        0.02,
    );
    sandbox.edit(MATERIAL, |it| it["parameters"]["gian"] = json!(1));
    assert_contains(
        sandbox.try_play().err().unwrap().to_string(),
        "m.material.json: parameters: the shader declares no `gian`; it has gain, tint_color",
    );
}

#[test]
fn a_models_slot_takes_a_material_and_its_node_is_drawn_where_its_entity_is() {
    let sandbox = room(json!({ "unlit": true, "color": [0, 1, 0] }));
    models::write_chest(&sandbox, 1.0, false);
    let chest = entity(
        "Chest",
        [0.0; 3],
        json!({ "model": { "path": "assets/chest.gltf", "materials": { "Wood": { "material": MATERIAL } } } }),
    );
    let lid =
        entity("Lid", [2.0, 0.0, 0.0], json!({ "parent": "Chest", "node": { "name": "Lid" } }));
    let seen = Picture::of(
        &mut sandbox.add(&[chest, lid]).play(),
        looking([1.0, 1.0, 6.0], [1.0, 1.0, 0.0]),
    );
    for (place, color) in [
        ([0.0, 0.5], Vec3::Y),
        ([2.0, 1.1], Vec3::Y),
        ([0.0, 1.1], Vec3::ZERO),
        ([2.0, 0.5], Vec3::ZERO),
    ] {
        assert_near(seen.light_at([place[0], place[1], 0.5]), color, 0.02);
    }
}

#[test]
fn check_names_what_is_wrong_with_a_material() {
    for (material, cause) in [
        (json!({ "color_map": "assets/lost.png" }), "color_map: assets/lost.png"),
        (json!({ "colour": [1, 1, 1] }), "no field `colour`"),
        (json!({ "tiling": [1, 2, 3] }), "tiling: must be one or two numbers"),
        (json!({ "textures": { "a": "assets/q.png" } }), "needs a `shader`"),
    ] {
        room(material).command(&["check"]).assert_refused(&[MATERIAL, cause]);
    }
}
