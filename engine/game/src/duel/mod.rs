//! Two brains in an arena: an ordinary game, with a referee.

mod episode;
mod ground;
mod rewards;
mod settings;

use std::{collections::BTreeMap, sync::Arc};

use riposte_ai::{Difficulty, Interface};
use riposte_assets::{Assets, DataFile};
use riposte_world::{EntityId, Result, Scene};
use serde_json::json;

pub use episode::{Episode, Record, Tally, Verdict};
use ground::{Ground, set};
use settings::Settings;

use crate::Setup;

/// A project's settings for duels, and their scenes.
#[derive(Clone)]
pub struct Arena {
    /// Whether each episode's ground and fighters are drawn as `[variety]` says.
    pub is_varied: bool,
    /// A's, in place of what the scene gives it.
    pub difficulty: Option<Difficulty>,
    assets: Assets,
    setup: Setup,
    settings: Arc<Settings>,
    /// The usual one comes first.
    grounds: Arc<[Ground]>,
}

impl Arena {
    /// The project's settings. It need not exist.
    pub const FILE: &str = "assets/duel.toml";
    /// Every setting as it is unless that file says otherwise, with comments.
    pub const DEFAULTS: &str = include_str!("defaults.toml");

    /// Reads and checks the settings and the scenes.
    pub fn of(assets: &Assets) -> Result<Self> {
        let mut settings = Settings::parse(Self::DEFAULTS)?;
        if let Some(own) = assets.data::<Settings>(Self::FILE)? {
            settings.cover_with(&own);
        }
        let paths = [&settings.arena].into_iter().chain(&settings.variety.arenas);
        let grounds = paths.map(|path| Ground::read(assets, path)).collect::<Result<_>>()?;
        for prefab in &settings.variety.fighters {
            let blame = |error| {
                riposte_world::Error::new(error).within("variety.fighters").in_file(Self::FILE)
            };
            assets.project().find(prefab).map_err(blame)?;
        }
        Ok(Self {
            is_varied: false,
            difficulty: None,
            assets: assets.clone(),
            setup: Setup::default(),
            settings: settings.into(),
            grounds,
        })
    }

    /// What a policy that is trained here observes and does.
    pub fn interface(&self, has_masks: bool) -> Result<Interface> {
        let Settings { extra_observations, skills, ticks_per_decision, reaction_time, .. } =
            &*self.settings;
        Interface::new(
            extra_observations,
            skills.as_deref().unwrap_or_default(),
            ticks_per_decision.unwrap_or(1),
            reaction_time.unwrap_or_default(),
            has_masks,
        )
    }

    /// The numbers under `[training]`.
    pub fn training(&self) -> &BTreeMap<String, f64> {
        &self.settings.training
    }

    /// The scenes and the prefabs that `[variety]` names.
    pub fn varied_files(&self) -> impl Iterator<Item = &String> {
        let variety = &self.settings.variety;
        variety.arenas.iter().chain(&variety.fighters).filter(|path| !path.is_empty())
    }

    /// The settings that shape one role's episodes and rewards, each as its name and a text that
    /// differs whenever it does.
    pub fn rules(&self, is_attacker: bool) -> [(&'static str, String); 5] {
        let Settings { rewards, time_limit, start_distance, reaction_time, variety, .. } =
            &*self.settings;
        let rewards = if is_attacker { &rewards.attacker } else { &rewards.defender };
        [
            ("the rewards", format!("{rewards:?}")),
            ("time_limit", format!("{time_limit:?}")),
            ("start_distance", format!("{start_distance:?}")),
            ("reaction_time", format!("{reaction_time:?}")),
            ("the variety", format!("{variety:?}")),
        ]
    }

    /// What an episode starts from. Each brain is a `brain.file`; an empty one is commanded from outside.
    pub fn staging(&self, brains: [&str; 2], seed: u64) -> (Scene, Setup) {
        let (scene, setup, _) = self.stage(brains, seed);
        (scene, setup)
    }

    /// With the fighters' ids.
    fn stage(&self, brains: [&str; 2], seed: u64) -> (Scene, Setup, [EntityId; 2]) {
        let (mut random, variety) = (fastrand::Rng::with_seed(seed), &self.settings.variety);
        let ground = &self.grounds
            [if self.is_varied { random.u32(..self.grounds.len() as u32) as usize } else { 0 }];
        let (mut scene, places) =
            ground.lay_out(self.settings.start_distance.unwrap_or_default(), &mut random);
        let ids = ground.fighters.map(|it| scene.entities[it].id.clone());
        for side in 0..2 {
            let fighter = &mut scene.entities[ground.fighters[side]];
            set(fighter, "brain", "file", json!(brains[side]));
            set(fighter, "brain", "target", json!(ids[1 - side]));
            if let Some(difficulty) = self.difficulty.filter(|_| side == 0) {
                set(fighter, "brain", "difficulty", json!(difficulty));
            }
            if let Some(prefab) = random.choice(&variety.fighters).filter(|_| self.is_varied) {
                // The arena's overrides are for the prefab that it names.
                fighter.components.retain(|name, _| name == "transform" || name == "brain");
                fighter.prefab = Some(prefab.clone());
                set(fighter, "fighter", "team", json!(ids[side]));
            }
        }
        if self.is_varied {
            scene.entities.extend(ground.obstacles(
                variety.obstacles.unwrap_or(0),
                places,
                &mut random,
            ));
        }
        let scene_file = ground.file.clone();
        (scene, Setup { seed, scene_file, slots: Default::default(), ..self.setup.clone() }, ids)
    }
}
