//! Lua: callbacks, the API, and what happens when a script goes wrong.

use serde_json::json;

use crate::support::{Play, Sandbox, assert_contains, assert_near, entity};

fn scripted(name: &str, path: &str) -> serde_json::Value {
    entity(name, [0.0; 3], json!({ "script": { "path": path } }))
}

/// `A` runs the body, and `B` beside it keeps moving along X by one a tick.
fn play(body: &str) -> Play {
    let mover =
        "function M:update() self.entity.position = self.entity.position + vec3(1, 0, 0) end";
    Sandbox::new()
        .script("a.lua", body)
        .script("b.lua", mover)
        .add(&[scripted("A", "a.lua"), scripted("B", "b.lua")])
        .play()
}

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
    assert_eq!(
        play.run(2).printed(),
        [vec!["true"; names.len()], vec!["B", "nil", "nil"]].concat()
    );
}

#[test]
fn an_error_names_its_file_and_line_and_stops_only_that_script() {
    for (statement, cause) in [
        ("local x = nil + 1", "attempt to perform arithmetic on a nil value"),
        ("error('no sword')", "no sword"),
        ("input.key_down('banana')", "no key is called `banana`"),
        ("self.entity.position = 3", "expected a Vec3, found integer"),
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
        ("io.open('x')", "attempt to index a nil value (global 'io')"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("while true do end", "ran too long"),
        ("while true do pcall(function() while true do end end) end", "ran too long"),
        ("coroutine.wrap(function() while true do end end)()", "ran too long"),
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
fn running_out_of_memory_stops_only_that_script() {
    let mut play = play("function M:update() local s = ('x'):rep(1 << 30) end");
    assert_contains(&play.run_with_errors(2)[0], "a.lua: not enough memory");
    assert_eq!(play.position("B").x, 2.0);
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
