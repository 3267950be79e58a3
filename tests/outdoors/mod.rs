//! Terrain, foliage, water and streaming.

mod files;
mod ground;
mod streaming;
mod walking;
mod water;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use riposte_physics::{Filter, Hit};
use riposte_terrain::{Ground, Landscape};
use serde_json::{Value, json};

use crate::{
    saves::ask,
    support::{Play, Sandbox, entity},
};

const HEIGHTMAP: &str = "assets/land.png";
/// From black to white, in metres.
const RISE: f32 = 64.0;

/// A square of 16-bit greys.
fn png(side: u32, grey: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::ImageBuffer::from_fn(side, side, |x, y| image::Luma([grey(x, y)]));
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Adds a terrain around the origin, with a point each metre.
pub(crate) fn add_terrain(project: &Sandbox, side: u32, height: impl Fn(Vec2) -> f32) -> &Sandbox {
    let grey = |x, y| {
        let spot = glam::uvec2(x, y).as_vec2() - side as f32 / 2.0;
        (height(spot) / RISE * 65535.0).round() as u16
    };
    let terrain = json!({ "terrain": { "heightmap": HEIGHTMAP, "size": [side, RISE, side] } });
    project.write(HEIGHTMAP, png(side + 1, grey)).add(&[entity("Land", [0.0; 3], terrain)])
}

pub(crate) fn on_land(name: &str, component: &str, fields: Value) -> Value {
    entity(name, [0.0; 3], json!({ "parent": "Land", component: fields }))
}

pub(crate) fn path(name: &str, mut components: Value, points: &[[f32; 3]]) -> Vec<Value> {
    components["path"] = json!({});
    let point = |(index, at): (usize, &[f32; 3])| {
        entity(&format!("{name} {index}"), *at, json!({ "parent": name }))
    };
    [entity(name, [0.0; 3], components)]
        .into_iter()
        .chain(points.iter().enumerate().map(point))
        .collect()
}

fn hills(spot: Vec2) -> f32 {
    10.0 + 4.0 * (spot.x / 13.0).sin() * (spot.y / 17.0).cos() + spot.y / 40.0
}

fn ground(play: &Play) -> Arc<Ground> {
    Landscape::of(&play.game.world()).unwrap().grounds[0].clone()
}

fn ray(play: &Play, from: impl Into<Vec3>, direction: impl Into<Vec3>) -> Option<Hit> {
    play.game.simulation().physics.cast_ray(from.into(), direction.into(), 1e4, Filter::default())
}

/// A character that tries to go at a velocity.
fn walker(project: &Sandbox, name: &str, from: [f32; 3], [x, z]: [f32; 2]) {
    let file = format!("{name}.lua");
    project.script(
        &file,
        &format!("function M:update() physics.walk(self.entity, vec3({x}, 0, {z})) end"),
    );
    project.add(&[entity(name, from, json!({ "character": {}, "script": { "path": file } }))]);
}
