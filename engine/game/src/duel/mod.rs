//! Two brains in an arena: an ordinary game, with a referee.

mod episode;
mod rewards;
mod settings;

use std::{collections::BTreeMap, f32::consts::TAU, sync::Arc};

use glam::{Quat, Vec3};
use riposte_ai::Interface;
use riposte_assets::{Assets, DataFile};
use riposte_world::{Error, Result, Scene, json};
use serde_json::json;

pub use episode::{Episode, Record, Tally, Verdict};
use settings::Settings;

use crate::Setup;

const SIDES: [&str; 2] = ["A", "B"];
const BUILT_IN: &str = include_str!("../../../../assets/scenes/arena.scene.json");
/// How far from facing each other fighters start at most, in radians.
const ASKEW: f32 = 1.0;

/// A project's settings for duels, and their scene.
#[derive(Clone)]
pub struct Arena {
    assets: Assets,
    setup: Setup,
    settings: Arc<Settings>,
    scene: Arc<Scene>,
    /// The fighters' places among the scene's entities.
    fighters: [usize; 2],
}

impl Arena {
    /// The project's settings. It need not exist.
    pub const FILE: &str = "assets/duel.toml";
    /// Every setting as it is unless that file says otherwise, with comments.
    pub const DEFAULTS: &str = include_str!("defaults.toml");

    /// Reads and checks the settings and the scene.
    pub fn of(assets: &Assets) -> Result<Self> {
        let (mut settings, mut setup) = (Settings::parse(Self::DEFAULTS)?, Setup::default());
        assets.data::<Settings>(Self::FILE)?.into_iter().for_each(|own| settings.cover_with(&own));
        let scene = match settings.arena.as_str() {
            "" => Arc::new(Scene::parse(BUILT_IN)?),
            path => assets
                .required(path)
                .map_err(|error| Error::new(error).within("arena").in_file(Self::FILE))?,
        };
        setup.scene_file = Some(settings.arena.clone())
            .filter(|it| !it.is_empty())
            .unwrap_or("the built-in arena".into());
        let [a, b] = SIDES.map(|name| {
            let place = scene
                .entities
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(name) && it.parent.is_none());
            place.ok_or_else(|| {
                Error::new(format!("has no fighter named {name} at its top level"))
                    .in_file(&setup.scene_file)
            })
        });
        Ok(Self {
            assets: assets.clone(),
            fighters: [a?, b?],
            settings: settings.into(),
            scene,
            setup,
        })
    }

    /// What a policy that is trained here observes and does.
    pub fn interface(&self, has_masks: bool) -> Result<Interface> {
        Interface::new(
            &self.settings.extra_observations,
            self.settings.ticks_per_decision.unwrap_or(1),
            has_masks,
        )
    }

    /// The numbers under `[training]`.
    pub fn training(&self) -> &BTreeMap<String, f64> {
        &self.settings.training
    }

    /// The settings that shape one role's episodes and rewards, each as its name and a text that
    /// differs whenever it does.
    pub fn rules(&self, is_attacker: bool) -> [(&'static str, String); 3] {
        let Settings { rewards, time_limit, start_distance, .. } = &*self.settings;
        let rewards = if is_attacker { &rewards.attacker } else { &rewards.defender };
        [
            ("the rewards", format!("{rewards:?}")),
            ("time_limit", format!("{time_limit:?}")),
            ("start_distance", format!("{start_distance:?}")),
        ]
    }

    /// What an episode starts from. Each brain is a `brain.file`; an empty one is commanded from outside.
    pub fn staging(&self, brains: [&str; 2], seed: u64) -> (Scene, Setup) {
        let (mut scene, mut random) = (Scene::clone(&self.scene), fastrand::Rng::with_seed(seed));
        let place = |at: usize| {
            let position =
                scene.entities[at].components.get("transform").map(|it| it["position"].clone());
            position.and_then(|it| json::from_value::<Vec3>(it).ok()).unwrap_or_default()
        };
        let (middle, [near, far]) = (
            place(self.fighters[0]).midpoint(place(self.fighters[1])),
            self.settings.start_distance.unwrap_or_default(),
        );
        let (bearing, apart) = (random.f32() * TAU, (near + (far - near) * random.f64()) as f32);
        let ids = self.fighters.map(|it| scene.entities[it].id.clone());
        for side in 0..2 {
            let facing = bearing + side as f32 * TAU / 2.0;
            let position = middle - Quat::from_rotation_y(facing) * Vec3::Z * apart / 2.0;
            let rotation = Quat::from_rotation_y(facing + ASKEW * (2.0 * random.f32() - 1.0));
            let components = &mut scene.entities[self.fighters[side]].components;
            for (component, field, value) in [
                ("transform", "position", json::to_value(&position)),
                ("transform", "rotation", json::to_value(&rotation)),
                ("brain", "file", json!(brains[side])),
                ("brain", "target", json!(ids[1 - side])),
            ] {
                let fields =
                    components.entry(component).or_insert_with(|| json!({})).as_object_mut();
                fields.map(|it| it.insert(field.into(), value));
            }
        }
        (scene, Setup { seed, slots: Default::default(), ..self.setup.clone() })
    }
}
