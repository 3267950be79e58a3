//! Scripts' hooks on blows, and what blows leave in a save. The other rules are Lua tests, in `scripts/combat`.

use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_contains, entity, models};

/// `Hero` faces `Foe` within reach, and each has a script with a body.
fn duel(hero: &str, foe: &str, settings: Value) -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project
        .script("hero.lua", hero)
        .script("foe.lua", foe)
        .data("assets/scenes/main.scene.json", json!({ "entities": [] }));
    let fighter = |name: &str, z, settings: Value| {
        let script = json!({ "path": format!("{}.lua", name.to_lowercase()) });
        let mut fighter =
            entity(name, [0.0, 0.0, z], json!({ "script": script, "fighter": settings }));
        fighter["prefab"] = "assets/prefabs/fighter.prefab.json".into();
        fighter
    };
    project.add(&[models::floor(), fighter("Hero", 0.0, json!({})), fighter("Foe", 1.5, settings)]);
    project
}

fn health(play: &Play, name: &str) -> f64 {
    play.game.fighter(play.entity(name)).unwrap().health
}

const SWING: &str = "function M:start() combat.act(self.entity, 'attack') end\n";

#[test]
fn the_attacker_and_then_the_target_change_a_blade_s_damage() {
    let hero = format!("{SWING} function M:on_striking(blow) blow.damage = blow.damage + 2 end");
    let foe = "function M:on_struck(blow)
        print(blow.by.name, blow.weapon.name, blow.cause, blow.type, blow.direction.z > 0.9,
            blow.point:distance(self.entity.position + vec3(0, 1, 0)) < 0.8)
        blow.damage = blow.damage * 2
    end
    function M:on_damage_changed(event) print(event.cause, math.floor(event.amount)) end";
    let mut play = duel(&hero, foe, json!({ "armour": 0.5 })).play();
    assert_eq!(health(play.run(60), "Foe"), 80.0);
    let printed = Vec::from_iter(play.printed().iter().map(|it| it.replace('\t', " ")));
    assert_eq!(
        printed,
        ["Hero Sword attack physical true true", "on_striking 20", "on_struck 40", "armour 20"]
    );
}

#[test]
fn a_hook_cancels_a_blow_or_despawns_its_target() {
    let mut play = duel(SWING, "function M:on_struck() return false end", json!({})).play();
    assert_eq!(health(play.run(60), "Foe"), 100.0);
    assert!(!play.events("Hero").contains(&"hit attack".into()));
    let mut play =
        duel(SWING, "function M:on_struck() self.entity:despawn() end", json!({})).play();
    assert!(play.run(60).game.world().find("Foe").is_none());
}

#[test]
fn a_faulty_hook_stops_its_script_and_the_blow_lands_as_it_was() {
    for (body, cause) in
        [("blow.damage = -1", "must leave `blow.damage` a number"), ("wait(1)", "wait")]
    {
        let mut play =
            duel(SWING, &format!("function M:on_struck(blow) {body} end"), json!({})).play();
        assert_contains(play.run_with_errors(60).concat(), cause);
        assert_eq!(health(&play, "Foe"), 82.0);
    }
}

#[test]
fn two_who_strike_back_at_each_other_come_to_an_end() {
    let thorns =
        "function M:on_struck(blow) combat.strike(blow.by, { damage = 1, by = self.entity }) end";
    let mut play = duel(&format!("{SWING}{thorns}"), thorns, json!({})).play();
    assert_contains(play.run_with_errors(60).concat(), "one within another");
}

#[test]
fn a_misspelt_blow_is_refused() {
    for (blow, cause) in [
        ("{ dmg = 1 }", "a blow has no `dmg`"),
        ("{}", "needs its `damage`"),
        ("{ damage = 0/0 }", "numbers from 0"),
        ("{ damage = 1, inflicts = 'burnt' }", "no effect `burnt`; there are burning"),
    ] {
        let mut play = duel(
            &format!("function M:start() combat.strike(world.find('Foe'), {blow}) end"),
            "",
            json!({}),
        )
        .play();
        assert_contains(play.run_with_errors(2).concat(), cause);
        assert_eq!(health(&play, "Foe"), 100.0);
    }
}

#[test]
fn hyper_armour_takes_the_damage_and_not_the_stagger() {
    let hero = format!(
        "{SWING} function M:on_window_opened(event) if event.name == 'hyper_armour' then combat.strike(self.entity, {{ damage = 5 }}) end end"
    );
    let project = duel(&hero, "", json!({}));
    project.edit("assets/models/adventurer.anim.json", |notes| {
        let windows = notes["clips"]["Slash"]["windows"].as_array_mut().unwrap();
        windows.push(json!({ "name": "hyper_armour", "start": 0.1, "end": 0.5 }));
    });
    let mut play = project.play();
    assert_eq!([health(play.run(60), "Hero"), health(&play, "Foe")], [95.0, 82.0]);
}

#[test]
fn a_weapon_s_type_and_a_project_s_own_effect_hold_across_a_save_and_a_rollback() {
    let project = duel(
        SWING,
        "",
        json!({ "resistances": { "acid": 0.5 }, "poise": 50, "poise_recovery": 1 }),
    );
    project.write("assets/weapons.csv", "name,damage,cost,guard_cost,knockback,length,radius,weight,Type,Inflicts\nsword,18,,,,0.9,0.06,,acid,Rot");
    project.write(
        "assets/balance.toml",
        "version = 1\n[effects.rot]\ndamage = 4\nduration = 3\ntype = 'acid'",
    );
    project.script("hero.lua", "function M:start(is_loaded) if not is_loaded then combat.act(self.entity, 'attack') end end");
    let mut play = project.play_saving();
    play.run(100).game.evaluate("game.save('a')");
    let status = |play: &Play| {
        play.game.fighter(play.entity("Foe")).map(|it| (it.health, it.poise, it.effects))
    };
    let saved = status(play.run(1));
    let later = status(play.run(200));
    assert_eq!(health(&play, "Foe"), 100.0 - 9.0 - 3.0 * 2.0);
    play.game.evaluate("game.load('a')");
    assert_eq!(status(play.run(1)), saved);
    assert_eq!(status(play.run(200)), later);
    project.command(&["run", "--check-rollback", "3", "--ticks", "120", "--json"]).json();
}

#[test]
fn an_effect_in_other_letters_changes_the_engine_s_own() {
    let project =
        duel("function M:start() combat.inflict(self.entity, 'burning') end", "", json!({}));
    project.write("assets/balance.toml", "version = 1\n[effects.Burning]\nduration = 1");
    assert_eq!(health(project.play().run(200), "Hero"), 96.0);
}
