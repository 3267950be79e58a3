//! Systems follow only what has changed, and assets come and go one by one.

use std::sync::Arc;

use glam::Vec3;
use riposte_assets::Visual;
use riposte_world::{ChangeCursor, Transform, World};
use serde_json::json;

use crate::{
    lua::scripted,
    support::{Sandbox, entity, models},
};

/// Does a few things at random to some of its entities in every tick.
const MEDDLER: &str = r#"local all = {}
local deeds = {
  function(it) it.position = vec3(math.random() * 6, math.random() * 3, math.random() * 6) end,
  function(it) it.scale = vec3(1, 1, 1) * (0.5 + math.random()) end,
  function(it) it:set("collider", { sensor = math.random(4) == 1 }) end,
  function(it) it:remove("collider") end,
  function(it) it:set("rigid_body", { kind = ({ "dynamic", "kinematic", "static" })[math.random(3)] }) end,
  function(it) it:remove("rigid_body") end,
  function(it) it:set("character", {}) end,
  function(it) it:remove("character") end,
  function(it) it:set("model", { path = "m.glb" }) it:set("animator", {}) end,
  function(it) it:remove("animator") it:remove("model") it:set("shape", {}) end,
  function(it) it:set("script", { path = "counter.lua", enabled = math.random(2) == 1 }) end,
  function(it) it:remove("script") end,
  function(it) pcall(function() it.parent = all[math.random(#all * 2)] end) end,
  function(it) it:despawn() end,
}
function M:update()
  for _ = 1, 4 do
    local place = math.random(math.min(#all + 1, 25))
    if not (all[place] and all[place]:is_alive()) then all[place] = world.spawn("Thing") end
    deeds[math.random(#deeds)](all[place])
  end
end"#;

#[test]
fn a_game_is_the_same_with_every_cache_cold() {
    let project = Sandbox::from_template("third-person");
    project.write("m.glb", models::ADVENTURER).script("meddler.lua", MEDDLER);
    project.script("counter.lua", "function M:update() self.n = math.random() end");
    project.add(&[scripted("Meddler", "meddler.lua")]);
    let (mut warm, mut cold) = (project.play(), project.play());
    for tick in 0..1500 {
        // A copy has no change marks, so each system looks at everything again.
        cold.game.restore(&cold.game.snapshot()).unwrap();
        let [warm, cold] = [&mut warm, &mut cold].map(|play| play.run(1).game.state_hashes());
        assert_eq!(warm.differences(&cold), [""; 0], "at tick {tick}");
    }
}

#[test]
fn a_reader_that_falls_far_behind_is_told_to_look_at_everything() {
    let (mut world, mut cursor) = (World::default(), ChangeCursor::default());
    let [first, second] = ["A", "B"].map(|name| world.spawn(name, Transform::default()));
    world.ecs.changed::<&Transform>(&mut cursor);
    world.despawn(first);
    world.insert(second, Transform::default());
    assert_eq!(world.ecs.changed::<&Transform>(&mut cursor), Some(vec![second, first]));
    assert_eq!(world.ecs.changed::<&Transform>(&mut cursor), Some(vec![]));
    for _ in 0..10_000 {
        world.insert(second, Transform::default());
    }
    assert_eq!(world.ecs.changed::<&Transform>(&mut cursor), None);
}

#[test]
fn a_rust_system_moves_colliders_and_reaches_physics_and_combat() {
    let project = Sandbox::new();
    let mut play = project.play_scene(
        "main",
        &[
            entity("Shelf", [50.0, 0.0, 0.0], json!({ "collider": {} })),
            entity("Ball", [0.0, 2.0, 0.0], json!({ "collider": {}, "rigid_body": {} })),
            entity("Dummy", [9.0, 0.0, 0.0], json!({ "fighter": {} })),
        ],
    );
    let [ball, dummy] = ["Ball", "Dummy"].map(|name| play.entity(name));
    play.run(2).game.add_system(|world| {
        for transform in world.ecs.query_mut::<&mut Transform>() {
            transform.position.x %= 50.0;
        }
    });
    assert!(play.run(90).position("Ball").y > 0.9);

    play.game.add_simulation_system(move |sim| {
        sim.physics.set_velocity(ball, Vec3::Y * 6.0).unwrap();
        sim.with_gate(dummy, |gate| gate.hurt(1.0, "cold", None)).unwrap().unwrap();
    });
    assert!(play.run(30).position("Ball").y > 3.5);
    assert_eq!(play.game.fighter(dummy).unwrap().health, 70.0);
}

#[test]
fn events_of_many_entities_come_by_age_whatever_components_they_have() {
    let project = Sandbox::new();
    let listener = r#"events.on("clip_finished", function(event) print(event.entity.name) end)"#;
    project.write("m.glb", models::ADVENTURER).script("listener.lua", listener);
    let clip = project.assets().model("m.glb").unwrap().clips[0].name.clone();
    let dancer = |(name, extra): (&str, &str)| {
        let animator = json!({ "clip": clip, "looping": false });
        entity(
            name,
            [0.0; 3],
            json!({ "model": { "path": "m.glb" }, "animator": animator, extra: {} }),
        )
    };
    let dancers = [("A", "sun"), ("B", "camera"), ("C", "sun"), ("D", "widget"), ("E", "camera")];
    project.add(&dancers.map(dancer)).add(&[scripted("Listener", "listener.lua")]);
    assert_eq!(project.play().run(400).printed(), ["A", "B", "C", "D", "E"]);
}

#[test]
fn an_edit_changes_one_file_s_version() {
    let project = Sandbox::new();
    project.script("a.lua", "").script("b.lua", "");
    let play = project.add(&[scripted("A", "a.lua"), scripted("B", "b.lua")]).play();
    project.script("b.lua", "-- edited");
    play.assets.reload_changed();
    assert_eq!(["a.lua", "b.lua"].map(|path| play.assets.version(path)), [0, 1]);
}

#[test]
fn a_model_is_freed_once_its_scene_has_been_left() {
    let project = Sandbox::new();
    project.write("m.glb", models::ADVENTURER).data("other.scene.json", json!({ "entities": [] }));
    let clip = project.assets().model("m.glb").unwrap().clips[0].name.clone();
    let hero = json!({ "model": { "path": "m.glb" }, "animator": { "clip": clip } });
    let mut play = project.add(&[entity("Hero", [0.0; 3], hero)]).play();
    let hero = play.run(2).entity("Hero");
    let model = Arc::downgrade(play.game.world().ecs.get::<&Visual>(hero).unwrap().model());

    play.game.change_scene("assets/scenes/main.scene.json").unwrap();
    assert!(model.upgrade().is_some());
    play.game.change_scene("other.scene.json").unwrap();
    assert!(model.upgrade().is_none());
    play.game.change_scene("assets/scenes/main.scene.json").unwrap();
    let hero = play.run(2).entity("Hero");
    assert!(play.game.world().ecs.satisfies::<&Visual>(hero));
}

#[test]
fn reading_a_transform_in_lua_changes_nothing() {
    let project = Sandbox::new();
    let reader = "function M:update() self.seen = { self.entity.position, self.entity.rotation, self.entity.scale } end";
    project.script("reader.lua", reader).add(&[scripted("Reader", "reader.lua")]);
    let (mut play, mut cursor) = (project.play(), ChangeCursor::default());
    play.run(2).game.world().ecs.changed::<&Transform>(&mut cursor);
    assert_eq!(play.run(1).game.world().ecs.changed::<&Transform>(&mut cursor), Some(vec![]));
}
