use std::{hash::Hasher, sync::Arc};

use riposte_animation::Playback;
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{Entity, Error, Result, World};

use crate::{
    Balance, Fighter, Gate, Needs, SavedFighter, Status, Weapon, WeaponSheet,
    fighting::{Kept, Reach, State},
};

/// Holds the rules in force, and takes every fighter through a tick.
#[derive(Default)]
pub struct Combat {
    /// They are read only once something needs them.
    pub(crate) rules: Option<(Arc<Balance>, Arc<WeaponSheet>)>,
    /// That of the assets when they were read.
    generation: Option<u64>,
    /// The actions that scripts have defined, in that order.
    defined: Vec<(String, serde_json::Value)>,
    pub(crate) fighters: Vec<Entity>,
    /// Kept for crowds, so that none has to clear it.
    pub(crate) ranks: Vec<u32>,
    /// The first event that this tick's animation can have sent.
    pub(crate) first_event: usize,
    problems: Vec<Error>,
    reported: std::collections::HashSet<String>,
}

impl Combat {
    /// What has gone wrong since the last call. Each problem is returned once.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    pub(crate) fn report(&mut self, problem: Error) {
        if self.reported.len() < 1000 && self.reported.insert(problem.to_string()) {
            self.problems.push(problem);
        }
    }

    /// Follows the project's files. If they are broken, the last good rules stay in force.
    fn rules(&mut self, assets: &Assets) -> Result<&(Arc<Balance>, Arc<WeaponSheet>)> {
        if self.generation != Some(assets.generation()) || self.rules.is_none() {
            let define = |balance: Arc<Balance>, (name, fields): &(String, _)| {
                balance.with_action(name, fields).map(Arc::new)
            };
            let read = || {
                Ok((
                    self.defined.iter().try_fold(Balance::of(assets)?, define)?,
                    assets.data(WeaponSheet::FILE)?.unwrap_or_default(),
                ))
            };
            match read() {
                Ok(rules) => self.rules = Some(rules),
                Err(error) if self.rules.is_none() => return Err(error),
                Err(error) => self.report(error),
            }
            self.generation = Some(assets.generation());
        }
        self.rules.as_ref().ok_or_else(|| Error::new("has no rules"))
    }

    /// The project's weapons.
    pub fn weapons(&mut self, assets: &Assets) -> Result<&WeaponSheet> {
        Ok(&self.rules(assets)?.1)
    }

    /// Adds an action, or sets some fields of one, as `[actions.NAME]` in the balance would.
    pub fn define_action(
        &mut self,
        assets: &Assets,
        name: &str,
        fields: serde_json::Value,
    ) -> Result<()> {
        let (balance, weapons) = self.rules(assets)?.clone();
        self.rules = Some((Arc::new(balance.with_action(name, &fields)?), weapons));
        match self
            .defined
            .iter_mut()
            .find(|(known, _)| known == name)
            .and_then(|(_, known)| known.as_object_mut())
        {
            Some(known) => known.extend(fields.as_object().cloned().unwrap_or_default()),
            None => self.defined.push((name.into(), fields)),
        }
        Ok(())
    }

    /// The actions that scripts have defined, oldest first, each with its fields.
    pub fn defined_actions(&self) -> &[(String, serde_json::Value)] {
        &self.defined
    }

    /// The gate of an entity that has a `fighter`.
    pub fn gate<'a>(
        &'a mut self,
        world: &'a mut World,
        physics: &'a mut Physics,
        assets: &Assets,
        entity: Entity,
    ) -> Result<Gate<'a>> {
        let (balance, weapons) = self.rules(assets)?;
        Gate::open(Reach::Alone(world, physics), balance, weapons, entity)
    }

    /// Finds the fighters, and what is wrong with their rules and weapons.
    pub fn sync(&mut self, world: &mut World, assets: &Assets) {
        for former in world
            .ecs
            .query_mut::<Entity>()
            .with::<&Kept>()
            .without::<&Fighter>()
            .into_iter()
            .collect::<Vec<_>>()
        {
            world.ecs.remove_one::<Kept>(former).ok();
            world.ecs.query_one_mut::<&mut Playback>(former).map(|it| it.set_frozen(false)).ok();
        }
        self.fighters = world.in_order::<&Fighter>();
        if self.fighters.is_empty() && world.ecs.query_mut::<&Weapon>().into_iter().len() == 0 {
            return;
        }
        match self.rules(assets).map(|(_, sheet)| sheet.clone()) {
            Err(error) => self.report(error),
            Ok(sheet) => {
                let is_unknown =
                    |it: &Weapon| !it.kind.is_empty() && sheet.find(&it.kind).is_none();
                if !world.ecs.query_mut::<&Weapon>().into_iter().any(is_unknown) {
                    return;
                }
                for entity in world.in_order::<&Weapon>() {
                    let weapon = world.ecs.get::<&Weapon>(entity).ok().filter(|it| is_unknown(it));
                    let error = weapon.and_then(|it| sheet.get(&it.kind).err());
                    error.into_iter().for_each(|it| self.report(world.blame(entity, it)));
                }
            }
        }
    }

    pub(crate) fn with_gate<R>(
        &self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> Option<R> {
        let (balance, weapons) = self.rules.as_ref()?;
        Some(act(&mut Gate::open(Reach::Alone(world, physics), balance, weapons, entity).ok()?))
    }

    /// How a fighter is, once it has been through a tick. Unlike opening its gate, this changes nothing.
    pub fn status(
        &self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
    ) -> Option<Status> {
        let vitals = State::of(world, entity, |state| state.vitals.clone())?;
        self.with_gate(world, physics, entity, |gate| {
            let status = gate.status();
            gate.state.vitals = vitals;
            status
        })
    }

    /// What a saved game holds of a fighter.
    pub fn save(&self, world: &World, entity: Entity) -> Option<SavedFighter> {
        let (balance, _) = self.rules.as_ref()?;
        let mut settings = world.ecs.query_one::<(&Fighter, Option<&Needs>)>(entity);
        let settings = settings.get().ok()?;
        State::of(world, entity, |state| state.save(world, settings, balance))
    }

    /// What a fighter is locked on to.
    pub fn target(world: &World, entity: Entity) -> Option<Entity> {
        State::of(world, entity, |state| state.lock)?
    }

    /// Feeds a hasher a fighter's numbers and timers.
    pub fn hash_state(world: &World, entity: Entity, hasher: &mut impl Hasher) {
        State::of(world, entity, |state| state.hash(hasher));
    }
}
