//! The scene of a duel, and how a seed sets it up.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use fastrand::Rng;
use glam::{Quat, Vec3};
use riposte_assets::Assets;
use riposte_world::{Error, Result, Scene, SceneEntity, json};
use serde_json::{Value, json};

use super::Arena;

const SIDES: [&str; 2] = ["A", "B"];
const BUILT_IN: &str = include_str!("../../../../assets/scenes/arena.scene.json");
const BUILT_IN_NAME: &str = "the built-in arena";
/// How far from facing each other fighters start at most, in radians.
const ASKEW: f32 = 1.0;
/// How far from the built-in arena's middle an obstacle may stand along each axis, in metres.
const OBSTACLES_WITHIN: f32 = 5.0;
/// How far an obstacle keeps from the line between the fighters, so that they start in sight and on the floor.
const CLEARANCE: f32 = 1.9;

pub(super) struct Ground {
    pub(super) file: String,
    pub(super) scene: Arc<Scene>,
    /// The fighters' places among the scene's entities.
    pub(super) fighters: [usize; 2],
}

pub(super) fn set(entity: &mut SceneEntity, component: &str, field: &str, value: Value) {
    if let Some(fields) =
        entity.components.entry(component).or_insert_with(|| json!({})).as_object_mut()
    {
        fields.insert(field.into(), value);
    }
}

impl Ground {
    /// An empty path is the built-in one.
    pub(super) fn read(assets: &Assets, path: &str) -> Result<Self> {
        let blame = |error| Error::new(error).within("arena").in_file(Arena::FILE);
        let (file, scene) = match path {
            "" => (BUILT_IN_NAME, Arc::new(Scene::parse(BUILT_IN)?)),
            path => (path, assets.required::<Scene>(path).map_err(blame)?),
        };
        let [a, b] = SIDES.map(|name| {
            let is_it =
                |it: &SceneEntity| it.name.eq_ignore_ascii_case(name) && it.parent.is_none();
            scene.entities.iter().position(is_it).ok_or_else(|| {
                Error::new(format!("has no fighter named {name} at its top level")).in_file(file)
            })
        });
        Ok(Self { file: file.into(), fighters: [a?, b?], scene })
    }

    /// Stands the fighters across their middle, some distance apart. Returns the scene, and their places.
    pub(super) fn lay_out(&self, [near, far]: [f64; 2], random: &mut Rng) -> (Scene, [Vec3; 2]) {
        let mut scene = Scene::clone(&self.scene);
        let [a, b] = self.fighters.map(|at| {
            let position =
                scene.entities[at].components.get("transform").map(|it| it["position"].clone());
            position.and_then(|it| json::from_value::<Vec3>(it).ok()).unwrap_or_default()
        });
        let (bearing, apart) = (random.f32() * TAU, (near + (far - near) * random.f64()) as f32);
        let places = [0, 1].map(|side| {
            let facing = bearing + side as f32 * PI;
            let position = a.midpoint(b) - Quat::from_rotation_y(facing) * Vec3::Z * apart / 2.0;
            let rotation = Quat::from_rotation_y(facing + ASKEW * (2.0 * random.f32() - 1.0));
            let fighter = &mut scene.entities[self.fighters[side]];
            set(fighter, "transform", "position", json::to_value(&position));
            set(fighter, "transform", "rotation", json::to_value(&rotation));
            position
        });
        (scene, places)
    }

    /// Pillars and ramps, for the built-in arena alone.
    pub(super) fn obstacles(
        &self,
        most: u32,
        [a, b]: [Vec3; 2],
        random: &mut Rng,
    ) -> Vec<SceneEntity> {
        let count = if self.file == BUILT_IN_NAME && random.bool() { most } else { 0 };
        let obstacle = |number| {
            let place = (Vec3::new(random.f32(), 0.5, random.f32()) * 2.0 - 1.0) * OBSTACLES_WITHIN;
            let along = ((place - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0);
            let (kind, scale) = match random.bool() {
                true => ("cylinder", Vec3::new(0.6, 2.5, 0.6)),
                false => ("ramp", Vec3::new(2.0, 0.2 + 0.5 * random.f32(), 2.2)),
            };
            let transform = json!({
                "position": place + Vec3::Y * scale.y / 2.0, "scale": scale,
                "rotation": Quat::from_rotation_y(random.f32() * TAU),
            });
            let components = json!({ "transform": transform, "shape": { "kind": kind }, "collider": { "shape": "convex" } });
            let entity = json!({ "id": format!("obstacle-{number}"), "name": "Obstacle", "components": components });
            json::from_value(entity).ok().filter(|_| place.distance(a.lerp(b, along)) > CLEARANCE)
        };
        (0..count).filter_map(obstacle).collect()
    }
}
