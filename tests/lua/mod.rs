//! Games written in Lua.

mod basics;
mod bounds;
mod despawning;
mod events;
mod interface;
mod modules;
mod prefabs;
mod reloading;
mod tasks;
mod tools;

use serde_json::{Value, json};

use crate::support::{Play, Sandbox, entity};

pub(crate) fn scripted(name: &str, path: &str) -> Value {
    entity(name, [0.0; 3], json!({ "script": { "path": path } }))
}

/// `A` runs the body, and `B` beside it keeps moving along X by one a tick.
pub(crate) fn project(body: &str) -> Sandbox {
    let mover =
        "function M:update() self.entity.position = self.entity.position + vec3(1, 0, 0) end";
    Sandbox::new()
        .script("a.lua", body)
        .script("b.lua", mover)
        .add(&[scripted("A", "a.lua"), scripted("B", "b.lua")])
        .clone()
}

pub(crate) fn play(body: &str) -> Play {
    project(body).play()
}
