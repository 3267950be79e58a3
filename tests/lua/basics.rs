//! Lua: callbacks, the API, and what happens when a script goes wrong.

use super::{play, scripted};
use crate::support::{Sandbox, assert_contains, assert_near};

#[test]
fn all_start_before_any_updates_and_each_keeps_its_own_state() {
    let body = r#"function M:start() self.count = 0 print("start " .. self.entity.name) end
        function M:update(dt) self.count = self.count + 1 print(self.entity.name, self.count, dt == 1 / 60, world.time() * 60) end"#;
    let mut play = Sandbox::new()
        .script("s.lua", body)
        .add(&[scripted("Z", "s.lua"), scripted("A", "s.lua")])
        .play();
    assert_eq!(
        play.run(2).printed(),
        [
            "start Z",
            "start A",
            "Z\t1\ttrue\t0.0",
            "A\t1\ttrue\t0.0",
            "Z\t2\ttrue\t1.0",
            "A\t2\ttrue\t1.0"
        ]
    );
}

#[test]
fn scripts_see_presses_holds_and_releases() {
    let mut play = play(
        r#"function M:update() print(input.key_pressed("space"), input.key_down("space"), input.key_released("space")) end"#,
    );
    assert_eq!(
        play.hold(&["space"]).run(2).hold(&[]).run(1).printed(),
        ["true\ttrue\tfalse", "false\ttrue\tfalse", "false\tfalse\ttrue"]
    );
}

#[test]
fn transforms_work_in_local_and_world_space() {
    let mut play = play(
        r#"function M:start()
            self.entity.rotation = quat.facing(vec3(1, 0, 0))
            self.entity.scale = 2 * vec3(1, 1, 1)
            local near, far = world.spawn("Near", vec3(0, 0, 1)), world.spawn("Far")
            near.parent, far.parent = self.entity, self.entity
            far.world_position = vec3(0, 0, 6)
            print(self.entity.id, #self.entity:children(), far.parent == self.entity, (far.position - vec3(-3, 0, 0)):length() < 1e-4)
        end"#,
    );
    assert_near(play.run(1).position("Near"), [2.0, 0.0, 0.0], 1e-5);
    assert_eq!(play.printed(), ["A\t2\ttrue\ttrue"]);
}

#[test]
fn every_component_can_be_added_read_and_written_back() {
    let names: Vec<String> =
        riposte_game::registry().types().iter().map(|it| format!("{:?}", it.name())).collect();
    let mut play = play(&format!(
        r#"function M:start()
            for _, name in ipairs({{ {} }}) do
                local thing = world.spawn(name)
                thing:set(name)
                thing:set(name, thing:get(name))
                print(thing:has(name))
            end
            self.entity:set("follow_camera", {{ target = world.find("B") }})
            print(self.entity:get("follow_camera").target.name)
            self.entity:set("follow_camera", {{ target = false }})
            print(self.entity:get("follow_camera").target)
            self.entity:remove("follow_camera")
            print(self.entity:get("follow_camera"))
        end"#,
        names.join(", ")
    ));
    // These are of no use alone.
    let errors = play.run_with_errors(2);
    let causes = [
        "needs a parent",
        "must be a child",
        "needs a `path`",
        "must be a child",
        "needs a `fighter`",
    ];
    assert!(
        errors.len() == causes.len()
            && errors.iter().zip(causes).all(|(it, cause)| it.contains(cause)),
        "{errors:?}"
    );
    assert_eq!(play.printed(), [vec!["true"; names.len()], vec!["B", "nil", "nil"]].concat());
}

#[test]
fn an_error_names_its_file_and_line_and_stops_only_that_script() {
    for (statement, cause) in [
        ("local x = nil + 1", "attempt to perform arithmetic on a nil value"),
        ("error('no sword')", "no sword"),
        ("input.key_down('banana')", "no key is called `banana`"),
        ("self.entity.position = 3", "expected a Vec3, found number"),
        ("self.entity.position = vec3(0 / 0, 0, 0)", "which is out of range"),
        ("self.entity.position.y = 1", "a Vec3 cannot be changed"),
        ("self.entity:set('point_light', { range = -1 })", "point_light.range: must be a number"),
        ("local t = {} t.t = t self.entity:set('shape', t)", "does it contain itself?"),
        ("physics.walk(self.entity, vec3())", "has no `character` component"),
        ("animator.play(self.entity, 'Run')", "has no model to animate"),
        (
            "local e = world.spawn('x') e:despawn() world.spawn('y') print(e.name)",
            "the entity has been despawned",
        ),
        ("wait(1)", "cannot wait here"),
        ("input.down('fly')", "no action is called `fly`"),
        ("require('nothing')", "cannot require `nothing`"),
        ("require('/etc/passwd')", "cannot require"),
        ("game.save('../x')", "a slot's name is"),
        ("io.open('x')", "attempt to index a nil value (global 'io')"),
    ] {
        let mut play = play(&format!("function M:update()\n{statement}\nend"));
        let errors = play.run_with_errors(3);
        assert_eq!(errors.len(), 1, "{statement}: {errors:?}");
        assert!(
            errors[0].starts_with("error: a.lua:3: ") && errors[0].ends_with("(in entity `A`)"),
            "{statement}: {}",
            errors[0]
        );
        assert_contains(&errors[0], cause);
        assert_eq!(play.position("B").x, 3.0);
    }
}

#[test]
fn a_long_path_is_named_in_full() {
    let path =
        "scripts/적 캐릭터/a folder with a rather long name/and another one below it/boss.lua";
    for (body, expected) in [
        ("function M:start()\nerror('x')\nend", ":3: x (in entity `A`)"),
        ("\nif then", ":3: unexpected symbol"),
    ] {
        let started = Sandbox::new().script(path, body).add(&[scripted("A", path)]).try_play();
        let error = started
            .map_or_else(|error| error.to_string(), |mut play| play.run_with_errors(1).remove(0));
        assert_contains(error, &format!("{path}{expected}"));
    }
}

#[test]
fn entities_can_come_and_go_inside_callbacks() {
    let mut play = play(
        r#"function M:update()
            world.find("B"):despawn()
            world.spawn("C"):set("script", { path = "b.lua" })
            self.entity:despawn()
            print(self.entity:is_alive())
        end"#,
    );
    assert_eq!(play.run(4).printed(), ["false"]);
    assert_eq!(play.position("C").x, 3.0);
}

#[test]
fn entities_are_found_by_name_tag_and_component() {
    let mut play = play(
        r#"function M:start()
            local function names(list) for i, e in ipairs(list) do list[i] = e.name end return table.concat(list, " ") end
            world.spawn("C"):add_tag("enemy") world.find("B"):add_tag("enemy") world.spawn("C")
            print(names(world.tagged("enemy")), names(world.find_all("C")), names(world.with("script")))
            world.find("B"):remove_tag("enemy") world.find("C").name = "D"
            print(names(world.tagged("enemy")), #world.find_all("C"))
        end"#,
    );
    assert_eq!(play.run(1).printed(), ["B C\tC C\tA B", "D\t1"]);
}

#[test]
fn a_script_lasts_through_collection_and_a_handle_is_a_key_that_never_reaches_a_newer_entity() {
    let mut play = play(
        r#"function M:start()
            self.dead = world.spawn("Dead")
            self.notes = { [self.dead] = "noted", [world.find("B")] = "b" }
            self.dead:despawn()
        end
        function M:update()
            collectgarbage()
            local new = world.spawn("New")
            assert(new ~= self.dead and not self.dead:is_alive() and self.notes[new] == nil)
            new:despawn()
            if world.time() > 1 then print(self.notes[self.dead], self.notes[world.find("B")]) self.entity:despawn() end
        end"#,
    );
    assert_eq!(play.run(70).printed(), ["noted\tb"]);
    assert_eq!(play.position("B").x, 70.0);
}

#[test]
fn a_disabled_script_keeps_its_state_and_its_timers_stand_still() {
    let mut play = play(
        r#"function M:start() self.ticks = 0 timer.after(3 / 60, function() print("rang", self.ticks) end) end
        function M:update() self.ticks = self.ticks + 1 end"#,
    );
    let switch = |on: bool| serde_json::json!({ "enabled": on });
    assert!(play.run(2).set("A", "script", switch(false)).run(30).printed().is_empty());
    assert_eq!(play.set("A", "script", switch(true)).run(2).printed(), ["rang\t3"]);
}

#[test]
fn properties_come_from_the_scene_and_are_checked() {
    let start = |properties: serde_json::Value| {
        let mut door = scripted("Door", "door.lua");
        door["components"]["script"]["properties"] = properties;
        let body = r#"M.properties = { speed = { default = 2, max = 9 }, key = { type = "entity" }, way = vec3(0, 1, 0) }
            function M:start() print(self.speed, self.key, self.way.y) end"#;
        let started = super::project("").script("door.lua", body).add(&[door]).try_play();
        started.map_or_else(|error| error.to_string(), |mut play| play.run(1).printed().remove(0))
    };
    for (properties, expected) in [
        (r#"{}"#, "2\tnil\t1.0"),
        (r#"{ "speed": 3.5, "key": { "entity": "B" } }"#, "3.5\tEntity(B)\t1.0"),
        (r#"{ "speed": 10 }"#, "property `speed`: must be"),
        (r#"{ "sped": 1 }"#, "has no property `sped`; it has [key, speed, way]"),
        (r#"{ "key": { "entity": "Z" } }"#, "no entity has the id `Z`"),
    ] {
        assert_contains(start(serde_json::from_str(properties).unwrap()), expected);
    }
}

#[test]
fn a_module_runs_once_and_its_mistakes_are_its_own() {
    let project = super::project(
        r#"function M:start()
            print(require("lib.tools") == require("lib/tools"), leaked)
            print(select(2, pcall(require, "broken")))
            print(select(2, pcall(require, "ring")))
        end"#,
    );
    project.script("scripts/lib/tools.lua", "leaked = 1 print('loading')");
    project
        .script("scripts/broken.lua", "\nerror('no')")
        .script("scripts/ring.lua", "require('ring')");
    let printed = project.play().run(1).printed();
    assert_eq!(printed[..3], ["loading", "true\tnil", "scripts/broken.lua:3: no"]);
    assert_contains(&printed[3], "the files require each other");
}
