//! A save from before a patch gives the new level, with the player's progress.

use std::fs;

use serde_json::{Value, json};

use super::{ask, edit, load_patched, record};
use crate::{
    lua::scripted,
    support::{Sandbox, assert_contains, assert_near, entity},
};

const FOE: &str = "assets/prefabs/foe.prefab.json";

fn yard(body: &str) -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project.script("a.lua", body).add(&[scripted("A", "a.lua")]).clone()
}

fn save_after(project: &Sandbox, ticks: u32) {
    project.play_saving().run(ticks).game.save("a").unwrap();
}

fn rename(project: &Sandbox, from: &str, to: &str) {
    fs::rename(project.root.join(from), project.root.join(to)).unwrap();
}

#[test]
fn edits_reach_an_old_save_field_by_field() {
    let project = yard(
        r#"M.properties = { price = 1 }
        M.saved = { "price", coins = 0, bag = {}, lives = 3 }
        function M:start(loaded)
            if loaded then return end
            self.coins = 5
            world.find("Plate light"):set("point_light", { color = { 1, 0, 0 } })
            world.find("West wall"):despawn()
            world.find("East wall"):add_tag("seen")
            for x, name in ipairs({ "Hurt", "Whole" }) do
                world.instantiate("assets/prefabs/foe.prefab.json", vec3(x * 3, 0, 9)).name = name
            end
            wait()
            combat.hurt(world.find("Hurt"), 30)
        end"#,
    );
    save_after(&project, 30);
    project.script(
        "a.lua",
        "M.properties = { price = 1 } M.saved = { 'price', coins = 0, bag = { 'map' }, lives = 5 }",
    );
    project.script("key.lua", "function M:start(loaded) self.was_loaded = loaded end");
    project.add(&[scripted("Key", "key.lua")]);
    project.edit(FOE, |prefab| {
        prefab["entities"][0]["components"]["fighter"]["max_health"] = 200.into()
    });
    edit(&project, "A", |it| it["components"]["script"]["properties"] = json!({ "price": 9 }));
    edit(&project, "north-wall", |it| {
        it["components"]["transform"]["position"] = json!([0, 1, 20])
    });
    edit(&project, "east-wall", |it| it["tags"] = json!(["stone"]));
    edit(&project, "crate", |it| it["components"]["transform"]["position"] = json!([-4, 0.5, -4]));
    edit(&project, "plate-light", |it| it["components"]["point_light"]["range"] = 33.into());

    let (mut play, unrestored) = load_patched(&project);
    assert_eq!(unrestored, "");
    assert_near(play.position("North wall"), [0.0, 1.0, 20.0], 0.0);
    assert_near(play.position("Crate"), [-4.0, 0.5, -4.0], 0.0);
    let health = |name| play.game.fighter(play.entity(name)).map(|it| [it.health, it.max_health]);
    assert_eq!([health("Hurt"), health("Whole")], [Some([40.0, 200.0]), Some([200.0, 200.0])]);
    for (question, answer) in [
        ("world.find('West wall')", "nil"),
        ("table.concat(world.find('East wall'):tags(), ' ')", "\"stone seen\""),
        ("world.find('Key'):script().was_loaded", "false"),
        (
            "local it = world.find('Plate light'):get('point_light') return it.color[2], it.range",
            "0.0, 33.0",
        ),
        (
            "local it = world.find('A'):script() return it.coins, it.price, it.bag[1], it.lives",
            "5, 9.0, \"map\", 5",
        ),
    ] {
        assert_eq!(ask(&mut play, question).replace("9,", "9.0,"), answer, "{question}");
    }
}

#[test]
fn what_play_has_moved_stays_there_though_a_patch_moves_or_groups_it() {
    let project = yard(
        "function M:start(loaded) if not loaded then world.find('Crate').position = vec3(6, 0.5, 6) end end",
    );
    save_after(&project, 30);
    project.add(&[entity("Group", [10.0, 0.0, 0.0], json!({}))]);
    edit(&project, "crate", |it| {
        it["parent"] = "Group".into();
        it["components"]["transform"]["position"] = json!([-9, 0.5, 0]);
    });
    assert_near(load_patched(&project).0.position("Crate"), [6.0, 0.5, 6.0], 0.11);
}

#[test]
fn what_a_script_has_only_put_back_follows_a_patch() {
    let project = yard(
        "function M:start(loaded)
            local wall = world.find('North wall')
            if not loaded then wall.rotation = wall.rotation * quat.yaw(2 * math.pi) end
        end",
    );
    save_after(&project, 2);
    edit(&project, "north-wall", |it| {
        it["components"]["transform"]["rotation"] = json!([0, 1, 0, 0])
    });
    let play = load_patched(&project).0;
    assert_eq!(play.game.world().transform(play.entity("North wall")).rotation.y, 1.0);
}

#[test]
fn a_save_of_a_large_level_holds_only_what_has_changed() {
    let project = Sandbox::new();
    let prop =
        |index| entity(&format!("Prop {index}"), [index as f32, 0.0, 0.0], json!({ "shape": {} }));
    let mut play = project.add(&Vec::from_iter((0..2000).map(prop))).play_saving();
    play.set("Prop 7", "shape", json!({ "glow": 2 })).run(2).game.save("a").unwrap();
    assert_eq!(
        record(&project, "a")["entities"],
        json!({ "Prop 7": { "changed": { "shape": { "glow": 2.0 } } } })
    );
}

#[test]
fn what_finds_no_place_is_reported_carried_and_back_after_a_mend() {
    const SCRIPT: &str = r#"M.properties = { speed = 1 }
        M.saved = { "sword", coins = 0 }
        function M:start(loaded)
            if loaded then return end
            self.coins, self.sword = 5, { wear = 2 }
            game.data.held, game.data.wall = self.sword, world.find("East wall")
            self.entity:set("script", { properties = { speed = 4 } })
            world.find("East wall").name = "Marked wall"
            world.find("Plate light"):set("point_light", { range = 3 })
            world.spawn("Statue"):set("model", { path = "assets/models/statue.glb" })
            world.instantiate("assets/gem.prefab.json", vec3(1, 2, 3)):add_tag("mine")
            dialogue.influence("miller", "trust", 40, "gift")
        end"#;
    let project = yard(SCRIPT);
    project.write(
        "assets/models/statue.glb",
        fs::read(project.root.join("assets/models/props/sword.glb")).unwrap(),
    );
    project.write("assets/miller.character.toml", "version = 1\nname = 'Miller'\n");
    project.data("assets/gem.prefab.json", json!({ "entities": [{ "id": "gem", "name": "Gem" }] }));
    save_after(&project, 5);

    let scene = project.scene_text();
    let files =
        ["assets/models/statue.glb", "assets/miller.character.toml", "assets/gem.prefab.json"];
    files.iter().for_each(|file| rename(&project, file, &format!("{file}.away")));
    project.script("a.lua", "M.properties = { pace = 1 } M.saved = { gold = 0 }");
    edit(&project, "east-wall", |it| it["id"] = "other-wall".into());
    edit(&project, "plate-light", |it| it["components"] = json!({}));
    for _ in 0..2 {
        let (mut play, unrestored) = load_patched(&project);
        for part in [
            "saved field `coins`",
            "saved field `sword`",
            "no property `speed`",
            "`Marked wall`",
            "entity `east-wall`",
            "`point_light`",
            "statue.glb",
            "gem.prefab.json",
            "`miller`",
        ] {
            assert_contains(&unrestored, part);
        }
        assert_eq!(
            ask(&mut play, "world.find('A'):script().gold, game.data.wall:is_alive()"),
            "0, false"
        );
        play.run(5).game.save("a").unwrap();
    }

    files.iter().for_each(|file| rename(&project, &format!("{file}.away"), file));
    project.script("a.lua", SCRIPT).write("assets/scenes/main.scene.json", scene);
    let (mut play, unrestored) = load_patched(&project);
    assert_eq!(unrestored, "");
    assert_near(play.position("Gem"), [1.0, 2.0, 3.0], 0.0);
    for (question, answer) in [
        (
            "local it = world.find('A'):script() return it.coins, it.speed, it.sword == game.data.held",
            "5, 4, true",
        ),
        ("game.data.wall.name, world.find('Gem'):has_tag('mine')", "\"Marked wall\", true"),
        ("world.find('Statue'):get('model').path", "\"assets/models/statue.glb\""),
        ("world.find('Plate light'):get('point_light').range", "3.0"),
        ("dialogue.relationship('miller').trust > 30", "true"),
    ] {
        assert_eq!(ask(&mut play, question), answer, "{question}");
    }
}

#[test]
fn what_a_patch_puts_below_something_despawned_is_back_when_it_is_taken_out() {
    let project = yard(
        "function M:start(loaded) if not loaded then world.find('Plate'):despawn() world.find('Crate'):add_tag('mine') end end",
    );
    save_after(&project, 2);
    project.add(&[entity("Key", [0.0; 3], json!({}))]);
    let scene = project.scene_text();
    ["crate", "Key"].iter().for_each(|id| edit(&project, id, |it| it["parent"] = "plate".into()));
    let (mut play, unrestored) = load_patched(&project);
    assert_contains(unrestored, "`crate`: it now lies below one that play has despawned");
    play.run(2).game.save("a").unwrap();
    let mut play = load_patched(project.write("assets/scenes/main.scene.json", scene)).0;
    let question =
        "world.find('Crate'):has_tag('mine'), world.find('Key').id, world.find('Plate light')";
    assert_eq!(ask(&mut play, question), r#"true, "Key", nil"#);
}

#[test]
fn an_id_that_is_changed_by_hand_is_reported_until_the_rename_is_listed() {
    let project = yard(
        "function M:start(loaded) if not loaded then world.find('Crate'):despawn() world.find('Plate').name = 'Mine' end end",
    );
    save_after(&project, 2);
    project.write(
        "assets/scenes/main.scene.json",
        project.scene_text().replace("\"crate\"", "\"box\"").replace("\"plate\"", "\"pad\""),
    );
    let (mut play, unrestored) = load_patched(&project);
    assert_contains(unrestored, "`crate`: play has despawned it");
    play.run(2).game.save("a").unwrap();

    let rename =
        |from, to| json!({ "in": ".\\assets\\scenes\\main.scene.json", "from": from, "to": to });
    project.data(
        "assets/renames.json",
        json!({ "renames": [rename("crate", "box"), rename("plate", "pad")] }),
    );
    let (mut play, unrestored) = load_patched(&project);
    assert_eq!(
        (&*ask(&mut play, "world.find('Crate'), world.find('Mine').id"), &*unrestored),
        ("nil, \"pad\"", "")
    );
    project.data("assets/renames.json", json!({ "renames": [{ "from": "crate", "to": "box" }] }));
    project.command(&["check"]).assert_refused(&["renames.json: `crate` is no file's path"]);
}

#[test]
fn check_finds_a_file_that_only_saves_need_and_no_export_would_have() {
    let project =
        yard("function M:start() world.instantiate('assets/prefabs/sword' .. '.prefab.json') end");
    save_after(&project, 2);
    project
        .script("a.lua", "")
        .command(&["check", "--saves", "saves"])
        .assert_refused(&["sword.prefab.json: no export would have it"]);
}

#[test]
fn a_clip_that_a_model_has_lost_is_left_out_and_the_rest_restored() {
    let project = yard(
        "function M:start(loaded) if not loaded then world.find('Idol'):set('animator', { clip = 'Walk', speed = 2 }) end end",
    );
    project.add(&[entity(
        "Idol",
        [3.0; 3],
        json!({ "model": { "path": "assets/models/adventurer.glb" }, "animator": {} }),
    )]);
    save_after(&project, 2);
    project.edit("saves/a.save.json", |save| {
        save["entities"]["Idol"]["changed"]["animator"]["clip"] = "Stroll".into()
    });
    let (mut play, unrestored) = load_patched(&project);
    assert_contains(unrestored, "Stroll");
    assert_eq!(ask(&mut play, "world.find('Idol'):get('animator').speed"), "2.0");
}

#[test]
fn a_save_with_the_largest_counts_plays_on() {
    let project = yard("function M:update() world.spawn('Mote') end");
    save_after(&project, 2);
    project.edit("saves/a.save.json", |save| {
        ["played_ticks", "spawn_count"].iter().for_each(|count| save[count] = u64::MAX.into())
    });
    let mut play = load_patched(&project).0;
    assert_eq!(ask(play.run(3), "#world.find_all('Mote')"), "5");
}

#[test]
fn a_script_that_is_renamed_by_hand_keeps_its_fields() {
    let project = yard(
        "M.saved = { coins = 0 } function M:start(loaded) self.was_loaded = loaded self.coins = self.coins + 1 end",
    );
    save_after(&project, 2);
    rename(&project, "a.lua", "purse.lua");
    edit(&project, "A", |it| it["components"]["script"]["path"] = "purse.lua".into());
    let (mut play, unrestored) = load_patched(&project);
    assert_eq!(unrestored, "");
    assert_eq!(
        ask(&mut play, "local it = world.find('A'):script() return it.coins, it.was_loaded"),
        "2, true"
    );
}

#[test]
fn a_load_that_would_break_the_game_is_refused_before_anything_changes() {
    const SCRIPT: &str =
        "function M:start(loaded) if not loaded then game.data.bag = { 'rope' } end end";
    type Patch<'a> = &'a dyn Fn(&Sandbox);
    let patches: [(Patch, &str); 5] = [
        (&|it| rename(it, "a.lua", "b.lua"), "a.lua: no such file"),
        (&|it| _ = it.script("a.lua", "function M:start("), "a.lua:3"),
        (&|it| rename(it, "assets/models/adventurer.glb", "assets/hero.glb"), "adventurer.glb"),
        (
            &|it| rename(it, "assets/scenes/main.scene.json", "assets/a.scene.json"),
            "main.scene.json",
        ),
        (
            &|it| {
                _ = it.script("a.lua", "function M:start(loaded) game.data.bag = game.data.bag or { count = 0 } end\nfunction M:update() return game.data.bag.count + 1 end")
            },
            "a.lua:3: attempt to perform arithmetic",
        ),
    ];
    for (patch, cause) in patches {
        let project = yard(SCRIPT);
        save_after(&project, 2);
        patch(&project);
        let mut title = project.play_scene("title", &[entity("Logo", [0.0; 3], json!({}))]);
        let before = title.run(1).game.state_hash();
        let error = title.game.load("a").unwrap_err();
        [cause, "a.save.json"].iter().for_each(|part| assert_contains(&error, part));
        assert_eq!(title.game.state_hash(), before);
        title.run(1).entity("Logo");
        project
            .command(&["check", "--saves", "saves"])
            .assert_refused(&["would be refused", cause]);
    }
}

#[test]
fn a_script_that_needs_an_earlier_scene_does_not_make_a_patched_save_fail() {
    let project = Sandbox::new();
    project.write("scripts/rules.lua", "return {}");
    project.script("title.lua", "function M:start() require('rules').table = { gold = 3 } end");
    project.script("a.lua", "function M:start() self.gold = require('rules').table.gold end");
    project.add(&[scripted("A", "a.lua")]);
    let mut play = project.play_scene("title", &[scripted("Title", "title.lua")]);
    play.run(1).game.change_scene("assets/scenes/main.scene.json").unwrap();
    play.run(1).game.save("a").unwrap();
    project.add(&[entity("Wall", [0.0; 3], json!({}))]);
    let mut play = project.play_scene("title", &[scripted("Title", "title.lua")]);
    play.run(1).game.load("a").unwrap();
    assert_eq!(
        ask(play.run(1), "world.find('A'):script().gold, world.find('Wall').id"),
        "3, \"Wall\""
    );
}

#[test]
fn check_says_what_a_patch_does_to_saves_and_writes_nothing() {
    let project =
        yard("M.saved = { coins = 0 } function M:start() self.coins = 5 game.save('other') end");
    save_after(&project, 2);
    fs::remove_file(project.root.join("saves/other.save.json")).unwrap();
    project.add(&[entity("Key", [0.0; 3], json!({}))]);
    let result = project.command(&["check", "--saves", "saves", "--json"]).json();
    assert_eq!((&result["saves"][0]["loads"], &result["problems"]), (&json!(true), &json!([])));

    project.script("a.lua", "M.saved = { gold = 0 }").write("saves/b/b.save.json", "\0\0");
    let outcome = project.command(&["check", "--saves", "saves", "--json"]);
    outcome.assert_refused(&[
        "a.save.json: would not restore",
        "`coins`",
        "b.save.json: would be refused",
    ]);
    let saves = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["saves"];
    assert_eq!([&saves[0]["loads"], &saves[1]["loads"]], [true, false]);
    assert_eq!(fs::read_dir(project.root.join("saves")).unwrap().count(), 2);
    project.command(&["check", "--saves", "assets"]).assert_refused(&["holds no .save.json"]);
}
