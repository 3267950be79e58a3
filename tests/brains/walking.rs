//! Walkers among each other, and on links.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{
    block, fighter,
    navigation::{walker, with_navmesh},
    project,
};
use crate::support::{Sandbox, assert_near, entity};

/// Across the whole navmesh along Z = 0, with a gap around X = 0.
fn wall(gap: f32, thickness: f32) -> [Value; 2] {
    [("West", -1.0), ("East", 1.0)].map(|(name, side)| {
        block(name, [side * (gap / 2.0 + 7.0), 2.0, 0.0], [14.0, 4.0, thickness])
    })
}

/// With its floor far below.
fn aloft(others: &[Value]) -> Sandbox {
    let project = project();
    let floor = block("Floor", [0.0, -50.0, 0.0], [60.0, 1.0, 60.0]);
    project
        .data("assets/scenes/main.scene.json", json!({}))
        .add(&[floor, entity("Ground", [0.0; 3], json!({ "navmesh": {} }))])
        .add(others);
    project
}

#[test]
fn those_who_meet_in_a_doorway_or_a_passage_all_get_through() {
    for (gap, thickness, pairs) in
        [(0.9, 0.3, 1), (1.2, 0.3, 1), (1.0, 5.0, 1), (1.2, 0.3, 5), (1.0, 3.0, 3), (1.7, 0.3, 4)]
    {
        let project = with_navmesh(&wall(gap, thickness));
        let trips = Vec::from_iter((0..2 * pairs).map(|index: u8| {
            let (x, side) = (
                2.0 * f32::from(index / 2) - f32::from(pairs - 1),
                if index.is_multiple_of(2) { 1.0 } else { -1.0 },
            );
            (format!("W{index}"), [x, 5.0 * side], [x, 0.0, -10.0 * side])
        }));
        trips.iter().for_each(|(name, from, to)| walker(&project, name, *from, *to));
        let mut play = project.play();
        let late = (0..40).map(|_| {
            play.run(60);
            Vec::from_iter(
                trips
                    .iter()
                    .map(|it| (play.position(&it.0), it.2))
                    .filter(|it| it.0.distance(it.1.into()) > 1.0),
            )
        });
        let late = late.take_while(|late| !late.is_empty()).nth(39);
        assert_eq!(late, None, "{pairs} pairs at a gap of {gap} by {thickness}");
    }
}

#[test]
fn walkers_keep_to_a_bridge_whoever_is_in_the_way() {
    for (width, is_met) in [1.0, 1.5, 2.0, 3.0].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let project = aloft(&[
            block("Bridge", [0.0, -0.5, 0.0], [width, 1.0, 10.0]),
            block("North", [0.0, -0.5, 8.0], [8.0, 1.0, 6.0]),
            block("South", [0.0, -0.5, -8.0], [8.0, 1.0, 6.0]),
        ]);
        walker(&project, "A", [0.0, 7.0], [2.0, 0.0, -9.0]);
        if is_met {
            walker(&project, "B", [0.0, -7.0], [2.0, 0.0, 9.0]);
        } else {
            project.add(&[entity("B", [0.0; 3], json!({ "character": {} }))]);
        }
        let mut play = project.play();
        for _ in 0..1200 {
            for place in
                ["A", "B"].map(|name| play.run(name.starts_with('A').into()).position(name))
            {
                assert!(
                    place.y > -0.01 && (place.z.abs() > 4.9 || place.x.abs() < width / 2.0 - 0.05),
                    "{place} on {width} m"
                );
            }
        }
        if is_met || width == 3.0 {
            assert_near(play.position("A"), [2.0, 0.0, -9.0], 0.6);
        }
    }
}

#[test]
fn a_walker_jumps_up_jumps_across_and_drops() {
    for yaw in [0.0, 0.5] {
        let turn = Quat::from_rotation_y(yaw);
        let blocks = [
            ("Start", -6.0, 0.0, 6.0),
            ("Step", -2.0, 0.9, 2.0),
            ("Far", 2.0, 1.2, 2.4),
            ("Low", 6.2, -1.5, 6.0),
        ];
        let project = aloft(&blocks.map(|(name, z, top, length)| {
            let mut block =
                block(name, (turn * Vec3::new(0.0, top - 2.0, z)).into(), [3.0, 4.0, length]);
            block["components"]["transform"]["rotation"] = json!(turn);
            block
        }));
        let (from, to) = (turn * Vec3::Z * -7.0, turn * Vec3::new(0.0, -1.5, 8.0));
        walker(&project, "A", [from.x, from.z], to.into());
        let mut play = project.play();
        assert_near(play.run(600).position("A"), to, 0.5);
        let mut links = play.events("A");
        links.retain(|it| it.starts_with("link_entered"));
        assert_eq!(links, ["link_entered jump", "link_entered jump", "link_entered drop"]);
    }
}

#[test]
fn a_walker_climbs_a_ladder_both_ways_unless_it_may_not() {
    let link =
        json!({ "nav_link": { "kind": "ladder", "start": [0, 0, -0.5], "end": [0, 4, 0.5] } });
    let project = with_navmesh(&[
        block("Tower", [0.0, 2.0, 2.0], [4.0; 3]),
        entity("Ladder", [0.0; 3], link),
    ]);
    walker(&project, "A", [3.0, -4.0], [0.0, 4.0, 3.0]);
    let mut play = project.play();
    assert_near(play.run(420).position("A"), [0.0, 4.0, 3.0], 0.5);
    assert_eq!(play.events("Ladder"), ["link_entered ladder", "link_left ladder"]);
    play.sandbox.script(
        "down.lua",
        "function M:start() ai.set(world.find('A'), 'goal', vec3(3, 0, -4)) end",
    );
    play.set("Ladder", "script", json!({ "path": "down.lua" }));
    assert_near(play.run(420).position("A"), [3.0, 0.0, -4.0], 0.5);

    play.sandbox
        .script("up.lua", "function M:start() ai.set(world.find('A'), 'goal', vec3(0, 4, 3)) end");
    play.set("A", "brain", json!({ "climbs": false })).set(
        "Ladder",
        "script",
        json!({ "path": "up.lua" }),
    );
    assert_near(play.run(420).position("A"), [0.0, 0.0, 4.5], 0.4);
}

#[test]
fn a_door_s_script_opens_for_a_walker_and_the_game_stays_exact() {
    let mut door = block("Door", [0.0, 1.0, 0.0], [1.4, 2.0, 0.1]);
    door["components"]["rigid_body"] = json!({ "kind": "kinematic" });
    let link = json!({ "nav_link": { "kind": "door" }, "script": { "path": "door.lua" } });
    let project =
        with_navmesh(&[&wall(1.4, 0.3)[..], &[door, entity("Way", [0.0; 3], link)]].concat());
    project.script(
        "door.lua",
        "local function way(options) return ai.path(vec3(0, 0, -3), vec3(0, 0, 3), options) end
        function M:start() print(way({ links = {} }), select(2, way({}))[2], #way({ links = {}, nearest = true })) end
        function M:on_link_entered(event) print(event.walker.name) tween.to(world.find('Door'), { position = vec3(1.5, 1, 0) }, 0.5) end
        function M:on_link_left() wait(0.5) print(#way({ links = {} })) end",
    );
    walker(&project, "A", [2.0, -4.0], [0.0, 0.0, 5.0]);
    let hash = |flags: &[&str]| {
        project.command(&[&["run", "--json", "--ticks", "400"], flags].concat()).json()["state_hash"].clone()
    };
    assert_eq!(hash(&["--headless"]), hash(&["--check-rollback", "5"]));
    let mut play = project.play();
    assert_near(play.run(400).position("A"), [0.0, 0.0, 5.0], 0.5);
    assert_eq!(play.printed(), ["nil\tdoor\t1", "A", "1"]);
}

#[test]
fn two_who_meet_in_a_door_s_link_take_turns() {
    let link = json!({ "nav_link": { "kind": "door" }, "script": { "path": "door.lua" } });
    let others = [block("Door", [0.0, 1.0, 0.0], [1.2, 2.0, 0.1]), entity("Way", [0.0; 3], link)];
    let project = with_navmesh(&[wall(1.2, 0.3), others].concat());
    project.script(
        "door.lua",
        "function M:on_link_entered() world.find('Door').position = vec3(0, 3.2, 0) end",
    );
    walker(&project, "A", [0.0, -4.0], [0.0, 0.0, 6.0]);
    walker(&project, "B", [0.0, 4.0], [0.0, 0.0, -6.0]);
    let mut play = project.play();
    assert_near(play.run(480).position("A"), [0.0, 0.0, 6.0], 0.5);
    assert_near(play.position("B"), [0.0, 0.0, -6.0], 0.5);
}

#[test]
fn a_large_walker_goes_round_and_a_small_one_through() {
    let project = with_navmesh(&[
        block("West", [-3.3, 2.0, 0.0], [6.0, 4.0, 0.3]),
        block("East", [3.3, 2.0, 0.0], [6.0, 4.0, 0.3]),
    ]);
    walker(&project, "Small", [-1.0, -3.0], [-1.0, 0.0, 3.0]);
    walker(&project, "Large", [2.0, -4.0], [2.0, 0.0, 4.0]);
    let mut play = project.play();
    play.set("Small", "character", json!({ "radius": 0.25 })).set(
        "Large",
        "character",
        json!({ "radius": 0.9, "height": 3 }),
    );
    assert_near(play.run(220).position("Small"), [-1.0, 0.0, 3.0], 0.5);
    assert_near(play.run(300).position("Large"), [2.0, 0.0, 4.0], 0.5);
}

#[test]
fn a_foe_gets_at_one_who_stands_on_a_crate_and_waits_below_one_on_a_wall() {
    for (size, height, is_hurt) in [(1.2, 0.8, true), (6.0, 0.9, true), (1.5, 1.6, false)] {
        let project =
            with_navmesh(&[block("Crate", [0.0, height / 2.0, 0.0], [size, height, size])]);
        let mut hero = fighter("Hero", [0.0; 2], json!({ "fighter": { "team": "a" } }));
        hero["components"]["transform"]["position"] = json!([0, height, 0]);
        project.add(&[hero, fighter("Foe", [0.0, -9.0], json!({ "brain": {} }))]);
        let mut play = project.play();
        let gaps = (0..42).map(|_| play.run(10).position("Foe") - play.position("Hero"));
        let apart = gaps.map(|gap| gap.with_y(0.0).length()).fold(f32::MAX, f32::min);
        assert!(apart < 1.5, "{apart} m from {height} m up");
        assert!(
            !is_hurt || play.events("Hero").iter().any(|it| it.starts_with("hurt")),
            "{height} m up"
        );
    }
}

#[test]
fn the_manual_s_door_opens() {
    let page =
        std::fs::read_to_string(crate::support::repository().join("docs/navigation.md")).unwrap();
    let script = page.split("```").find_map(|block| block.strip_prefix("lua")).unwrap();
    let link = json!({ "nav_link": { "kind": "door" }, "script": { "path": "door.lua", "properties": { "leaf": { "entity": "Door" } } } });
    let others = [block("Door", [0.0, 1.0, 0.0], [1.4, 2.0, 0.1]), entity("Way", [0.0; 3], link)];
    let project = with_navmesh(&[wall(1.4, 0.3), others].concat());
    walker(project.write("door.lua", script), "A", [2.0, -4.0], [0.0, 0.0, 5.0]);
    assert_near(project.play().run(400).position("A"), [0.0, 0.0, 5.0], 0.5);
}
