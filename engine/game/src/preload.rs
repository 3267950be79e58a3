//! Reads a scene's models on other threads, ahead of the game's own need for them.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::Duration,
};

use rayon::prelude::*;
use riposte_animation::Animator;
use riposte_assets::{Assets, Model, ModelFile, split_model_path};
use riposte_sim::Request;
use riposte_world::{Registry, Scene, World, json};

use crate::Game;

/// It only fills the assets' cache, so a game is the same with it or without. The game reports what is broken.
pub struct Preload {
    assets: Assets,
    /// How many models have been read, and how many there are.
    counts: Arc<[AtomicUsize; 2]>,
    /// Its sender goes once all are read.
    running: Receiver<()>,
}

fn models_of(scene: &Scene, assets: &Assets, registry: &Registry) -> BTreeSet<Arc<str>> {
    let mut world = World::default();
    let (scene, _) = scene.expand(registry, &|path| assets.required(path));
    _ = scene.spawn(&mut world, registry);
    models_in(&world)
}

pub(crate) fn models_in(world: &World) -> BTreeSet<Arc<str>> {
    let mut paths =
        BTreeSet::from_iter(world.ecs.query::<&ModelFile>().iter().map(|it| it.path.clone()));
    paths.extend(world.ecs.query::<&Animator>().iter().map(|it| it.library.clone()));
    paths.extend(world.ecs.query::<&riposte_terrain::Foliage>().iter().map(|it| it.model.clone()));
    paths.retain(|path| Model::is_file(path) || split_model_path(path).is_some());
    paths
}

impl Preload {
    /// Starts on a scene.
    pub fn start(assets: &Assets, registry: &Arc<Registry>, scene: Arc<Scene>) -> Self {
        let (sender, running) = mpsc::channel();
        let preload = Self { assets: assets.clone(), counts: Arc::default(), running };
        let (assets, registry, counts) = (assets.clone(), registry.clone(), preload.counts.clone());
        // The game's own pool counts on the thread that is waiting for this.
        if let Ok(pool) = rayon::ThreadPoolBuilder::new().build() {
            pool.spawn(move || {
                let paths = models_of(&scene, &assets, &registry);
                counts[1].store(paths.len(), Relaxed);
                paths.par_iter().for_each(|path| {
                    assets.model(path).ok();
                    counts[0].fetch_add(1, Relaxed);
                });
                drop(sender);
            });
        }
        preload
    }

    /// Returns whether it has ended within some time.
    pub fn wait(&self, time: Duration) -> bool {
        self.running.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let [done, all] = [0, 1].map(|it| self.counts[it].load(Relaxed) as f32);
        ((done + self.assets.in_progress().values().sum::<f32>()) / all.max(1.0)).min(1.0)
    }
}

impl Game {
    /// After [`begin_step`](Self::begin_step), starts on the scene that the tick will end in. None
    /// if it stays in this one.
    pub fn preload(&self) -> Option<Preload> {
        #[derive(serde::Deserialize)]
        struct Save {
            scene: String,
        }
        let sim = self.sim.borrow();
        let path = sim.requests.iter().rev().find_map(|request| match request {
            Request::ChangeScene(path) => Some(path.clone()),
            Request::Load(slot) => {
                sim.slots.read(slot, json::parse::<Save>).ok().map(|it| it.scene)
            }
            _ => None,
        })?;
        Some(Preload::start(&sim.assets, &sim.registry, sim.assets.required(&path).ok()?))
    }
}
