//! What the Add menu offers.

use egui_phosphor::regular as icons;
use glam::Vec3;
use riposte_world::{SceneEntity, Transform, json};
use serde_json::{Value, json};

use super::new_id;
use crate::editor::workspace::Workspace;

pub(crate) struct Preset {
    pub(crate) name: &'static str,
    pub(crate) icon: &'static str,
    /// How far above the surface it is put, in metres.
    height: f32,
    components: Value,
}

pub(crate) fn all() -> Vec<Preset> {
    let preset = |name, icon, height, components| Preset { name, icon, height, components };
    let solid = |name, icon, kind: &str, fit: &str, scale: [f32; 3]| {
        let components = json!({ "transform": { "scale": json::to_value(&scale) }, "shape": { "kind": kind }, "collider": { "shape": fit } });
        preset(name, icon, scale[1] / 2.0, components)
    };
    let slanting =
        json::to_value(&Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.0)).rotation);
    let down = json::to_value(&Transform::default().looking_along(Vec3::NEG_Y).rotation);
    // Darker than the rest, so that walls can be told from it in a top view.
    let mut floor = solid("Floor", icons::GRID_FOUR, "box", "bounds", [6.0, 0.25, 6.0]);
    floor.components["shape"]["color"] = json!([0.46, 0.45, 0.44]);
    vec![
        preset("Empty", icons::CROSSHAIR_SIMPLE, 0.0, json!({})),
        solid("Box", icons::CUBE, "box", "bounds", [1.0; 3]),
        floor,
        solid("Wall", icons::WALL, "box", "bounds", [6.0, 3.0, 0.25]),
        solid("Doorway", icons::DOOR_OPEN, "doorway", "mesh", [2.5, 3.0, 0.25]),
        solid("Stairs", icons::STAIRS, "stairs", "mesh", [1.5, 1.5, 2.5]),
        solid("Ramp", icons::TRIANGLE, "ramp", "convex", [1.5, 1.0, 3.0]),
        solid("Sphere", icons::SPHERE, "sphere", "sphere", [1.0; 3]),
        solid("Cylinder", icons::CYLINDER, "cylinder", "convex", [1.0; 3]),
        preset("Point light", icons::LIGHTBULB, 2.2, json!({ "point_light": {} })),
        preset(
            "Spot light",
            icons::FLASHLIGHT,
            2.8,
            json!({ "transform": { "rotation": down }, "spot_light": {} }),
        ),
        preset("Probe", icons::GLOBE, 1.5, json!({ "probe": {} })),
        preset("Particles", icons::SPARKLE, 0.1, json!({ "particles": {} })),
        preset("Decal", icons::STAMP, 0.0, json!({ "decal": {} })),
        preset("Sun", icons::SUN, 4.0, json!({ "transform": { "rotation": slanting }, "sun": {} })),
        preset("Environment", icons::CLOUD, 3.0, json!({ "environment": {} })),
        preset("Camera", icons::VIDEO_CAMERA, 1.7, json!({ "camera": {} })),
        preset(
            "Trigger",
            icons::SELECTION,
            1.0,
            json!({ "collider": { "shape": "box", "size": [2, 2, 2], "sensor": true } }),
        ),
        preset("Navmesh", icons::PATH, 0.0, json!({ "navmesh": {} })),
        preset("Nav link", icons::LADDER_SIMPLE, 0.0, json!({ "nav_link": {} })),
        preset("Nav area", icons::FOOTPRINTS, 0.0, json!({ "nav_area": { "size": [4, 2, 4] } })),
        preset("Sound", icons::SPEAKER_HIGH, 1.0, json!({ "sound": {} })),
    ]
}

impl Workspace {
    pub(crate) fn add_preset(&mut self, preset: &Preset, surface: Vec3) {
        let mut record = SceneEntity::new(new_id(), preset.name);
        record.components = [("transform".to_owned(), json!({}))].into_iter().collect();
        record.components.extend(preset.components.as_object().cloned().unwrap_or_default());
        self.add(record, surface + Vec3::Y * preset.height);
    }
}
