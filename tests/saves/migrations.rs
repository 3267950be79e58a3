//! A project numbers its saves, and brings old ones up to date in Lua.

use std::fs;

use super::{ask, edit, load_patched, record};
use crate::{
    lua::project,
    support::{Sandbox, assert_contains},
};

fn at_version(project: &Sandbox, version: u64, steps: &str) {
    let settings = format!(
        "version = 1\nname = 'Test'\nstart_scene = 'assets/scenes/main.scene.json'\n\
         save_version = {version}\nsave_migration = 'scripts/migrate.lua'\n"
    );
    project
        .write("riposte.toml", settings)
        .write("scripts/migrate.lua", format!("return {{\n{steps} }}"));
}

fn old_save() -> Sandbox {
    let project = project(
        "M.saved = { coins = 0, 'held', pet = 'cat' }
        function M:start()
            self.coins, self.held, self.pet = 5, { at = vec3(1, 2, 3), friend = world.find('B') }, nil
            game.data.bag = { self.held }
            dialogue.give('oil', 2)
        end",
    );
    project.play_saving().run(3).game.save("a").unwrap();
    project
}

#[test]
fn each_step_runs_once_and_in_order() {
    let project = old_save();
    project.script("a.lua", "M.saved = { gold = 0, 'held', pet = 'cat' }");
    edit(&project, "A", |it| it["id"] = "hero".into());
    let steps = r#"[3] = function(save)
            local fields = save.entities.hero.fields
            fields.gold, fields.coins = fields.coins * 10, nil
            fields.held.at = fields.held.at * 2
        end,
        [2] = function(save)
            save.entities.hero, save.entities.A = save.entities.A, nil
            save.entities.B.added_tags = { "old" }
            local items = save.dialogue.state.story.items
            items.lamp_oil, items.oil = items.oil, nil
        end"#;
    at_version(&project, 3, steps);
    for _ in 0..2 {
        let (mut play, unrestored) = load_patched(&project);
        assert_eq!(unrestored, "");
        let question = "local it = world.find('A'):script()
            return it.gold, it.pet, it.held.at.z, it.held == game.data.bag[1], it.held.friend:has_tag('old'), dialogue.item('lamp_oil')";
        assert_eq!(ask(&mut play, question), "50, nil, 6.0, true, true, 2");
        play.game.save("a").unwrap();
    }
    assert_eq!(record(&project, "a")["save_version"], 3);

    at_version(&project, 2, "");
    assert_contains(
        project.play_saving().game.load("a").unwrap_err(),
        "save version 3, and this game reads up to 2",
    );
}

#[test]
fn a_step_that_fails_or_spoils_the_save_is_named_and_changes_nothing() {
    let project = old_save();
    let text = fs::read(project.root.join("saves/a.save.json")).unwrap();
    for (step, cause) in [
        ("save.data.bag = nil error('no')", "scripts/migrate.lua:2: no"),
        ("save.entities.A.colour = 1", "unknown field `colour`"),
        ("save.entities.A.loop = save", "does it contain itself?"),
        ("save.data.act = print", "`save.data.act`: a function cannot be saved"),
    ] {
        at_version(&project, 2, &format!("[2] = function(save) {step} end"));
        let mut play = project.play_saving();
        let before = play.run(1).game.state_hash();
        assert_contains(play.game.load("a").unwrap_err(), cause);
        assert_eq!(play.game.state_hash(), before);
    }
    assert_eq!(fs::read(project.root.join("saves/a.save.json")).unwrap(), text);
}

#[test]
fn check_finds_a_step_that_would_never_run() {
    let project = old_save();
    at_version(&project, 2, "[3] = function() end");
    project.command(&["check"]).assert_refused(&["migrate.lua", "step 3", "`save_version` is 2"]);
}
