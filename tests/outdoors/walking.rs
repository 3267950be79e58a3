use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::json;

use super::{add_terrain, hills, on_land};
use crate::support::{Play, Sandbox, entity};

/// A wooded terrain under a navmesh, with a foe that is to go from one spot to another.
fn trip(side: u32, height: impl Fn(Vec2) -> f32, [from, to]: [Vec2; 2]) -> Sandbox {
    let (project, at) =
        (Sandbox::from_template("third-person"), |it: Vec2| [it.x, height(it), it.y]);
    let root = json!({ "type": "selector", "children": [{ "type": "go_to", "key": "goal" }] });
    project.data("a.tree.json", json!({ "blackboard": { "goal": at(to) }, "root": root }));
    let mut foe = entity("Foe", at(from), json!({ "brain": { "file": "a.tree.json" } }));
    foe["prefab"] = "assets/prefabs/fighter.prefab.json".into();
    add_terrain(project.data("assets/scenes/main.scene.json", json!({})), side, &height).add(&[
        on_land(
            "Pines",
            "foliage",
            json!({ "model": "pine", "spacing": 6, "coverage": 0.6, "solid": true }),
        ),
        entity("Navmesh", [0.0; 3], json!({ "navmesh": { "size": [side, 140, side] } })),
        foe,
    ]);
    project
}

/// Where the foe has been, each second.
fn walk(play: &mut Play, to: Vec2, seconds: usize) -> Vec<Vec3> {
    let places = (0..seconds).map(|_| play.run(60).position("Foe"));
    let places = Vec::from_iter(places.take_while(|it| it.xz().distance(to) > 1.5));
    assert!(places.len() < seconds, "it got to {:?}", places.last());
    places
}

/// Hills, and a cliff along X = 0 with one pass.
fn ridge(pass: f32) -> impl Fn(Vec2) -> f32 {
    move |spot| {
        hills(spot) + (12.0 - 2.0 * spot.x.abs()).min(2.0 * (spot.y - pass).abs() - 12.0).max(0.0)
    }
}

#[test]
fn a_foe_finds_the_pass_through_a_ridge() {
    let ends = [Vec2::new(-20.0, -15.0), Vec2::new(20.0, -15.0)];
    let places = walk(&mut trip(64, ridge(15.0), ends).play(), ends[1], 60);
    assert!(places.iter().all(|it| it.x.abs() > 4.0 || (it.z - 15.0).abs() < 7.0), "{places:?}");
}

#[test]
fn a_foe_walks_a_kilometre_of_open_country_and_does_so_again_after_a_rewind() {
    let ends = [Vec2::new(-500.0, 0.0), Vec2::new(500.0, 0.0)];
    let mut play = trip(1200, ridge(180.0), ends).play();
    let snapshot = play.run(300).game.snapshot();
    let hash = play.run(1500).game.state_hash();
    play.game.restore(&snapshot).unwrap();
    assert_eq!(play.run(1500).game.state_hash(), hash);
    let places = walk(&mut play, ends[1], 700);
    let length: f32 = places.windows(2).map(|it| it[0].distance(it[1])).sum();
    assert!(length < 1200.0, "{length} m");
}
