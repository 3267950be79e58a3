//! The manual's how-to pages work, with their files as they stand.

use std::fs;

use serde_json::json;

use crate::{
    manual::examples,
    support::{Sandbox, assert_contains},
};

fn append(project: &Sandbox, path: &str, text: &str) {
    project.write(path, fs::read_to_string(project.root.join(path)).unwrap() + text);
}

/// Runs Lua as a test, on an empty floor with the hero at the origin.
#[track_caller]
fn assert_holds(project: &Sandbox, lua: &str) {
    let start =
        "local rpg = require('rpg.testing') test('how to', function() local hero = rpg.begin()";
    project.write("scripts/how_test.lua", format!("{start} {lua} end)"));
    assert_eq!(project.command(&["test", "--filter", "how to", "--json"]).json()["passed"], 1);
    assert_eq!(project.command(&["check", "--json"]).json()["problems"], json!([]));
}

#[test]
fn the_spear_is_bought_and_hits_beyond_the_sword_s_reach() {
    let (project, page) = (Sandbox::from_template("action-rpg"), "new-weapon.md");
    for (sheet, row) in ["weapons", "items", "shops"].iter().zip(examples(page, "csv")) {
        append(&project, &format!("assets/{sheet}.csv"), &row);
    }
    append(&project, "assets/balance.toml", &examples(page, "toml")[0]);
    project.write("assets/prefabs/spear.prefab.json", &examples(page, "json")[0]);
    assert_holds(
        &project,
        "local guard = rpg.dummy('guard', vec3(0, 0, 2.7))
        test.tap('attack') wait(2)
        test.equal(rpg.health(guard), 60)
        hero.position = vec3()
        assert(items.buy('pedlar', 'spear')) items.equip('spear') test.step(2)
        test.tap('attack')
        test.equal(test.await('hit', hero).action, 'jab')",
    );
}

#[test]
fn the_bandit_fights_flees_and_drops_coins() {
    let (project, page) = (Sandbox::from_template("action-rpg"), "new-foe.md");
    let files = examples(page, "json");
    project.write("assets/brains/bandit.tree.json", &files[0]);
    project.write("assets/prefabs/bandit.prefab.json", &files[1]);
    append(&project, "assets/loot.csv", &examples(page, "csv")[0]);
    assert_holds(
        &project,
        "local bandit = rpg.add('bandit', vec3(0, 0, 3), math.pi)
        test.equal(test.await('hurt', hero).other, bandit)
        combat.hurt(bandit, 3 * 18) wait(12)
        test.near(bandit.position, vec3(-14, 0, 21), 1)
        combat.hurt(bandit, 100)
        assert(test.await('looted', bandit).count >= 5)",
    );
}

#[test]
fn the_tally_counts_fallen_foes() {
    let project = Sandbox::from_template("action-rpg");
    project.write("scripts/tally.lua", &examples("new-hud.md", "lua")[0]);
    assert_holds(
        &project,
        "world.spawn('Tally'):set('script', { path = 'scripts/tally.lua' }) test.step(2)
        combat.hurt(rpg.add('guard', vec3(0, 0, 30)), 100) test.step(2)
        local counts = {}
        for _, it in ipairs(world.with('widget')) do
          if it:get('widget').text == 'Fallen: {count}' then counts[1] = it:get('widget').args.count end
        end
        test.equal(counts, { 1 })",
    );
}

#[test]
fn the_traveller_pays_for_bread() {
    let project = Sandbox::from_template("action-rpg");
    project.write("assets/stories/traveller.ink", &examples("new-conversation.md", "ink")[0]);
    assert_holds(
        &project,
        "dialogue.give('bread') dialogue.start('traveller') test.step(2)
        dialogue.choose(1) test.step(2)
        test.equal({ dialogue.item('bread'), dialogue.item('coin') }, { 0, 22 })
        dialogue.start('traveller')
        test.equal(dialogue.turn().line, 'I feel much better now.')",
    );
}

#[test]
fn the_patch_multiplies_an_old_save_s_coins() {
    let (project, page) = (Sandbox::from_template("action-rpg"), "new-patch.md");
    project.play_saving().run(5).game.save("a").unwrap();
    let settings = fs::read_to_string(project.root.join("riposte.toml")).unwrap();
    let lines = examples(page, "toml").concat() + "[actions]";
    project.write("riposte.toml", settings.replace("[actions]", &lines));
    project.write("scripts/migrate.lua", &examples(page, "lua")[0]);
    assert_contains(project.command(&["check", "--saves", "saves"]).stdout, "whole");
    let mut play = project.play_saving();
    play.game.load("a").unwrap();
    assert_eq!(crate::saves::ask(play.run(1), "return dialogue.item('coin')"), "100");
}
