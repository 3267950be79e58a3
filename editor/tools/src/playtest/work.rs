//! What a bot is asked to do, and those who do it: this machine's cores, or a cluster.

use riposte_assets::Assets;
use riposte_game::{Command, Setup};
use riposte_world::{Result, Scene};
use serde::{Deserialize, Serialize};

use super::{
    Finding, Settings, bot::Bot, findings::Suspect, memory::Step, moves::Move, pool::Pool, rules,
    shorten, task::Task,
};
use crate::cluster::{self, Cluster, Request};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub(super) scene_file: String,
    pub(super) seed: u64,
}

/// What every bot's game starts from.
pub(crate) struct Start {
    pub(super) assets: Assets,
    pub(super) scene: Scene,
    pub(super) setup: Setup,
    /// They start the project's rules.
    pub(super) commands: Vec<Command>,
}

impl Start {
    pub(crate) fn of(assets: &Assets, opening: &Opening) -> Result<Self> {
        let mut setup = Setup::default();
        (setup.seed, setup.scene_file) = (opening.seed, opening.scene_file.clone());
        let scene = setup.read_scene(assets.project())?;
        let commands = rules::commands(assets, &scene, &setup)?;
        Ok(Self { assets: assets.clone(), scene, setup, commands })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Work {
    Explore(Task),
    /// With how many ticks the search has had.
    Shorten(Suspect, u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Done {
    Explored(Vec<(Move, Step)>),
    Found(Box<Finding>),
}

impl Work {
    pub(crate) fn do_with(self, bot: &mut Bot) -> Done {
        match self {
            Self::Explore(task) => Done::Explored(bot.explore(&task)),
            Self::Shorten(suspect, effort) => {
                Done::Found(shorten::finding(bot, suspect, effort).into())
            }
        }
    }
}

pub(super) enum Crew {
    Threads(Pool),
    Cluster(Cluster, Opening),
}

impl Crew {
    pub(super) fn gather(
        assets: &Assets,
        mut opening: Opening,
        settings: &Settings,
    ) -> Result<Self> {
        // A scene's ways and findings go by its name, which a script spells as the project does.
        let project = assets.project();
        let is_listed = project.find(&opening.scene_file).is_ok();
        let inside = project
            .relative(opening.scene_file.as_ref())
            .filter(|it| !is_listed && project.find(it).is_ok());
        opening.scene_file = inside.unwrap_or_else(|| project.spelling(&opening.scene_file));
        let start = Start::of(assets, &opening)?;
        let Some(address) = &settings.ray else {
            return Ok(Self::Threads(Pool::new(start, settings.jobs)));
        };
        project.find(&opening.scene_file)?;
        let parcel =
            cluster::parcel(project, &start.scene, std::slice::from_ref(&opening.scene_file))?;
        Ok(Self::Cluster(Cluster::connect(address, parcel)?, opening))
    }

    /// The results are in the order of the work.
    pub(super) fn map(&mut self, all: impl Iterator<Item = Work>) -> Result<Vec<Done>> {
        match self {
            Self::Threads(pool) => pool.map(all),
            Self::Cluster(cluster, opening) => cluster
                .map(&Vec::from_iter(all.map(|work| Request::Playtest(opening.clone(), work)))),
        }
    }
}
