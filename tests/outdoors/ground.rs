use glam::{Vec2, Vec3, Vec3Swizzles};
use riposte_terrain::Plant;
use serde_json::json;

use super::{add_terrain, ask, ground, hills, on_land, path, png, ray, walker};
use crate::support::{Play, Sandbox, assert_close, assert_contains, assert_near, entity};

fn height(play: &Play, x: f32, z: f32) -> Option<f32> {
    ray(play, [x, 200.0, z], Vec3::NEG_Y).map(|it| it.point.y)
}

fn plants(play: &Play, kind: usize) -> Vec<Plant> {
    let ground = ground(play);
    let half = ground.grid.size() / 2.0;
    let plots = ground.plantings[kind].plots_between(-half, half);
    plots.points().filter_map(|plot| ground.plant(kind, plot)).collect()
}

#[test]
fn a_heightmap_is_centred_with_black_at_the_entity_and_its_top_to_the_north() {
    let project = Sandbox::new();
    let grey = |x: u32, y: u32| (x * 4000 + y * 1000) as u16;
    let raw = Vec::from_iter((0..81).flat_map(|it| grey(it % 9, it / 9).to_le_bytes()));
    project.write("a.png", png(9, grey)).write("a.r16", &raw).write("A.RAW", &raw);
    for file in ["a.png", "a.r16", "A.RAW"] {
        let terrain = json!({ "terrain": { "heightmap": file, "size": [80, 65.535, 40] } });
        let mut play = project.play_scene("a", &[entity("Land", [100.0, 5.0, 0.0], terrain)]);
        play.run(1);
        for (x, z, expected) in
            [(60.01, -19.99, 5.0), (100.0, 0.0, 25.0), (139.99, -19.99, 37.0), (65.0, 12.5, 13.5)]
        {
            assert_close(height(&play, x, z).unwrap(), expected, 0.01);
        }
        assert_eq!((height(&play, 59.9, 0.0), height(&play, 100.0, 20.1)), (None, None));
    }
}

#[test]
fn rays_bodies_and_scripts_agree_on_a_turned_terrain() {
    let (project, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    add_terrain(&project, 300, hills);
    let turn = glam::Quat::from_rotation_y(0.7);
    let spots = [(); 12].map(|()| Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * 280.0);
    let in_world = |spot: Vec2, lift: f32| turn * Vec3::new(spot.x, hills(spot) + lift, spot.y);
    for (index, spot) in spots.iter().enumerate() {
        let body =
            json!({ "transform": { "scale": [0.5, 0.2, 0.5] }, "collider": {}, "rigid_body": {} });
        project.add(&[entity(&index.to_string(), in_world(*spot, 30.0).into(), body)]);
    }
    let mut play = project.play();
    play.set("Land", "transform", json!({ "rotation": turn })).run(1);
    for spot in spots {
        let (at, from) = (in_world(spot, 0.0), in_world(spot, 25.0) + Vec3::new(9.0, 0.0, -7.0));
        assert_near(ray(&play, from, at - from).unwrap().point, at, 0.03);
        let told = ask(&mut play, &format!("terrain.height(vec3({}, 0, {}))", at.x, at.z));
        assert_close(told.parse().unwrap(), at.y, 0.02);
    }
    play.run(400);
    for index in 0..spots.len() {
        let at = turn.inverse() * play.position(&index.to_string());
        assert_close(at.y - hills(at.xz()), 0.17, 0.12);
    }
}

#[test]
fn a_character_crosses_hills_and_tiles_on_its_feet_near_the_origin_and_far_from_it() {
    for offset in [0.0, 4000.0] {
        let project = Sandbox::new();
        walker(
            add_terrain(&project, 300, hills),
            "A",
            [offset - 40.0, 20.0, offset - 30.0],
            [6.0, 3.0],
        );
        let mut play = project.play();
        play.set("Land", "transform", json!({ "position": [offset, 0, offset] })).run(120);
        for _ in 0..900 {
            let before = play.position("A");
            let at = play.run(1).position("A");
            assert_close(at.y, hills(at.xz() - offset), 0.06);
            assert_close(at.distance(before), 0.105, 0.025);
        }
    }
}

#[test]
fn ground_that_rises_lifts_what_stands_on_it() {
    let project = Sandbox::new();
    walker(add_terrain(&project, 64, |_| 8.0), "A", [0.0, 8.0, 0.0], [0.0; 2]);
    let mut play = project.play();
    play.run(10).set("Land", "terrain", json!({ "size": [64, 96, 64] })).run(30);
    assert_close(play.position("A").y, 12.0, 0.05);
}

#[test]
fn layers_lie_by_slope_and_height_and_a_road_brings_its_own() {
    let project = Sandbox::new();
    add_terrain(&project, 128, |spot| spot.x.clamp(0.0, 20.0) * 1.5).add(&[
        on_land("Grass", "terrain_layer", json!({})),
        on_land("Snow", "terrain_layer", json!({ "height": [25, 99] })),
        on_land("Rock", "terrain_layer", json!({ "slope": [40, 90] })),
        on_land("Gravel", "terrain_layer", json!({ "coverage": 0 })),
    ]);
    let road = json!({ "carve": { "width": 4, "bank": 4, "layer": "Gravel" } });
    let mut play =
        project.add(&path("Road", road, &[[-30.0, 1.0, -40.0], [-30.0, 3.0, 40.0]])).play();
    for (x, layer) in [(-10, "Grass"), (10, "Rock"), (40, "Snow"), (-30, "Gravel"), (99, "nil")] {
        assert_contains(
            ask(&mut play, &format!("tostring(terrain.layer(vec3({x}, 0, 0)))")),
            layer,
        );
    }
    assert_close(
        ask(&mut play, "terrain.normal(vec3(10, 0, 0)).x").parse().unwrap(),
        -0.832,
        0.002,
    );
    play.run(1);
    for (x, expected) in [(-30.0, 2.0), (-32.0, 2.0), (-34.0, 1.0), (-36.0, 0.0)] {
        assert_close(height(&play, x, 0.0).unwrap(), expected, 0.02);
    }
    play.set("Road", "transform", json!({ "position": [-15, 0, 0] })).run(1);
    assert_near(
        [-30.0, -45.0, -60.0].map(|x| height(&play, x, 0.0).unwrap()),
        [0.0, 2.0, 0.0],
        0.02,
    );
}

#[test]
fn foliage_keeps_to_its_rules_and_out_of_roads_and_water_and_its_trunks_are_solid() {
    let project = Sandbox::new();
    add_terrain(&project, 200, |spot| 2.0 + spot.x.clamp(40.0, 60.0) - 40.0).add(&[
        on_land("Pines", "foliage", json!({ "model": "pine", "spacing": 5, "solid": true })),
        on_land("High", "foliage", json!({ "height": [20, 99] })),
        on_land("Patchy", "foliage", json!({ "spacing": 1, "coverage": 0.3, "slope": [0, 90] })),
        entity("Lake", [-60.0, 3.0, 0.0], json!({ "water": {} })),
    ]);
    let mut play = project
        .add(&path("Road", json!({ "carve": {} }), &[[0.0, 2.0, -99.0], [0.0, 2.0, 99.0]]))
        .play();
    let pines = plants(play.run(1), 0);
    assert!((1250..1400).contains(&pines.len()), "{}", pines.len());
    for at in pines.iter().map(|it| it.position) {
        let is_wet = (at.xz() - Vec2::new(-60.0, 0.0)).abs().max_element() < 20.0;
        assert!(at.x.abs() > 2.0 && !(42.0..58.0).contains(&at.x) && !is_wet, "{at}");
    }
    assert!(plants(&play, 1).iter().all(|it| it.position.x > 57.0) && plants(&play, 1).len() > 400);
    assert_close(plants(&play, 2).len() as f32 / 40_000.0, 0.3, 0.12);

    let trunk = pines
        .iter()
        .map(|it| it.position)
        .find(|it| (10.0..30.0).contains(&it.x) && it.z > 0.0)
        .unwrap();
    let from = trunk + Vec3::new(-1.2, 1.0, 0.0);
    assert!((0.6..1.15).contains(&ray(&play, from, Vec3::X).unwrap().distance));
    walker(&project, "A", from.with_y(2.0).into(), [2.0, 0.0]);
    let mut play = project.play();
    for _ in 0..60 {
        assert!(play.run(1).position("A").xz().distance(trunk.xz()) > 0.35);
    }
}

#[test]
fn a_footstep_names_the_layer_the_water_or_the_thing_under_it() {
    let project = Sandbox::from_template("third-person");
    project.data("assets/scenes/main.scene.json", json!({}));
    add_terrain(&project, 64, |_| 0.0).add(&[
        on_land("Moss", "terrain_layer", json!({})),
        entity("Puddle", [0.0, 0.1, 6.0], json!({ "water": { "size": [9, 4] } })),
        entity(
            "Planks",
            [0.0, 0.0, 12.0],
            json!({ "transform": { "scale": [9, 0.1, 4] }, "collider": {} }),
        ),
    ]);
    let root = json!({ "type": "selector", "children": [{ "type": "go_to", "key": "goal" }] });
    project.data("a.tree.json", json!({ "blackboard": { "goal": [0, 0, 20] }, "root": root }));
    let mut fighter = entity("A", [0.0; 3], json!({ "brain": { "file": "a.tree.json" } }));
    fighter["prefab"] = "assets/prefabs/fighter.prefab.json".into();
    let mut steps = project.add(&[fighter]).play().run(900).events("A");
    steps.retain(|it| it.starts_with("footstep"));
    steps.dedup();
    assert_eq!(
        steps,
        ["Moss", "Puddle", "Moss", "Planks", "Moss"].map(|it| format!("footstep {it}"))
    );
}
