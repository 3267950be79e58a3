use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{
    Outcome, Sandbox, assert_contains, entity, models::block, repository, riposte,
};

const TICKS: &str = "60000";

/// A walled yard from -6 to 6, whose east wall may have a gap, and whose north-west corner is a pit.
fn yard(gap: f32, pit_depth: f32) -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project.edit("assets/scenes/main.scene.json", |scene| {
        let is_kept =
            |it: &Value| ["camera", "player", "screens"].contains(&it["id"].as_str().unwrap());
        scene["entities"].as_array_mut().unwrap().retain(is_kept);
    });
    project.add(&[
        block("Floor", [0.0, -2.0, 1.5], [12.0, 4.0, 9.0]),
        block("Ledge", [1.5, -2.0, -4.5], [9.0, 4.0, 3.0]),
        block("Pit", [-4.5, -pit_depth - 0.5, -4.5], [3.0, 1.0, 3.0]),
        block("North", [0.0, 0.0, -6.2], [13.0, 8.0, 0.4]),
        block("South", [0.0, 0.0, 6.2], [13.0, 8.0, 0.4]),
        block("West", [-6.2, 0.0, 0.0], [0.4, 8.0, 13.0]),
        block("East", [6.2, 0.0, -3.0], [0.4, 8.0, 6.0]),
        block("More east", [6.2, 0.0, 3.0 + gap], [0.4, 8.0, 6.0]),
    ]);
    project
}

fn spoilt_yard() -> Sandbox {
    let project = yard(1.5, 3.0);
    project.script("bell.lua", "function M:on_interacted() self.rings = self.rings + 1 end");
    let bell = json!({ "interactable": {}, "script": { "path": "bell.lua" } });
    project.add(&[
        entity("Bell", [-4.0, 1.0, 4.0], bell.clone()),
        entity("Second bell", [4.0, 1.0, -4.0], bell),
        entity("<b>Key", [0.0, 9.0, 0.0], json!({ "interactable": {} })),
    ]);
    project
}

fn playtest(project: &Sandbox, more: &[&str]) -> (Option<i32>, Vec<Value>) {
    let outcome = project.command(&[&["playtest", "--json", "--ticks", TICKS], more].concat());
    let whole: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    (outcome.status, whole["findings"].as_array().unwrap().clone())
}

fn kinds(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

fn position(finding: &Value) -> Vec3 {
    serde_json::from_value(finding["position"].clone()).unwrap()
}

#[test]
fn each_fault_is_found_once_with_a_replay_that_shows_it_on_any_number_of_cores() {
    let project = spoilt_yard();
    let (status, findings) = playtest(&project, &["--jobs", "3", "--report", "r.html"]);
    assert_eq!(
        (status, kinds(&findings)),
        (Some(1), vec!["script_error", "fell_out", "stuck", "unreached"])
    );
    assert_contains(&findings[0]["message"], "bell.lua:");
    assert!(position(&findings[1]).distance(Vec3::new(6.0, 0.0, 0.75)) < 3.0, "{}", findings[1]);
    assert!(position(&findings[2]).distance(Vec3::new(-4.5, -3.0, -4.5)) < 1.5, "{}", findings[2]);

    let height_after = |finding: &Value| {
        let replay =
            riposte_game::Replay::load(finding["replay"].as_str().unwrap().as_ref()).unwrap();
        assert!(replay.ticks() < 900, "{finding}");
        let mut play = project.play();
        (0..replay.ticks()).for_each(|tick| play.game.step(&replay.input(tick)));
        play.position("Player").y
    };
    assert!(height_after(&findings[1]) < -10.0);
    assert!((height_after(&findings[2]) + 3.0).abs() < 0.2);
    let replay = findings[0]["replay"].as_str().unwrap();
    project.command(&["run", "--headless", "--replay", replay]).assert_refused(&["bell.lua:"]);

    let page = fs::read_to_string(project.root.join("r.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;Key") && !page.contains("<b>Key"));
    let replays = || {
        Vec::from_iter(findings.iter().map(|it| fs::read(it["replay"].as_str().unwrap()).unwrap()))
    };
    let first = replays();
    assert_eq!(playtest(&project, &["--jobs", "1"]).1, findings);
    assert_eq!(replays(), first);
}

#[test]
fn a_sound_level_has_no_finding_and_what_is_unreached_is_no_failure() {
    let project = yard(0.0, 0.7);
    project.add(&[entity("Bell", [-4.0, 1.0, 4.0], json!({ "interactable": {} }))]);
    assert_eq!(playtest(&project, &[]), (Some(0), Vec::new()));
    project.add(&[entity("Sky", [0.0, 9.0, 0.0], json!({ "collider": { "sensor": true } }))]);
    let (status, findings) = playtest(&project, &[]);
    assert_eq!((status, kinds(&findings)), (Some(0), vec!["unreached"]));
}

#[test]
fn falls_and_traps_that_are_meant_are_not_reported() {
    let project = yard(1.5, 3.0);
    project.add(&[
        entity("Cliff", [6.0, 0.0, 1.0], json!({ "intended": { "size": [6, 4, 6] } })),
        entity("Oubliette", [-4.5, -3.0, -4.5], json!({ "intended": {} })),
    ]);
    assert_eq!(playtest(&project, &[]), (Some(0), Vec::new()));
}

#[test]
fn the_manual_s_rules_are_checked_and_a_broken_one_replays() {
    let project = yard(0.0, 0.7);
    let page = fs::read_to_string(repository().join("docs/playtesting.md")).unwrap();
    project.write(
        "scripts/playtest.lua",
        page.split("```lua\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    project.script(
        "shop.lua",
        "function M:on_interacted() game.data.gold = (game.data.gold or 5) - 10 end",
    );
    project.add(&[entity(
        "Shop",
        [3.0, 1.0, 3.0],
        json!({ "interactable": {}, "script": { "path": "shop.lua" } }),
    )]);
    let (status, findings) = playtest(&project, &[]);
    assert_eq!((status, kinds(&findings)), (Some(1), vec!["broken_rule"]));
    assert_eq!(findings[0]["message"], "gold is never negative: it is -5");
    let replay = findings[0]["replay"].as_str().unwrap();
    project
        .command(&["run", "--headless", "--replay", replay])
        .assert_refused(&["gold is never negative"]);
    project.write("scripts/playtest.lua", "return { patient = function() wait(1) end }");
    let outcome = project.command(&["playtest", "--ticks", "1"]);
    assert_contains(outcome.stdout, "patient: ");
    project
        .write("scripts/playtest.lua", "return 5")
        .command(&["playtest"])
        .assert_refused(&["scripts/playtest.lua", "table of rules"]);
}

#[test]
fn a_lever_that_is_all_script_is_pulled_and_what_it_opens_is_explored() {
    let project = yard(1.5, 0.7);
    let lever = "function M:update()
        local is_near = world.find('Player').position:distance(self.entity.position) < 1.5
        if is_near and input.pressed('interact') and world.find('Gate') then world.find('Gate'):despawn() end
    end";
    project.script("lever.lua", lever).add(&[
        block("Gate", [6.2, 0.0, 0.75], [0.4, 8.0, 1.5]),
        entity("Lever", [-5.0, 0.5, 5.0], json!({ "script": { "path": "lever.lua" } })),
    ]);
    assert_eq!(kinds(&playtest(&project, &[]).1), ["fell_out"]);
}

#[test]
fn what_vanishes_or_changes_the_scene_when_it_is_used_has_been_reached() {
    let project = yard(0.0, 0.7);
    project.write("cellar.scene.json", project.scene_text());
    for (name, deed) in [
        ("gone.lua", "self.entity:despawn()"),
        ("exit.lua", "game.change_scene('cellar.scene.json')"),
    ] {
        project.script(
            name,
            &format!(
                "function M:on_interacted() {deed} end function M:on_trigger_entered() {deed} end"
            ),
        );
    }
    for (script, z) in [("gone.lua", 5.0), ("exit.lua", -2.0)] {
        let sensor = json!({ "collider": { "sensor": true }, "script": { "path": script } });
        let lever = json!({ "interactable": {}, "script": { "path": script } });
        project.add(&[
            entity(&format!("a {z}"), [4.0, 1.0, z], sensor),
            entity(&format!("b {z}"), [-4.0, 1.0, z], lever),
        ]);
    }
    assert_eq!(playtest(&project, &[]), (Some(0), Vec::new()));
}

#[test]
fn an_open_rim_is_one_finding() {
    let project = yard(0.0, 0.7);
    project.edit("assets/scenes/main.scene.json", |scene| {
        scene["entities"].as_array_mut().unwrap().truncate(3)
    });
    project.add(&[block("Floor", [0.0, -0.5, 0.0], [30.0, 1.0, 30.0])]);
    assert_eq!(kinds(&playtest(&project, &[]).1), ["fell_out"]);
}

#[test]
fn bots_work_a_menu_and_load_what_they_have_saved() {
    let project = yard(0.0, 0.7);
    project.script("fragile.lua", "function M:start(loaded) assert(not loaded, 'loaded') end");
    project.add(&[crate::lua::scripted("Fragile", "fragile.lua")]);
    let (_, findings) = playtest(&project, &[]);
    assert_eq!(kinds(&findings), ["script_error"]);
    assert_contains(&findings[0]["message"], "loaded");
}

#[test]
fn an_interrupted_playtest_keeps_what_it_has_found() {
    let project = spoilt_yard();
    let mut command = riposte();
    command.args(["playtest", "--json", "--ticks", "1000000000"]).current_dir(&project.root);
    let mut running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(running.stderr.take().unwrap()).lines().map(Result::unwrap);
    notes.find(|line| line.contains("errors and falls 2")).unwrap();
    Outcome::of(Command::new("kill").args(["-INT", &running.id().to_string()]));
    let output = running.wait_with_output().unwrap();
    let whole: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &whole["interrupted"]), (Some(1), &json!(true)));
    assert_eq!(kinds(whole["findings"].as_array().unwrap())[..2], ["script_error", "fell_out"]);
}

#[test]
fn the_templates_have_no_fault_near_their_starts() {
    for template in ["empty", "third-person", "action-rpg"] {
        let (status, findings) = playtest(&Sandbox::from_template(template), &[]);
        assert_eq!(status, Some(0), "{template}: {findings:?}");
    }
}

#[test]
fn what_the_budget_has_missed_is_walked_to_before_it_is_called_unreached() {
    let project = yard(0.0, 0.0);
    let switch = |index: u8| {
        let place = [f32::from(index % 5) * 2.5 - 5.0, 1.0, f32::from(index / 5) * 2.5 - 2.5];
        entity(&format!("Switch {index}"), place, json!({ "interactable": {} }))
    };
    project.add(&Vec::from_iter((0..20).map(switch)));
    let findings = &project.command(&["playtest", "--json", "--ticks", "1000"]).json()["findings"];
    assert_eq!(findings, &json!([]));
}

#[test]
fn bots_climb_a_ladder_to_what_is_above_it() {
    let project = Sandbox::from_template("action-rpg");
    let mut hero = entity("Hero", [0.0; 3], json!({}));
    hero["prefab"] = "assets/prefabs/hero.prefab.json".into();
    let cast = [
        hero,
        entity("Camera", [0.0; 3], json!({ "camera": {}, "follow_camera": {} })),
        block("Floor", [0.0, -0.5, 0.0], [400.0, 1.0, 400.0]),
        block("Tower", [0.0, 4.0, -7.0], [6.0, 8.0, 6.0]),
        entity("Ladder", [1.0, 0.0, -3.95], json!({ "ladder": { "height": 8 } })),
        entity("Bell", [-2.0, 9.0, -9.0], json!({ "interactable": {} })),
    ];
    project.write("tower.scene.json", json!({ "version": 1, "entities": cast }).to_string());
    let arguments = ["playtest", "--json", "--ticks", "1000", "--scene", "tower.scene.json"];
    assert_eq!(project.command(&arguments).json()["findings"], json!([]));
}
