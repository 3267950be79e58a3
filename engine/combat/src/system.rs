use std::{collections::HashSet, hash::Hasher, sync::Arc};

use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{ChangeCursor, Entity, Error, Result, System, World, hecs::Or};

use crate::{
    Balance, CombatView, Fighter, Gate, Needs, SavedFighter, Status, Weapon, WeaponSheet,
    commands::Commands,
    fighting::{FighterParts, FighterState, hash_text},
    roster::{Arms, Roster},
    view::LazyGrid,
};

#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) balance: Arc<Balance>,
    pub(crate) sheet: Arc<WeaponSheet>,
}

impl Rules {
    fn check_weapon(&self, kind: &str) -> Result<()> {
        let effect = self.sheet.get(kind)?.extra.get("inflicts").filter(|it| !it.is_empty());
        effect.map(|name| self.balance.effect(name)).transpose().map(drop)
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
    /// The weapons that [`sync`](Self::sync) has checked.
    checked: ChangeCursor,
    /// The first event that this tick's animation can have sent.
    pub(crate) first_event: usize,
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
        self.rules = Some(Rules { balance, sheet });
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
            type Armed<'a> = Or<&'a Fighter, &'a Weapon>;
            if world.ecs.query_mut::<()>().with::<Armed>().into_iter().next().is_none() {
                return;
            }
            if let Err(error) = self.read_rules(assets) {
                return self.report(error);
            }
        }
        self.follow_fighters(world);
        let changed = world.ecs.changed::<&Weapon>(&mut self.checked);
        for entity in changed.unwrap_or_else(|| world.in_order::<&Weapon>()) {
            if let Ok(weapon) = world.ecs.get::<&Weapon>(entity)
                && !weapon.kind.is_empty()
                && let Some(Err(error)) =
                    self.rules.as_ref().map(|it| it.check_weapon(&weapon.kind))
            {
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
        (self.roster, self.grid, self.checked) = Default::default();
    }
}
