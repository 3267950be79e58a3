use glam::Vec3;
use serde_json::{Value, json};

use super::{TREE, block, fighter, node, project};
use crate::support::{Sandbox, assert_contains, assert_near, entity};

pub(super) fn with_navmesh(others: &[Value]) -> Sandbox {
    let project = project();
    project
        .add(&[entity("Ground", [0.0; 3], json!({ "navmesh": { "size": [24, 10, 24] } }))])
        .add(others);
    project
}

pub(super) fn walker(project: &Sandbox, name: &str, from: [f32; 2], to: [f32; 3]) {
    let (file, going) = (format!("{name}{TREE}"), json!({ "type": "go_to", "key": "goal" }));
    project.data(
        &file,
        json!({ "blackboard": { "goal": to }, "root": node("selector", json!({}), &[going]) }),
    );
    project.add(&[fighter(name, from, json!({ "brain": { "file": file } }))]);
}

#[test]
fn a_walker_leaves_a_dead_end_by_the_shortest_way() {
    let project = with_navmesh(&[
        block("Back", [0.0, 1.0, 2.0], [6.0, 2.0, 0.4]),
        block("Left", [-3.0, 1.0, 0.0], [0.4, 2.0, 4.0]),
        block("Right", [3.0, 1.0, -2.0], [0.4, 2.0, 8.0]),
    ]);
    walker(&project, "A", [0.0, 0.0], [0.0, 0.0, 6.0]);
    let mut play = project.play();
    let path = play.game.ai().paths().unwrap().find(Vec3::ZERO, Vec3::Z * 6.0).unwrap();
    let length: f32 =
        path.iter().zip([Vec3::ZERO].iter().chain(&path)).map(|(a, b)| a.distance(*b)).sum();
    // Round the left wall: 3.4 + 0.4 + 4 + 5.1 m with no radius.
    assert!(path[0].x < 0.0 && (12.9..15.5).contains(&length), "{length} m by {path:?}");
    assert_near(play.run(480).position("A"), [0.0, 0.0, 6.0], 0.5);
}

#[test]
fn a_walker_takes_the_stairs_to_the_floor_above_it() {
    let step = |it: u8| {
        block(
            &format!("Step {it}"),
            [3.0 + 0.5 * f32::from(it), 0.0, 0.0],
            [0.5, 0.5 * f32::from(10 - it), 3.0],
        )
    };
    let project = with_navmesh(&Vec::from_iter((0..10).map(step).chain([block(
        "Loft",
        [0.0, 2.4, 0.0],
        [5.5, 0.2, 5.0],
    )])));
    walker(&project, "A", [0.0, 0.0], [0.0, 2.5, 0.0]);
    assert_near(project.play().run(700).position("A"), [0.0, 2.5, 0.0], 0.5);
}

#[test]
fn two_who_meet_head_on_pass_without_touching() {
    let project = with_navmesh(&[]);
    walker(&project, "A", [0.0, -5.0], [0.0, 0.0, 5.0]);
    walker(&project, "B", [0.0, 5.0], [0.0, 0.0, -5.0]);
    let mut play = project.play();
    let nearest = (0..330)
        .map(|_| play.run(1).position("A").distance(play.position("B")))
        .fold(f32::MAX, f32::min);
    assert!(nearest > 0.85, "{nearest}");
    assert_near(play.position("A"), [0.0, 0.0, 5.0], 0.5);
}

#[test]
fn scripts_find_paths_and_bake_again_when_a_wall_has_gone() {
    let project = with_navmesh(&[
        block("Wall", [0.0, 1.0, 0.0], [30.0, 2.0, 0.4]),
        crate::lua::scripted("S", "s.lua"),
    ]);
    let script = "local function way() return ai.path(vec3(0, 0, -3), vec3(0, 0, 3)) end
        function M:start() print(way()) world.find('Wall'):despawn() ai.bake() print(#way()) end";
    assert_eq!(project.script("s.lua", script).play().run(1).printed(), ["nil", "1"]);
}

#[test]
fn a_navmesh_with_no_ground_or_too_much_is_refused() {
    for (height, size, cause) in [(50.0, 10, "finds no ground"), (0.0, 5000, "a square of 2147 m")]
    {
        let project = project();
        project.add(&[block("Plain", [0.0, -2.0, 0.0], [5000.0, 1.0, 5000.0])]);
        project.add(&[entity(
            "Ground",
            [0.0, height, 0.0],
            json!({ "navmesh": { "size": [size, 10, size] } }),
        )]);
        assert_contains(project.try_play().err().unwrap(), cause);
    }
}

#[test]
fn paths_through_random_rubble_start_and_end_where_they_were_asked_to() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
    let mut within = |most: f32| (2.0 * random.f32() - 1.0) * most;
    for _ in 0..std::env::var("RIPOSTE_FUZZ_ROUNDS").map_or(12, |it| it.parse().unwrap()) {
        let rubble = Vec::from_iter((0..30).map(|it| {
            let mut rock = block(
                &format!("Rock {it}"),
                [within(11.0), 1.0 + within(2.0), within(11.0)],
                [2.2 + within(2.0), 1.0 + within(0.9), 2.2 + within(2.0)],
            );
            rock["components"]["transform"]["rotation"] =
                json!(glam::Quat::from_euler(glam::EulerRot::YXZ, within(3.0), within(0.6), 0.0));
            rock
        }));
        let paths = with_navmesh(&rubble).play().game.ai().paths().unwrap().clone();
        for _ in 0..100 {
            let [from, to] =
                [(); 2].map(|()| Vec3::new(within(12.0), 1.0 + within(1.0), within(12.0)));
            let Some(path) = paths.find(from, to) else { continue };
            assert!(
                (path[path.len() - 1] - to).with_y(0.0).length() < 1.2
                    && path.iter().all(|it| it.is_finite())
            );
            found += 1;
        }
    }
    assert!(found > 500, "{found}");
}
