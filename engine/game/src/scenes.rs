//! Changing what the world holds, and the other things that scripts ask for at the end of a tick.

use riposte_assets::{Loading, Project, Stamp};
use riposte_sim::{Request, Simulation};
use riposte_world::{Entity, Error, Event, EventValue, Origins, Result, Scene, World};

use crate::Game;

/// How a save or a load that a script asked for has gone.
#[derive(Debug)]
struct SlotEvent {
    name: &'static str,
    slot: String,
    /// `cause` or `unrestored`, with its text.
    remark: Option<(&'static str, String)>,
}

impl Event for SlotEvent {
    fn name(&self) -> &str {
        self.name
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let remark = self.remark.clone().map(|(name, text)| (name, EventValue::Text(text)));
        [("slot", EventValue::Text(self.slot.clone()))].into_iter().chain(remark).collect()
    }
}

/// The scene that a game was started with, which may be in no file, or newer than its file.
pub(crate) struct FirstScene {
    name: String,
    /// Far smaller than its records.
    text: String,
    file: Option<Stamp>,
}

impl FirstScene {
    pub(crate) fn new(scene: &Scene, name: &str, project: &Project) -> Self {
        let text = serde_json::to_string(scene).unwrap_or_default();
        Self { name: name.into(), text, file: project.resolve(name).ok().map(Stamp::of) }
    }
}

/// With its prefabs' entities in it. It fails if any record of those is broken.
fn expanded(scene: &Scene, sim: &Simulation) -> Result<Scene> {
    let (scene, mut problems) = sim.expand(scene);
    problems.extend(scene.spawn(&mut World::default(), &sim.registry));
    problems.into_iter().next().map_or(Ok(scene), Err)
}

impl Game {
    /// The scene that a saved game's changes are laid over.
    pub(crate) fn authored_scene(&self, path: &str) -> Result<Scene> {
        let (sim, FirstScene { name, text, file }) = (self.sim.borrow(), &self.first_scene);
        let is_first = sim.assets.project().spelling(name) == path;
        let scene = if is_first && !file.as_ref().is_some_and(Stamp::is_stale) {
            Scene::parse(text).map(Into::into)
        } else {
            sim.assets.required(path)
        };
        scene.and_then(|scene| expanded(&scene, &sim)).map_err(|error| error.in_file(path))
    }

    /// Leaves an empty world, in the name of another scene.
    pub(crate) fn clear_entities(&mut self, file: &str) {
        self.scripts.forget_carried();
        (self.carried, self.subscenes, self.wishes) = Default::default();
        self.with_sim(|sim| sim.reset(file));
    }

    /// Has the systems take up a new scene's entities. Their scripts are left to be loaded.
    pub(crate) fn follow_entities(&mut self) {
        let sim = &mut *self.sim.borrow_mut();
        sim.follow_components(Loading::Wait);
        sim.physics.sync(&sim.world);
        sim.with_ai(|ai, scene| {
            ai.sync(scene);
            ai.prepare_navmeshes(scene);
        });
        sim.report([]);
    }

    pub(crate) fn replace_entities(&mut self, scene: &Scene, file: &str) {
        self.clear_entities(file);
        self.with_sim(|sim| {
            let problems = scene.spawn(&mut sim.world, &sim.registry);
            sim.origins.scene = Some(Origins::capture(&scene.entities, &sim.world, &sim.registry));
            sim.report(problems);
        });
        self.follow_entities();
    }

    /// Goes to a scene of the project, between ticks. If its data is broken, the game is as it was.
    pub fn change_scene(&mut self, path: &str) -> Result<()> {
        let read = |sim: &mut Simulation| expanded(&*sim.assets.required(path)?, sim);
        let scene = self.with_sim(read).map_err(|error| error.in_file(path))?;
        self.with_sim(|sim| sim.with_dialogue(|it| it.stop()));
        let left = self.sim.borrow().scene_file.clone();
        self.replace_entities(&scene, path);
        self.scripts.sync();
        self.scripts.start_new();
        self.evict_assets_of(&left);
        Ok(())
    }

    /// A scene that starts over keeps its assets, such as those of prefabs that it will spawn again.
    pub(crate) fn evict_assets_of(&self, scene_left: &str) {
        let sim = self.sim.borrow();
        if sim.scene_file != scene_left {
            sim.evict_unused_assets();
        }
    }

    /// A success comes with what has not been restored.
    fn announce(
        &self,
        [success, failure]: [&'static str; 2],
        slot: String,
        outcome: Result<Vec<Error>>,
    ) -> Result<()> {
        let (name, remark) = match &outcome {
            Ok(unrestored) if unrestored.is_empty() => (success, None),
            Ok(unrestored) => {
                let lines = Vec::from_iter(unrestored.iter().map(Error::to_string));
                (success, Some(("unrestored", lines.join("\n"))))
            }
            Err(error) => (failure, Some(("cause", error.to_string()))),
        };
        self.with_sim(|sim| {
            sim.world.events.send(Entity::DANGLING, SlotEvent { name, slot, remark })
        });
        outcome.map(drop)
    }

    pub(crate) fn serve_requests(&mut self) {
        for request in self.with_sim(|sim| std::mem::take(&mut sim.requests)) {
            let outcome = match request {
                Request::ChangeScene(path) => self.change_scene(&path),
                Request::Save(slot) => {
                    let outcome = self.save(&slot).map(|()| Vec::new());
                    self.announce(["saved", "save_failed"], slot, outcome)
                }
                Request::Load(slot) => {
                    let outcome = self.load_slot(&slot);
                    self.announce(["loaded", "load_failed"], slot, outcome)
                }
                Request::KeepKeys => self.with_sim(|sim| sim.slots.write_keys(&sim.actions)),
                Request::KeepSettings => {
                    self.with_sim(|sim| sim.slots.write_settings(&sim.settings))
                }
                _ => Ok(()),
            };
            self.with_sim(|sim| sim.report(outcome.err()));
        }
    }
}
