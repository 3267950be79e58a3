//! Pixels against what geometry and physics imply.

mod deforming;
mod effects;
mod fading;
mod hitches;
mod lamps;
mod landscapes;
mod lighting;
mod looks;
mod material_files;
mod materials;
mod optics;
mod resources;
mod scaling;
mod shadows;
mod shortcuts;
mod surroundings;
mod volumes;

use glam::Vec3;
use riposte_art::Gltf;
use riposte_render::View;
use riposte_world::{Camera, Transform};
use serde_json::{Value, json};

use crate::support::{Picture, Sandbox, entity, models, overhead};

/// No light from the sky, a black background, and no tone mapping.
fn dark_room() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add(&[entity(
        "Room",
        [0.0; 3],
        json!({ "environment": { "sky": false, "ambient": 0, "tone_mapping": "none" } }),
    )]);
    sandbox
}

fn sun(direction: [f32; 3], illuminance: f32) -> Value {
    let transform = Transform::default().looking_along(direction.into());
    entity(
        "Sun",
        [0.0; 3],
        json!({ "transform": transform, "sun": { "color": [1, 1, 1], "illuminance": illuminance } }),
    )
}

fn white_floor() -> Value {
    entity(
        "Floor",
        [0.0; 3],
        json!({ "transform": { "scale": [20, 1, 20] }, "shape": { "kind": "plane", "color": [1, 1, 1], "roughness": 1 } }),
    )
}

fn shown(gltf: &Gltf, others: &[Value]) -> Picture {
    let model = entity("Model", [0.0, 1.0, 0.0], json!({ "model": { "path": "m.glb" } }));
    Picture::of(
        &mut dark_room().model("m.glb", gltf).add(&[model]).add(others).play(),
        overhead(4.0),
    )
}

fn unlit(mut material: Value) -> Gltf {
    material["extensions"]["KHR_materials_unlit"] = json!({});
    models::square(material)
}

fn looking(from: [f32; 3], at: [f32; 3]) -> View {
    let eye = Transform::at(from.into()).looking_along(Vec3::from(at) - Vec3::from(from));
    View::new(eye, &Camera::default())
}

/// White and matt unless `shape` says otherwise.
fn solid(name: &str, position: [f32; 3], scale: [f32; 3], shape: Value) -> Value {
    let mut all = json!({ "color": [1, 1, 1], "roughness": 1 });
    all.as_object_mut().unwrap().extend(shape.as_object().unwrap().clone());
    entity(name, position, json!({ "transform": { "scale": scale }, "shape": all }))
}

/// The same light from every side, and no tone mapping.
fn furnace(light: f32) -> Sandbox {
    let (sandbox, white) = (Sandbox::new(), [1, 1, 1]);
    let sky = json!({
        "zenith": white, "horizon": white, "ground": white, "sky_brightness": light, "ambient": 1,
        "tone_mapping": "none", "occlusion": 0,
    });
    sandbox.add(&[entity("Room", [0.0; 3], json!({ "environment": sky }))]);
    sandbox
}
