//! Joints, layers and casts.

use serde_json::{Value, json};

use crate::{
    lua::project,
    support::{Play, assert_close, assert_near, entity, models::floor},
};

fn jointed(joint: Value, body: &str) -> Play {
    let thing = json!({ "collider": {}, "rigid_body": {}, "joint": joint });
    let report = format!(
        "function M:start() local it = world.find('Thing') {body} wait(3) print(physics.joint_position(it)) end"
    );
    project(&report).add(&[entity("Thing", [0.0, 5.0, 0.0], thing)]).play()
}

fn final_position(play: &mut Play) -> f32 {
    play.run(181).printed()[0].parse().unwrap()
}

#[test]
fn a_kicked_hinge_turns_about_its_anchor_and_a_motor_holds_it_at_its_limit() {
    let hinge = json!({ "anchor": [-1, 0, 0], "limited": true, "min": -10, "max": 90 });
    let mut play = jointed(hinge.clone(), "physics.apply_impulse(it, vec3(0, 0, -5))");
    let angle = final_position(&mut play);
    assert!(angle > 20.0 && angle < 60.0, "{angle}");
    let (sine, cosine) = angle.to_radians().sin_cos();
    assert_near(play.position("Thing"), [cosine - 1.0, 5.0, -sine], 0.02);

    let mut play = jointed(hinge, "it:set('joint', { motor_speed = 60, motor_force = 200 })");
    assert_close(final_position(&mut play), 90.0, 0.5);
}

#[test]
fn a_mirrored_joint_moves_as_its_mirror_image() {
    let motor = |kind| json!({ "kind": kind, "anchor": [-1, 0, 0], "axis": [1, 2, 3], "limited": true, "max": 40, "motor_speed": 20, "motor_force": 900 });
    for joint in [motor("hinge"), motor("slider")] {
        let end = |scale: [f32; 3]| {
            let group = entity("Group", [0.0; 3], json!({ "transform": { "scale": scale } }));
            let thing = json!({ "parent": "Group", "collider": {}, "rigid_body": { "gravity_scale": 0 }, "joint": joint });
            let mut play =
                project("").add(&[group, entity("Thing", [2.0, 5.0, 3.0], thing)]).play();
            play.run(60).position("Thing") * glam::Vec3::from(scale)
        };
        let plain = end([1.0; 3]);
        assert!(plain.distance([2.0, 5.0, 3.0].into()) > 0.2, "{plain}");
        for scale in [[-1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]] {
            assert_near(end(scale), plain, 0.02);
        }
    }
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    let slider = json!({ "kind": "slider", "axis": [3, -4, 0], "limited": true, "max": 2.5 });
    let mut play = jointed(slider, "");
    assert_close(final_position(&mut play), 2.5, 0.02);
    assert_near(play.position("Thing"), [1.5, 3.0, 0.0], 0.03);
}

#[test]
fn a_body_falls_through_the_layers_that_it_ignores() {
    let net = entity(
        "Net",
        [0.0, 2.0, 0.0],
        json!({ "collider": { "shape": "box", "size": [9, 0.2, 9], "layer": "Net" } }),
    );
    let ball = |name, x, ignores| {
        entity(
            name,
            [x, 4.0, 0.0],
            json!({ "collider": { "shape": "sphere", "ignores": ignores }, "rigid_body": {} }),
        )
    };
    let mut play = project("")
        .add(&[floor(), net, ball("Ghost", -2.0, json!(["net"])), ball("Ball", 2.0, json!([]))])
        .play();
    assert_close(play.run(180).position("Ghost").y, 0.5, 0.02);
    assert_close(play.position("Ball").y, 2.6, 0.02);
}

#[test]
fn casts_and_overlaps_see_shapes_and_heed_filters() {
    let body = r#"function M:start()
        local from, ahead = vec3(0, 0, 0), vec3(2, 0, 0)
        local function show(hit) print(hit and ("%s %.2f %.0f"):format(hit.entity.name, hit.distance, hit.normal.x)) end
        show(physics.raycast(from, ahead, 20))
        show(physics.raycast(from, ahead, 20, { layers = { "far" } }))
        show(physics.raycast(from, ahead, 5, { ignore = world.find("Near") }))
        show(physics.shapecast({ radius = 0.25 }, from, ahead, 20))
        show(physics.shapecast({ size = vec3(2, 1, 1) }, from, ahead, 20))
        show(physics.shapecast({ radius = 0.2, height = 4 }, vec3(0, 2, 0), ahead, 20))
        print(#physics.overlap({ radius = 3 }, vec3(6, 0, 0)), #physics.overlap({ radius = 1 }, vec3(6, 0, 0)))
    end"#;
    let block = |name, x| entity(name, [x, 0.0, 0.0], json!({ "collider": { "layer": name } }));
    assert_eq!(
        project(body).add(&[block("Near", 4.0), block("Far", 8.0)]).play().run(1).printed(),
        [
            "Near 3.50 -1",
            "Far 7.50 -1",
            "nil",
            "Near 3.25 -1",
            "Near 2.50 -1",
            "Near 3.30 -1",
            "2\t0"
        ]
    );
}
