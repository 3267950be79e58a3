//! Cameras keep the horizon level, and keep out of walls.

use glam::Vec3;
use riposte_world::{Camera, Transform};
use serde_json::json;

use crate::{
    lua::project,
    support::{Play, assert_near, entity},
};

/// The view on each tick. None may roll or jump.
fn views(play: &mut Play, ticks: u32, mut each: impl FnMut(&mut Play)) -> Vec<Transform> {
    let view = |_| {
        each(play);
        Camera::view(&play.run(1).game.world()).unwrap().0
    };
    let views: Vec<_> = (0..ticks).map(view).collect();
    for (before, now) in views.iter().zip(&views[1..]) {
        let (right, up) = (now.rotation * Vec3::X, now.rotation * Vec3::Y);
        assert!(right.y.abs() < 1e-3 && up.y > -1e-3, "{now:?}");
        assert!(before.rotation.angle_between(now.rotation) < 0.3, "{before:?} to {now:?}");
    }
    views
}

#[test]
fn a_target_that_passes_straight_above_or_below_does_not_flip_the_view() {
    for height in [-3.0, 3.0] {
        let camera = entity(
            "Camera",
            [40.0, height, 0.0],
            json!({ "camera": {}, "track_camera": { "target": "B" } }),
        );
        let mut play = project("").add(&[camera]).play();
        let last = views(&mut play, 120, |_| ()).pop().unwrap();
        assert_near(
            last.rotation * Vec3::NEG_Z,
            (play.position("B") - last.position).normalize(),
            0.02,
        );
    }
}

#[test]
fn orbiting_stops_short_of_the_poles() {
    let camera =
        entity("Camera", [0.0; 3], json!({ "camera": {}, "follow_camera": { "target": "A" } }));
    let mut play = project("").add(&[camera]).play();
    for down in [-20.0, 20.0] {
        let drag = |play: &mut Play| play.input.move_mouse([5.0, down].into());
        let last = views(play.hold(&["mouse_right"]), 100, drag).pop().unwrap();
        assert!((last.rotation * Vec3::Z).y * down.signum() > 0.98);
    }
}

#[test]
fn a_blend_goes_round_a_wall_and_arrives_on_time_even_looking_straight_down() {
    let down = glam::Quat::from_rotation_y(2.5)
        * glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let mut play = project("function M:start() wait() world.set_camera(world.find('To'), 1) end")
        .add(&[
            entity("From", [-5.0, 1.0, 0.0], json!({ "camera": { "priority": 1 } })),
            entity(
                "To",
                [5.0, 1.0, 0.0],
                json!({ "camera": {}, "transform": { "rotation": down } }),
            ),
            entity(
                "Wall",
                [0.0, 1.0, 0.0],
                json!({ "collider": { "shape": "box", "size": [1, 3, 20] } }),
            ),
        ])
        .play();
    let views = views(&mut play, 62, |_| ());
    assert!(views.iter().all(|eye| eye.position.x.abs() > 0.5 || eye.position.y > 2.6));
    assert!(views[30].position.x.abs() < 0.5 && views[61].rotation.angle_between(down) < 2e-3);
    assert_near(views[61].position, [5.0, 1.0, 0.0], 1e-4);
}

#[test]
fn a_following_camera_passes_a_wall_that_ignores_it() {
    let distance = |ignores: &[&str]| {
        let wall = json!({ "collider": { "shape": "box", "size": [9, 9, 1], "ignores": ignores } });
        let camera = json!({ "camera": {}, "follow_camera": { "target": "Target" } });
        let scene = [
            entity("Target", [0.0; 3], json!({})),
            entity("Wall", [0.0, 0.0, 3.0], wall),
            entity("Camera", [0.0; 3], camera),
        ];
        project("").add(&scene).play().run(5).position("Camera").z
    };
    assert!(distance(&["crates"]) < 2.5 && distance(&["Camera"]) > 5.9);
}
