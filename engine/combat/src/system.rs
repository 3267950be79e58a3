use std::{collections::HashSet, hash::Hasher, sync::Arc};

use riposte_assets::{Assets, sheet::plain};
use riposte_physics::Physics;
use riposte_world::{ChangeCursor, Entity, Error, Result, System, World, hecs::Or};

use crate::{
    Balance, CombatView, Fighter, Gate, Hazard, Needs, Projectile, SavedFighter, Shot, Shove,
    Status, Weapon, WeaponSheet,
    commands::Commands,
    fighting::{FighterParts, FighterState, hash_text},
    roster::{Arms, Roster},
    view::LazyGrid,
};

type Arming<'a> = Or<&'a Weapon, Or<&'a Projectile, &'a Hazard>>;

#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) balance: Arc<Balance>,
    pub(crate) sheet: Arc<WeaponSheet>,
}

impl Rules {
    fn check_effect(&self, name: &str) -> Result<()> {
        if name.is_empty() { Ok(()) } else { self.balance.effect(name).map(drop) }
    }

    /// The names that an entity's weapon, projectile and hazard give.
    fn check(&self, world: &World, entity: Entity) -> Result<()> {
        if let Ok(weapon) = world.ecs.get::<&Weapon>(entity)
            && !weapon.kind.is_empty()
        {
            self.check_effect(
                self.sheet.get(&weapon.kind)?.extra.get("inflicts").map_or("", |it| it),
            )?;
        }
        world
            .ecs
            .get::<&Projectile>(entity)
            .map_or(Ok(()), |it| self.check_effect(&it.inflicts))?;
        world.ecs.get::<&Hazard>(entity).map_or(Ok(()), |it| self.check_effect(&it.inflicts))
    }

    /// What the balance's actions name in the weapon sheet, and that lacks.
    fn missing_weapons(&self) -> Vec<Error> {
        let mut missing = Vec::new();
        for action in self.balance.actions.values() {
            let blame = |field: &str, error: Error| {
                Error::new(format!("actions.{}.{field}: {error}", action.name))
                    .in_file(Balance::FILE)
            };
            if !action.weapon.is_empty() {
                missing.extend(self.sheet.get(&action.weapon).err().map(|it| blame("weapon", it)));
            }
            let set = plain(&action.move_set);
            if !set.is_empty() && self.sheet.all().all(|weapon| weapon.move_set() != set) {
                let cause =
                    format!("no weapon of {} is in `{}`", WeaponSheet::FILE, action.move_set);
                missing.push(blame("move_set", Error::new(cause)));
            }
        }
        missing
    }
}

pub(crate) fn no_rules() -> Error {
    Error::new("has no rules")
}

/// Holds the rules in force, and takes every fighter through a tick.
#[derive(Clone, Default)]
pub struct Combat {
    /// They are read only once something needs them.
    pub(crate) rules: Option<Rules>,
    /// That of the assets when they were read.
    generation: u64,
    /// The actions that scripts have defined, in that order.
    defined: Vec<(String, serde_json::Value)>,
    pub(crate) roster: Roster,
    pub(crate) grid: LazyGrid,
    /// One for each task of a phase. They are empty between phases.
    pub(crate) commands: Vec<Commands>,
    /// The weapons, projectiles and hazards that [`sync`](Self::sync) has checked.
    checked: ChangeCursor,
    /// The first event that this tick's animation can have sent.
    pub(crate) first_event: usize,
    /// Until they are taken.
    pub(crate) shots: Vec<Shot>,
    pub(crate) shoves: Vec<Shove>,
    problems: Vec<Error>,
    reported: HashSet<String>,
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

    fn read_rules(&mut self, assets: &Assets) -> Result<()> {
        self.generation = assets.generation();
        let mut balance = Balance::of(assets)?;
        for (name, fields) in &self.defined {
            balance = Arc::new(balance.with_action(name, fields)?);
        }
        let sheet = assets.data(WeaponSheet::FILE)?.unwrap_or_default();
        let rules = Rules { balance, sheet };
        rules.missing_weapons().into_iter().for_each(|error| self.report(error));
        self.rules = Some(rules);
        // Both depend on the sheet.
        (self.roster, self.checked) = Default::default();
        Ok(())
    }

    /// Follows edits to the project's files. If they are broken, the last good rules stay in force.
    fn follow_files(&mut self, assets: &Assets) {
        if self.rules.is_some()
            && self.generation != assets.generation()
            && let Err(error) = self.read_rules(assets)
        {
            self.report(error);
        }
    }

    /// Those in force, which are read if there are none yet.
    pub(crate) fn rules(&mut self, assets: &Assets) -> Result<&mut Rules> {
        self.follow_files(assets);
        if self.rules.is_none() {
            self.read_rules(assets)?;
        }
        self.rules.as_mut().ok_or_else(no_rules)
    }

    pub(crate) fn follow_fighters(&mut self, world: &mut World) {
        if let Some(rules) = &self.rules {
            self.roster.follow(world, &rules.sheet);
        }
    }

    /// None until there are rules. The roster must be up to date.
    pub(crate) fn view<'a>(
        &'a self,
        world: &'a World,
        physics: &'a Physics,
    ) -> Option<CombatView<'a>> {
        Some(CombatView::new(world, physics, self.rules.as_ref()?, &self.roster, &self.grid, 1))
    }

    /// The project's weapons.
    pub fn weapons(&mut self, assets: &Assets) -> Result<&WeaponSheet> {
        Ok(&self.rules(assets)?.sheet)
    }

    /// Adds an action, or sets some fields of one, as `[actions.NAME]` in the balance would.
    pub fn define_action(
        &mut self,
        assets: &Assets,
        name: &str,
        fields: serde_json::Value,
    ) -> Result<()> {
        let rules = self.rules(assets)?;
        rules.balance = Arc::new(rules.balance.with_action(name, &fields)?);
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

    /// Follows the fighters and their rules, and finds what is wrong with those and with weapons.
    pub fn sync(&mut self, world: &mut World, assets: &Assets) {
        self.follow_files(assets);
        if self.rules.is_none() {
            type Armed<'a> = Or<&'a Fighter, Arming<'a>>;
            if world.ecs.query_mut::<()>().with::<Armed>().into_iter().next().is_none() {
                return;
            }
            if let Err(error) = self.read_rules(assets) {
                return self.report(error);
            }
        }
        self.follow_fighters(world);
        let changed = world.ecs.changed::<Arming>(&mut self.checked);
        for entity in changed.unwrap_or_else(|| world.in_order::<Arming>()) {
            if let Some(Err(error)) = self.rules.as_ref().map(|rules| rules.check(world, entity)) {
                self.report(world.blame(entity, error));
            }
        }
    }

    /// How a fighter is. Unlike opening its gate, this changes nothing.
    pub fn status(
        &self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
    ) -> Option<Status> {
        let rules = self.rules.as_ref()?;
        // The roster may be behind, and catching up would be a change.
        let arms = Arms::of(world, &rules.sheet, entity);
        let view = CombatView::new(world, physics, rules, &self.roster, &self.grid, 1);
        let mut parts = world.ecs.query_one::<FighterParts>(entity);
        let (entity, settings, needs, state, playback) = parts.get().ok()?;
        let copy = &mut (entity, settings, needs, &mut state.clone(), playback);
        Some(Gate::run(0, &arms, copy, &view, &mut Commands::default(), |gate| gate.status()))
    }

    /// What a fighter is locked on to.
    pub fn target(world: &World, entity: Entity) -> Option<Entity> {
        world.ecs.get::<&FighterState>(entity).ok()?.lock
    }

    /// Whom a fighter is in a paired action with, or else locked on to.
    pub fn opponent(world: &World, entity: Entity) -> Option<Entity> {
        let state = world.ecs.get::<&FighterState>(entity).ok()?;
        state.partner().or(state.lock).filter(|&other| world.ecs.contains(other))
    }

    /// Whether a fighter is in an action that `aims`.
    pub fn is_aiming(world: &World, entity: Entity) -> bool {
        let aims = |state: &FighterState| state.doing.as_ref().is_some_and(|it| it.action.aims);
        world.ecs.get::<&FighterState>(entity).is_ok_and(|state| aims(&state))
    }

    /// Whether a fighter is dead, and no paired action holds it up.
    pub fn has_fallen(world: &World, entity: Entity) -> bool {
        world
            .ecs
            .get::<&FighterState>(entity)
            .is_ok_and(|it| !it.is_alive() && it.partner().is_none())
    }
}

impl System for Combat {
    const NAME: &str = "combat";

    type Saved = SavedFighter;

    fn hash(&self, world: &World, hasher: &mut dyn Hasher) {
        for (name, fields) in &self.defined {
            hash_text(name, hasher);
            hash_text(&fields.to_string(), hasher);
        }
        for entity in world.in_order::<(&Fighter, &FighterState)>() {
            if let Ok(state) = world.ecs.get::<&FighterState>(entity)
                && !state.is_new
            {
                hasher.write_u64(world.age(entity));
                state.hash(world, hasher);
            }
        }
    }

    fn save(&self, world: &World, entity: Entity) -> Option<SavedFighter> {
        let mut parts = world.ecs.query_one::<(&Fighter, Option<&Needs>, &FighterState)>(entity);
        let (settings, needs, state) = parts.get().ok().filter(|parts| !parts.2.is_new)?;
        Some(state.save(world, (settings, needs), &self.rules.as_ref()?.balance))
    }

    fn reset(&mut self) {
        (self.roster, self.grid, self.checked, self.shoves) = Default::default();
    }
}
