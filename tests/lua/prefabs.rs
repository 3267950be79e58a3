//! Prefabs, and changes of scene.

use serde_json::{Value, json};

use super::{project, scripted};
use crate::support::{Sandbox, assert_contains, assert_near, entity};

fn placing(id: &str, prefab: &str, mut rest: Value) -> Value {
    (rest["id"], rest["name"], rest["prefab"]) = (id.into(), id.into(), prefab.into());
    rest
}

/// A post holds a lamp, whose script refers to its bulb.
fn with_prefabs(body: &str) -> Sandbox {
    let script = json!({ "path": "lamp.lua", "properties": { "bulb": { "entity": "Bulb" } } });
    let bulb = entity(
        "Bulb",
        [0.0, 1.0, 0.0],
        json!({ "parent": "Lamp", "point_light": { "intensity": 3 } }),
    );
    let lamp = r#"M.properties = { bulb = { type = "entity" } }
        function M:start() print(self.bulb.id, self.bulb:get("point_light").intensity) end"#;
    let post = [
        entity("Post", [0.0; 3], json!({})),
        placing("Top", "lamp.prefab.json", json!({ "parent": "Post" })),
    ];
    project(body)
        .script("lamp.lua", lamp)
        .data(
            "lamp.prefab.json",
            json!({ "entities": [entity("Lamp", [0.0; 3], json!({ "script": script })), bulb] }),
        )
        .data("post.prefab.json", json!({ "entities": post }))
        .clone()
}

#[test]
fn nested_prefabs_take_overrides_and_keep_their_references_to_themselves() {
    let bright = json!({ "overrides": { "Top/Bulb": { "point_light": { "intensity": 9 } } } });
    let posts =
        [placing("One", "post.prefab.json", json!({})), placing("Two", "post.prefab.json", bright)];
    let mut play = with_prefabs("").add(&posts).play();
    assert_eq!(play.run(1).printed(), ["One/Top/Bulb\t3.0", "Two/Top/Bulb\t9.0"]);
}

#[test]
fn a_script_spawns_a_prefab() {
    let mut play = with_prefabs(
        "function M:start() print(world.instantiate('post.prefab.json', vec3(4, 0, 0)).name) end",
    )
    .play();
    let printed = play.run(1).printed();
    assert!(printed[0] == "Post" && printed[1].ends_with("/Top/Bulb\t3.0"), "{printed:?}");
    assert_near(play.position("Bulb"), [4.0, 1.0, 0.0], 0.0);
}

#[test]
fn a_prefab_that_contains_itself_is_refused() {
    let (project, ring) = (project(""), placing("Ring", "ring.prefab.json", json!({})));
    project.data("ring.prefab.json", json!({ "entities": [ring] })).add(&[ring]);
    assert_contains(project.try_play().err().unwrap(), "contains itself");
}

#[test]
fn what_comes_and_goes_leaves_nothing_behind() {
    let mut play = with_prefabs(
        r#"function M:update()
            for i = 1, 20 do
                if self[i] then self[i]:despawn() end
                self[i] = world.instantiate("lamp.prefab.json")
                self[i]:on("never", print)
            end
            -- In every tick, so that garbage does not decide how large weak tables have grown.
            collectgarbage()
            if math.floor(world.time() * 60 + 0.5) % 250 == 100 then print("holds", collectgarbage("count")) end
        end"#,
    )
    .play();
    let printed = play.run(351).printed();
    let held: Vec<f64> =
        printed.iter().filter_map(|line| line.strip_prefix("holds\t")?.parse().ok()).collect();
    assert!(held[1] < held[0] + 20.0, "{held:?} KiB");
    assert_eq!(play.game.world().ecs.len(), 42);
}

#[test]
fn game_data_outlasts_a_scene_and_a_broken_scene_leaves_the_old_one_running() {
    let project = project(
        r#"function M:start()
            game.data.coins, game.data.old = 3, self.entity
            game.change_scene("broken.scene.json") wait(0.1) game.change_scene("next.scene.json")
        end"#,
    );
    project.script("next.lua", "function M:start() print(game.scene(), game.data.coins, game.data.old:is_alive(), world.find('B')) end");
    project.data("next.scene.json", json!({ "entities": [scripted("N", "next.lua")] }));
    project.data(
        "broken.scene.json",
        json!({ "entities": [entity("X", [0.0; 3], json!({ "lihgt": {} }))] }),
    );
    let mut play = project.play();
    assert_contains(play.run_with_errors(3).concat(), "broken.scene.json: ");
    assert_eq!(play.position("B").x, 3.0);
    assert_eq!(play.run(10).printed(), ["next.scene.json\t3\tfalse\tnil"]);
}
