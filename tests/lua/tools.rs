//! `riposte test` and `riposte check`.

use std::fs;

use serde_json::{Value, json};

use super::scripted;
use crate::support::{Outcome, Sandbox, assert_contains, entity};

fn failing(outcome: &Outcome) -> Value {
    assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn every_template_is_sound_and_the_demo_passes_its_tests() {
    for (template, has_tests) in [("empty", false), ("third-person", false), ("demo", true)] {
        let project = Sandbox::from_template(template);
        assert_eq!(project.command(&["check", "--json"]).json()["problems"], json!([]));
        let result = project.command(&["test", "--json"]).json();
        assert_eq!(result["passed"].as_u64() >= Some(16), has_tests, "{result}");
        assert!(project.root.join(".luarc.json").exists());
    }
}

#[test]
fn a_failure_gives_its_file_and_line_and_spares_the_other_tests() {
    let project = Sandbox::from_template("empty");
    project.script("scripts/bad.lua", "function M:start() error('inside') end").write(
        "scripts/deep/my_test.lua",
        r#"test("Passes", function() world.spawn("Left over") test.step(3) test.near(world.time(), 0.05) end)
        test("is alone", function() assert(not world.find("Left over")) end)
        test("unequal", function() test.equal({ 1, 2 }, { 1, 3 }) end)
        test("late", function() test.await("never", nil, 0.1) end)
        test("endless", function() while true do end end)
        test("script", function() world.spawn("E"):set("script", { path = "scripts/bad.lua" }) test.step(2) end)"#,
    );
    project.write("scripts/syntax_test.lua", "\ntest(");
    let outcome = project.command(&["test", "--json"]);
    let result = failing(&outcome);
    assert_eq!((&result["passed"], &result["failed"]), (&json!(2), &json!(5)), "{result}");
    for expected in [
        "scripts/deep/my_test.lua:3: expected { 1, 3 }, found { 1, 2 }",
        "scripts/deep/my_test.lua:4: no `never` event came",
        "scripts/deep/my_test.lua:5: ran too long",
        "scripts/bad.lua:2: inside",
        "scripts/syntax_test.lua:2: ",
    ] {
        assert_contains(&outcome.stderr, expected);
    }
    fs::remove_file(project.root.join("scripts/syntax_test.lua")).unwrap();
    assert_eq!(project.command(&["test", "--filter", "passes", "--json"]).json()["passed"], 1);
    project.command(&["test", "--filter", "pases"]).assert_refused(&["no test has `pases`"]);
}

#[test]
fn check_lists_every_problem_at_once() {
    let project = Sandbox::from_template("third-person");
    project.add(&[
        entity("Ghost", [0.0; 3], json!({ "model": { "path": "assets/models/ghost.glb" } })),
        entity("Eye", [0.0; 3], json!({ "track_camera": { "target": "nobody" } })),
        entity("Lamp", [0.0; 3], json!({ "point_light": { "range": -1 } })),
        scripted("Shouter", "scripts/Player.lua"),
    ]);
    project
        .script("scripts/unused.lua", "x = = 1")
        .script("scripts/noisy.lua", "\naudio.play('assets/none.wav')");
    project.script("scripts/AI/a.lua", "").script("scripts/ai/b.lua", "");
    project.write("assets/cut.wav", "RIFF").write("assets/other.scene.json", "{\n,");
    let result = failing(&project.command(&["check", "--json"]));
    let expected = [
        "model.path: assets/models/ghost.glb: no such file",
        "no entity has the id `nobody`",
        "point_light.range: must be",
        "`scripts/player.lua`",
        "scripts/unused.lua:2: unexpected symbol",
        "scripts/noisy.lua:3: assets/none.wav: no such file",
        "scripts/ai: differs from `scripts/AI` only in letter case",
        "assets/cut.wav: ",
        "assets/other.scene.json:2: ",
    ];
    expected.iter().for_each(|problem| assert_contains(&result, problem));
    assert_eq!(result["problems"].as_array().unwrap().len(), expected.len(), "{result:#}");
}
