//! In a phase, each fighter reads the world as that began. Its commands then apply by age.

use serde_json::{Value, json};

use super::{TREE, block, fighter, node, project, running};
use crate::support::Play;

const COUNT: u8 = 196;
const BRAINS: [&str; 4] = ["aggressive", "defensive", "random", "spam"];

fn brawler(index: u8) -> Value {
    let (team, file) = (["red", "blue", ""][index as usize % 3], BRAINS[index as usize % 4]);
    let mut components = json!({ "fighter": { "team": team }, "brain": { "file": file } });
    match index {
        90 => {
            components["needs"] = json!({ "hunger": 0, "thirst": 0 });
            components["fighter"]["max_health"] = 1.into();
        }
        91 => components["parent"] = "92".into(),
        _ => {}
    }
    let place = [index % 14, index / 14].map(|it| f32::from(it) * 1.7 - 11.0);
    fighter(&index.to_string(), if index == 91 { [0.8; 2] } else { place }, components)
}

/// The hash after each tick of a brawl, and the names of its events.
fn brawl(threads: usize) -> (Vec<u64>, Vec<String>) {
    let mut all = Vec::from_iter((0..COUNT).map(brawler));
    all.push(block("Step", [3.0, 0.0, 3.0], [5.0, 0.3, 5.0]));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let (mut play, mut hashes, mut names) =
            (project().add(&all).play(), Vec::new(), Vec::new());
        for _ in 0..300 {
            hashes.push(play.run(1).game.state_hash());
            names.extend(events(&play).into_iter().map(|(name, to)| format!("{name} {to}")));
        }
        (hashes, names)
    })
}

/// The latest tick's, each as its name and its entity's.
fn events(play: &Play) -> Vec<(String, String)> {
    let world = play.game.world();
    let all = (0..).map_while(|index| world.events.get(index));
    all.map(|(to, event)| (event.name().into(), world.name(to).unwrap_or_default())).collect()
}

#[test]
fn a_crowd_fights_the_same_on_any_number_of_threads() {
    let ((hashes, events), (other_hashes, other_events)) = (brawl(1), brawl(4));
    assert_eq!(hashes.iter().zip(&other_hashes).position(|(a, b)| a != b), None);
    assert!(events == other_events);
    for (event, least) in [("hit ", 200), ("blocked ", 10), ("died ", 5), ("target_lost ", 5)] {
        let count = events.iter().filter(|it| it.starts_with(event)).count();
        assert!(count >= least, "{event}came {count} times");
    }
}

#[test]
fn events_come_by_age_and_trees_with_lua_think_last() {
    const WITH_LUA: &str = "assets/lua.tree.json";
    let project = project();
    let guard = json!({ "type": "hold", "action": "guard" });
    let leaf = json!({ "type": "lua", "script": "leaves.lua", "function": "idle" });
    project.script("leaves.lua", "function M.idle() return true end");
    project.data(WITH_LUA, json!({ "root": node("sequence", json!({}), &[leaf, guard.clone()]) }));
    project.data(TREE, json!({ "root": guard }));
    let has_lua = |index: &u8| index % 10 == 3;
    let guardsman = |index: u8| {
        let file = if has_lua(&index) { WITH_LUA } else { TREE };
        let mut components = json!({ "brain": { "file": file } });
        // Each set of components is stored apart.
        match index % 3 {
            0 => components["needs"] = json!({}),
            1 => components["safe_zone"] = json!({}),
            _ => {}
        }
        fighter(
            &index.to_string(),
            [index % 10, index / 10].map(|it| f32::from(it) * 2.0),
            components,
        )
    };
    let mut play = project.add(&Vec::from_iter((0..100).map(guardsman))).play();
    let events = events(play.run(1));
    let receivers = |name: &str| {
        Vec::from_iter(
            events.iter().filter(|it| it.0 == name).map(|it| it.1.parse::<u8>().unwrap()),
        )
    };
    let (last, first): (Vec<_>, Vec<_>) = (0..100).partition(has_lua);
    assert_eq!(receivers("action_asked"), [first, last].concat());
    assert_eq!(receivers("action_started"), Vec::from_iter(0..100));
}

#[test]
fn a_turn_sees_the_others_as_the_phase_began() {
    const ROLLER: &str = "assets/roller.tree.json";
    let project = project();
    let watch = [
        json!({ "type": "refresh" }),
        json!({ "type": "check", "key": "target_stamina", "at_least": 1 }),
        json!({ "type": "wait" }),
    ];
    project.data(TREE, json!({ "root": node("sequence", json!({}), &watch) }));
    project.data(ROLLER, json!({ "root": { "type": "act", "action": "roll" } }));
    let watcher = json!({ "brain": { "file": TREE }, "fighter": { "team": "watch" } });
    project.add(&[
        fighter("Older", [-1.0, 0.0], watcher.clone()),
        fighter("Roller", [25.0, 25.0], json!({ "brain": { "file": ROLLER } })),
        fighter("Younger", [1.0, 0.0], watcher),
    ]);
    let mut play = project.play();
    play.set("Roller", "transform", json!({ "position": [0, 0, 4] })).run(1);
    assert!(play.game.fighter(play.entity("Roller")).unwrap().stamina < 100.0);
    assert_eq!([running(&play, "Older"), running(&play, "Younger")], ["sequence > wait"; 2]);
}
