//! Tries a load in a game that is thrown away, so that one that would break the real game is refused.

use riposte_world::{Error, Result, Scene};

use super::{capture::digest, format::Save, plan::Plan, restore::Restoring};
use crate::{Game, Setup};

/// What has gone wrong in a rehearsal, by when.
#[derive(Default)]
struct Faults {
    /// As components were followed.
    of_entities: Vec<Error>,
    /// As scripts were loaded.
    of_scripts: Vec<Error>,
    /// As they started and first updated. Only a patched game is taken that far.
    of_play: Vec<Error>,
    is_patched: bool,
    /// What found no place, which may well be why.
    unrestored: Vec<Error>,
}

impl Game {
    /// An empty game of the same project, which keeps nothing on disk.
    pub(super) fn scratch_game(&self) -> Result<Self> {
        let sim = self.sim.borrow();
        let setup = Setup { registry: sim.registry.clone(), ..Setup::default() };
        let game =
            Self::assemble(sim.assets.clone(), &Scene::default(), setup, self.watchdog.clone())?;
        game.with_sim(|scratch| scratch.settings.clone_from(&sim.settings));
        Ok(game)
    }

    fn rehearse(&self, plan: &Plan) -> Result<Faults> {
        let mut scratch = self.scratch_game()?;
        let mut restoring = Restoring::place_entities(&mut scratch, plan);
        let mut faults = Faults { of_entities: restoring.game.take_errors(), ..Faults::default() };
        let now = restoring.game.with_sim(|sim| digest(sim));
        faults.is_patched =
            !plan.unrestored.is_empty() || plan.save.digest.as_ref().is_some_and(|was| *was != now);
        restoring.restore_state()?;
        faults.of_scripts = restoring.game.take_errors();
        if faults.is_patched {
            faults.unrestored = restoring.finish();
            scratch.scripts.update();
            faults.of_play = scratch.take_errors();
        }
        Ok(faults)
    }

    /// What goes wrong in the first update of a scene that is entered with no save.
    fn faults_of_new_game(&self, plan: &Plan) -> Result<Vec<Error>> {
        let mut scratch = self.scratch_game()?;
        scratch.replace_entities(
            &Scene::of(plan.scene.entities[..plan.own_count].into()),
            &plan.save.scene,
        );
        scratch.scripts.update();
        Ok(scratch.take_errors())
    }

    /// A plan that leaves the game sound, or why there is none.
    pub(super) fn sound_plan(&self, save: Save) -> Result<Plan> {
        let mut plan = self.plan(save.clone(), &[])?;
        let mut faults = self.rehearse(&plan)?;
        let first = [&*faults.of_entities, &faults.of_scripts].concat();
        if !first.is_empty() {
            plan = self.plan(save, &first)?;
            faults = self.rehearse(&plan)?;
        }
        let Faults { mut of_entities, mut of_scripts, mut of_play, is_patched, unrestored } =
            faults;
        // With no patch, the game had these faults when it was saved. Only a file can have broken since.
        if !is_patched {
            of_entities.retain(|fault| fault.file() != Some(plan.save.scene.as_ref()));
            of_scripts.retain(|_| plan.save.digest.is_none());
        }
        // A script that fails here with no save either needs what an earlier scene has set up.
        if !of_play.is_empty() {
            let known = self.faults_of_new_game(&plan)?;
            of_play.retain(|fault| {
                known.iter().all(|it| (it.file(), it.line()) != (fault.file(), fault.line()))
            });
        }
        match (of_entities.into_iter().chain(of_scripts).chain(of_play).next(), unrestored.first())
        {
            (None, _) => Ok(plan),
            (Some(fault), None) => Err(fault),
            (Some(fault), Some(first)) => {
                let cause = format!("{}; not restored before that: {first}", fault.cause());
                Err(fault.because(cause))
            }
        }
    }
}
