//! The fighters of a world, with what each may know of the others.

use std::sync::Arc;

use glam::Vec3;
use indexmap::IndexMap;
use riposte_animation::Playback;
use riposte_world::{ChangeCursor, Children, Entity, World, hecs::Or};
use rustc_hash::FxBuildHasher;

use crate::{
    Climber, Fighter, Hand, Hurtbox, Launcher, Weapon, WeaponSheet, fighting::FighterState,
};

/// What others read of a [`FighterState`], as of the last time that its gate closed.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub(crate) health: f64,
    pub(crate) stamina: f64,
    /// Where it was before this tick.
    pub(crate) was_at: Vec3,
    /// Whether it is in a swing, or has an effect on it or a hard landing behind it.
    pub(crate) may_make_blows: bool,
    /// The other one in its paired action.
    pub(crate) partner: Option<Entity>,
    /// A bit for each of the balance's `victims` that it would not play now.
    pub(crate) refusals: u64,
}

/// A weapon that a fighter attacks with.
#[derive(Clone)]
pub(crate) struct Wielded {
    pub(crate) entity: Entity,
    /// As its component spells it.
    pub(crate) kind: Arc<str>,
    /// In the sheet.
    pub(crate) row: usize,
}

/// What a fighter has on and below it.
#[derive(Clone, Default)]
pub(crate) struct Arms {
    /// The first in its right hand.
    pub(crate) wielded: Option<Wielded>,
    /// That one's.
    pub(crate) move_set: String,
    /// The first in its left.
    pub(crate) off_hand: Option<Wielded>,
    /// Of all its weapons, in kilograms.
    pub(crate) weight: f64,
    pub(crate) hurtboxes: Vec<(Entity, Hurtbox)>,
    pub(crate) launchers: Vec<(Entity, Launcher)>,
    pub(crate) climber: Option<Climber>,
}

impl Arms {
    pub(crate) fn of(world: &World, sheet: &WeaponSheet, fighter: Entity) -> Self {
        let (mut arms, mut below, mut next) = (Self::default(), vec![fighter], 0);
        arms.climber = world.ecs.get::<&Climber>(fighter).ok().map(|it| *it);
        while let Some(&entity) = below.get(next) {
            below.extend(world.children(entity));
            next += 1;
            arms.hurtboxes
                .extend(world.ecs.get::<&Hurtbox>(entity).map(|it| (entity, (*it).clone())));
            arms.launchers
                .extend(world.ecs.get::<&Launcher>(entity).map(|it| (entity, (*it).clone())));
            if entity != fighter
                && let Ok(weapon) = world.ecs.get::<&Weapon>(entity)
                && let Some(row) = sheet.row_of(&weapon.kind)
            {
                arms.weight += sheet.row(row).weight;
                let hand =
                    if weapon.hand == Hand::Right { &mut arms.wielded } else { &mut arms.off_hand };
                hand.get_or_insert_with(|| Wielded { entity, kind: weapon.kind.clone(), row });
            }
        }
        arms.move_set =
            arms.wielded.as_ref().map(|it| sheet.row(it.row).move_set()).unwrap_or_default();
        arms
    }
}

#[derive(Clone)]
pub(crate) struct RosterEntry {
    pub(crate) age: u64,
    pub(crate) team: Arc<str>,
    pub(crate) max_health: f64,
    /// As its component has it.
    pub(crate) max_stamina: f64,
    pub(crate) capsule_takes_blows: bool,
    pub(crate) summary: Summary,
    pub(crate) arms: Arms,
}

/// A cache of the components. It stays as it is while gates are open.
#[derive(Clone, Default)]
pub(crate) struct Roster {
    pub(crate) entries: IndexMap<Entity, RosterEntry, FxBuildHasher>,
    is_shuffled: bool,
    cursor: ChangeCursor,
}

impl Roster {
    pub(crate) fn get(&self, entity: Entity) -> Option<&RosterEntry> {
        self.entries.get(&entity)
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entries.keys().copied()
    }

    /// Puts the entries oldest first.
    pub(crate) fn sort(&mut self) {
        if std::mem::take(&mut self.is_shuffled) {
            self.entries.sort_by_key(|_, entry| entry.age);
        }
    }

    /// Gives each new fighter a state, takes that from each former one, and follows their weapons.
    pub(crate) fn follow(&mut self, world: &mut World, sheet: &WeaponSheet) {
        type Sources<'a> =
            (&'a Fighter, &'a Weapon, &'a Children, &'a Hurtbox, &'a Launcher, &'a Climber);
        let Some(changed) = world.ecs.changed_in_any_order::<Sources>(&mut self.cursor) else {
            self.entries.clear();
            for entity in world.in_order::<Or<&Fighter, &FighterState>>() {
                self.update(world, sheet, entity);
            }
            return;
        };
        let mut affected = Vec::from_iter(changed.into_iter().flat_map(|it| world.lineage(it)));
        affected
            .retain(|&it| self.entries.contains_key(&it) || world.ecs.satisfies::<&Fighter>(it));
        world.ecs.sort_by_age(&mut affected);
        for entity in affected {
            self.update(world, sheet, entity);
        }
    }

    fn update(&mut self, world: &mut World, sheet: &WeaponSheet, entity: Entity) {
        let Ok((settings, state)) =
            world.ecs.query_one_mut::<(&Fighter, Option<&FighterState>)>(entity)
        else {
            self.is_shuffled |= self.entries.swap_remove(&entity).is_some();
            if world.ecs.remove_one::<FighterState>(entity).is_ok()
                && let Ok(playback) = world.ecs.query_one_mut::<&mut Playback>(entity)
            {
                playback.set_frozen(false);
            }
            return;
        };
        let Fighter { max_health, max_stamina, capsule_takes_blows, .. } = *settings;
        let team = settings.team.clone();
        let summary = state.map_or_else(|| FighterState::new().summary(), FighterState::summary);
        if state.is_none() {
            world.insert(entity, FighterState::new());
        }
        let (age, arms) = (world.age(entity), Arms::of(world, sheet, entity));
        let is_early = self.entries.last().is_some_and(|(_, last)| last.age > age);
        let old = self.entries.insert(
            entity,
            RosterEntry { age, team, max_health, max_stamina, capsule_takes_blows, summary, arms },
        );
        self.is_shuffled |= is_early && old.is_none();
    }
}
