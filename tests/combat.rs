//! The balance, the weapon sheet and what combat caches. The rules themselves are Lua tests, in `scripts/combat`.

use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_contains, entity};

const BALANCE: &str = "assets/balance.toml";
const WEAPONS: &str = "assets/weapons.csv";
const HEADER: &str = "name,damage,cost,guard_cost,knockback,length,radius,weight";

fn balance(project: &Sandbox, flags: &str) -> Value {
    project
        .command(&Vec::from_iter(["balance", "--json"].into_iter().chain(flags.split_whitespace())))
        .json()
}

fn passes(project: &Sandbox, body: &str) {
    project.write(
        "scripts/own_test.lua",
        format!("local arena = require('combat.testing')\ntest('own', function()\n{body}\nend)"),
    );
    assert_eq!(project.command(&["test", "--json", "--filter", "own_test"]).json()["passed"], 1);
}

#[test]
fn balance_reports_what_the_rules_yield() {
    let project = Sandbox::from_template("empty");
    let usual = json!({
        "attack_cost": 10.0, "roll_cost": 10.0, "parry_cost": 10.0, "regen_per_second": 20.0,
        "speed_factor": 1.0, "capacity_factor": 1.0, "health_loss_per_second": 0.0, "weapons": [],
    });
    assert_eq!(balance(&project, ""), usual);
    for (flags, figure, expected) in [
        ("--weapon-cost 17 --carry pack", "attack_cost", 20.4),
        ("--weapon-cost -3", "attack_cost", 10.0),
        ("--weapon-cost 17 --carry Pack", "roll_cost", 12.0),
        ("--hunger 25 --thirst 25", "regen_per_second", 4.535),
        ("--hunger 25 --thirst 25 --carry pack --moving", "regen_per_second", 2.177),
        ("--hunger 25.01 --moving", "regen_per_second", 20.0),
        ("--hunger 10", "capacity_factor", 0.7),
        ("--thirst 10", "speed_factor", 0.8),
        ("--hunger 0 --thirst 0", "health_loss_per_second", 4.0),
    ] {
        assert!(
            (balance(&project, flags)[figure].as_f64().unwrap() - expected).abs() < 1e-3,
            "{flags}"
        );
    }
    for wrong in [["--hunger", "101"], ["--thirst", "NaN"], ["--carry", "cart"]] {
        assert_eq!(project.command(&["balance", wrong[0], wrong[1]]).status, Some(2));
    }
}

#[test]
fn a_weapon_that_costs_nothing_or_less_attacks_for_10() {
    let project = Sandbox::from_template("demo");
    project.write(
        WEAPONS,
        format!("{HEADER},Price\nsword,1,0,,,1,,,12 gold\naxe,1,-5,,,1,,\ndagger,1,,,,1,,\nbow,1,,,,1,,\nfangs,1,,,,1,,"),
    );
    passes(
        &project,
        "for _, kind in ipairs({ 'sword', 'axe', 'dagger' }) do
        local fighter = arena.fighter()
        arena.weapon(fighter):set('weapon', { kind = kind })
        combat.act(fighter, 'attack') test.step(1)
        test.equal(combat.status(fighter).stamina, 90)
    end
    test.equal(combat.weapon('SWORD').extra.price, '12 gold')",
    );
}

#[test]
fn a_project_s_balance_changes_play() {
    let project = Sandbox::from_template("demo");
    project.write(BALANCE, "version = 1\nstamina.recovery_waits_for_parry = false\nfighting.friendly_fire = true\nload.cost = [[0.5, 1], [1, 3]]");
    passes(
        &project,
        "local fighter, friend = arena.pair(1.5, { team = 'a' })
    fighter:set('fighter', { team = 'a', load = 13.5 })
    fighter:set('needs', { hunger = 5 })
    local started, asked = arena.listen(fighter, 'recovery_started'), arena.tick()
    combat.act(fighter, 'parry')
    test.equal(combat.status(fighter).stamina, 80)
    arena.settle(fighter)
    test.equal(started[1].tick - asked, 18)
    combat.act(fighter, 'attack')
    test.await('hurt', friend)",
    );
}

#[test]
fn a_sheet_reads_the_same_however_a_spreadsheet_saved_it() {
    let project = Sandbox::from_template("empty");
    let clean = balance(
        project
            .write(WEAPONS, format!("{HEADER}\n큰 칼,18.5,17,20,0.3,0.9,0.06,1.5\naxe,30,,,,1,,")),
        "",
    );
    assert_eq!(clean["weapons"][1]["damage"], 18.5);
    let saved = "\u{feff}sep=;\r\nWeapons, by name;;;;;;;\r\n\r\n;;;;;;;\r\n Weight ;NAME;Damage;Cost;Guard Cost;Knockback;Length;Radius;\r\n1,5;\"큰 칼\";18,5;17;20;0,3;0,9;0,06;\r\n\r\n;;;;;;;\r\n;axe;30;;;;1\r\n";
    for text in [saved.to_owned(), saved.replace(';', "\t"), saved.replace("\r\n", "\r")] {
        assert_eq!(balance(project.write(WEAPONS, text), ""), clean);
    }
}

#[test]
fn a_bad_value_names_its_file_row_and_column() {
    let project = Sandbox::from_template("empty");
    for (row, problem) in [
        ("axe,lots,1,,,1,,", "row 4: column `damage`: `lots` is not a number"),
        ("axe,NaN,1,,,1,,", "row 4: column `damage`: must be from 0"),
        ("axe,\"1,200\",1,,,1,,", "could be thousands or a fraction"),
        ("axe,1,1,,,,,", "row 4: column `length`: is empty"),
        ("axe,1,5,1,,,1,,2", "row 4: has 9 cells"),
        ("SWORD,1,1,,,1,,", "there is already a `sword`"),
    ] {
        project.write(WEAPONS, format!("{HEADER}\nsword,1,1,,,1,,\n\n{row}\n"));
        project.command(&["balance"]).assert_refused(&["assets/weapons.csv:4: ", problem]);
    }
    project
        .write(WEAPONS, HEADER.replace("damage", "damge"))
        .command(&["balance"])
        .assert_refused(&["has no column `damage`"]);
    project.write(WEAPONS, HEADER);
    for (text, problem) in [
        ("[stamina]\nmaximun = 1", "balance.toml:3: stamina.maximun: is unknown"),
        (
            "[stamina]\nrecovery_time = 0",
            "balance.toml:3: stamina.recovery_time: must be a number from 0.001",
        ),
        ("[actions.roll]\n\ncost = '5'", "balance.toml:4: actions.roll.cost: must be a number"),
        (
            "[actions.jab]\nnext = 'cross'",
            "balance.toml:3: actions.jab.next: there is no action `cross`",
        ),
        ("load.cost = []", "balance.toml:2: load.cost: must be points"),
        ("actions = 3", "balance.toml:2: actions: must be a table"),
        ("[stamina", "balance.toml:2: "),
    ] {
        project
            .write(BALANCE, format!("version = 1\n{text}\n"))
            .command(&["balance"])
            .assert_refused(&[problem]);
        assert_eq!(project.command(&["check"]).status, Some(1));
    }
    project.write(BALANCE, "version = 2").command(&["balance"]).assert_refused(&["update Riposte"]);
}

#[test]
fn edits_reach_a_running_game_and_a_broken_one_leaves_the_last_good() {
    let project = Sandbox::from_template("third-person");
    project.add(&[
        json!({ "id": "hero", "name": "Hero", "prefab": "assets/prefabs/fighter.prefab.json" }),
    ]);
    let mut play = project.play();
    let mut cost_after = |path: &str, text: &str| {
        project.write(path, text);
        play.game.assets().reload_changed();
        let hero = play.entity("Hero");
        play.game
            .with_fighter(hero, |gate| (gate.revive(), gate.act("attack", None).unwrap()))
            .unwrap();
        play.game.step(&Default::default());
        let messages: String = play.game.take_messages().iter().map(ToString::to_string).collect();
        (100.0 - play.game.with_fighter(hero, |gate| gate.status().stamina).unwrap(), messages)
    };
    assert_eq!(cost_after(WEAPONS, &format!("{HEADER}\nsword,1,25,,,1,,")), (25.0, String::new()));
    assert_eq!(cost_after(BALANCE, "version = 1\ncarry.bare.cost = 2"), (50.0, String::new()));
    for (path, text, place) in [
        (WEAPONS, format!("{HEADER}\nsword,1,cheap,,,1,,"), "weapons.csv:2: row 2: column `cost`"),
        (BALANCE, "version = 1\ncarry.bare.cost = -1".into(), "balance.toml:2: "),
    ] {
        let (cost, messages) = cost_after(path, &text);
        assert_eq!(cost, 50.0);
        assert_contains(messages, place);
    }
}

#[test]
fn random_fights_hold_under_other_seeds() {
    let project = Sandbox::from_template("demo");
    for seed in ["1", "2", "3"] {
        assert_eq!(
            project
                .command(&["test", "--json", "--filter", "combat/random", "--seed", seed])
                .json()["passed"],
            1
        );
    }
}

#[test]
fn lock_on_finds_the_best_foe_however_fighters_have_moved() {
    let (project, mut random) = (Sandbox::from_template("empty"), fastrand::Rng::with_seed(0));
    let mut point = || [random.f32() * 60.0 - 30.0, 0.0, random.f32() * 60.0 - 30.0];
    let team = |index: usize| ["red", "blue"][index % 2];
    let mut all = vec![entity("Raft", [0.0; 3], json!({}))];
    for index in 0..120 {
        let mut components = json!({ "fighter": { "team": team(index) } });
        if index % 3 == 0 {
            components["parent"] = "Raft".into();
        }
        all.push(entity(&index.to_string(), point(), components));
    }
    project.write(BALANCE, "version = 1\nfighting.lock_on_range = 7");
    let mut play = project.data("assets/scenes/main.scene.json", json!({})).add(&all).play();
    let (mut left, mut found) = (Vec::from_iter(0..120), 0);
    for round in 0..600 {
        let own = left[round % left.len()];
        let (name, raft) = (own.to_string(), play.entity("Raft"));
        let seeker = play.entity(&name);
        match round % 10 {
            0 => _ = play.set("Raft", "transform", json!({ "position": point() })),
            1 => play.game.world_mut().set_parent(seeker, Some(raft)).unwrap(),
            2 => play.game.world_mut().set_parent(seeker, None).unwrap(),
            3 => {
                let gone = play.entity(&left.remove((round + 1) % left.len()).to_string());
                play.game.world_mut().despawn(gone);
            }
            _ => _ = play.set(&name, "transform", json!({ "position": point() })),
        }
        let way = |other: usize| play.position(&other.to_string()) - play.position(&name);
        let rating =
            |other: usize| way(other).length() * (2.0 - way(other).normalize().dot(Vec3::Z));
        let foes =
            left.iter().copied().filter(|&it| team(it) != team(own) && way(it).length() <= 7.0);
        let best = foes.min_by(|&a, &b| rating(a).total_cmp(&rating(b)));
        let target = play.game.with_fighter(seeker, |gate| gate.lock_on(None)).unwrap();
        assert_eq!(target, best.map(|it| play.entity(&it.to_string())), "in round {round}");
        found += usize::from(target.is_some());
    }
    assert!((200..590).contains(&found), "{found}");
}

#[test]
fn a_fighter_follows_its_weapon_from_hand_to_hand() {
    let project = Sandbox::from_template("empty");
    project.write(WEAPONS, format!("{HEADER}\nsword,1,1,,,1,,2\naxe,1,1,,,1,,5"));
    project.add(&[
        entity("Giver", [0.0; 3], json!({ "fighter": {} })),
        entity("Taker", [0.0; 3], json!({ "fighter": {} })),
        entity("Grip", [0.0; 3], json!({ "parent": "Giver" })),
        entity("Blade", [0.0; 3], json!({ "parent": "Grip", "weapon": { "kind": "sword" } })),
    ]);
    let mut play = project.play();
    let [giver, taker, grip, blade] = ["Giver", "Taker", "Grip", "Blade"].map(|it| play.entity(it));
    let loads = |game: &riposte_game::Game| {
        [giver, taker].map(|it| game.with_fighter(it, |gate| gate.status().load).unwrap())
    };
    assert_eq!(loads(&play.game), [2.0, 0.0]);
    play.game.world_mut().set_parent(grip, Some(taker)).unwrap();
    assert_eq!(loads(&play.game), [0.0, 2.0]);
    assert_eq!(loads(&play.set("Blade", "weapon", json!({ "kind": "axe" })).game), [0.0, 5.0]);
    play.game.world_mut().despawn(blade);
    assert_eq!(loads(&play.game), [0.0, 0.0]);
}
