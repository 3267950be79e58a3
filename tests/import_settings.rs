//! The settings beside a model.

use riposte_assets::import_model;
use serde_json::json;

use crate::support::{
    Sandbox, assert_close, assert_contains, assert_near, entity, models, wait_until,
};

#[test]
fn scale_and_facing_hold_for_the_mesh_its_clips_and_those_of_other_files() {
    for (facing, along) in [
        ("+z", [1.0, 0.0, 0.0]),
        ("-Z", [-1.0, 0.0, 0.0]),
        ("+x", [0.0, 0.0, 1.0]),
        ("-x", [0.0, 0.0, -1.0]),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .model("m.glb", &models::ribbon(2, 1, 1.0))
            .model("s.glb", &models::sliders())
            .model("clips.glb", &models::sliders());
        for file in ["m.import.json", "s.import.json"] {
            sandbox.data(file, json!({ "scale": 3, "facing": facing }));
        }
        let model = sandbox.assets().model("m.glb").unwrap();
        assert_near(model.bounds(&model.parts, &model.rest_pose).center() / 3.0, along, 1e-5);
        for clip in ["at2", "clips.glb#at2"] {
            let slider = entity(
                "E",
                [0.0; 3],
                json!({ "model": { "path": "s.glb" }, "animator": { "clip": clip } }),
            );
            assert_near(
                sandbox.play_scene("a", &[slider]).run(1).joint("E", "a") / 6.0,
                along,
                1e-5,
            );
        }
    }
}

#[test]
fn every_copy_is_solid_unless_it_has_a_collider_of_its_own() {
    let (sandbox, square) = (Sandbox::new(), json!({ "path": "m.glb" }));
    sandbox
        .model("m.glb", &models::square(json!({})))
        .data("m.import.json", json!({ "collider": "mesh" }));
    let ball = |name, x| {
        entity(name, [x, 1.0, 0.0], json!({ "collider": { "shape": "sphere" }, "rigid_body": {} }))
    };
    sandbox.add(&[
        entity("Solid", [0.0; 3], json!({ "model": square })),
        entity(
            "Ghost",
            [9.0, 0.0, 0.0],
            json!({ "model": square, "collider": { "sensor": true } }),
        ),
        ball("Held", 0.0),
        ball("Dropped", 9.0),
    ]);
    let mut play = sandbox.play();
    assert_close(play.run(90).position("Held").y, 0.5, 0.02);
    assert!(play.position("Dropped").y < -2.0);

    sandbox.data("m.import.json", json!({}));
    play.assets.reload_changed();
    wait_until("the model has reloaded", || play.assets.in_progress().is_empty());
    assert!(play.run(90).position("Held").y < -2.0);
}

#[test]
fn hidden_nodes_are_left_out_and_settings_are_imported_with_their_model() {
    let (outside, project) = (Sandbox::new(), Sandbox::new());
    outside
        .model("m.glb", &models::square(json!({})))
        .data("m.import.json", json!({ "hidden_nodes": ["square", "gone"] }));
    let path = import_model(&project.assets(), &outside.root.join("m.glb")).unwrap();
    let model = project.assets().model(&path).unwrap();
    assert!(model.parts.is_empty());
    assert_contains(model.warnings.concat(), "has no node `gone`");
}

#[test]
fn a_bad_setting_is_refused_in_its_own_file() {
    for (settings, cause) in [
        (json!({ "scale": 0 }), "scale: must be a number from"),
        (json!({ "facing": "up" }), "facing: must be one of +z, -z, +x, -x"),
        (json!({ "size": 2 }), "unknown field `size`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.model("m.glb", &models::sliders()).data("m.import.json", settings);
        sandbox.command(&["inspect", "m.glb"]).assert_refused(&["m.import.json", cause]);
    }
}
