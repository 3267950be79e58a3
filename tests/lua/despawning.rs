//! Despawning is safe in any callback, also for an event's other subscribers.

use serde_json::json;

use super::{play, scripted};
use crate::support::{Sandbox, entity};

#[test]
fn later_handlers_can_use_what_an_event_names_though_it_is_gone() {
    let mut play = play(
        r#"function M:start()
            local cart = world.spawn("Cart", vec3(1, 0, 0))
            local foe, hat = world.spawn("Foe", vec3(0, 2, 0)), world.spawn("Hat")
            foe.parent, hat.parent = cart, foe
            foe:add_tag("boss")
            events.on("fell", function()
                foe:despawn()
                print(pcall(function() return foe.name end) == false)
            end)
            events.on("fell", function(event)
                local it = event.entity
                print(it.name, it.world_position.x, it:has_tag("boss"), it:find("Hat").name, it:is_alive())
                print(world.find("Foe"), #world.with("transform"), #cart:children())
                self.label = ui.add({ text = "Down" }, it)
                it:despawn()
            end)
            events.on("cheered", function(event) print(event.at.name, world.spawn("Newer") ~= event.at) end)
            foe:send("fell")
            events.send("cheered", { at = hat })
            wait()
            print(self.label:is_alive(), (pcall(function() return foe.name end)), world.find("Newer").name)
        end"#,
    );
    assert_eq!(
        play.run(2).printed(),
        ["true", "Foe\t1.0\ttrue\tHat\tfalse", "nil\t3\t0", "Hat\ttrue", "false\tfalse\tNewer"]
    );
}

#[test]
fn a_sensor_s_script_can_tell_who_has_left_it_by_being_despawned() {
    let mut play = play(
        r#"function M:start()
            self.entity:set("collider", { sensor = true })
            world.spawn("Stone"):set("collider")
            world.find("Stone"):set("rigid_body")
        end
        function M:on_trigger_entered(event) event.other:despawn() end
        function M:on_trigger_left(event) print(event.other.name, event.other:is_alive()) end"#,
    );
    assert_eq!(play.run(5).printed(), ["Stone\tfalse"]);
    assert_eq!(play.game.world().ecs.len(), 2);
}

#[test]
fn a_hundred_thousand_children_go_one_by_one_and_the_rest_keep_their_order() {
    let mut play = play(
        r#"function M:start()
            for index = 1, 100000 do
                world.spawn(tostring(index)).parent = self.entity
                if index % 25000 == 0 then wait() end
            end
            for index, child in ipairs(self.entity:children()) do
                if index % 40000 ~= 0 then child:despawn() end
            end
            for _, child in ipairs(self.entity:children()) do print(child.name) end
        end"#,
    );
    assert_eq!(play.run(6).printed(), ["40000", "80000"]);
}

#[test]
fn the_template_s_scripts_outlast_foes_and_give_late_ones_a_bar() {
    let project = Sandbox::from_template("third-person");
    project.script("vanish.lua", "function M:on_died() self.entity:despawn() end");
    let script = r#"local function bars()
            local count = 0
            for _, it in ipairs(world.with("widget")) do
                local widget = it:get("widget")
                count = count + ((widget.kind == "bar" and widget.anchor == "world" and widget.visible) and 1 or 0)
            end
            return count
        end
        function M:start()
            local hero = world.instantiate("assets/prefabs/hero.prefab.json", vec3(-5, 0, -5))
            for round = 1, 3 do
                wait(0.1)
                local foe = world.instantiate("assets/prefabs/foe.prefab.json", vec3(-5, 0, 3))
                if round == 1 then foe:set("script", { path = "vanish.lua" }) end
                combat.lock_on(hero, foe)
                combat.hurt(foe, 10, "trap", hero)
                wait(0.1)
                print(bars())
                combat.hurt(foe, 999, "trap", hero)
                if round == 2 then foe:despawn() end
                wait(0.1)
                if round == 3 then foe:despawn() end
                wait(0.1)
                print(bars(), foe:is_alive())
            end
        end"#;
    let mut play = project.script("a.lua", script).add(&[scripted("A", "a.lua")]).play();
    assert_eq!(play.run(90).printed(), ["1", "0\tfalse", "1", "0\tfalse", "1", "0\tfalse"]);
}

#[test]
fn a_leaf_may_despawn_its_target_or_its_own_entity() {
    for victim in ["ai.target(entity)", "entity"] {
        let project = Sandbox::from_template("third-person");
        project.script("leaves.lua", &format!("function M.banish(entity) local it = {victim} if it then it:despawn() end return true end"));
        let children = json!([
            { "type": "aim" }, { "type": "lua", "script": "leaves.lua", "function": "banish" },
            { "type": "refresh" }, { "type": "act", "action": "attack" }, { "type": "hold", "action": "guard" },
        ]);
        project.data(
            "assets/a.tree.json",
            json!({ "root": { "type": "sequence", "children": children } }),
        );
        let brain = json!({ "transform": { "position": [-5, 0, -5] }, "brain": { "file": "assets/a.tree.json" } });
        let witch = json!({ "id": "witch", "name": "Witch", "prefab": "assets/prefabs/foe.prefab.json", "components": brain });
        let frog = entity("Frog", [-5.0, 0.0, -3.0], json!({ "fighter": {}, "brain": {} }));
        let mut play = project.add(&[witch, frog]).play();
        let gone = if victim == "entity" { "Witch" } else { "Frog" };
        assert_eq!(play.run(60).game.world().find(gone), None);
    }
}
