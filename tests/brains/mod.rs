//! Behaviour trees, sight, navigation, crowds and duels.

mod crowds;
mod duels;
mod navigation;
mod sight;
mod trees;
mod walking;

use serde_json::{Value, json};

use crate::support::{Play, Sandbox, entity};

const TREE: &str = "assets/boss.tree.json";

/// With the template's fighter, and a floor in place of its scene.
fn project() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project.data("assets/scenes/main.scene.json", json!({})).add(&[block(
        "Floor",
        [0.0, -0.5, 0.0],
        [60.0, 1.0, 60.0],
    )]);
    project
}

fn block(name: &str, middle: [f32; 3], size: [f32; 3]) -> Value {
    entity(name, middle, json!({ "transform": { "scale": size }, "shape": {}, "collider": {} }))
}

/// It faces +Z.
fn fighter(name: &str, [x, z]: [f32; 2], components: Value) -> Value {
    let mut record = entity(name, [x, 0.0, z], components);
    record["prefab"] = "assets/prefabs/fighter.prefab.json".into();
    record
}

fn node(kind: &str, mut fields: Value, children: &[Value]) -> Value {
    (fields["type"], fields["children"]) = (kind.into(), children.into());
    fields
}

fn running(play: &Play, name: &str) -> String {
    let ai = play.game.ai();
    let running =
        ai.trace(play.entity(name)).into_iter().filter(|it| it.3 == riposte_ai::Outcome::Running);
    Vec::from_iter(running.map(|it| it.2)).join(" > ")
}
