//! Changing what the world holds, and the other things that scripts ask for at the end of a tick.

use riposte_assets::{Loading, Project, Stamp};
use riposte_effects::Effects;
use riposte_script::{Request, Stage};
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
fn expanded(scene: &Scene, stage: &Stage) -> Result<Scene> {
    let (scene, mut problems) = stage.expand(scene);
    problems.extend(scene.spawn(&mut World::default(), &stage.registry));
    problems.into_iter().next().map_or(Ok(scene), Err)
}

impl Game {
    /// The scene that a saved game's changes are laid over.
    pub(crate) fn authored_scene(&self, path: &str) -> Result<Scene> {
        let (stage, FirstScene { name, text, file }) = (self.stage.borrow(), &self.first_scene);
        let is_first = stage.assets.project().spelling(name) == path;
        let scene = if is_first && !file.as_ref().is_some_and(Stamp::is_stale) {
            Scene::parse(text).map(Into::into)
        } else {
            stage.assets.required(path)
        };
        scene.and_then(|scene| expanded(&scene, &stage)).map_err(|error| error.in_file(path))
    }

    /// Leaves an empty world, in the name of another scene.
    pub(crate) fn clear_entities(&mut self, file: &str) {
        self.scripts.forget_carried();
        let stage = &mut *self.stage.borrow_mut();
        stage.report([]);
        stage.world.despawn_all();
        (stage.physics, stage.origins, stage.is_paused) = Default::default();
        (self.director, self.carried) = Default::default();
        *Effects::of(&mut stage.world) = Effects::default();
        stage.scene_file = file.into();
    }

    /// Has the systems take up a new scene's entities. Their scripts are left to be loaded.
    pub(crate) fn follow_entities(&mut self) {
        let stage = &mut *self.stage.borrow_mut();
        stage.follow_components(Loading::Wait);
        stage.physics.sync(&stage.world);
        stage.with_ai(riposte_ai::Ai::sync);
        stage.report([]);
    }

    pub(crate) fn replace_entities(&mut self, scene: &Scene, file: &str) {
        self.clear_entities(file);
        self.with_stage(|stage| {
            let problems = scene.spawn(&mut stage.world, &stage.registry);
            stage.origins.scene =
                Some(Origins::capture(&scene.entities, &stage.world, &stage.registry));
            stage.report(problems);
        });
        self.follow_entities();
    }

    /// Goes to a scene of the project, between ticks. If its data is broken, the game is as it was.
    pub fn change_scene(&mut self, path: &str) -> Result<()> {
        let read = |stage: &mut Stage| expanded(&*stage.assets.required(path)?, stage);
        let scene = self.with_stage(read).map_err(|error| error.in_file(path))?;
        self.with_stage(|stage| stage.with_dialogue(|it| it.stop()));
        self.replace_entities(&scene, path);
        self.scripts.sync();
        self.scripts.start_new();
        Ok(())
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
        self.with_stage(|stage| {
            stage.world.events.send(Entity::DANGLING, SlotEvent { name, slot, remark })
        });
        outcome.map(drop)
    }

    pub(crate) fn serve_requests(&mut self) {
        for request in self.with_stage(|stage| std::mem::take(&mut stage.requests)) {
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
                Request::KeepKeys => {
                    self.with_stage(|stage| stage.slots.write_keys(&stage.actions))
                }
                Request::KeepSettings => {
                    self.with_stage(|stage| stage.slots.write_settings(&stage.settings))
                }
                _ => Ok(()),
            };
            self.with_stage(|stage| stage.report(outcome.err()));
        }
    }
}
