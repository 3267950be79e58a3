//! A game that goes back to a snapshot goes on exactly as it did.

use std::{cell::Cell, rc::Rc};

use riposte_game::{Game, History, Replay, RollbackCheck, Setup, Slots};
use riposte_world::{Component, Input, Scene, SceneEntity, Transform};
use serde_json::json;

use crate::{
    lua::{play, scripted},
    replays::busy_project,
    support::{Sandbox, assert_contains, repository},
};

/// Keeps every kind of thing that the host holds for Lua coming and going.
const RESTLESS: &str = r##"
local count, made = 0, {}
local function depth(n) if n > 0 then task.spawn(depth, n - 1) else wait(0.05) end end
local letters = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(("x"):rep(i % 3000)) end end)
function M:start()
  made = {}
  events.on("ping", function(event) count = count + event.n self.last = event end)
  timer.every(0.05, function() events.send("ping", { n = math.random(9) }) end)
  while true do
    local event = wait_for("ping")
    tween.to(self.entity, { position = vec3(event.n, 0, 0) }, 0.1):wait()
    depth(count % 40)
  end
end
function M:update()
  local _, cause = pcall(world.instantiate, "none" .. count)
  local child = world.spawn("Child")
  child:set("script", { path = "child.lua" })
  child:set("collider", {})
  child:set("rigid_body", {})
  child:set("widget", { text = letters() })
  child.position = vec3(math.random(), 3, math.random())
  made[#made + 1] = { child, cause, function() return count end }
  if #made > count % 30 then table.remove(made, math.random(#made))[1]:despawn() end
  if count % 7 == 0 then collectgarbage() end
  if count % 11 == 0 then game.set_setting("count", count) end
  self.setting = game.setting("count")
end"##;

fn restless_project() -> Sandbox {
    let project = busy_project();
    let child =
        "function M:start() self.list = {} for i = 1, 200 do self.list[i] = { i } wait() end end";
    project.script("restless.lua", RESTLESS).script("child.lua", child);
    project.add(&[scripted("Restless", "restless.lua")]).clone()
}

fn step(game: &mut Game, ticks: u64) {
    for _ in 0..ticks {
        game.step(&Input::default());
    }
}

#[test]
fn snapshots_are_restored_in_any_order_and_any_number_of_times() {
    let (mut play, mut plain) = (restless_project().play(), restless_project().play());
    let hashes = Vec::from_iter((0..=400).map(|_| (plain.game.state_hash(), plain.run(1)).0));
    let (mut random, mut snapshots) = (fastrand::Rng::with_seed(5), vec![play.game.snapshot()]);
    for _ in 0..150 {
        let ticks = random.u64(..40).min(400 - play.game.ticks());
        play.run(ticks as u32);
        assert_eq!(play.game.state_hash(), hashes[play.game.ticks() as usize]);
        snapshots.push(play.game.snapshot());
        let latest = snapshots.len().saturating_sub(if random.bool() { 3 } else { 99 });
        play.game.restore(&snapshots[random.usize(latest..snapshots.len())]).unwrap();
        if snapshots.len() > 20 {
            snapshots.remove(random.usize(..20));
        }
    }
    assert!(snapshots.iter().any(|snapshot| snapshot.ticks() > 100));
}

#[test]
fn a_snapshot_belongs_to_its_game_and_may_outlive_it() {
    let snapshot = play("function M:start() wait(1) end").run(2).game.snapshot();
    let refusal = play("").game.restore(&snapshot).unwrap_err();
    assert!(refusal.cause().contains("the game that it was taken of"));
}

#[test]
fn a_script_that_was_stopped_or_has_filled_the_memory_comes_back() {
    let hog = r#"function M:update()
        if input.key_down("h") then local all = {} while true do all[#all + 1] = ("x"):rep(1 << 24) end end
        print("well")
    end"#;
    let mut play = play(hog);
    let snapshot = play.run(1).game.snapshot();
    assert!(play.hold(&["h"]).run_with_errors(1)[0].contains("not enough memory"));
    play.game.restore(&snapshot).unwrap();
    assert_eq!(play.hold(&[]).run(1).printed(), ["well", "well"]);
}

#[test]
fn saves_on_disk_stay_unless_the_game_has_been_detached() {
    let project = Sandbox::new();
    let (folder, mut setup) = (project.root.join("saves"), Setup::default());
    setup.slots = Slots::in_folder(folder.clone());
    let mut game = Game::start(project.assets(), &Scene::default(), setup).unwrap();
    game.save("early").unwrap();
    let snapshot = game.snapshot();
    game.save("late").unwrap();
    game.restore(&snapshot).unwrap();
    game.save("later").unwrap();
    assert!(folder.join("later.save.json").exists());

    game.detach_slots();
    game.restore(&snapshot).unwrap();
    assert_eq!(game.slots().names(), ["early"]);
    assert_eq!(Slots::in_folder(folder).names(), ["early", "late", "later"]);
}

#[test]
fn a_user_s_component_that_is_not_clone_is_copied_by_its_fields() {
    #[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Fuel {
        litres: f32,
        stops: Vec<String>,
    }
    impl Component for Fuel {
        const NAME: &str = "fuel";
    }
    let (mut registry, mut setup) = (riposte_game::registry(), Setup::default());
    registry.register::<Fuel>();
    setup.registry = registry.into();
    let cart =
        SceneEntity::new("cart", "Cart").with(Fuel { litres: 0.1, stops: vec!["Mill".into()] });
    let mut game = Game::start(Sandbox::new().assets(), &Scene::of(vec![cart]), setup).unwrap();
    game.add_system(|world| {
        world.ecs.query_mut::<&mut Fuel>().into_iter().for_each(|fuel| *fuel = Fuel::default())
    });
    let snapshot = game.snapshot();
    step(&mut game, 1);
    game.restore(&snapshot).unwrap();
    game.evaluate("world.find('Cart'):get('fuel')");
    assert_eq!(game.take_messages()[0].to_string(), r#"{ litres = 0.1, stops = { "Mill" } }"#);
}

#[test]
fn a_history_keeps_to_its_budget_and_stays_evenly_spread() {
    let mut game = play("function M:update() self.n = (self.n or 0) + 1 end").game;
    let budget = 3 * game.snapshot().bytes();
    let mut history = History::new(&game, budget);
    for _ in 0..6000 {
        step(&mut game, 1);
        history.record(&game);
        assert!(history.bytes() <= budget);
    }
    assert!((0..=6000).all(|tick| tick - history.before(tick).ticks() < 2000));
    history.truncate(100);
    assert_eq!(history.before(6000).ticks(), 0);
}

#[test]
fn a_rollback_names_the_tick_and_the_system_that_differ() {
    let (mut game, mut check) = (play("").game, RollbackCheck::new(4));
    // What a system captures is no part of a snapshot.
    let has_pushed = Rc::new(Cell::new(false));
    game.add_simulation_system(move |sim| {
        if sim.ticks == 9 && !has_pushed.replace(true) {
            sim.world
                .ecs
                .query_mut::<&mut Transform>()
                .into_iter()
                .for_each(|it| it.position.x = 1.0);
        }
    });
    let difference = (0..20).find_map(|_| check.step(&mut game, |game| step(game, 1)).err());
    assert_eq!(
        difference.unwrap().to_string(),
        "after a rollback to tick 6, tick 10 differs in: transforms"
    );
}

#[test]
fn a_run_with_rollbacks_ends_and_prints_as_one_without() {
    let project = restless_project();
    let saver = r#"function M:start(loaded)
        if not loaded then wait(0.5) print(game.has_save("a")) game.save("a") wait(0.5) game.load("a") end
    end"#;
    project.script("saver.lua", saver).add(&[scripted("Saver", "saver.lua")]);
    let run =
        |flags: &[&str]| project.command(&[&["run", "--json", "--ticks", "90"], flags].concat());
    let (plain, checked) = (run(&["--headless"]), run(&["--check-rollback", "7"]));
    assert_eq!((&plain.json()["rollbacks"], &checked.json()["rollbacks"]), (&json!(0), &json!(90)));
    assert_eq!(plain.json()["state_hash"], checked.json()["state_hash"]);
    assert_eq!(plain.stderr, checked.stderr);
}

#[test]
fn the_demo_s_story_passes_with_a_rollback_on_every_tick() {
    let demo = repository().to_str().unwrap();
    let flags = ["test", demo, "--json", "--filter", "opens the gully", "--check-rollback", "2"];
    let story = &Sandbox::new().command(&flags).json()["tests"][0];
    assert!(
        story["ticks"].as_u64() > Some(3000) && story["rollbacks"] == story["ticks"],
        "{story}"
    );
}

#[test]
fn a_stop_by_the_clock_is_recorded_and_replayed_at_the_same_instruction() {
    // Comparing long strings takes far more time than it is charged for.
    let slow = r#"function M:update()
        local a, b = ("x"):rep(1 << 24), ("x"):rep(1 << 24)
        while a == b do game.data.turns = (game.data.turns or 0) + 1 end
    end"#;
    let project = Sandbox::new();
    project.script("slow.lua", slow).add(&[scripted("Slow", "slow.lua")]);
    let run =
        |flag| project.command(&["run", "--headless", "--json", "--ticks", "3", flag, "run.json"]);
    let (recorded, replayed) = (run("--record"), run("--replay"));
    assert!(recorded.stderr.contains("ran too long"));
    assert_eq!((recorded.stdout, recorded.stderr), (replayed.stdout, replayed.stderr));
    assert_eq!(Replay::load(&project.root.join("run.json")).unwrap().timeouts().unwrap().len(), 1);
}

#[test]
fn a_difference_in_lua_names_its_likely_cause() {
    let (mut game, mut check) = (play("").game, RollbackCheck::new(2));
    let calls = Rc::new(Cell::new(0));
    let difference = check.step(&mut game, move |game| {
        game.evaluate(&format!("game.data.calls = {}", calls.replace(1)));
        step(game, 1);
    });
    assert_contains(
        difference.unwrap_err(),
        "differs in: scripts; does a script go by a weak table",
    );
}
