//! One fighter: its state, and the gate through which alone that changes.

mod asking;
mod glance;
mod health;
mod kept;
mod movement;
mod needs;
mod playing;
mod reach;
mod saving;
mod stamina;
mod stance;
mod status;

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use riposte_world::{Entity, Error, Result};
use smallvec::SmallVec;

pub use asking::Answer;
pub use glance::{Glance, Skill};
pub(crate) use kept::{Kept, Outline, prefetch};
pub(crate) use reach::Reach;
pub use saving::SavedFighter;
pub(crate) use stance::Stance;
pub use status::Status;

use crate::{
    Balance, Conditions, Fighter, Hand, Needs, Stat, WeaponKind, WeaponSheet, balance::Action,
};

/// Slower than this, in metres a second, a fighter is standing.
const STANDING: f32 = 0.1;

/// A fighter's numbers.
#[derive(Clone, Default)]
pub(crate) struct Vitals {
    pub(crate) health: f64,
    stamina: f64,
    /// Hunger and thirst.
    needs: Option<[f64; 2]>,
    modifiers: BTreeMap<Stat, BTreeMap<String, f64>>,
    /// In ticks.
    cooldowns: BTreeMap<Arc<str>, u32>,
}

/// The action that is under way.
pub(crate) struct Doing {
    pub(crate) action: Arc<Action>,
    /// What was asked for: the first step of a combo.
    root: Arc<Action>,
    /// Whether the animator has entered its state.
    pub(crate) has_begun: bool,
    /// In ticks.
    age: u32,
    /// What was really taken, which a refund gives back.
    paid: f64,
    direction: Option<Vec3>,
    weapon: Option<(Entity, Arc<str>)>,
    /// Those whom the current swing has met.
    pub(crate) struck: Vec<Entity>,
    /// Whether any swing has begun.
    pub(crate) has_swung: bool,
}

/// An action that could not start yet.
struct Buffered {
    action: Arc<Action>,
    direction: Option<Vec3>,
    ticks_left: u32,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) vitals: Vitals,
    pub(crate) doing: Option<Doing>,
    buffered: Option<Buffered>,
    held: BTreeSet<Arc<str>>,
    recovery: stamina::Recovery,
    pub(crate) motion: movement::Motion,
    /// The ticks left for a riposte, and whom it is for.
    pub(crate) riposte: Option<(u32, Entity)>,
    pub(crate) hit_stop: u32,
    pub(crate) lock: Option<Entity>,
    /// Where it was before this tick.
    pub(crate) place_before: Affine3A,
    /// Where its blade has been in this tick, while that could hurt.
    pub(crate) trail: crate::blades::Trail,
    /// The entities below it, level by level, as of a revision of the hierarchy.
    below: (Option<u64>, SmallVec<[Entity; 4]>),
}

/// The numbers of a [`Fighter`].
pub(crate) struct Build {
    max_health: f64,
    armour: f64,
    pub(crate) poise: f64,
    pack: bool,
    walk_speed: f32,
    sprint_speed: f32,
    /// Besides weapons.
    load: f64,
}

/// What a fighter carries.
#[derive(Clone, Copy)]
struct Arms<'a> {
    /// The first in its right hand.
    weapon: Option<(Entity, &'a WeaponKind)>,
    /// In kilograms.
    load: f64,
}

/// The one way to make a fighter do anything. It checks, charges and reports.
pub struct Gate<'a> {
    reach: Reach<'a>,
    pub(crate) balance: &'a Balance,
    sheet: &'a WeaponSheet,
    pub(crate) entity: Entity,
    pub(crate) build: Build,
    /// It is put back into the world when the gate is dropped.
    pub(crate) state: kept::Borrowed,
    arms: OnceCell<Arms<'a>>,
    /// Its world transform, once that has been asked for.
    place: OnceCell<Affine3A>,
}

impl<'a> Gate<'a> {
    pub(crate) fn open(
        mut reach: Reach<'a>,
        balance: &'a Balance,
        sheet: &'a WeaponSheet,
        entity: Entity,
    ) -> Result<Self> {
        let parts = match &mut reach {
            Reach::Alone(world, _) => world
                .ecs
                .query_one_mut::<((&Fighter, Option<&Needs>), Option<&mut Kept>)>(entity)
                .ok(),
            Reach::InCrowd(seat) => {
                seat.crowd.settings.get(entity).zip(Some(Some(&mut *seat.kept)))
            }
        };
        let ((settings, needs), kept) =
            parts.ok_or_else(|| Error::new("has no `fighter` component"))?;
        let fresh = || {
            let vitals = Vitals { health: f64::MAX, stamina: f64::MAX, ..Vitals::default() };
            Box::new(State { vitals, ..State::default() })
        };
        let Fighter { max_health, armour, poise, pack, walk_speed, sprint_speed, load, .. } =
            *settings;
        let build = Build { max_health, armour, poise, pack, walk_speed, sprint_speed, load };
        let mut state = kept.and_then(|it| it.state.take()).unwrap_or_else(fresh);
        let vitals = &mut state.vitals;
        // The limits may have been edited, and a save too.
        (vitals.health, vitals.stamina) = (
            vitals.health.clamp(0.0, max_health),
            vitals.stamina.clamp(0.0, balance.stamina.maximum),
        );
        vitals.needs = needs.map(|start| {
            vitals.needs.unwrap_or([start.hunger, start.thirst]).map(|it| it.clamp(0.0, 100.0))
        });

        let (world, (revision, below)) = (reach.world(), &mut state.below);
        if revision.replace(world.hierarchy_revision()) != *revision {
            *below = world.children(entity).into();
            let mut next = 0;
            while let Some(parent) = below.get(next) {
                below.extend(world.children(*parent));
                next += 1;
            }
        }
        let (state, (arms, place)) = (kept::Borrowed(Some(state)), Default::default());
        Ok(Self { reach, balance, sheet, entity, build, state, arms, place })
    }

    fn arms(&self) -> Arms<'a> {
        *self.arms.get_or_init(|| {
            let mut arms = Arms { weapon: None, load: self.build.load };
            for &holder in &self.state.below.1 {
                let carried =
                    self.with_weapon(holder, |it| Some((self.sheet.find(&it.kind)?, it.hand)));
                if let Some((kind, hand)) = carried {
                    arms.load += kind.weight;
                    arms.weapon = arms.weapon.or((hand == Hand::Right).then_some((holder, kind)));
                }
            }
            arms
        })
    }

    pub(crate) fn weapon(&self) -> Option<(Entity, &'a WeaponKind)> {
        self.arms().weapon
    }

    fn weapon_in_hand(&self) -> Option<(Entity, Arc<str>)> {
        let (holder, _) = self.weapon()?;
        self.with_weapon(holder, |it| Some((holder, it.kind.clone())))
    }

    pub(crate) fn modifier(&self, stat: Stat) -> f64 {
        self.state.vitals.modifiers.get(&stat).map_or(1.0, |all| {
            all.values().fold(1.0, |product, it| (product * it).clamp(0.0, 1e12))
        })
    }

    fn conditions(&self) -> Conditions {
        let [hunger, thirst] = self.state.vitals.needs.unwrap_or([100.0; 2]);
        Conditions {
            weapon_cost: self.weapon().map_or(0.0, |(_, kind)| kind.cost),
            has_pack: self.build.pack,
            load: self.arms().load,
            is_moving: self.physics().velocity(self.entity).with_y(0.0).length() > STANDING,
            capacity_modifier: self.modifier(Stat::Capacity),
            hunger,
            thirst,
        }
    }

    /// Sets a named factor on something or, with none, takes it away. All on one thing multiply.
    pub fn set_modifier(&mut self, stat: Stat, name: &str, factor: Option<f64>) -> Result<()> {
        const MOST_MODIFIERS: usize = 256;
        let all = self.state.vitals.modifiers.entry(stat).or_default();
        match factor.map(amount).transpose()? {
            Some(_) if all.len() >= MOST_MODIFIERS && !all.contains_key(name) => {
                riposte_world::fail!("can have {MOST_MODIFIERS} modifiers on one thing")
            }
            Some(factor) => all.insert(name.into(), factor),
            None => all.remove(name),
        };
        Ok(())
    }
}

fn amount(number: f64) -> Result<f64> {
    Some(number)
        .filter(|it| (0.0..=1e7).contains(it))
        .ok_or_else(|| Error::new(format!("expected a number from 0 to 10000000, found {number}")))
}
