//! Changing what the world holds, and the other things that scripts ask for at the end of a tick.

use riposte_assets::Loading;
use riposte_effects::Effects;
use riposte_script::{Request, Stage};
use riposte_world::{Entity, Error, Event, EventValue, Result, Scene, World};

use crate::Game;

/// How a save or a load that a script asked for has gone.
#[derive(Debug)]
struct SlotEvent {
    name: &'static str,
    slot: String,
    cause: Option<String>,
}

impl Event for SlotEvent {
    fn name(&self) -> &str {
        self.name
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let cause = self.cause.clone().map(|cause| ("cause", EventValue::Text(cause)));
        [("slot", EventValue::Text(self.slot.clone()))].into_iter().chain(cause).collect()
    }
}

/// Finds what is wrong with a scene before the running one is given up for it.
pub(crate) fn rehearse(scene: &Scene, stage: &Stage) -> Result<()> {
    scene.spawn(&mut World::default(), &stage.registry).into_iter().next().map_or(Ok(()), Err)
}

impl Game {
    /// Leaves the new entities' scripts to be loaded.
    pub(crate) fn replace_entities(&mut self, scene: &Scene, file: &str) {
        let stage = &mut *self.stage.borrow_mut();
        stage.report([]);
        stage.world.despawn_all();
        (stage.physics, self.director, stage.is_paused) = Default::default();
        *Effects::of(&mut stage.world) = Effects::default();
        stage.scene_file = file.into();
        let problems = scene.spawn(&mut stage.world, &stage.registry);
        stage.report(problems);
        stage.follow_components(Loading::Wait);
        stage.physics.sync(&stage.world);
        stage.with_ai(riposte_ai::Ai::sync);
        stage.report([]);
    }

    /// Goes to a scene of the project, between ticks. If its data is broken, the game is as it was.
    pub fn change_scene(&mut self, path: &str) -> Result<()> {
        let read = |stage: &mut Stage| {
            let (scene, problems) = stage.expand(&*stage.assets.required(path)?);
            problems.into_iter().next().map_or_else(|| rehearse(&scene, stage), Err).map(|()| scene)
        };
        let scene = self.with_stage(read).map_err(|error| error.in_file(path))?;
        self.with_stage(|stage| stage.with_dialogue(|it| it.stop()));
        self.replace_entities(&scene, path);
        self.scripts.sync();
        self.scripts.start_new();
        Ok(())
    }

    fn announce(
        &self,
        [success, failure]: [&'static str; 2],
        slot: String,
        outcome: Result<()>,
    ) -> Result<()> {
        let (name, cause) = (
            if outcome.is_ok() { success } else { failure },
            outcome.as_ref().err().map(Error::to_string),
        );
        self.with_stage(|stage| {
            stage.world.events.send(Entity::DANGLING, SlotEvent { name, slot, cause })
        });
        outcome
    }

    pub(crate) fn serve_requests(&mut self) {
        for request in self.with_stage(|stage| std::mem::take(&mut stage.requests)) {
            let outcome = match request {
                Request::ChangeScene(path) => self.change_scene(&path),
                Request::Save(slot) => {
                    let outcome = self.save(&slot);
                    self.announce(["saved", "save_failed"], slot, outcome)
                }
                Request::Load(slot) => {
                    let outcome = self.load(&slot);
                    self.announce(["loaded", "load_failed"], slot, outcome)
                }
                Request::KeepKeys => {
                    self.with_stage(|stage| stage.slots.write_keys(stage.actions.rebound()))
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
