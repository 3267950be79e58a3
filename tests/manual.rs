//! The manual's examples run as they stand.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, assert_close, entity, models, repository};

/// A page's code blocks in one language.
pub(crate) fn examples(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0.to_owned())
        .collect()
}

#[test]
fn the_scripting_page_s_coin_is_collected() {
    let project = Sandbox::from_template("third-person");
    let coin =
        json!({ "shape": {}, "collider": { "sensor": true }, "script": { "path": "coin.lua" } });
    project.write("coin.lua", &examples("scripting.md", "lua")[0]).add(&[entity(
        "Coin",
        [0.0, 1.0, 5.0],
        coin,
    )]);
    let mut play = project.play();
    assert_eq!(play.hold(&["s"]).run(90).printed(), ["Got a coin"]);
    assert!(play.game.world().find("Coin").is_none());
}

#[test]
fn the_animation_page_s_graph_markers_and_script_work_together() {
    let (files, project) = (examples("animation.md", "json"), Sandbox::new());
    project
        .write("assets/models/adventurer.glb", models::ADVENTURER)
        .write("hero.graph.json", &files[0]);
    project
        .write("assets/models/adventurer.anim.json", &files[1])
        .write("hero.lua", &examples("animation.md", "lua")[0]);
    let hero = json!({
        "model": { "path": "assets/models/adventurer.glb" }, "animator": { "graph": "hero.graph.json" },
        "character": {}, "script": { "path": "hero.lua" },
    });
    let mut play = project.add(&[models::floor(), entity("Hero", [0.0; 3], hero)]).play();
    assert_eq!(play.hold(&["w"]).run(40).printed(), ["left_foot", "right_foot"]);
    assert!(play.hold(&["e"]).run(40).joint("Hero", "right_hand").y > 1.5);
    assert_eq!(play.printed(), ["hello"]);
    assert_close(play.run(120).joint("Hero", "right_hand").y, 0.85, 0.05);
}

#[test]
fn the_planted_bug_fails_after_35_seconds_until_it_is_mended() {
    let (lua, project) = (examples("finding-a-bug.md", "lua"), Sandbox::new());
    project
        .write("lamp.lua", &lua[0])
        .write("merchant.lua", &lua[1])
        .write("guard.lua", &examples("debugging.md", "lua")[0]);
    project.add(
        &["lamp", "merchant", "guard"]
            .map(|name| crate::lua::scripted(name, &format!("{name}.lua"))),
    );
    assert!(project.play().run(2100).run_with_errors(5)[0].contains("lamp.lua:11"));
    let mut mended = project.write("merchant.lua", lua[1].replace("whale oil", "whale_oil")).play();
    assert_eq!(mended.run(2200).game.simulation().drawing.figures().count(), 3);
}

#[test]
fn the_files_page_s_project_plays() {
    let project = Sandbox::new();
    project
        .write("riposte.toml", &examples("files.md", "toml")[0])
        .write("assets/scenes/main.scene.json", &examples("files.md", "json")[0]);
    assert_eq!(project.play().run(1).position("Flame").to_array(), [2.0, 1.5, 0.0]);
}

#[test]
fn the_first_door_passes_its_test_in_under_30_lines() {
    let (lua, prefab) = (examples("first-door.md", "lua"), examples("first-door.md", "json"));
    let project = Sandbox::from_template("third-person");
    project.write("scripts/door.lua", &lua[0]).write("scripts/door_test.lua", &lua[1]);
    project.write("assets/door.prefab.json", &prefab[0]);
    assert_eq!(project.command(&["test", "--json"]).json()["passed"], 1);
    assert!([lua, prefab].concat().concat().lines().count() < 30);
}

#[test]
fn the_interface_page_s_menu_closes() {
    let project = Sandbox::new();
    project.write("title.lua", &examples("interface.md", "lua")[0]);
    let mut play = project.add(&[crate::lua::scripted("Title", "title.lua")]).play();
    assert_eq!(play.run(1).game.world().ecs.len(), 3);
    assert_eq!(play.hold(&["enter"]).run(1).game.world().ecs.len(), 1);
}

#[test]
fn the_saves_page_s_menu_loads_a_renamed_and_migrated_game() {
    let (lua, project) = (examples("saves.md", "lua"), Sandbox::new());
    let purse = |name| entity(name, [0.0; 3], json!({ "script": { "path": "scripts/purse.lua" } }));
    project.script(
        "scripts/purse.lua",
        "M.saved = { coins = 0 } function M:start() self.coins = 4 end",
    );
    project.add(&[purse("gate")]).play_saving().run(1).game.save("a").unwrap();

    let settings = fs::read_to_string(project.root.join("riposte.toml")).unwrap();
    project.write("riposte.toml", settings + &examples("saves.md", "toml")[0]);
    project.write("assets/renames.json", &examples("saves.md", "json")[0]);
    project.write("scripts/migrate.lua", &lua[1]).write("menu.lua", &lua[0]);
    project.script(
        "scripts/purse.lua",
        "M.saved = { gold = 0 } function M:start() print(self.gold, game.data.difficulty) end",
    );
    project.data("assets/scenes/main.scene.json", json!({ "entities": [purse("north-gate")] }));
    let mut title = project.play_scene("title", &[crate::lua::scripted("Menu", "menu.lua")]);
    assert_eq!(title.run(1).hold(&["enter"]).run(2).printed(), ["40\tnormal"]);
}

#[test]
fn the_combat_page_s_brute_fights_under_its_balance() {
    let project = Sandbox::from_template("third-person");
    project
        .write("brute.lua", &examples("combat.md", "lua")[0])
        .write("assets/balance.toml", &examples("combat.md", "toml")[0]);
    let fighter = |name: &str, z: f32, components| {
        let mut record = entity(name, [4.0, 0.0, z], components);
        record["prefab"] = "assets/prefabs/fighter.prefab.json".into();
        record
    };
    let mut play = project
        .add(&[
            fighter("Brute", 4.0, json!({ "script": { "path": "brute.lua" } })),
            fighter("Victim", 0.0, json!({})),
        ])
        .play();
    assert_eq!(play.run(210).printed(), ["Victim took 18", "Victim took 18", "Victim took 27"]);
}

#[test]
fn the_moves_page_s_balance_loads_and_its_trap_shoots() {
    let project = Sandbox::from_template("action-rpg");
    project
        .write("trap.lua", &examples("moves.md", "lua")[0])
        .data("assets/scenes/main.scene.json", json!({ "entities": [] }));
    project.write("assets/balance.toml", examples("moves.md", "toml").concat());
    let mut play = project.add(&trap_under_a_guard("trap.lua")).play();
    assert!(play.run(40).events("Guard").contains(&"hurt Arrow".into()));
}

fn trap_under_a_guard(script: &str) -> [serde_json::Value; 3] {
    let mut guard = entity("Guard", [0.0; 3], json!({ "brain": null }));
    guard["prefab"] = "assets/prefabs/guard.prefab.json".into();
    let trap = json!({ "collider": { "sensor": true }, "script": { "path": script } });
    [models::floor(), guard, entity("Trap", [0.0; 3], trap)]
}

#[test]
fn the_climbing_page_s_mine_throws_a_guard_who_gets_up() {
    let project = Sandbox::from_template("action-rpg");
    project
        .write("mine.lua", &examples("climbing.md", "lua")[0])
        .data("assets/scenes/main.scene.json", json!({ "entities": [] }));
    let mut play = project.add(&trap_under_a_guard("mine.lua")).play();
    assert!(play.run(25).joint("Guard", "hips").y > 1.5);
    assert!(play.run(140).joint("Guard", "head").y < 0.7);
    assert!(play.run(120).joint("Guard", "head").y > 1.3 && play.position("Guard").z > 1.5);
}

#[test]
fn the_dialogue_page_s_miller_tells_his_secret_for_the_cog() {
    let project = Sandbox::new();
    project.write("assets/miller.character.toml", examples("dialogue.md", "toml").concat());
    let farming = project.command(&["farm", "miller", "--json", "--turns", "5"]).json();
    assert_eq!(farming["routes"][0]["moves"][1], "exchange cog");
}

#[test]
fn the_brains_page_lists_every_node_and_reading_and_its_coward_flees() {
    let page = fs::read_to_string(repository().join("docs/brains.md")).unwrap();
    let nodes = riposte_ai::NODE_KINDS.iter().map(|it| (it.name, it.doc.trim_end_matches('.')));
    for (name, doc) in nodes.chain(riposte_ai::READINGS.iter().map(|it| (it.name, it.doc))) {
        assert!(page.contains(&format!("| `{name}` | {doc} |")), "{name}");
    }
    let project = Sandbox::from_template("third-person");
    project
        .write("coward.tree.json", &examples("brains.md", "json")[0])
        .write("scripts/leaves.lua", &examples("brains.md", "lua")[0]);
    let mut coward =
        entity("Coward", [2.0, 0.0, -4.0], json!({ "brain": { "file": "coward.tree.json" } }));
    coward["prefab"] = "assets/prefabs/fighter.prefab.json".into();
    let mut play = project.add(&[coward]).play();
    play.game
        .with_fighter(play.entity("Coward"), |gate| gate.hurt(80.0, "trap", None).unwrap())
        .unwrap();
    assert_eq!(play.run(120).printed(), ["Coward flees"]);
    assert_close(play.position("Coward").z, -6.0, 0.6);
}

#[test]
fn the_rendering_page_s_script_effect_and_shader_play() {
    let [lua, effect, shader] =
        [("rendering.md", "lua"), ("rendering.md", "json"), ("materials.md", "wgsl")]
            .map(|(page, language)| examples(page, language).remove(0));
    let project = Sandbox::new();
    project.write("a.lua", lua).write("a.effect.json", effect).write("a.wgsl", shader).add(&[
        entity(
            "Brazier",
            [0.0; 3],
            json!({ "script": { "path": "a.lua" }, "shape": {}, "shader": { "path": "a.wgsl" } }),
        ),
        entity("Motes", [0.0; 3], json!({ "particles": { "effect": "a.effect.json" } })),
    ]);
    let mut play = project.play();
    play.run(3).game.present(1.0);
    let world = play.game.world();
    let sprites = riposte_game::effects::Effects::sprites(&world, &Default::default(), |_| true);
    assert_eq!(sprites.len(), 6);
}

#[test]
fn the_tutorial_s_hero_and_foe_fight_and_its_script_calls_the_win() {
    let project = Sandbox::from_template("third-person");
    let placed = |name: &str, z: f32, components| {
        let mut record = entity(name, [4.0, 0.0, z], components);
        record["prefab"] = format!("assets/prefabs/{}.prefab.json", name.to_lowercase()).into();
        record
    };
    project.write("foe.lua", &examples("tutorial.md", "lua")[0]).add(&[
        placed("Hero", 3.0, json!({ "model": { "path": "assets/models/smuggler.glb" } })),
        placed("Foe", 0.0, json!({ "script": { "path": "foe.lua" } })),
    ]);
    let mut play = project.play();
    assert!(play.run(240).events("Hero").iter().any(|it| it.starts_with("hurt")));
    let foe = play.entity("Foe");
    play.game.with_fighter(foe, |gate| gate.hurt(1000.0, "trap", None).unwrap()).unwrap();
    let world = play.run(2).game.world();
    let mut widgets = world.ecs.query::<&riposte_world::Widget>();
    assert!(widgets.iter().any(|it| &*it.text == "Victory"));
}

#[test]
fn the_materials_page_s_files_load() {
    let project = Sandbox::new();
    let icon = fs::read(repository().join("assets/icon.png")).unwrap();
    project.write("assets/images/bricks.png", &icon).write("assets/images/moss.png", &icon);
    project.write("assets/shaders/mossy.wgsl", &examples("materials.md", "wgsl")[1]);
    let [bricks, moss] = &examples("materials.md", "json")[..] else { panic!("two files") };
    project.write("a.material.json", bricks).write("b.material.json", moss);
    let mut play = project
        .add(&["a", "b"].map(|name| {
            entity(
                name,
                [0.0; 3],
                json!({ "shape": { "material": format!("{name}.material.json") } }),
            )
        }))
        .play();
    let world = play.run(1).game.world();
    let styling = |name| {
        world
            .ecs
            .get::<&riposte_game::assets::Visual>(world.find(name).unwrap())
            .unwrap()
            .repainted()[0]
            .1
            .styling
            .clone()
            .unwrap()
    };
    assert!(styling("a").is_world_mapped);
    assert_eq!((styling("b").parameters["cover"].x, styling("b").textures.len()), (0.8, 1));
}

#[test]
fn the_sequences_page_s_script_plays_its_cutscene() {
    let project = Sandbox::new();
    project
        .write("a.lua", &examples("sequences.md", "lua")[0])
        .write("a.sequence.json", &examples("sequences.md", "json")[0]);
    let mut play = project
        .add(&[
            entity("Gate camera", [0.0; 3], json!({ "camera": {} })),
            entity(
                "Intro",
                [0.0; 3],
                json!({ "script": { "path": "a.lua" }, "sequence": { "file": "a.sequence.json" } }),
            ),
        ])
        .play();
    assert_close(play.run(90).position("Gate camera").z, 6.5, 0.02);
    assert_eq!(play.run(100).printed(), ["The guard is on his way"]);
}

#[test]
fn the_pages_story_sheets_and_quest_work_together() {
    let project = Sandbox::from_template("action-rpg");
    for (name, text) in ["items", "loot", "shops"].into_iter().zip(examples("items.md", "csv")) {
        project.write(&format!("assets/{name}.csv"), text);
    }
    project
        .write("assets/quests.toml", &examples("items.md", "toml")[0])
        .write("assets/smith.ink", &examples("stories.md", "ink")[0]);
    let mut play = project.play_scene("a", &[]);
    play.game.evaluate("dialogue.set_fact('met_miller') dialogue.give('coin', 8) items.buy('pedlar', 'bread') items.buy('pedlar', 'bread')");
    play.run(3).game.evaluate("dialogue.start('smith') print(dialogue.turn().line, dialogue.turn().choices[1].text, dialogue.item('coin'))");
    assert_eq!(play.run(1).printed(), ["A new face!\tGoodbye.\t5"]);
}
