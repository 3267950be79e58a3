use super::*;

fn chest(lid: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    models::write_chest(&sandbox, 1.0, false);
    sandbox.add(&[
        entity(
            "Chest",
            [0.0; 3],
            json!({ "model": { "path": "assets/chest.gltf" }, "collider": { "shape": "mesh" } }),
        ),
        entity("Lid", [0.0; 3], lid),
    ]);
    sandbox
}

/// That of what a ray from above meets.
fn height_at(play: &mut Play, z: f32) -> f32 {
    play.run(2).game.evaluate(&format!("local hit = physics.raycast(vec3(0.2, 9, {z}), vec3(0, -1, 0), 20) print(hit and hit.point.y or -1)"));
    play.run(1).printed().pop().unwrap().parse().unwrap()
}

#[test]
fn a_node_turns_about_its_own_origin_with_its_collider_and_follows_a_new_export() {
    let sandbox = chest(
        json!({ "parent": "Chest", "node": { "name": "Lid" }, "collider": { "shape": "mesh" }, "opening": { "turn": [-90, 0, 0] } }),
    );
    let mut play = sandbox.play();
    assert_close(height_at(&mut play, 0.0), 1.2, 0.001);
    play.set("Lid", "opening", json!({ "open": true })).run(61);
    assert_close(height_at(&mut play, 0.0), 1.0, 0.001);
    assert_close(height_at(&mut play, -0.6), 2.0, 0.001);

    models::write_chest(&sandbox, 1.5, true);
    let mut play = sandbox.play();
    assert_near(play.position("Lid"), Vec3::new(0.0, 1.5, -0.5), 1e-5);
    assert_close(height_at(&mut play, 0.0), 1.7, 0.001);
}

#[test]
fn a_node_within_a_node_goes_along_and_one_that_is_despawned_stays_away() {
    let sandbox = chest(json!({ "parent": "Chest", "node": { "name": "Lid" }, "collider": {} }));
    let mut play = sandbox
        .add(&[entity("Latch", [0.0; 3], json!({ "parent": "Lid", "node": { "name": "Latch" } }))])
        .play_saving();
    play.set("Lid", "transform", json!({ "position": [0, 1, 0] })).run(1);
    assert_near(play.position("Latch"), Vec3::new(0.0, 2.0, 0.5), 1e-5);
    play.game.evaluate("world.find('Lid'):despawn()");
    assert_close(height_at(&mut play, 0.0), 1.0, 0.001);
    assert_close(height_at(&mut reloaded(&mut play), 0.0), 1.0, 0.001);
}

#[test]
fn a_node_that_the_model_lacks_is_named() {
    chest(json!({ "parent": "Chest", "node": { "name": "Top" } }))
        .command(&["check"])
        .assert_refused(&["entity `Lid`: node: the model has no node `Top`"]);
    chest(json!({ "node": { "name": "Lid" } }))
        .command(&["check"])
        .assert_refused(&["needs a parent with a model"]);
}
