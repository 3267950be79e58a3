//! What is renamed in the editor is still found by older saved games.

use riposte_assets::{Assets, Renames};
use riposte_game::{Game, Setup, Slots};
use riposte_world::Scene;
use serde_json::json;

use super::*;

/// Runs Lua in a new game of the project as it is on disk, and returns all that it says.
fn play(sandbox: &Sandbox, lines: &[&str]) -> String {
    let (project, mut setup) = (Project::open(&sandbox.file("")).unwrap(), Setup::default());
    let scene = project.read(project.start_scene(), Scene::parse).unwrap();
    (setup.scene_file, setup.slots) =
        (project.start_scene().into(), Slots::in_folder(sandbox.file("../saves")));
    let mut game = Game::start(Assets::new(project), &scene, setup).unwrap();
    for line in lines {
        game.evaluate(line);
        (0..2).for_each(|_| game.step(&Default::default()));
    }
    Vec::from_iter(game.take_messages().iter().map(ToString::to_string)).join("\n")
}

fn rename(driver: &mut Driver, file: &str, to: &str) {
    driver.fill("Search files", file).click(file).press(PLAIN, Key::F2).fill("File name", to);
}

#[test]
fn a_save_follows_files_that_are_moved() {
    let sandbox = Sandbox::new();
    sandbox.write("assets/miller.character.toml", "version = 1\nname = 'Miller'\n");
    sandbox.write("scripts/purse.lua", "return { saved = { coins = 0 } }");
    let spawn = "purse = world.instantiate('assets/prefabs/sword.prefab.json') purse.name = 'Purse'
        purse:set('script', { path = 'scripts/purse.lua' })
        world.find('Crate'):set('model', { path = 'assets/models/smuggler.glb' })";
    let earn = "purse:script().coins = 5 print(dialogue.influence('miller', 'trust', 40, 'gift')) game.save('a')";
    let trust = play(&sandbox, &[spawn, earn]);

    let mut driver = sandbox.open();
    rename(&mut driver, "purse.lua", "scripts/bag.lua");
    rename(&mut driver, "bag.lua", "scripts/things/wallet.lua");
    rename(&mut driver, "sword.prefab.json", "assets/blade.prefab.json");
    rename(&mut driver, "smuggler.glb", "assets/rogue.glb");
    rename(&mut driver, "miller.character.toml", "assets/baker.character.toml");
    rename(&mut driver, "main.scene.json", "assets/yard.scene.json");
    let question = "print(world.find('Purse'):script().coins, world.find('Crate'):get('model').path, game.scene(),
        game.save_info('a').scene == game.scene(), dialogue.relationship('baker').trust)";
    assert_eq!(
        play(&sandbox, &["game.load('a')", question]),
        format!("5\tassets/rogue.glb\tassets/yard.scene.json\ttrue\t{trust}")
    );
    (0..6).for_each(|_| _ = driver.undo());
    assert!(!sandbox.file(Renames::FILE).exists());
}

#[test]
fn a_save_follows_entities_into_a_prefab_and_out_again() {
    let sandbox = Sandbox::new();
    play(
        &sandbox,
        &["game.data.it = world.find('Plate light') game.data.it:add_tag('seen') game.save('a')"],
    );
    let question = ["game.load('a')", "print(game.data.it.name, game.data.it:has_tag('seen'))"];
    let mut driver = sandbox.open();
    driver.click("Plate").command("make prefab").press(PLAIN, Key::Enter).save();
    assert_eq!(play(&sandbox, &question), "Plate light\ttrue");
    driver.click("Unpack").undo().click("Unpack").save();
    assert_eq!(play(&sandbox, &question), "Plate light\ttrue");
}

#[test]
fn a_save_follows_a_graph_s_states_and_parameters() {
    let sandbox = Sandbox::new();
    let graph = json!({ "version": 1, "parameters": { "load": 0 }, "start": "shut", "states": { "shut": {}, "open": {} } });
    sandbox.write("assets/chest.graph.json", graph.to_string());
    let spawn =
        "chest = world.spawn('Chest') chest:set('model', { path = 'assets/models/smuggler.glb' })
        chest:set('animator', { graph = 'assets/chest.graph.json' })
        animator.set(chest, 'load', 3) animator.request(chest, 'open')";
    assert_eq!(play(&sandbox, &[spawn, "game.save('a')"]), "");
    let mut driver = sandbox.open();
    driver.double_click("chest.graph.json").click("State open").fill("State name", "ajar");
    driver.fill("Name of load", "weight").save();
    let question =
        "local it = world.find('Chest') print(animator.state(it), animator.get(it, 'weight'))";
    assert_eq!(play(&sandbox, &["game.load('a')", question]), "ajar\t3.0");
}

#[test]
fn moving_a_module_mends_the_properties_that_name_it() {
    let sandbox = Sandbox::new();
    let script = |name: &str| {
        format!(
            "local M = {{ properties = {{ title = 'goal', goal = '{name}' }} }} function M:start() require(self.goal) end return M"
        )
    };
    let scene = |name: &str| {
        let script = json!({ "path": "./scripts//chapter.lua", "properties": { "title": "goal", "goal": name } });
        json!({ "version": 1, "entities": [{ "id": "a", "components": { "script": script } }] })
    };
    sandbox.write("scripts/goal.lua", "").write("scripts/chapter.lua", script("goal"));
    let mut driver = sandbox.write("assets/other.scene.json", scene("goal").to_string()).open();
    rename(&mut driver, "goal.lua", "scripts/house/aim/init.lua");
    assert_eq!(sandbox.json("assets/other.scene.json"), scene("house.aim"));
    assert_eq!(sandbox.read("scripts/chapter.lua"), script("house.aim"));
    rename(&mut driver, "chapter.lua", "scripts/part.lua");
    assert!(sandbox.read("assets/other.scene.json").contains("\"scripts/part.lua\""));
}
