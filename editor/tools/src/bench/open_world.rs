//! A generated project with a large outdoor world. `docs/performance.md` describes it.

use std::path::Path;

use glam::{IVec2, Quat, Vec2, Vec3};
use rayon::prelude::*;
use riposte_assets::Project;
use riposte_terrain::noise::{fractal, random};
use riposte_world::{Result, files};
use serde_json::{Value, json};

use crate::new::{Template, create};

pub(super) const SCENE: &str = "assets/scenes/main.scene.json";
/// In metres: between the heightmap's points, from its black to its white, and across a subscene.
const SPACING: u32 = 2;
const RISE: f32 = 400.0;
pub(super) const BLOCK: u32 = 256;
pub(super) const PROPS_A_BLOCK: u32 = 98;

/// Rolling hills, with some cliffs.
pub(super) fn height(spot: Vec2) -> f32 {
    RISE * fractal(spot / 1400.0, 7, 7)
}

fn on_ground(spot: Vec2) -> Vec3 {
    Vec3::new(spot.x, height(spot), spot.y)
}

pub(super) fn entity(name: &str, position: Vec3, mut components: Value) -> Value {
    components["transform"]["position"] = json!(position);
    json!({ "id": name, "name": name, "components": components })
}

pub(super) fn part_of_terrain(name: &str, component: &str, fields: &Value) -> Value {
    json!({ "id": name, "name": name, "parent": "Terrain", "components": { component: fields } })
}

pub(super) fn write(root: &Path, path: &str, mut content: Value) -> Result<()> {
    content["version"] = 1.into();
    files::write(&root.join(path), content.to_string().as_bytes())
}

fn heightmap(side: u32) -> Vec<u8> {
    let points = side / SPACING + 1;
    let grey = |index: u32| {
        let spot = glam::uvec2(index % points, index / points) * SPACING;
        let height = height(spot.as_vec2() - side as f32 / 2.0);
        ((height / RISE * f32::from(u16::MAX)) as u16).to_le_bytes()
    };
    (0..points * points).into_par_iter().map(grey).collect::<Vec<_>>().into_flattened()
}

/// Solid boxes, ramps and posts in eight colours.
fn props(block: IVec2, middle: Vec2) -> Vec<Value> {
    let prop = |index: u32| {
        let offset =
            (Vec2::from([0, 1].map(|it| random(block, 2 * index + it))) - 0.5) * BLOCK as f32;
        let (kind, fit) =
            [("box", "box"), ("ramp", "convex"), ("cylinder", "convex")][index as usize % 3];
        let components = json!({
            "transform": { "rotation": Quat::from_rotation_y(index as f32), "scale": [1.5, 2, 1.5] },
            "shape": { "kind": kind, "color": [f64::from(index % 8) / 8.0, 0.4, 0.3] },
            "collider": { "shape": fit },
        });
        entity(
            &format!("Prop {index}"),
            Vec3::new(offset.x, height(middle + offset) + 0.7, offset.y),
            components,
        )
    };
    (0..PROPS_A_BLOCK).map(prop).collect()
}

fn terrain(side: u32) -> Vec<Value> {
    let layer = |name, fields| part_of_terrain(name, "terrain_layer", &fields);
    let foliage = |name, fields| part_of_terrain(name, "foliage", &fields);
    let components = json!({
        "terrain": { "heightmap": "assets/world.r16", "size": [side, RISE, side] },
        "navmesh": { "size": [side, 2.0 * RISE, side] },
    });
    vec![
        entity("Terrain", Vec3::ZERO, components),
        layer("Grass", json!({})),
        layer("Dirt", json!({ "color": [0.55, 0.44, 0.31], "pattern": "soil", "coverage": 0.15 })),
        layer(
            "Rock",
            json!({ "color": [0.5, 0.48, 0.45], "pattern": "rock", "tile_size": 14, "slope": [30, 90] }),
        ),
        foliage("Trees", json!({ "model": "tree", "spacing": 9, "coverage": 0.45, "solid": true })),
        foliage("Pines", json!({ "model": "pine", "spacing": 8, "coverage": 0.35, "solid": true })),
        foliage("Bushes", json!({ "spacing": 7, "coverage": 0.3 })),
        foliage(
            "Tufts",
            json!({ "model": "grass", "spacing": 0.5, "layer": "Grass", "cast_shadows": false }),
        ),
    ]
}

/// Makes one that is `side` metres wide, whose foe is to walk between two spots.
pub(super) fn create_in(root: &Path, side: u32, [from, to]: [Vec2; 2]) -> Result<Project> {
    let project = create(root, Template::ThirdPerson)?;
    files::write(&root.join("assets/world.r16"), &heightmap(side))?;
    let going = json!({ "type": "go_to", "key": "goal" });
    let tree = json!({ "blackboard": { "goal": on_ground(to) }, "root": { "type": "selector", "children": [going] } });
    write(root, "assets/foe.tree.json", tree)?;

    let fighter = |name, spot, components| {
        let mut record = entity(name, on_ground(spot) + Vec3::Y / 2.0, components);
        (record["prefab"], record["tags"]) =
            ("assets/prefabs/fighter.prefab.json".into(), json!(["player"]));
        record
    };
    let sky = json!({ "sun": { "shadow_distance": 80 }, "day_cycle": {}, "environment": { "fog": 0.0004, "fog_falloff": 400 } });
    let mut entities = terrain(side);
    entities.extend([
        entity("Sky", Vec3::ZERO, sky),
        entity("Camera", on_ground(from) + Vec3::new(0.0, 3.0, 8.0), json!({ "camera": {} })),
        fighter("Foe", from, json!({ "brain": { "file": "assets/foe.tree.json" } })),
        fighter("Runner", from + Vec2::NEG_X * 4.0, json!({})),
    ]);
    let count = side / BLOCK;
    for block in (0..count * count).map(|it| glam::uvec2(it % count, it / count).as_ivec2()) {
        let middle = (block.as_vec2() + 0.5) * BLOCK as f32 - side as f32 / 2.0;
        let name = format!("block_{}_{}", block.x, block.y);
        let path = format!("assets/blocks/{name}.scene.json");
        write(root, &path, json!({ "entities": props(block, middle) }))?;
        let components = json!({ "subscene": { "scene": path, "distance": 2 * BLOCK } });
        entities.push(entity(&name, Vec3::new(middle.x, 0.0, middle.y), components));
    }
    write(root, SCENE, json!({ "entities": entities })).map(|()| project)
}
