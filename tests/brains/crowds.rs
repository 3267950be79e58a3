//! A crowd takes its turns on all cores, and must end as it would one fighter at a time.

use serde_json::{Value, json};

use super::{TREE, block, fighter, project};
use crate::support::{Play, entity};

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

/// Far from the brawl. If it `goes_alone`, it does so in every pass, and cuts the crowd short there.
fn bystander(index: u8, goes_alone: bool) -> Value {
    let loner = json!({ "parent": "Far", "fighter": {}, "needs": {}, "brain": { "file": TREE } });
    let components = if goes_alone { loner } else { json!({ "parent": "Far" }) };
    entity(&format!("Bystander {index}"), [f32::from(index), 0.0, 0.0], components)
}

fn brawl(is_cut_up: bool) -> Play {
    let project = project();
    let idle = json!({ "type": "lua", "script": "leaves.lua", "function": "idle" });
    project.script("leaves.lua", "function M.idle() return true end");
    project.data(TREE, json!({ "root": idle }));
    // Brains sense together only if all are fighters'.
    let far = if is_cut_up { json!({ "brain": { "enabled": false } }) } else { json!({}) };
    let mut all = vec![
        entity("Far", [0.0, 0.0, 500.0], far),
        block("Step", [3.0, 0.0, 3.0], [5.0, 0.3, 5.0]),
    ];
    for index in 0..COUNT {
        all.push(brawler(index));
        all.extend((index % 30 == 0).then(|| bystander(index, is_cut_up)));
    }
    project.add(&all).play()
}

/// The latest tick's events in their order, and then where each brawler is.
fn tick(play: &mut Play) -> Vec<String> {
    let world = play.run(1).game.world();
    let events = (0..).map_while(|index| world.events.get(index));
    let events = events.map(|(to, it)| format!("{} {to:?} {:?}", it.name(), it.fields()));
    let place = |index: u8| world.world_transform(world.find(&index.to_string()).unwrap());
    events.chain((0..COUNT).map(|it| format!("{it} at {}", place(it)))).collect()
}

#[test]
fn a_crowd_fights_as_it_would_one_at_a_time() {
    let (mut together, mut in_turn) = (brawl(false), brawl(true));
    let mut seen = Vec::new();
    for number in 0..300 {
        let (found, expected) = (tick(&mut together), tick(&mut in_turn));
        let difference = found.iter().zip(&expected).find(|it| it.0 != it.1);
        assert_eq!(difference, None, "in tick {number}");
        seen.extend(found);
    }
    for (event, least) in [("hit ", 200), ("blocked ", 10), ("died ", 5), ("target_lost ", 5)] {
        let count = seen.iter().filter(|it| it.starts_with(event)).count();
        assert!(count >= least, "{event}came {count} times");
    }
}
