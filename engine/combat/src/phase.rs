//! Opens gates. Each reads the world as the phase began, changes its own fighter, and queues commands,
//! which are applied in order once all have closed. A single gate is a phase of one.

use rayon::prelude::*;
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{Entity, Error, Result, World};

use crate::{Combat, CombatView, Gate, commands::Commands, fighting::FighterParts};

/// Fewer than this are not worth waking another thread for.
pub(crate) const FIGHTERS_PER_TASK: usize = 32;

struct Turn<'a, T, R> {
    /// In the roster.
    index: usize,
    parts: FighterParts<'a>,
    item: T,
    outcome: Option<R>,
}

fn no_fighter() -> Error {
    Error::new("has no `fighter` component")
}

impl Combat {
    /// Opens the gate of an entity that has a `fighter`.
    pub fn with_gate<R>(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        assets: &Assets,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> Result<R> {
        self.rules(assets)?;
        self.follow_fighters(world);
        self.open(world, physics, entity, act).ok_or_else(no_fighter)
    }

    /// The roster must be up to date.
    pub(crate) fn open<R>(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> Option<R> {
        let (rules, index) = (self.rules.as_ref()?, self.roster.entries.get_index_of(&entity)?);
        if self.commands.is_empty() {
            self.commands.push(Commands::default());
        }
        let outcome = {
            let view = CombatView::new(world, physics, rules, &self.roster, &self.grid, 1);
            let mut parts = world.ecs.query_one::<FighterParts>(entity);
            let arms = &self.roster.entries[index].arms;
            Gate::run(index, arms, &mut parts.get().ok()?, &view, &mut self.commands[0], act)
        };
        self.commands[0].apply(world, physics, &mut self.roster);
        Some(outcome)
    }

    /// Opens many gates at once, on all cores. Commands are applied, and outcomes returned, in the
    /// order of the members. Those that are no fighters are passed over.
    pub fn with_gates<T: Send, R: Send>(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        members: impl IntoIterator<Item = (Entity, T)>,
        act: impl Fn(&mut Gate, &mut T) -> Option<R> + Sync,
    ) -> Vec<R> {
        self.follow_fighters(world);
        let entries = &self.roster.entries;
        let index = |(entity, item)| Some((entries.get_index_of(&entity)?, item));
        let members = Vec::from_iter(members.into_iter().filter_map(index));
        self.run_phase(world, physics, members.into_iter(), act)
    }

    /// The members are indices in the roster, which must be up to date.
    pub(crate) fn run_phase<T: Send, R: Send>(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        members: impl ExactSizeIterator<Item = (usize, T)>,
        act: impl Fn(&mut Gate, &mut T) -> Option<R> + Sync,
    ) -> Vec<R> {
        let count = members.len();
        let Some(rules) = self.rules.as_ref().filter(|_| count > 0) else { return Vec::new() };
        let tasks = count.div_ceil(FIGHTERS_PER_TASK);
        self.commands.resize_with(tasks.max(self.commands.len()), Commands::default);
        let outcomes = {
            let entries = &self.roster.entries;
            let mut fighters = world.ecs.query::<FighterParts>();
            let mut by_index = Vec::from_iter(entries.iter().map(|_| None));
            for parts in &mut fighters {
                if let Some(index) = entries.get_index_of(&parts.0) {
                    by_index[index] = Some(parts);
                }
            }
            let mut turns = Vec::with_capacity(count);
            turns.extend(members.filter_map(|(index, item)| {
                Some(Turn { index, parts: by_index[index].take()?, item, outcome: None })
            }));
            let view = CombatView::new(world, physics, rules, &self.roster, &self.grid, count);
            let chunks = turns.par_chunks_mut(FIGHTERS_PER_TASK).zip(&mut self.commands[..tasks]);
            chunks.for_each(|(turns, commands)| {
                for Turn { index, parts, item, outcome } in turns {
                    let arms = &entries[*index].arms;
                    *outcome =
                        Gate::run(*index, arms, parts, &view, commands, |gate| act(gate, item));
                }
            });
            Vec::from_iter(turns.iter_mut().filter_map(|turn| turn.outcome.take()))
        };
        for commands in &mut self.commands[..tasks] {
            commands.apply(world, physics, &mut self.roster);
        }
        outcomes
    }
}
