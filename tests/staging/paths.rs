use super::*;

fn with_path(settings: Value, points: &[[f32; 3]]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add(&[entity("Path", [0.0; 3], json!({ "path": settings }))]);
    for (index, point) in points.iter().enumerate() {
        sandbox.add(&[entity(&format!("Point {index}"), *point, json!({ "parent": "Path" }))]);
    }
    sandbox
}

#[test]
fn a_platform_carries_a_character_waits_and_comes_back() {
    let sandbox = with_path(json!({}), &[[0.0; 3], [4.0, 0.0, 0.0], [4.0, 2.0, 0.0]]);
    let lift = json!({ "collider": { "shape": "box", "size": [2, 0.2, 2] }, "rigid_body": { "kind": "kinematic" }, "follow_path": { "path": "Path", "moving": false } });
    let mut play =
        sandbox.add(&[entity("Lift", [0.0; 3], lift), player([0.0, 0.12, 0.0])]).play_saving();
    play.run(20).set("Lift", "follow_path", json!({ "moving": true })).run(90);
    assert_near(play.position("Lift"), Vec3::X * 3.0, 0.001);
    let mut play = reloaded(&mut play);
    assert_near(play.run(140).position("Lift"), Vec3::new(4.0, 2.0, 0.0), 0.001);
    assert_near(play.position("Player"), Vec3::new(4.0, 2.1, 0.0), 0.15);
    assert_near(play.run(70).position("Lift"), Vec3::X * 4.0, 0.07);
}

#[test]
fn a_camera_goes_round_a_smooth_ring_at_one_speed_and_looks_ahead() {
    let sandbox = with_path(
        json!({ "closed": true, "smooth": true }),
        &[[5.0, 0.0, 0.0], [0.0, 0.0, 5.0], [-5.0, 0.0, 0.0], [0.0, 0.0, -5.0]],
    );
    let follows = json!({ "path": "Path", "at_end": "loop", "wait": 0, "turns": true, "speed": 6 });
    let mut play = sandbox
        .add(&[entity("Eye", [0.0; 3], json!({ "camera": {}, "follow_path": follows }))])
        .play();
    let mut before = play.run(1).position("Eye");
    for _ in 0..700 {
        let now = play.run(1).position("Eye");
        let ahead = play.game.world().transform(play.entity("Eye")).rotation * Vec3::NEG_Z;
        assert!(
            (4.3..5.01).contains(&now.length()) && ahead.dot((now - before).normalize()) > 0.98,
            "{now} {ahead}"
        );
        assert_close(now.distance(before), 0.1, 0.002);
        before = now;
    }
}

#[test]
fn a_built_in_brain_walks_its_path() {
    let sandbox = Sandbox::from_template("third-person");
    sandbox.data("assets/scenes/main.scene.json", json!({})).add(&[
floor(),
entity("Path", [0.0; 3], json!({ "path": {} })),
entity("A", [4.0, 0.0, 0.0], json!({ "parent": "Path" })),
entity("B", [4.0, 0.0, 4.0], json!({ "parent": "Path" })),
json!({ "id": "Guard", "name": "Guard", "prefab": "assets/prefabs/foe.prefab.json", "components": { "brain": { "path": "Path" } } }),
]);
    for brain in ["aggressive", "defensive"] {
        let (mut play, mut visits) = (sandbox.play(), Vec::new());
        play.set("Guard", "brain", json!({ "file": brain }));
        for _ in 0..90 {
            let at = play.run(10).position("Guard");
            visits.extend(
                ["A", "B"].into_iter().filter(|post| play.position(post).distance(at) < 0.6),
            );
        }
        visits.dedup();
        assert_eq!(visits.get(..3), Some(&["A", "B", "A"][..]), "{brain}");
    }
}
