use std::{any::Any, cell::OnceCell, hash::Hasher, sync::Arc};

use rayon::prelude::*;
use riposte_animation::{Playback, StateChange, StateEvent, WindowEvent};
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{
    Entity, Error, Result, World,
    prefetch::{BATCH, fetch},
};
use rustc_hash::FxHashMap;

use crate::{
    Balance, Fighter, Gate, Glance, Status, Vitals, Weapon, WeaponSheet,
    fighting::{Kept, Stance, State, prefetch},
};

/// Fewer than this are not worth waking another thread for.
const FIGHTERS_PER_TASK: usize = 128;

/// What a fighter's animator has done in a tick.
#[derive(Default)]
struct Played {
    entered: Vec<Arc<str>>,
    has_opened_hit: bool,
    has_closed_hit: bool,
}

/// Holds the rules in force, and takes every fighter through a tick.
#[derive(Default)]
pub struct Combat {
    /// They are read only once something needs them.
    rules: Option<(Arc<Balance>, Arc<WeaponSheet>)>,
    /// That of the assets when they were read.
    generation: Option<u64>,
    /// The actions that scripts have defined, in that order.
    defined: Vec<(String, serde_json::Value)>,
    fighters: Vec<Entity>,
    /// The first event that this tick's animation can have sent.
    first_event: usize,
    problems: Vec<Error>,
    reported: std::collections::HashSet<String>,
}

impl Combat {
    /// What has gone wrong since the last call. Each problem is returned once.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    fn report(&mut self, problem: Error) {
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

    /// The gate of an entity that has a `fighter`.
    pub fn gate<'a>(
        &'a mut self,
        world: &'a mut World,
        physics: &'a mut Physics,
        assets: &Assets,
        entity: Entity,
    ) -> Result<Gate<'a>> {
        let (balance, weapons) = self.rules(assets)?;
        Gate::open(world, physics, balance, weapons, entity)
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

    fn with_gate<R>(
        &self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> Option<R> {
        let (balance, weapons) = self.rules.as_ref()?;
        Some(act(&mut Gate::open(world, physics, balance, weapons, entity).ok()?))
    }

    fn with_every_gate(&self, world: &mut World, physics: &mut Physics, act: impl Fn(&mut Gate)) {
        for batch in self.fighters.chunks(BATCH) {
            prefetch(world, batch);
            physics.prefetch(batch);
            batch.iter().for_each(|&it| _ = self.with_gate(world, physics, it, &act));
        }
    }

    /// Starts to fetch what the gates of a batch will read.
    #[doc(hidden)]
    pub fn prefetch(world: &World, batch: &[Entity]) {
        prefetch(world, batch);
    }

    /// Starts what has been asked for, and moves fighters. It comes after [`sync`](Self::sync).
    pub fn before_animation(&mut self, world: &mut World, physics: &mut Physics) {
        self.with_every_gate(world, physics, |gate| {
            gate.state.place_before = gate.place();
            gate.follow_requests();
            gate.update_movement();
            gate.drive_animator();
            gate.count_down();
        });
        self.first_event = world.events.count();
    }

    fn played(&self, world: &World) -> FxHashMap<Entity, Played> {
        let mut all = FxHashMap::<_, Played>::default();
        for (entity, event) in (self.first_event..)
            .map_while(|index| world.events.get(index))
            .map(|(entity, it)| (entity, it as &dyn Any))
        {
            if let Some(entry) = event
                .downcast_ref::<StateEvent>()
                .filter(|it| it.change == StateChange::Entered && &*it.layer == "base")
            {
                all.entry(entity).or_default().entered.push(entry.state.clone());
            } else if let Some(window) =
                event.downcast_ref::<WindowEvent>().filter(|it| &*it.name == "hit")
            {
                let played = all.entry(entity).or_default();
                *(if window.open {
                    &mut played.has_opened_hit
                } else {
                    &mut played.has_closed_hit
                }) = true;
            }
        }
        all
    }

    /// Charges for the states that were entered, lands blows, and updates stamina and needs.
    pub fn after_physics(&mut self, world: &mut World, physics: &mut Physics) {
        if self.fighters.is_empty() {
            return;
        }
        let (mut played, mut blows, mut problems) = (self.played(world), Vec::new(), Vec::new());
        let (targets, kept) = (OnceCell::new(), world.ecs.view_mut::<&Kept>());
        let is_swinging = |it| kept.get(it).and_then(Kept::state).is_none_or(State::is_swinging);
        let busy =
            self.fighters.iter().copied().filter(|it| is_swinging(*it) || played.contains_key(it));
        let busy = Vec::from_iter(busy);
        // All blows are found before any lands, so that neither side of a trade comes first.
        for (index, &entity) in busy.iter().enumerate() {
            if index % BATCH == 0 {
                prefetch(world, &busy[index..busy.len().min(index + BATCH)]);
            }
            let played = played.remove(&entity).unwrap_or_default();
            self.with_gate(world, physics, entity, |gate| {
                played.entered.iter().for_each(|state| gate.note_entry(state));
                match gate.strike(&targets, played.has_opened_hit, played.has_closed_hit) {
                    Ok(own) => blows.extend(own),
                    Err(error) => problems.push(gate.world.blame(entity, error)),
                }
            });
        }
        let outcomes: Vec<_> = blows
            .iter()
            .filter_map(|blow| {
                Some((
                    blow,
                    self.with_gate(world, physics, blow.target, |gate| gate.receive(blow))?,
                ))
            })
            .collect();
        for (blow, outcome) in outcomes {
            self.with_gate(world, physics, blow.attacker, |gate| {
                gate.follow_through(blow, outcome)
            });
        }
        self.with_every_gate(world, physics, |gate| {
            gate.end_what_is_over();
            gate.update_stamina();
            gate.update_needs();
        });
        problems.into_iter().for_each(|problem| self.report(problem));
    }

    /// What each fighter's gate would give for a glance, right after [`after_physics`](Self::after_physics).
    pub fn glances(&self, world: &World) -> Vec<(Entity, Glance)> {
        let Some((balance, _)) = &self.rules else { return Vec::new() };
        let mut all = world.ecs.query::<(Entity, &Fighter, &Kept, Option<&Playback>)>();
        let (all, places) = (Vec::from_iter(all.iter()), world.places());
        let glance = |&(entity, settings, kept, playback): &(_, &Fighter, &Kept, _)| {
            let stance = Stance { balance, state: kept.state()?, playback };
            Some((entity, stance.glance(&places.of(entity), settings.max_health)))
        };
        let batches = all.par_chunks(BATCH).with_min_len(FIGHTERS_PER_TASK / BATCH).map(|batch| {
            batch.iter().filter_map(|it| it.2.state()).for_each(fetch);
            batch.iter().filter_map(|it| it.3).for_each(fetch);
            batch.iter().filter_map(|it| it.3).for_each(Playback::prefetch_state);
            Vec::from_iter(batch.iter().filter_map(glance))
        });
        batches.collect::<Vec<_>>().concat()
    }

    /// How a fighter is, once it has been through a tick. Unlike opening its gate, this changes nothing.
    pub fn status(
        &self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
    ) -> Option<Status> {
        let vitals = Self::vitals(world, entity)?;
        self.with_gate(world, physics, entity, |gate| {
            let status = gate.status();
            gate.state.vitals = vitals;
            status
        })
    }

    /// What a saved game holds of a fighter.
    pub fn vitals(world: &World, entity: Entity) -> Option<Vitals> {
        State::of(world, entity, |state| state.vitals.clone())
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
