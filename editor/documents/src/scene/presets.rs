//! What the Add menu offers.

use glam::Vec3;
use riposte_world::{SceneEntity, Transform, json};
use serde_json::{Value, json};

use super::{new_id, tidy};
use crate::OpenProject;

pub struct Preset {
    pub name: &'static str,

    /// How far above the surface it is put, in metres.
    height: f32,
    components: Value,
    /// Each with its name. A `layer` in one is the name of another.
    children: Vec<(&'static str, Value)>,
}

/// The layers and the foliage that a new terrain has.
fn countryside() -> Vec<(&'static str, Value)> {
    let (layer, foliage) = (
        |name, fields| (name, json!({ "terrain_layer": fields })),
        |name, fields| (name, json!({ "foliage": fields })),
    );
    vec![
        layer("Grass", json!({})),
        layer(
            "Rock",
            json!({ "color": [0.5, 0.48, 0.45], "pattern": "rock", "tile_size": 14, "slope": [36, 90] }),
        ),
        layer("Dirt", json!({ "color": [0.55, 0.44, 0.31], "pattern": "soil", "coverage": 0 })),
        layer("Sand", json!({ "color": [0.72, 0.66, 0.52], "pattern": "sand", "coverage": 0 })),
        foliage(
            "Tufts",
            json!({ "model": "grass", "spacing": 0.5, "layer": "Grass", "lean": 0.7, "cast_shadows": false }),
        ),
        foliage(
            "Flowers",
            json!({ "model": "flowers", "spacing": 1.1, "layer": "Grass", "coverage": 0.25, "cast_shadows": false }),
        ),
        foliage("Trees", json!({ "model": "tree", "spacing": 7, "coverage": 0, "solid": true })),
        foliage("Pines", json!({ "model": "pine", "spacing": 5, "coverage": 0, "solid": true })),
        foliage("Bushes", json!({ "coverage": 0 })),
        foliage(
            "Rocks",
            json!({ "model": "rock", "spacing": 6, "scale": [0.4, 1.8], "coverage": 0, "lean": 1, "sway": 0, "solid": true }),
        ),
    ]
}

pub fn all() -> Vec<Preset> {
    let preset =
        |name, height, components| Preset { name, height, components, children: Vec::new() };
    let solid = |name, kind: &str, fit: &str, scale: [f32; 3]| {
        let components = json!({ "transform": { "scale": json::to_value(&scale) }, "shape": { "kind": kind }, "collider": { "shape": fit } });
        preset(name, scale[1] / 2.0, components)
    };
    let slanting =
        json::to_value(&Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.0)).rotation);
    let down = json::to_value(&Transform::default().looking_along(Vec3::NEG_Y).rotation);
    // Darker than the rest, so that walls can be told from it in a top view.
    let mut floor = solid("Floor", "box", "bounds", [6.0, 0.25, 6.0]);
    floor.components["shape"]["color"] = json!([0.46, 0.45, 0.44]);
    vec![
        preset("Empty", 0.0, json!({})),
        solid("Box", "box", "bounds", [1.0; 3]),
        floor,
        solid("Wall", "box", "bounds", [6.0, 3.0, 0.25]),
        solid("Doorway", "doorway", "mesh", [2.5, 3.0, 0.25]),
        solid("Stairs", "stairs", "mesh", [1.5, 1.5, 2.5]),
        solid("Ramp", "ramp", "convex", [1.5, 1.0, 3.0]),
        solid("Sphere", "sphere", "sphere", [1.0; 3]),
        solid("Cylinder", "cylinder", "convex", [1.0; 3]),
        Preset { children: countryside(), ..preset("Terrain", 0.0, json!({ "terrain": {} })) },
        preset("Lake", 0.3, json!({ "water": {} })),
        preset("Subscene", 0.0, json!({ "subscene": {} })),
        preset("Point light", 2.2, json!({ "point_light": {} })),
        preset("Spot light", 2.8, json!({ "transform": { "rotation": down }, "spot_light": {} })),
        preset("Probe", 1.5, json!({ "probe": {} })),
        preset("Light volume", 2.0, json!({ "light_volume": {} })),
        preset("Particles", 0.1, json!({ "particles": {} })),
        preset("Decal", 0.0, json!({ "decal": {} })),
        preset("Sun", 4.0, json!({ "transform": { "rotation": slanting }, "sun": {} })),
        preset("Environment", 3.0, json!({ "environment": {} })),
        preset("Camera", 1.7, json!({ "camera": {} })),
        preset(
            "Trigger",
            1.0,
            json!({ "collider": { "shape": "box", "size": [2, 2, 2], "sensor": true } }),
        ),
        preset("Navmesh", 0.0, json!({ "navmesh": {} })),
        preset("Nav link", 0.0, json!({ "nav_link": {} })),
        preset("Nav area", 0.0, json!({ "nav_area": { "size": [4, 2, 4] } })),
        preset("Sound", 1.0, json!({ "sound": {} })),
    ]
}

impl OpenProject {
    pub fn add_preset(&mut self, preset: &Preset, surface: Vec3) {
        self.add_with(preset.record(), preset.children(), surface + Vec3::Y * preset.height);
    }

    /// Adds a layer or some foliage to the current terrain, which lies only where it is painted.
    pub fn add_to_terrain(&mut self, name: &str, component: &str) {
        let world = &self.preview.sim.world;
        let Some(terrain) = self.current_ground().map(|it| it.entity) else { return };
        let mut record = SceneEntity::new(new_id(), name);
        record.parent = world.id(terrain);
        record.components.insert(component.into(), json!({ "coverage": 0 }));
        self.add(record, world.world_transform(terrain).translation.into());
    }

    /// Adds one below the entity that was selected last, where that is.
    pub fn add_child(&mut self, preset: &Preset) {
        let Some((id, parent)) =
            self.selection.primary().and_then(|id| Some((id.clone(), self.entity(id)?)))
        else {
            return;
        };
        let (mut record, space) = (preset.record(), self.preview.sim.world.world_transform(parent));
        record.parent = Some(id);
        // It keeps its own size below a parent that is stretched.
        let size: Vec3 =
            json::from_value(record.components["transform"]["scale"].clone()).unwrap_or(Vec3::ONE);
        let scale = size / Transform::from_matrix(&space).scale.abs();
        if scale.is_finite() && scale != size {
            record.components["transform"]["scale"] = json::to_value(&tidy(scale));
        }
        self.add_with(record, preset.children(), space.translation.into());
    }
}

impl Preset {
    fn children(&self) -> Vec<SceneEntity> {
        let mut records = Vec::<SceneEntity>::new();
        for (name, components) in &self.children {
            let (mut record, mut components) =
                (SceneEntity::new(new_id(), name), components.clone());
            if let Some(layer) = components.pointer_mut("/foliage/layer") {
                *layer = json!(records.iter().find(|it| it.name == *layer).map(|it| &it.id));
            }
            record.components = components.as_object().cloned().unwrap_or_default();
            records.push(record);
        }
        records
    }

    fn record(&self) -> SceneEntity {
        let mut record = SceneEntity::new(new_id(), self.name);
        record.components = [("transform".to_owned(), json!({}))].into_iter().collect();
        record.components.extend(self.components.as_object().cloned().unwrap_or_default());
        record
    }
}
