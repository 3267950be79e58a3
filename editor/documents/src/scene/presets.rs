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
}

pub fn all() -> Vec<Preset> {
    let preset = |name, height, components| Preset { name, height, components };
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
        preset("Point light", 2.2, json!({ "point_light": {} })),
        preset("Spot light", 2.8, json!({ "transform": { "rotation": down }, "spot_light": {} })),
        preset("Probe", 1.5, json!({ "probe": {} })),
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
        self.add(preset.record(), surface + Vec3::Y * preset.height);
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
        self.add(record, space.translation.into());
    }
}

impl Preset {
    fn record(&self) -> SceneEntity {
        let mut record = SceneEntity::new(new_id(), self.name);
        record.components = [("transform".to_owned(), json!({}))].into_iter().collect();
        record.components.extend(self.components.as_object().cloned().unwrap_or_default());
        record
    }
}
