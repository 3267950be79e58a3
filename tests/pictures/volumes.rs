//! Light that is baked into volumes of probes.

use glam::Vec3;
use riposte_render::Quality;
use serde_json::{Value, json};

use super::{furnace, looking, solid};
use crate::support::{Picture, Sandbox, Studio, assert_close, entity};

/// Returns half of the light, and gives half of its `glow`.
fn grey(glow: f32) -> Value {
    json!({ "color": [0.735, 0.735, 0.735], "glow": glow })
}

/// A closed hall of 8 by 3 by 4 m under a bright sky, with a baked volume.
fn hall(glow: f32, others: &[Value]) -> Sandbox {
    let (sandbox, size) = (furnace(1.0), Vec3::new(8.0, 3.0, 4.0));
    for (index, side) in Vec3::AXES.into_iter().flat_map(|it| [it, -it]).enumerate() {
        let scale = (size + 0.4) * (1.0 - side.abs()) + 0.2 * side.abs();
        sandbox.add(&[solid(
            &index.to_string(),
            (side * (size / 2.0 + 0.1)).into(),
            scale.into(),
            grey(glow),
        )]);
    }
    let volume = json!({ "light_volume": { "size": size + 0.2, "file": "assets/hall.probes" } });
    sandbox.add(&[entity("Volume", [0.0; 3], volume)]).add(others);
    assert_eq!(sandbox.command(&["bake", "--json"]).json()["baked"], json!(["assets/hall.probes"]));
    sandbox
}

#[test]
fn glowing_walls_light_each_other_as_the_series_of_bounces_says() {
    let (sandbox, mut studio) = (hall(0.2, &[]), Studio::new(Quality::Low));
    let inside = studio.shoot(&mut sandbox.play(), looking([3.0, 0.0, 1.0], [-4.0, 0.0, 0.0]));
    // 0.1 + 0.05 + 0.025 + …
    for point in [[-4.0, 0.0, 0.0], [-3.0, -1.5, 0.0], [-3.0, 0.5, -2.0]] {
        assert_close(inside.light_at(point).x, 0.195, 0.015);
    }
    let outside = studio.shoot(&mut sandbox.play(), looking([0.0, 0.0, 12.0], [0.0; 3]));
    assert_close(outside.light_at([0.0, 0.0, 2.2]).x, 0.6, 0.02);
}

#[test]
fn light_does_not_leak_through_a_thin_wall_and_what_moves_picks_it_up() {
    let lamp = solid(
        "Panel",
        [-2.0, 1.4, 0.0],
        [2.0, 0.05, 2.0],
        json!({ "color": [1, 0, 0], "glow": 4 }),
    );
    let wall = solid("Wall", [0.13, 0.0, 0.0], [0.1, 3.2, 4.2], grey(0.0));
    let sandbox = hall(0.0, &[lamp, wall]);
    let ball = solid("Ball", [-2.0, -0.5, 0.0], [0.8; 3], json!({ "kind": "sphere" }));
    let (mut play, mut studio) = (sandbox.add(&[ball]).play(), Studio::new(Quality::Low));
    let lit = studio.shoot(&mut play, looking([-3.9, 0.5, 0.0], [0.0, -0.7, 0.0]));
    // A square of 2 m fills 0.24 to 0.31 of what is seen from 1.5 to 1.8 m below, and the walls add to that.
    let (top, side) = (lit.light_at([-2.05, -0.11, 0.0]), lit.light_at([-2.39, -0.58, 0.0]));
    assert!(top.x > 0.85 && side.x < 0.8 * top.x && top.y < 0.01, "{top} and {side}");
    assert!(lit.light_at([0.08, 0.0, 1.0]).x > 0.15);

    play.set("Ball", "transform", json!({ "position": [0.7, -0.5, 0.0] })).run(2);
    let dark = studio.shoot(&mut play, looking([3.9, 0.0, 0.0], [0.0; 3]));
    let brightest = dark.rgba.chunks(4).map(|it| it[0]).max().unwrap();
    assert!(brightest < 20, "{brightest} of 255");
}

#[test]
fn a_damaged_or_oversized_volume_is_refused_by_name() {
    let sandbox = hall(0.0, &[]);
    let bytes = std::fs::read(sandbox.root.join("assets/hall.probes")).unwrap();
    sandbox.write("assets/hall.probes", &bytes[..bytes.len() / 2]);
    sandbox.command(&["check"]).assert_refused(&["assets/hall.probes"]);
    assert!(
        Picture::of(&mut sandbox.play(), looking([0.0; 3], [1.0, 0.0, 0.0])).statistics.visible > 0
    );
    let vast = json!({ "light_volume": { "size": [900, 900, 900], "file": "assets/vast.probes" } });
    sandbox
        .add(&[entity("Vast", [0.0; 3], vast)])
        .command(&["bake"])
        .assert_refused(&["Vast", "spacing"]);
}

#[test]
fn a_subscene_s_volume_is_baked_once_in_the_light_of_the_scene_that_holds_it() {
    let (sandbox, part) = (furnace(0.4), "assets/part.scene.json");
    let volume = entity(
        "Volume",
        [0.0; 3],
        json!({ "light_volume": { "size": [4, 4, 4], "file": "assets/a.probes" } }),
    );
    sandbox.data(part, json!({ "entities": [volume] }));
    let holders = [0.0, 50.0]
        .map(|x| entity(&x.to_string(), [x, 0.0, 0.0], json!({ "subscene": { "scene": part } })));
    assert_eq!(
        sandbox.add(&holders).command(&["bake", "--json"]).json()["baked"],
        json!(["assets/a.probes"])
    );
    let mut play = sandbox.add(&[solid("Box", [0.0; 3], [1.0; 3], json!({}))]).play();
    assert_close(
        Picture::of(play.run(1), looking([0.0, 0.0, 3.0], [0.0; 3])).light_at([0.0, 0.0, 0.5]).x,
        0.4,
        0.02,
    );
}

#[test]
fn every_copy_of_a_subscene_lights_a_volume() {
    let (sandbox, part) = (super::dark_room(), "assets/part.scene.json");
    sandbox.data(part, json!({ "entities": [solid("Wall", [0.0, 0.0, 5.0], [200.0, 200.0, 0.1], json!({ "glow": 0.5 }))] }));
    let holders = [9000.0, 0.0]
        .map(|x| entity(&x.to_string(), [x, 0.0, 0.0], json!({ "subscene": { "scene": part } })));
    let volume = json!({ "light_volume": { "size": [4, 4, 4], "file": "assets/a.probes" } });
    sandbox
        .add(&holders)
        .add(&[entity("Volume", [0.0; 3], volume)])
        .command(&["bake", "--json"])
        .json();
    let mut play = sandbox.add(&[solid("Box", [0.0; 3], [1.0; 3], json!({}))]).play();
    let picture = Picture::of(play.run(1), looking([0.0, 0.0, 3.0], [0.0; 3]));
    assert_close(picture.light_at([0.0, 0.0, 0.5]).x, 0.5, 0.08);
}
