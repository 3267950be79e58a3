use serde_json::{Value, json};

use super::{add_terrain, ask, path, walker};
use crate::support::{Sandbox, assert_close, entity};

/// Of two cubic metres, and half a metre high.
fn raft(name: &str, position: [f32; 3], density: f32) -> Value {
    let body = json!({ "transform": { "scale": [2, 0.5, 2] }, "collider": {}, "rigid_body": { "mass": 2.0 * density } });
    entity(name, position, body)
}

#[test]
fn a_body_displaces_its_own_weight_and_a_heavier_one_sinks() {
    let project = Sandbox::new();
    add_terrain(&project, 64, |_| 0.0).add(&[entity(
        "Lake",
        [0.0, 5.0, 0.0],
        json!({ "water": {} }),
    )]);
    let densities = [20.0, 250.0, 500.0, 800.0, 2500.0];
    for (x, density) in (-2_i8..).zip(densities) {
        project.add(&[raft(&density.to_string(), [4.0 * f32::from(x), 7.0, 0.0], density)]);
    }
    let mut play = project.play();
    play.run(900);
    for density in densities {
        let expected = if density < 1000.0 { 5.25 - 0.5 * density / 1000.0 } else { 0.25 };
        assert_close(play.position(&density.to_string()).y, expected, 0.015);
    }
    assert_close(ask(&mut play, "terrain.water_depth(vec3(0, 3, 0))").parse().unwrap(), 2.0, 1e-4);
    let snapshot = play.game.snapshot();
    let hash = play.run(5).game.state_hash();
    play.game.restore(&snapshot).unwrap();
    assert_eq!(play.run(5).game.state_hash(), hash);
    play.set("Lake", "transform", json!({ "position": [0, 3, 0] })).run(600);
    assert_close(play.position("500").y, 3.0, 0.015);
}

#[test]
fn a_river_carries_a_raft_downhill_whichever_way_it_was_drawn() {
    let river = json!({ "carve": { "width": 10, "depth": 2 }, "water": { "flow": 2 } });
    let [high, low] = [[-60.0, 9.0, 0.0], [60.0, 8.0, 0.0]];
    for points in [[high, low], [low, high]] {
        let project = Sandbox::new();
        add_terrain(&project, 128, |_| 10.0).add(&path("River", river.clone(), &points));
        let mut play = project.add(&[raft("Raft", [-30.0, 9.0, 0.0], 400.0)]).play();
        let before = play.run(180).position("Raft");
        assert_close(play.run(300).position("Raft").x - before.x, 10.0, 0.7);
    }
}

#[test]
fn a_character_wades_more_slowly_the_deeper_it_is() {
    for (level, share) in [(-1.0, 1.0), (0.45, 0.75), (0.9, 0.5), (1.5, 0.5)] {
        let project = Sandbox::new();
        walker(add_terrain(&project, 64, |_| 0.0), "A", [0.0; 3], [4.0, 0.0]);
        let mut play =
            project.add(&[entity("Lake", [0.0, level, 0.0], json!({ "water": {} }))]).play();
        let before = play.run(10).position("A").x;
        assert_close(play.run(60).position("A").x - before, 4.0 * share, 0.1);
    }
}
