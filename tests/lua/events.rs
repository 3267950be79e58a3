//! Subscriptions: their order, and their end.

use serde_json::json;

use super::{play, project, scripted};
use crate::support::{entity, models::floor};

#[test]
fn the_entity_s_own_script_hears_first_and_then_subscribers_by_age() {
    let mut play = play(
        r#"function M:start()
            events.on("ping", function(event) print("anywhere", event.n) end)
            self.entity:on("ping", function(event)
                print("here", event.n)
                if event.n == 1 then events.send("ping", { n = 3 }) end
            end)
            self.entity:send("ping", { n = 1 })
            world.find("B"):send("ping", { n = 2 })
        end
        function M:on_ping(event) print("own", event.n) end"#,
    );
    assert_eq!(
        play.run(1).printed(),
        ["own\t1", "anywhere\t1", "here\t1", "anywhere\t2", "anywhere\t3"]
    );
}

#[test]
fn subscriptions_timers_and_tasks_end_with_their_owner() {
    let listener = r#"function M:start()
        events.on("ping", function() print("heard") self.entity:despawn() end)
        timer.after(0.1, function() print("rang") end)
        wait(0.1) print("woke")
    end"#;
    let project = project("function M:update() events.send('ping') events.send('ping') end");
    project.script("listener.lua", listener).add(&[scripted("Listener", "listener.lua")]);
    assert_eq!(project.play().run(30).printed(), ["heard"]);
}

#[test]
fn one_script_can_hear_another_entity_s_collisions_until_it_cancels() {
    let project = project(
        r#"function M:start()
            local ball, subscription = world.find("Ball"), nil
            subscription = ball:on("collision_began", function(event)
                print(event.entity.name, event.other.name)
                subscription:cancel()
            end)
        end"#,
    );
    let ball = json!({ "collider": { "shape": "sphere", "bounciness": 1 }, "rigid_body": {} });
    let mut play = project.add(&[floor(), entity("Ball", [0.0, 3.0, 0.0], ball)]).play();
    assert_eq!(play.run(180).printed(), ["Ball\tFloor"]);
    assert!(play.events("Ball").len() > 2);
}

#[test]
fn the_nearest_thing_in_sight_is_targeted_and_used() {
    let thing =
        |name, z| entity(name, [0.0, 1.0, z], json!({ "interactable": { "prompt": name } }));
    let wall = entity(
        "Wall",
        [0.0, 1.0, -0.4],
        json!({ "collider": { "shape": "box", "size": [4, 4, 0.1] } }),
    );
    let user = entity("User", [0.0; 3], json!({ "interactor": {} }));
    let mut play = project("")
        .add(&[user, wall, thing("Hidden", -0.7), thing("Near", 1.5), thing("Far", 1.8)])
        .play();
    assert_eq!(
        play.run(2).hold(&["e"]).run(5).events("Near"),
        ["targeted User", "interacted User"]
    );
    let prompt = play.game.prompts().remove(0);
    assert_eq!((prompt.key.as_str(), prompt.text.as_str()), ("E", "Near"));
    play.set("Near", "interactable", json!({ "enabled": false })).hold(&["pad_west"]).run(1);
    assert_eq!(play.events("Far"), ["targeted User", "interacted User"]);
    assert_eq!((play.game.prompts()[0].key.as_str(), play.events("Hidden").len()), ("X", 0));
}
