//! Puts a planned load into a game, in the steps between which a rehearsal looks for faults.

use std::collections::BTreeMap;

use riposte_animation::{Animator, Playback};
use riposte_assets::{Loading, Renames};
use riposte_script::SavedScript;
use riposte_sim::Simulation;
use riposte_world::{Entity, EntityId, Error, Result, World};

use super::{
    Subscenes,
    entities::{Placed, change_of_space, place},
    format::Record,
    plan::Plan,
};
use crate::Game;

pub(super) struct Restoring<'a> {
    pub(super) game: &'a mut Game,
    plan: &'a Plan,
    /// The entities that have records, oldest first.
    entities: Vec<(Entity, &'a Record)>,
    /// Those that a patch has moved from where they lay at rest.
    moved: Vec<Entity>,
    /// The fighters that are yet to be restored, and those whose actions are.
    fighters: Vec<(Entity, &'a Record)>,
    actions: Vec<(Entity, &'a Record)>,
    left: BTreeMap<EntityId, Record>,
    unrestored: Vec<Error>,
}

fn saved_script<'a>((id, record): (&'a EntityId, &'a Record)) -> Option<SavedScript<'a>> {
    let (path, fields) = (record.script.as_deref(), &record.fields);
    (path.is_some() || !fields.is_empty()).then_some(SavedScript { id, path, fields })
}

impl<'a> Restoring<'a> {
    /// Replaces the entities, and loads what their components name.
    pub(super) fn place_entities(game: &'a mut Game, plan: &'a Plan) -> Self {
        game.clear_entities(&plan.save.scene);
        game.subscenes = Subscenes::from_saved(&plan.save.subscenes);
        Self::place(game, plan, true)
    }

    /// Adds a subscene to a running game. Returns the records that have found no place, and why.
    pub(super) fn add_subscene(
        game: &'a mut Game,
        plan: &'a Plan,
    ) -> (BTreeMap<EntityId, Record>, Vec<Error>) {
        let mut restoring = Self::place(game, plan, false);
        let scripts = Vec::from_iter(plan.save.entities.iter().filter_map(saved_script));
        restoring
            .unrestored
            .extend(restoring.game.scripts.unpark(&scripts).unwrap_or_else(|error| vec![error]));
        if !plan.save.entities.is_empty() {
            let sim = restoring.game.sim.clone();
            restoring.resume_tweens();
            restoring.restore_minds(&mut sim.borrow_mut());
            restoring.game.scripts.start_new();
            restoring.resume_motion(&mut sim.borrow_mut());
        }
        (restoring.left, restoring.unrestored)
    }

    fn place(game: &'a mut Game, plan: &'a Plan, is_load: bool) -> Self {
        let Placed { entities, moved, absent } = game.with_sim(|sim| place(sim, plan, is_load));
        game.follow_entities();
        let (mut left, mut unrestored) = (plan.left.clone(), plan.unrestored.clone());
        for (id, _) in absent.iter().filter(|(_, record)| record.has_progress()) {
            let cause = format!("entity `{id}`: it now lies below one that play has despawned");
            unrestored.push(Error::new(cause));
        }
        left.extend(absent);
        let (fighters, actions) = (entities.clone(), Vec::new());
        Self { game, plan, entities, moved, fighters, actions, left, unrestored }
    }

    /// Loads the scripts, and restores all that their `start` may read.
    pub(super) fn restore_state(&mut self) -> Result<()> {
        let save = &self.plan.save;
        let absent = self.plan.left.iter().filter(|(id, _)| !save.entities.contains_key(id));
        let away = save
            .subscenes
            .values()
            .flat_map(|it| &it.entities)
            .filter(|(id, _)| !save.entities.contains_key(id));
        let scripts = save.entities.iter().chain(absent).chain(away).filter_map(saved_script);
        let unrestored =
            self.game.scripts.restore_values(&save.data, &save.tables, &Vec::from_iter(scripts));
        self.unrestored.extend(unrestored?);
        // They hold references to tables by places that the next save will not keep.
        self.left.values_mut().for_each(|record| record.fields.clear());

        self.resume_tweens();
        let sim = self.game.sim.clone();
        let sim = &mut *sim.borrow_mut();
        // It comes from a file, and must have room to count on.
        sim.played_ticks = save.played_ticks.min(u64::MAX / 2);
        sim.mix.music.clone_from(&save.music);
        if let Some(Err(error)) = save.music.as_ref().map(|it| sim.assets.project().find(&it.path))
        {
            sim.mix.music = None;
            self.unrestored.push(error.within("the music"));
        }
        sim.speaker = save.dialogue.speaker.as_ref().and_then(|id| sim.world.entity(id));
        (sim.shows_talk, sim.is_fresh_from_a_save) = (save.dialogue.is_shown, true);
        self.unrestored.extend(sim.dialogue.restore(save.dialogue.state.clone(), &sim.assets));
        self.restore_minds(sim);
        Ok(())
    }

    fn resume_tweens(&mut self) {
        let sim = self.game.sim.clone();
        for &(entity, record) in &self.entities {
            for mut tween in record.tweens.clone() {
                if let Some(convert) = change_of_space(&sim.borrow().world, entity, record) {
                    tween.map_transform(convert);
                }
                let errors = self.game.scripts.resume_tween(entity, &tween).into_iter();
                let blame = |error: Error| {
                    sim.borrow().world.blame(entity, error.within("a tween has ended"))
                };
                self.unrestored.extend(errors.map(blame));
            }
        }
    }

    /// Those of fighters and brains.
    fn restore_minds(&mut self, sim: &mut Simulation) {
        self.restore_fighters(sim);
        for &(entity, record) in &self.entities {
            let Some(memory) = &record.brain else { continue };
            if sim.ai.knows(entity) {
                sim.with_ai(|ai, scene| ai.restore(scene, entity, memory));
            } else if memory.has_progress() {
                let error = Error::new("it no longer has a `brain` for its blackboard");
                self.unrestored.push(sim.world.blame(entity, error));
                left_of(&mut self.left, &sim.world, entity).brain = Some(memory.clone());
            }
        }
    }

    /// Returns why each action that is still waiting cannot go on.
    fn restore_fighters(&mut self, sim: &mut Simulation) -> Vec<Error> {
        self.fighters.retain(|&(entity, record)| {
            let Some(saved) = &record.fighter else { return false };
            if sim.with_gate(entity, |gate| gate.restore(saved)).is_err() {
                return true;
            }
            self.actions.push((entity, record));
            false
        });
        let mut errors = Vec::new();
        self.actions.retain(|&(entity, record)| {
            let Some(saved) = &record.fighter else { return false };
            let resumed = sim.with_gate(entity, |gate| gate.resume_action(saved));
            let Ok(Err(error)) = resumed else { return false };
            errors.push(sim.world.blame(entity, error.within("an action has ended")));
            true
        });
        errors
    }

    /// Starts the scripts, and restores the rest. Returns all that has found no place.
    pub(super) fn finish(mut self) -> Vec<Error> {
        self.game.scripts.start_new();
        let sim = self.game.sim.clone();
        let sim = &mut *sim.borrow_mut();
        for (name, fields) in &self.plan.save.actions {
            if sim.combat.defined_actions().iter().all(|(known, _)| known != name) {
                let defined = sim.combat.define_action(&sim.assets, name, fields.clone());
                self.unrestored.extend(defined.err());
            }
        }
        self.resume_motion(sim);
        sim.random = self.plan.save.random;
        let baked = sim.with_ai(|ai, scene| ai.navigation().bake(scene.world, scene.physics));
        self.unrestored.extend(baked.err());
        sim.report([]);
        let carried =
            self.left.into_iter().map(|(id, it)| (id.clone(), (sim.world.entity(&id), it)));
        self.game.carried = super::Carried(carried.collect());
        self.unrestored
    }

    /// Restores what scripts may have set up as they started: fighters, actions, bodies and graphs.
    fn resume_motion(&mut self, sim: &mut Simulation) {
        let errors = self.restore_fighters(sim);
        self.unrestored.extend(errors);
        for &(entity, record) in &self.fighters {
            if record.fighter.as_ref().is_some_and(|it| it.has_progress())
                && sim.world.is_alive(entity)
            {
                let error = Error::new("it no longer has a `fighter` for its health and needs");
                self.unrestored.push(sim.world.blame(entity, error));
                left_of(&mut self.left, &sim.world, entity).fighter.clone_from(&record.fighter);
            }
        }
        sim.follow_components(Loading::Wait);
        sim.physics.sync(&sim.world);
        for (entity, record) in std::mem::take(&mut self.entities) {
            if let Some(momentum) = &record.momentum
                && self.moved.binary_search(&entity).is_err()
            {
                sim.physics.restore(&sim.world, entity, momentum);
            }
            self.resume_animation(sim, entity, record);
        }
        sim.follow_ragdolls();
    }

    fn resume_animation(&mut self, sim: &mut Simulation, entity: Entity, record: &Record) {
        let World { ecs, events, .. } = &mut sim.world;
        let parts = ecs.query_one_mut::<(&mut Playback, &Animator)>(entity);
        let (Some(bookmark), Ok((playback, animator))) = (&record.animation, parts) else { return };
        let later_names = |name: &str| {
            Renames::of(&sim.assets).unwrap_or_default().later_names(&animator.graph, name)
        };
        let (left, lost) = playback.resume(bookmark, &later_names, entity, events);
        self.unrestored.extend(lost.into_iter().map(|it| sim.world.blame(entity, Error::new(it))));
        if !left.is_empty() {
            left_of(&mut self.left, &sim.world, entity).animation = Some(left);
        }
    }
}

fn left_of<'a>(
    left: &'a mut BTreeMap<EntityId, Record>,
    world: &World,
    entity: Entity,
) -> &'a mut Record {
    left.entry(world.id(entity).unwrap_or("".into())).or_default()
}
