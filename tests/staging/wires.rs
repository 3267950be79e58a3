use super::*;

fn wire(name: &str, fields: Value) -> Value {
    entity(name, [0.0; 3], json!({ "wire": fields }))
}

fn gate() -> Value {
    entity("Gate", [5.0, 0.0, 0.0], json!({ "opening": { "slide": [0, 3, 0] } }))
}

fn tap(play: &mut Play, key: &str) {
    play.hold(&[key]).run(1).hold(&[]).run(1);
}

#[test]
fn a_lever_works_a_gate_after_a_delay_and_a_save_holds_both() {
    let sandbox = Sandbox::new();
    let lever = entity("Lever", [0.0, 1.0, 1.0], json!({ "interactable": {} }));
    let link = wire(
        "Wire",
        json!({ "source": "Lever", "action": "toggle", "target": "Gate", "delay": 0.5 }),
    );
    let mut play = sandbox.add(&[floor(), player([0.0; 3]), lever, gate(), link]).play_saving();
    tap(play.run(2), "e");
    let mut play = reloaded(play.run(10));
    assert_eq!(play.run(19).position("Gate").y, 0.0);
    assert_close(play.run(30).position("Gate").y, 1.5, 1e-4);
    let mut play = reloaded(&mut play);
    assert_near(play.run(40).position("Gate"), Vec3::new(5.0, 3.0, 0.0), 1e-5);
    tap(&mut play, "e");
    assert_near(play.run(100).position("Gate"), Vec3::X * 5.0, 1e-5);
}

#[test]
fn a_door_swings_about_its_hinge_and_does_not_creep() {
    let door = json!({ "transform": { "scale": [2, 2, 0.1] }, "opening": { "turn": [0, 90, 0], "hinge": [-0.5, 0, 0], "duration": 0.2, "open": true } });
    let mut play = Sandbox::new().add(&[entity("Door", [1.0, 0.0, 0.0], door)]).play();
    assert_near(play.run(13).position("Door"), Vec3::NEG_Z, 1e-5);
    for round in 0..1001 {
        play.set("Door", "opening", json!({ "open": round % 2 == 1 })).run(13);
    }
    assert_near(play.position("Door"), Vec3::X, 2e-3);
}

#[test]
fn a_trigger_spawns_once_and_only_for_the_player() {
    let sandbox = Sandbox::new();
    sandbox
        .data("assets/loot.prefab.json", json!({ "entities": [{ "id": "loot", "name": "Loot" }] }));
    let sensor = json!({ "collider": { "shape": "box", "size": [2, 2, 2], "sensor": true }, "wire": { "when": "entered", "action": "spawn", "prefab": "assets/loot.prefab.json", "target": "Gate", "once": true } });
    let mut play = sandbox
        .add(&[
            floor(),
            entity("Trap", [0.0, 1.2, 0.0], sensor),
            entity("Rat", [0.0; 3], json!({ "character": {} })),
            player([8.0, 0.0, 0.0]),
            gate(),
        ])
        .play();
    let count = |play: &mut Play| play.run(5).game.world().named("Loot").count();
    assert_eq!(count(&mut play), 0);
    for x in [0.9, 8.0, 0.9] {
        assert_eq!(count(play.set("Player", "transform", json!({ "position": [x, 0, 0] }))), 1);
    }
    assert_eq!(play.position("Loot"), Vec3::X * 5.0);
}

#[test]
fn a_death_is_heard_though_a_script_despawns_the_dead_at_once() {
    let sandbox = Sandbox::new();
    sandbox.script("scripts/pot.lua", "function M:on_broken() self.entity:despawn() end");
    let pot = entity(
        "Pot",
        [0.0; 3],
        json!({ "collider": {}, "breakable": {}, "script": { "path": "scripts/pot.lua" } }),
    );
    let mut play = sandbox
        .add(&[
            pot,
            gate(),
            wire("Wire", json!({ "source": "Pot", "when": "died", "target": "Gate" })),
        ])
        .play();
    play.run(1).game.evaluate("combat.strike(world.find('Pot'), { damage = 99 })");
    assert_close(play.run(65).position("Gate").y, 3.0, 1e-4);
}

#[test]
fn scripts_and_wires_hear_each_other_within_a_tick_and_a_ring_ends() {
    let sandbox = Sandbox::new();
    sandbox
        .script("scripts/bell.lua", "function M:on_ring() print('rung') events.send('echo') end");
    let bell = entity("Bell", [0.0; 3], json!({ "script": { "path": "scripts/bell.lua" } }));
    let sends = |name, when| {
        wire(
            name,
            json!({ "when": when, "event": "echo", "action": "send", "message": "ring", "target": "Bell" }),
        )
    };
    let mut play = sandbox.add(&[bell, sends("First", "started"), sends("Again", "event")]).play();
    assert_eq!(play.run(1).printed(), ["rung"; 2]);
    assert_eq!(play.run(10).printed(), [""; 0]);
}

#[test]
fn check_names_a_wire_that_can_do_nothing() {
    let sandbox = Sandbox::new();
    sandbox.add(&[
        floor(),
        entity("Rock", [0.0; 3], json!({})),
        wire("Wire", json!({ "target": "Rock" })),
    ]);
    sandbox
        .command(&["check"])
        .assert_refused(&["entity `Wire`: wire.target: `Rock` needs an `opening`"]);
}

#[test]
fn a_load_inside_a_trigger_does_not_set_it_off_again() {
    let sandbox = Sandbox::new();
    let trigger = json!({ "collider": { "shape": "box", "size": [4, 4, 4], "sensor": true }, "wire": { "when": "entered", "action": "toggle" }, "opening": {} });
    let mut play =
        sandbox.add(&[floor(), player([0.0; 3]), entity("Trap", [0.0; 3], trigger)]).play_saving();
    assert_eq!(field(play.run(5), "Trap", "opening", "open"), true);
    assert_eq!(field(reloaded(&mut play).run(5), "Trap", "opening", "open"), true);
}
