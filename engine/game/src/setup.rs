use std::{path::Path, sync::Arc};

use riposte_assets::Project;
use riposte_sim::Slots;
use riposte_world::{Registry, Result, Scene};

use crate::TestName;

/// What a game starts with, besides its scene.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// Decides every random number.
    pub seed: u64,
    /// The name that errors and saved games give the scene.
    pub scene_file: String,
    /// The kinds of component that the scene and scripts may use.
    pub registry: Arc<Registry>,
    /// Where saved games, rebound keys and settings are kept. By default, that is in memory.
    pub slots: Slots,
    /// For a replay: where its recording [stopped scripts by the clock](crate::Game::timeouts).
    pub timeouts: Option<Vec<u64>>,
    /// A Lua test to run, which then gives the game its input.
    pub test: Option<TestName>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            seed: 0,
            scene_file: "scene".into(),
            registry: Arc::new(crate::registry()),
            slots: Slots::default(),
            timeouts: None,
            test: None,
        }
    }
}

impl Setup {
    /// Reads the scene that it names. A test starts with none. A path that is not in the project is taken from the current folder.
    pub fn read_scene(&self, project: &Project) -> Result<Scene> {
        let path = Path::new(&self.scene_file);
        if self.test.is_some() {
            Ok(Scene::default())
        } else if path.is_absolute() || (path.exists() && !project.root().join(path).exists()) {
            Scene::load(path)
        } else {
            project.read(&self.scene_file, Scene::parse)
        }
    }
}
