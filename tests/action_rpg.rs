//! The `action-rpg` template, and the rules that it shows. Those are Lua tests, in `tests/action_rpg/rules`.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, assert_contains, entity, repository};

fn template() -> Sandbox {
    Sandbox::from_template("action-rpg")
}

fn assert_passes(project: &Sandbox, flags: &[&str], least: u64) {
    let result = project.command(&[&["test", "--json"], flags].concat()).json();
    assert!(result["passed"].as_u64() >= Some(least), "{result}");
}

fn with_rules_tests() -> Sandbox {
    let project = template();
    for file in fs::read_dir(repository().join("tests/action_rpg/rules")).unwrap().flatten() {
        project.write(
            &format!("scripts/rules/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    project
}

#[test]
fn the_template_is_sound_and_its_tests_pass_under_rollback() {
    let project = template();
    assert_eq!(project.command(&["check", "--json"]).json()["problems"], json!([]));
    assert_passes(&project, &["--check-rollback", "2"], 15);
}

#[test]
fn the_rules_hold_under_rollback_and_across_saves() {
    assert_passes(&with_rules_tests(), &["--filter", "scripts/rules", "--check-rollback", "2"], 40);
}

#[test]
fn no_feature_of_the_template_takes_more_than_fifteen_lines() {
    let folder = repository().join("editor/templates/action-rpg/scripts");
    let scripts =
        Vec::from_iter(fs::read_dir(folder).unwrap().flatten().filter(|it| it.path().is_file()));
    assert!(scripts.len() >= 5);
    for script in scripts {
        assert!(fs::read_to_string(script.path()).unwrap().lines().count() <= 15, "{script:?}");
    }
}

#[test]
fn actions_that_do_not_fit_together_are_refused_by_name() {
    let project = template();
    for (actions, expected) in [
        (
            "a]\nreplaces = 'atack'\nmove_set = 'bow'",
            "actions.a.replaces: there is no action `atack`",
        ),
        ("a]\nreplaces = 'attack'", "actions.a.replaces: needs a `move_set`"),
        ("a]\nmove_set = 'bow'", "actions.a.move_set: needs the action that it `replaces`"),
        ("a]\nreplaces = 'attack'\nmove_set = 'bw'", "no weapon of assets/weapons.csv is in `bw`"),
        ("a]\nreplaces = 'attack'\nmove_set = 'bow'\nkind = 'hold'", "is of another kind"),
        ("a]\nvictim = 'roll'", "actions.a.victim: `roll` must have the kind `reaction`"),
        ("attack]\npaired = 'roll'", "actions.attack.paired: `roll` must have a `victim`"),
        ("a]\njoint = 'head'\nweapon = 'horns'", "has no weapon `horns`"),
    ] {
        project.write("assets/balance.toml", format!("version = 1\n[actions.{actions}"));
        project.command(&["check"]).assert_refused(&["assets/balance.toml", expected]);
    }
}

#[test]
fn check_finds_a_ragdoll_with_no_humanoid_and_an_effect_that_there_is_not() {
    let project = template();
    let mut wolf = entity("Cub", [0.0; 3], json!({ "ragdoll": {} }));
    wolf["prefab"] = "assets/prefabs/beast.prefab.json".into();
    project.add(&[wolf, entity("Trap", [0.0; 3], json!({ "hazard": { "inflicts": "burnt" } }))]);
    project
        .command(&["check"])
        .assert_refused(&["ragdoll: the model has no humanoid", "no effect `burnt`"]);
}

#[test]
fn a_launcher_of_what_is_no_projectile_says_so_and_leaves_nothing() {
    let mut play = template().play();
    play.set("Fire spell", "launcher", json!({ "prefab": "assets/prefabs/crate.prefab.json" }));
    let crates = play.run(2).game.world().named("Crate").count();
    assert_contains(
        play.hold(&["f"]).run_with_errors(60).concat(),
        "has no `projectile` component",
    );
    assert_eq!(play.game.world().named("Crate").count(), crates);
}

#[test]
fn check_finds_parts_that_would_never_do_anything() {
    let project = template();
    let guard = |name: &str, components| {
        let mut guard = entity(name, [0.0; 3], components);
        guard["prefab"] = "assets/prefabs/fighter.prefab.json".into();
        guard
    };
    project.write("assets/prefabs/fighter.prefab.json", include_str!("../assets/prefabs/fighter.prefab.json")).add(&[
        guard("A", json!({ "launcher": { "prefab": "assets/prefabs/crate.prefab.json" } })),
        guard("B", json!({ "launcher": { "prefab": "assets/prefabs/arrow.prefab.json", "marker": "csat" } })),
        guard("C", json!({ "phases": { "reaction": "raor" } })),
        guard("D", json!({ "fighter": { "capsule_takes_blows": false } })),
        entity("E", [0.0; 3], json!({ "parent": "D", "socket": { "joint": "haed" } })),
    ]);
    let expected =
        ["has no `projectile`", "marker `csat`", "no action `raor`", "no `hurtbox`", "haed"];
    project.command(&["check"]).assert_refused(&expected);
}
