//! What bends a pose after its clips: springs, and aiming.

use glam::{Quat, Vec3};
use riposte_animation::Animation;
use serde_json::{Value, json};

use crate::support::{
    Play, Sandbox, assert_close, assert_contains, assert_near, entity, figures, models,
};

/// A figure with a cape of two bones, each 0.4 m long, hanging 0.2 m behind its chest.
fn caped(mut components: Value) -> Sandbox {
    let mut gltf = figures::PLAIN.to_gltf();
    let mut parent = figures::node(&gltf, "Chest");
    for (name, offset) in
        [("cape", [0.0, 0.2, -0.2]), ("hem", [0.0, -0.4, 0.0]), ("tip", [0.0, -0.4, 0.0])]
    {
        parent = gltf.node(Some(parent), json!({ "name": name, "translation": offset }));
    }
    (components["model"], components["animator"]) = (json!({ "path": "m.glb" }), json!({}));
    let sandbox = Sandbox::new();
    sandbox.model("m.glb", &gltf).add(&[entity("Hero", [0.0; 3], components)]);
    sandbox
}

fn hang(play: &Play) -> Vec3 {
    play.joint("Hero", "tip") - play.joint("Hero", "cape")
}

fn run_at(play: &mut Play, speed: f32, ticks: u32) {
    for _ in 0..ticks {
        let position = play.position("Hero") + Vec3::Z * speed / 60.0;
        play.set("Hero", "transform", json!({ "position": position })).run(1);
        assert_close(play.joint("Hero", "hem").distance(play.joint("Hero", "tip")), 0.4, 1e-3);
    }
}

#[test]
fn a_cape_trails_settles_and_stays_out_of_the_legs() {
    let mut play = caped(json!({ "spring": { "joints": ["cape"] } })).play();
    assert_near(hang(play.run(30)), [0.0, -0.8, 0.0], 1e-3);
    run_at(&mut play, 4.5, 60);
    assert!(hang(&play).z < -0.3, "{}", hang(&play));
    run_at(&mut play, 0.0, 240);
    assert_near(hang(&play), [0.0, -0.8, 0.0], 0.01);
    run_at(&mut play, -4.5, 60);
    assert!(hang(&play).z < 0.08, "{}", hang(&play));
}

#[test]
fn a_teleport_does_not_whip_a_cape_and_a_snapshot_holds_its_swing() {
    let spring =
        entity("Cape", [0.0; 3], json!({ "parent": "Hero", "spring": { "joints": ["cape"] } }));
    let mut play = caped(json!({})).add(&[spring]).play();
    play.run(5).set("Hero", "transform", json!({ "position": [0, 0, 50] })).run(2);
    assert_near(hang(&play), [0.0, -0.8, 0.0], 1e-3);
    run_at(&mut play, 4.5, 10);
    let snapshot = play.game.snapshot();
    let later = hang(play.run(7));
    play.game.restore(&snapshot).unwrap();
    assert!(hang(&play) != later && hang(play.run(7)) == later);
}

#[test]
fn a_joint_that_is_not_there_is_reported() {
    for component in ["spring", "aim"] {
        let (sandbox, cause) = (
            caped(json!({ component: { "joints": ["tail"] } })),
            format!("{component}: the model has no node `tail`"),
        );
        assert_contains(sandbox.play().run_with_errors(3).concat(), &cause);
        sandbox.command(&["check"]).assert_refused(&[&cause]);
    }
}

#[test]
fn the_upper_body_aims_up_to_a_limit_and_turns_back_while_the_legs_go_on() {
    let sandbox = Sandbox::new();
    let hero = |name, aim: Value| {
        let components =
            json!({ "model": { "path": "m.glb" }, "animator": { "clip": "Run" }, "aim": aim });
        entity(name, [0.0; 3], components)
    };
    sandbox.write("m.glb", models::ADVENTURER);
    sandbox.add(&[
        hero("Hero", json!({ "target": "Bird" })),
        hero("Plain", json!({})),
        entity("Bird", [3.0, 4.2, 4.0], json!({})),
    ]);
    let mut play = sandbox.play();
    let aimed = |play: &Play| {
        let chest = |who| {
            Quat::from_affine3a(
                &Animation::joint(&play.game.world(), play.entity(who), "chest").unwrap(),
            )
        };
        chest("Hero") * chest("Plain").inverse() * Vec3::Z
    };
    assert!(aimed(play.run(1)).angle_between(Vec3::Z) < 0.2);
    assert_near(aimed(play.run(30)), Vec3::new(3.0, 3.0, 4.0).normalize(), 1e-3);
    assert_eq!(play.joint("Hero", "left_foot"), play.joint("Plain", "left_foot"));
    play.set("Bird", "transform", json!({ "position": [-1, 1.2, -9] })).run(30);
    assert_close(aimed(&play).angle_between(Vec3::Z).to_degrees(), 80.0, 0.1);
    assert_near(aimed(play.set("Hero", "aim", json!({ "target": null })).run(30)), Vec3::Z, 1e-3);
}
