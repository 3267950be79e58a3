//! Bodies, sensors, contacts and the character controller.

use std::{cell::RefCell, rc::Rc};

use glam::Quat;
use riposte_physics::Contact;
use serde_json::{Value, json};

use crate::support::{
    Play, Sandbox, assert_close, assert_near, entity,
    models::{self, block, floor},
};

fn crate_at(position: [f32; 3], mass: f32) -> Value {
    entity(
        "Crate",
        position,
        json!({ "shape": {}, "collider": {}, "rigid_body": { "mass": mass } }),
    )
}

/// A character at the origin who walks along +X at 2 m/s while `d` is held.
fn walk_among(entities: &[Value]) -> Play {
    let body = r#"function M:update() if input.key_down("d") then physics.walk(self.entity, vec3(2, 0, 0)) end end"#;
    let walker =
        entity("Walker", [0.0; 3], json!({ "character": {}, "script": { "path": "walk.lua" } }));
    let mut play =
        Sandbox::new().script("walk.lua", body).add(&[walker, floor()]).add(entities).play();
    play.hold(&["d"]);
    play
}

#[test]
fn a_body_falls_by_gravity_lands_and_tells_both_sides() {
    let mut play = Sandbox::new().add(&[floor(), crate_at([0.0, 3.0, 0.0], 5.0)]).play();
    let heard = Rc::new(RefCell::new(Vec::new()));
    let record = heard.clone();
    play.game.subscribe(move |world, entity, contact: &Contact| {
        record.borrow_mut().push((world.name(entity).unwrap(), contact.began))
    });
    assert_close(play.run(30).position("Crate").y, 3.0 - 9.81 * 0.25 / 2.0, 0.03);
    assert_near(play.run(120).position("Crate"), [0.0, 0.5, 0.0], 0.02);
    assert_eq!(play.events("Crate"), ["collision_began Floor"]);
    assert_eq!(*heard.borrow(), [("Floor".into(), true), ("Crate".into(), true)]);
}

#[test]
fn a_kinematic_body_follows_its_transform_and_pushes() {
    let body =
        "function M:update(dt) self.entity.position = self.entity.position + vec3(dt, 0, 0) end";
    let ram = entity(
        "Ram",
        [-1.5, 0.6, 0.0],
        json!({ "collider": {}, "rigid_body": { "kind": "kinematic" }, "script": { "path": "s.lua" } }),
    );
    let mut play = Sandbox::new()
        .script("s.lua", body)
        .add(&[floor(), ram, crate_at([0.0, 0.5, 0.0], 5.0)])
        .play();
    assert_near(play.run(180).position("Ram"), [1.5, 0.6, 0.0], 1e-3);
    assert_close(play.position("Crate").x, 2.5, 0.05);
}

#[test]
fn colliders_fit_their_model_and_follow_scale() {
    let mut tent = models::square(json!({}));
    let ridge = tent.floats(3, &[-1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0]);
    models::primitive(&mut tent)["attributes"]["POSITION"] = ridge.into();
    let probe = "function M:start() local hit = physics.raycast(vec3(0, 9, 0), vec3(0, -1, 0), 20) print(hit.entity.name, ('%.2f'):format(hit.point.y)) end";
    for (shape, height) in [
        ("bounds", "3.00"),
        ("mesh", "1.50"),
        ("box", "1.50"),
        ("sphere", "1.50"),
        ("capsule", "3.00"),
    ] {
        let components = json!({ "transform": { "scale": [1, 3, 1] }, "model": { "path": "m.glb" }, "collider": { "shape": shape }, "script": { "path": "s.lua" } });
        let mut play = Sandbox::new()
            .model("m.glb", &tent)
            .script("s.lua", probe)
            .add(&[entity("Ramp", [0.0; 3], components)])
            .play();
        assert_eq!(play.run(1).printed(), [format!("Ramp\t{height}")], "{shape}");
    }
}

#[test]
fn colliders_below_a_body_are_part_of_it() {
    let table = entity("Table", [0.0, 3.0, 0.0], json!({ "rigid_body": {} }));
    let leg = |name, x| entity(name, [x, -1.0, 0.0], json!({ "parent": "Table", "collider": {} }));
    let mut play =
        Sandbox::new().add(&[floor(), table, leg("Left", -1.0), leg("Right", 1.0)]).play();
    assert_near(play.run(150).position("Table"), [0.0, 1.5, 0.0], 0.03);
    assert_eq!(play.events("Floor"), ["collision_began Table"]);
}

#[test]
fn a_character_stays_on_level_ground_at_its_pace() {
    let mut play = walk_among(&[]);
    for tick in 1..=300 {
        assert_near(play.run(1).position("Walker"), [tick as f32 / 30.0, 0.0, 0.0], 0.01);
    }
    assert_near(play.hold(&[]).run(600).position("Walker"), [10.0, 0.0, 0.0], 0.01);
    assert_eq!(play.events("Walker"), ["collision_began Floor"]);
}

#[test]
fn a_wall_stops_a_character_and_sends_one_contact() {
    let mut play = walk_among(&[block("Wall", [3.0, 1.0, 0.0], [1.0, 2.0, 9.0])]);
    assert_near(play.run(300).position("Walker"), [2.1, 0.0, 0.0], 0.01);
    assert_eq!(play.events("Wall"), ["collision_began Walker"]);
    let wall = play.entity("Wall");
    play.game.world_mut().despawn(wall);
    assert_eq!(play.run(30).events("Walker").last().unwrap(), "collision_ended gone");
    assert_close(play.position("Walker").x, 3.1, 0.05);
}

#[test]
fn a_character_climbs_steps_and_slopes_within_its_limits() {
    for (height, climbs) in [(0.15, true), (0.3, true), (0.6, false)] {
        let mut play = walk_among(&[block("Step", [7.0, height / 2.0, 0.0], [10.0, height, 9.0])]);
        assert_close(play.run(150).position("Walker").y, if climbs { height } else { 0.0 }, 0.02);
    }
    for (degrees, climbs) in [(30.0_f32, true), (65.0, false)] {
        let mut ramp = block("Ramp", [2.0, 0.0, 0.0], [30.0, 0.1, 9.0]);
        ramp["components"]["transform"]["rotation"] =
            json!(Quat::from_rotation_z(degrees.to_radians()));
        let height = walk_among(&[ramp]).run(240).position("Walker").y;
        assert!(
            if climbs { height > 2.0 } else { height < 0.1 },
            "{height} m up {degrees} degrees"
        );
    }
}

#[test]
fn a_character_slides_along_a_slanted_wall_and_rests_in_a_corner() {
    let mut slanted = block("Slanted", [3.0, 1.0, 0.0], [20.0, 2.0, 0.2]);
    slanted["components"]["transform"]["rotation"] = json!(Quat::from_rotation_y(-0.6));
    let mut play = walk_among(&[slanted, block("End", [8.0, 1.0, 0.0], [1.0, 2.0, 20.0])]);
    let corner = play.run(400).position("Walker");
    assert_near(corner, [7.1, 0.0, (7.1 - 3.0) * 0.6_f32.tan() + 0.5 / 0.6_f32.cos()], 0.03);
    (0..30).for_each(|_| assert_near(play.run(1).position("Walker"), corner, 2e-3));
}

#[test]
fn a_character_keeps_to_the_ground_over_a_mesh_and_down_its_far_side() {
    let mut hill = models::square(json!({}));
    let ridge = [[1.0, 0.0], [4.0, 1.5], [7.0, 0.0]].map(|[x, y]| [x, y, -5.0, x, y, 5.0]);
    let (positions, indices) = (
        hill.floats(3, ridge.as_flattened()),
        hill.shorts(1, &[0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4]),
    );
    *models::primitive(&mut hill) =
        json!({ "attributes": { "POSITION": positions }, "indices": indices });
    let mut play = walk_among(&[entity("Hill", [0.0; 3], json!({}))]);
    play.sandbox.model("hill.glb", &hill);
    play.set("Hill", "model", json!({ "path": "hill.glb" })).set(
        "Hill",
        "collider",
        json!({ "shape": "mesh" }),
    );
    for tick in 1..=270 {
        let x = tick as f32 / 30.0;
        assert_near(
            play.run(1).position("Walker"),
            [x, (1.5 - (x - 4.0).abs() / 2.0).max(0.0), 0.0],
            0.07,
        );
    }
}

#[test]
fn a_character_rides_a_moving_platform() {
    let mut play = walk_among(&[entity(
        "Lift",
        [0.0, -0.49, 0.0],
        json!({ "collider": {}, "rigid_body": { "kind": "kinematic" } }),
    )]);
    play.sandbox.script("lift.lua", "function M:update(dt) self.entity.position = self.entity.position + vec3(0, 2 * dt, dt) end");
    play.input = Default::default();
    play.run(5).set("Lift", "script", json!({ "path": "lift.lua" }));
    assert_near(play.run(120).position("Walker"), [0.0, 4.01, 2.0], 0.01);
}

#[test]
fn a_character_slides_a_light_crate_but_not_a_heavy_one() {
    let mut light = walk_among(&[crate_at([2.0, 0.5, 0.0], 20.0)]);
    let place = light.run(180).position("Crate");
    assert!(place.x > 6.0 && place.z.abs() < 0.3 && (place.y - 0.5).abs() < 0.02, "{place}");
    assert_close(place.x - light.position("Walker").x, 0.9, 0.1);
    assert_close(
        walk_among(&[crate_at([2.0, 0.5, 0.0], 2000.0)]).run(180).position("Crate").x,
        2.0,
        0.02,
    );
}

#[test]
fn a_sensor_blocks_nothing_and_reports_entering_and_leaving() {
    let mut play =
        walk_among(&[entity("Gate", [2.0, 0.4, 0.0], json!({ "collider": { "sensor": true } }))]);
    assert_eq!(play.run(60).events("Gate"), ["trigger_entered Walker"]);
    assert_eq!(play.run(60).events("Gate"), ["trigger_left Walker"]);
    assert_close(play.position("Walker").x, 4.0, 0.01);
}

#[test]
fn a_body_made_in_a_script_can_be_kicked_at_once() {
    let body = r#"function M:start()
        local ball = world.spawn("Ball", vec3(0, 5, 0))
        ball:set("collider", { shape = "sphere" })
        ball:set("rigid_body", { mass = 4, gravity_scale = 0, damping = 0 })
        physics.apply_impulse(ball, vec3(8, 0, 0))
        print(("%.2f"):format(physics.velocity(ball).x))
    end"#;
    let mut play = Sandbox::new()
        .script("s.lua", body)
        .add(&[entity("E", [0.0; 3], json!({ "script": { "path": "s.lua" } }))])
        .play();
    assert_near(play.run(60).position("Ball"), [2.0, 5.0, 0.0], 1e-3);
    assert_eq!(play.printed(), ["2.00"]);
}

#[test]
fn extreme_transforms_do_not_bring_the_game_down() {
    for scale in [[0.0; 3], [1.0, 0.0, 1.0], [-1.0, 1.0, 1.0], [1e7; 3], [1e-7; 3]] {
        for shape in ["bounds", "convex", "mesh", "box", "sphere", "capsule"] {
            let parts = |parent: Option<&str>, kind| json!({ "parent": parent, "transform": { "scale": scale }, "shape": {}, "collider": { "shape": shape }, "rigid_body": { "kind": kind } });
            let things = [
                entity("A", [1.0, 1.0, 0.0], parts(None, "static")),
                entity("B", [1.0; 3], parts(Some("A"), "dynamic")),
            ];
            assert!(
                walk_among(&things).run(20).position("Walker").is_finite(),
                "{shape} at {scale:?}"
            );
        }
    }
}
