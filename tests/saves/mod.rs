//! Saved games.

mod migrations;
mod patches;
mod random_patches;
mod released;
mod slots;
mod under_way;
mod values;

use std::{fs, process::Stdio, time::Duration};

use serde_json::{Value, json};

use crate::{
    lua::{play, project, scripted},
    support::{Play, Sandbox, assert_contains, assert_near, entity, riposte, wait_until},
};

/// Changes the record of one entity of the project's scene.
fn edit(project: &Sandbox, id: &str, change: impl FnOnce(&mut Value)) {
    project.edit("assets/scenes/main.scene.json", |scene| {
        change(
            scene["entities"].as_array_mut().unwrap().iter_mut().find(|it| it["id"] == id).unwrap(),
        )
    });
}

fn record(project: &Sandbox, slot: &str) -> Value {
    serde_json::from_slice(&fs::read(project.root.join(format!("saves/{slot}.save.json"))).unwrap())
        .unwrap()
}

/// Loads the slot `a` from an empty title screen of the project as it is now. The text is what that reports.
#[track_caller]
fn load_patched(project: &Sandbox) -> (Play, String) {
    let mut play = project.play_scene("title", &[]);
    play.game.load("a").unwrap();
    let messages = Vec::from_iter(play.game.take_messages().iter().map(ToString::to_string));
    assert!(messages.iter().all(|it| !it.starts_with("error")), "{messages:?}");
    (play, messages.join("\n"))
}

/// What some Lua comes to, as the console shows it.
pub(crate) fn ask(play: &mut Play, code: &str) -> String {
    play.game.evaluate(code);
    Vec::from_iter(play.game.take_messages().iter().map(ToString::to_string)).join("\n")
}

#[test]
fn a_load_brings_back_entities_motion_animation_and_declared_state() {
    let keeper = r#"M.saved = { coins = 0, "friend", "bag" }
        function M:start(loaded)
            if loaded then
                print(self.coins, self.friend.name, self.bag.at.y, self.bag[self.friend], self.scratch, game.data.level)
                return
            end
            self.coins, self.friend, self.scratch, game.data.level = 3, world.spawn("Made"), 1, "문"
            self.bag = { at = vec3(0, 2, 0), [self.friend] = math.maxinteger }
            world.find("Crate"):despawn()
        end"#;
    let project = Sandbox::from_template("third-person");
    let stone = entity("Stone", [5.0, 50.0, 0.0], json!({ "collider": {}, "rigid_body": {} }));
    let mut play =
        project.script("keeper.lua", keeper).add(&[scripted("Keeper", "keeper.lua"), stone]).play();
    play.hold(&["w"]).run(40).game.save("Slot 1").unwrap();
    let later = |play: &mut crate::support::Play| {
        play.run(20);
        [play.position("Stone"), play.position("Player"), play.joint("Player", "right_hand")]
    };
    let expected = later(&mut play);
    play.run(60).game.load("slot 1").unwrap();
    assert_eq!(play.run(0).game.world().find("Crate"), None);
    later(&mut play)
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found, expected, 0.02));
    assert_eq!(play.printed(), ["3\tMade\t2.0\t9223372036854775807\tnil\t문"]);
}

#[test]
fn what_cannot_be_saved_is_named_and_the_slot_stays_as_it_was() {
    let mut play = play(
        "M.saved = { 'held' } function M:start(loaded) print(self.held) self.held = 1 wait() self.held = print end",
    );
    play.run(1).game.save("a").unwrap();
    let error = play.run(1).game.save("a").unwrap_err();
    ["a.lua", "held", "a function cannot be saved"]
        .iter()
        .for_each(|part| assert_contains(&error, part));
    play.game.load("a").unwrap();
    assert_eq!(play.run(1).printed(), ["nil", "1"]);
}

const LOADER: &str = r#"events.on("load_failed", function() print("goes on", world.find("B").position.x) end)
    events.on("loaded", function() print("loaded") end)
    function M:start(loaded) if not loaded then game.load("a") end end"#;

fn load(project: &Sandbox) -> crate::support::Outcome {
    project.script("a.lua", LOADER).command(&[
        "run",
        "--headless",
        "--ticks",
        "3",
        "--saves",
        "saves",
    ])
}

#[test]
fn a_missing_damaged_or_newer_save_is_named_and_the_game_goes_on() {
    let project = project("");
    load(&project).assert_refused(&["a.save.json: no such file", "goes on\t2.0"]);
    for (text, cause) in [
        ("{\"version\": 1,", "JSON"),
        ("{\"version\": 1}", "missing field"),
        ("{\"version\": 8}", "format version 8"),
    ] {
        load(project.write("saves/a.save.json", text)).assert_refused(&[
            "a.save.json",
            cause,
            "goes on\t2.0",
        ]);
        assert_eq!(fs::read_to_string(project.root.join("saves/a.save.json")).unwrap(), text);
    }
}

#[test]
fn a_kill_during_a_save_leaves_the_last_good_one() {
    let project = project("");
    let (mut random, file) = (fastrand::Rng::with_seed(1), project.root.join("saves/a.save.json"));
    for _ in 0..10 {
        project.script(
            "a.lua",
            "game.data.load = ('x'):rep(1 << 20) function M:update() game.save('a') end",
        );
        fs::remove_file(&file).ok();
        let mut command = riposte();
        command.args(["run", "--headless", "--ticks", "9999999", "--saves", "saves"]);
        let mut game = command.current_dir(&project.root).stdout(Stdio::null()).spawn().unwrap();
        wait_until("it has saved", || file.exists());
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        game.kill().and_then(|()| game.wait()).unwrap();
        assert_eq!(load(&project).stderr, "loaded\n");
    }
}

#[test]
fn what_a_script_does_to_a_fighter_as_a_game_loads_lasts() {
    let project = Sandbox::from_template("third-person");
    project.script("hero.lua", "function M:start(loaded) combat[loaded and 'heal' or 'hurt'](self.entity, loaded and 5 or 30) end");
    let mut play = project
        .add(&[entity(
            "Hero",
            [3.0, 0.0, 0.0],
            json!({ "fighter": {}, "script": { "path": "hero.lua" } }),
        )])
        .play();
    play.run(2).game.save("a").unwrap();
    play.game.load("a").unwrap();
    assert_eq!(play.game.fighter(play.entity("Hero")).unwrap().health, 75.0);
}
