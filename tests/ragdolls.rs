//! Ragdolls need no set-up, whatever the body.

use glam::Vec3;
use riposte_assets::import_model;
use serde_json::json;

use crate::{
    shared_models,
    support::{Play, Sandbox, entity, figures::BUILDS, models},
};

const BONES: [[&str; 2]; 5] = [
    ["left_upper_arm", "left_lower_arm"],
    ["right_lower_arm", "right_hand"],
    ["left_upper_leg", "left_lower_leg"],
    ["right_lower_leg", "right_foot"],
    ["hips", "head"],
];

fn places(play: &Play) -> Vec<Vec3> {
    BONES.as_flattened().iter().map(|role| play.joint("Body", role)).collect()
}

/// What is wrong with how a model that is struck in mid-run falls, lies and gets up.
fn faults(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let animator = json!({ "library": "lender.glb", "clip": "Run" });
    let body = entity(
        "Body",
        [0.0; 3],
        json!({ "model": { "path": path }, "animator": animator, "ragdoll": {} }),
    );
    let mut play =
        sandbox.write("lender.glb", models::ADVENTURER).play_scene("a", &[models::floor(), body]);
    let standing = places(play.run(20));
    let model = play.assets.model(path).unwrap();
    let size = model.bounds(&model.parts, &model.rest_pose).size().y;
    play.set("Body", "ragdoll", json!({ "limp": true })).run(1);
    play.game.evaluate(&format!(
        "physics.apply_impulse(world.find('Body'), vec3(30, 0, 90), vec3(0, {size}, 0))"
    ));
    let (lying, later) = (places(play.run(420)), places(play.run(30)));
    let lengths =
        |places: &[Vec3]| Vec::from_iter(places.chunks(2).take(4).map(|it| it[0].distance(it[1])));
    let risen = places(play.set("Body", "ragdoll", json!({ "limp": false })).run(60));
    let checks = [
        ("sinks", lying.iter().all(|place| place.y > -0.03 * size)),
        ("stays up", lying[9].y < 0.5 * size),
        ("does not rest", lying.iter().zip(&later).all(|(a, b)| a.distance(*b) < 0.002 * size)),
        (
            "stretches",
            lengths(&standing)
                .iter()
                .zip(lengths(&lying))
                .all(|(a, b)| (a - b).abs() < 0.02 * size),
        ),
        ("stays down", risen[9].y > 0.8 * standing[9].y),
    ];
    checks.iter().filter(|it| !it.1).map(|it| format!("{path} {}: {lying:.2?}", it.0)).collect()
}

#[test]
fn every_build_falls_lies_still_and_gets_up() {
    let sandbox = Sandbox::new();
    let mut all = faults(&sandbox, "lender.glb");
    for (name, figure) in BUILDS {
        let path = format!("{name}.glb");
        all.extend(faults(sandbox.model(&path, &figure.to_gltf()), &path));
    }
    assert_eq!(all.join("\n"), "");
}

#[test]
fn every_shared_humanoid_falls_lies_still_and_gets_up() {
    let Some(shared) = shared_models::folder() else { return };
    let (sandbox, mut all) = (Sandbox::new(), Vec::new());
    for file in shared_models::HUMANOIDS {
        all.extend(faults(&sandbox, &import_model(&sandbox.assets(), &shared.join(file)).unwrap()));
    }
    assert_eq!(all.join("\n"), "");
}
