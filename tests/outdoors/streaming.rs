use glam::Vec3;
use riposte_game::RollbackCheck;
use riposte_world::Input;
use serde_json::json;

use super::ask;
use crate::support::{Play, Sandbox, assert_contains, assert_near, entity};

const CAMP: &str = "assets/camp.scene.json";
const COUNTER: &str = "
M.saved = { count = 0 }
function M:update() self.count = self.count + 1 self.entity.scale = vec3(self.count, 1, 1) end";

/// A camp 300 m east of a player, which is wanted within 100 m.
fn project() -> Sandbox {
    let project = Sandbox::new();
    project.script("counter.lua", COUNTER).data(CAMP, json!({ "entities": [
        entity("Floor", [0.0, -0.5, 0.0], json!({ "transform": { "scale": [20, 1, 20] }, "collider": {} })),
        entity("Crate", [1.0, 0.5, 0.0], json!({ "collider": {}, "rigid_body": {} })),
        entity("Tent", [5.0, 0.0, 5.0], json!({ "shape": {} })),
        entity("Fire", [0.0; 3], json!({ "point_light": {} })),
        entity("Counter", [0.0; 3], json!({ "script": { "path": "counter.lua" } })),
    ] }));
    let mut player = entity("Player", [0.0; 3], json!({}));
    player["tags"] = json!(["player"]);
    let camp = entity(
        "Camp",
        [300.0, 0.0, 0.0],
        json!({ "subscene": { "scene": CAMP, "distance": 100 } }),
    );
    project.add(&[player, camp]).clone()
}

fn go(play: &mut Play, x: f32, ticks: u32) -> bool {
    play.set("Player", "transform", json!({ "position": [x, 0, 0] })).run(ticks);
    play.game.world().find("Crate").is_some()
}

fn count(play: &Play) -> f32 {
    play.game.world().transform(play.entity("Counter")).scale.x
}

/// Moves, destroys and changes something of the camp's.
fn raid(play: &mut Play) {
    assert!(go(play, 290.0, 30));
    ask(play, "world.find('Tent'):despawn()");
    play.set("Crate", "transform", json!({ "position": [-4, 0.5, 2] }));
    play.set("Fire", "point_light", json!({ "range": 3 })).run(30);
}

#[track_caller]
fn assert_raided(play: &mut Play, counted: f32) {
    assert!(go(play, 290.0, 3));
    assert_near(play.position("Crate"), [296.0, 0.5, 2.0], 0.02);
    assert_eq!(
        ask(play, "world.find('Tent') == nil and world.find('Fire'):get('point_light').range == 3"),
        "true"
    );
    assert!((counted..counted + 5.0).contains(&count(play)), "{} after {counted}", count(play));
}

#[test]
fn a_subscene_comes_and_goes_by_distance_on_set_ticks() {
    let mut play = project().play();
    assert!(!go(&mut play, 199.0, 60));
    let ticks = (1..99).find(|_| go(&mut play, 201.0, 1));
    assert!(matches!(ticks, Some(20..=22)), "{ticks:?}");
    assert_near(play.position("Tent"), [305.0, 0.0, 5.0], 1e-4);
    assert!(go(&mut play, 190.0, 60), "a step back does not take it away");
    assert!(!go(&mut play, 180.0, 2));
    assert!(go(&mut play, 300.0, 2), "one that is near does not wait");
    let mut events = play.run(1).events("Camp");
    events.dedup();
    assert_eq!(events, ["added", "removed", "added"].map(|it| format!("scene_{it} {CAMP}")));
}

#[test]
fn what_play_has_changed_persists_while_a_subscene_is_away() {
    let mut play = project().play();
    raid(&mut play);
    for _ in 0..3 {
        let (counted, entities) = (count(&play), play.game.world().ecs.len());
        assert!(!go(&mut play, 0.0, 100));
        assert_eq!(play.game.world().ecs.len(), 2);
        assert_raided(&mut play, counted);
        assert_eq!(play.game.world().ecs.len(), entities);
    }
}

#[test]
fn a_save_holds_subscenes_that_are_here_and_away_and_takes_their_patches() {
    for is_away in [false, true] {
        let project = project();
        let mut play = project.play_saving();
        raid(&mut play);
        let counted = count(&play);
        assert_eq!(
            go(&mut play, if is_away { 0.0 } else { 290.0 }, 1 + u32::from(is_away)),
            !is_away
        );
        play.game.save("a").unwrap();
        project.edit(CAMP, |it| {
            it["entities"].as_array_mut().unwrap().push(entity("Well", [0.0, 0.0, 7.0], json!({})))
        });
        let mut play = project.play_scene("title", &[]);
        play.game.load("a").unwrap();
        assert_raided(&mut play, counted);
        assert_near(play.position("Well"), [300.0, 0.0, 7.0], 1e-4);
    }
}

#[test]
fn scripts_add_and_remove_scenes() {
    let project = project();
    project.script(
        "a.lua",
        "
function M:start()
  local camp = game.add_scene('assets/camp.scene.json', vec3(0, 0, 50))
  print(game.has_scene(camp))
  wait_for('scene_added')
  print(game.has_scene(camp), world.find('Tent').world_position.z)
  world.find('Tent'):despawn()
  game.remove_scene(camp)
  wait(0.1)
  print(game.has_scene(camp), world.find('Fire'))
  game.add_scene('assets/camp.scene.json', vec3(0, 0, 50))
  wait(0.5)
  print(world.find('Fire') ~= nil, world.find('Tent'))
end",
    );
    let mut play =
        project.add(&[entity("A", [0.0; 3], json!({ "script": { "path": "a.lua" } }))]).play();
    assert_eq!(play.run(90).printed(), ["false", "true\t55.0", "false\tnil", "true\tnil"]);
    assert_contains(
        ask(&mut play, "game.add_scene('assets/none.scene.json')"),
        "assets/none.scene.json",
    );
}

#[test]
fn streaming_is_exact_in_replays_and_through_rollbacks() {
    let project = project();
    let pacing = "function M:update() self.t = (self.t or 0) + 1 self.entity.position = vec3(190 + 30 * math.sin(self.t / 15), 0, 0) end";
    project.script("pacing.lua", pacing).edit("assets/scenes/main.scene.json", |it| {
        it["entities"][0]["components"]["script"] = json!({ "path": "pacing.lua" })
    });
    let (mut play, mut check, mut plain) = (project.play(), RollbackCheck::new(7), project.play());
    for _ in 0..400 {
        check.step(&mut play.game, |game| game.step(&Input::default())).unwrap();
        assert_eq!(play.game.state_hash(), plain.run(1).game.state_hash());
    }
    assert!(plain.events("Camp").len() > 6 && plain.position("Player") != Vec3::ZERO);
    project
        .command(&["run", "--headless", "--ticks", "400", "--record", "a.replay.json", "--json"])
        .json();
    project.command(&["run", "--headless", "--replay", "a.replay.json", "--json"]).json();
}

#[test]
fn a_broken_subscene_is_named_once_and_one_that_holds_itself_ends() {
    let project = project();
    project.write(CAMP, "{ \"version\": 1, \"entities\": [");
    let mut play = project.play();
    let errors =
        play.set("Player", "transform", json!({ "position": [300, 0, 0] })).run_with_errors(90);
    assert!(errors.len() == 1 && errors[0].contains(CAMP), "{errors:?}");

    let inner = entity("Inner", [0.0; 3], json!({ "subscene": { "scene": CAMP } }));
    let mut play = project.data(CAMP, json!({ "entities": [inner] })).play();
    let errors =
        play.set("Player", "transform", json!({ "position": [300, 0, 0] })).run_with_errors(900);
    assert_contains(errors.join("\n"), "hold itself");
}

#[test]
fn a_subscene_stays_while_one_of_its_characters_is_near() {
    let mut play = project().play();
    assert!(go(&mut play, 290.0, 3));
    play.set("Tent", "character", json!({})).set(
        "Tent",
        "transform",
        json!({ "position": [-200, 0, 0] }),
    );
    assert!(go(&mut play, 90.0, 30) && !go(&mut play, 50.0, 2));
}
