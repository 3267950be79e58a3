use super::*;

/// The second is the player's, and has a name that a spreadsheet would run.
fn with_fighters() -> Driver {
    let sandbox = Sandbox::new();
    let mut scene = sandbox.json(SCENE);
    let fighter = |id: &str, z: f32, script: Value| {
        serde_json::json!({
            "id": id, "name": id, "prefab": "assets/prefabs/fighter.prefab.json",
            "components": { "transform": { "position": [4, 0, z] }, "script": script },
        })
    };
    scene["entities"].as_array_mut().unwrap().extend([
        fighter("Foe", 1.5, Value::Null),
        fighter("=Hero", 0.0, serde_json::json!({ "path": "scripts/fighter.lua" })),
    ]);
    sandbox.write(SCENE, scene.to_string()).open()
}

#[test]
fn the_timeline_shows_a_blow_rewinds_to_it_and_is_exported() {
    let mut driver = with_fighters();
    driver
        .click("=Hero")
        .click("Blades and windows")
        .click("Combat pane")
        .press(PLAIN, Key::F5)
        .press(PLAIN, Key::J)
        .ui
        .run_steps(90);
    driver
        .press(PLAIN, Key::F6)
        .sees("stamina spent 10.0 (attack)")
        .sees("recovery started")
        .click("Export CSV…")
        .type_line("fight");
    let sheet = driver.sandbox.read("exports/fight.csv");
    let tick = |row: &str| {
        sheet
            .lines()
            .find(|it| it.contains(row))
            .unwrap_or_else(|| panic!("no {row} in {sheet}"))
            .split(',')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(
        sheet.starts_with("\u{feff}tick,fighter,event,subject,cause,amount,other,health,stamina\n")
    );
    assert_eq!(tick("'=Hero,action_asked,attack"), tick("'=Hero,state_entered,attack"));
    assert_eq!(
        tick("'=Hero,stamina_spent,,attack,10,,100,90"),
        tick("'=Hero,recovery_stopped,,attack")
    );
    assert_eq!(tick("'=Hero,hit,attack,,18,Foe"), tick("Foe,hurt,,attack,18,'=Hero,82"));
    assert_eq!(tick("'=Hero,recovery_started") - tick("'=Hero,recovery_delayed"), 18);

    let row = driver.ui.get_by_label_contains("hit attack 18.0").rect().center();
    assert_eq!(driver.click_at(row).game().ticks(), tick("'=Hero,hit,"));
    assert!(!driver.click("Stop").sees("hit attack 18.0").words().contains("recovery started"));
}

#[test]
fn the_balance_is_edited_as_a_form_keeps_its_comments_and_reaches_the_game() {
    let mut driver = with_fighters();
    driver
        .sandbox
        .write("assets/balance.toml", "version = 1\n\n[actions.roll]\ncost = 11 # tuned\n");
    driver
        .press(PLAIN, Key::F5)
        .press(PLAIN, Key::F6)
        .click("Balance pane")
        .sees("11.00")
        .click("Action: roll")
        .fill("actions.roll.cost", "35")
        .sees("35.00");
    assert_eq!(
        driver.sandbox.read("assets/balance.toml"),
        "version = 1\n\n[actions.roll]\ncost = 35.0 # tuned\n"
    );
    let hero = driver.game().world().find("=Hero").unwrap();
    assert_eq!(
        driver.game().with_fighter(hero, |gate| (gate.act("roll", None), gate.status().stamina).1),
        Ok(65.0)
    );

    driver
        .click("Stop")
        .click("Stamina")
        .fill("stamina.recovery_time", "0")
        .sees("must be a number from 0.001")
        .click("Reset stamina.recovery_time");
    driver
        .click("Weapons")
        .click("Code")
        .send(Event::Text("club,heavy".into()))
        .sees("column `damage`: `heavy` is not a number");
}
