//! What moves and happens with no script.

mod nodes;
mod paths;
mod sequences;
mod wires;

use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{
    Play, Sandbox, assert_close, assert_contains, assert_near, entity,
    models::{self, floor},
};

fn field(play: &Play, name: &str, component: &str, field: &str) -> Value {
    let registry = riposte_game::registry();
    registry.get(component).unwrap().read(&play.game.world(), play.entity(name)).unwrap()[field]
        .clone()
}

fn player(position: [f32; 3]) -> Value {
    entity("Player", position, json!({ "character": {}, "interactor": {} }))
}

/// A new game that has loaded what this one saves now.
fn reloaded(play: &mut Play) -> Play {
    play.game.save("slot").unwrap();
    let mut other = play.sandbox.play_saving();
    other.game.load("slot").unwrap();
    other
}
