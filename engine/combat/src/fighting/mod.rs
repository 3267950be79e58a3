//! One fighter: its state, and the gate through which alone that changes.

mod asking;
mod climbing;
mod effects;
mod falling;
mod gate;
mod hashing;
mod health;
mod ledges;
mod locking;
mod movement;
mod needs;
mod pairing;
mod percept;
mod playing;
mod saving;
mod stamina;
mod stance;
mod status;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use riposte_world::{Entity, Error, Result};

pub use asking::Answer;
pub use climbing::Climber;
pub use effects::EffectStatus;
pub(crate) use falling::LIMP;
pub(crate) use gate::FighterParts;
pub use gate::Gate;
pub(crate) use hashing::hash_text;
pub use percept::{Percept, Skill};
pub use saving::SavedFighter;
pub(crate) use stance::Stance;
pub use status::Status;

use crate::{Balance, Conditions, Fighter, Needs, Stat, balance::Action, roster::Summary};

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
    /// The actions that a script does not allow it.
    forbidden: BTreeSet<Arc<str>>,
    /// How much of its poise is used up.
    pub(crate) strain: f64,
    effects: BTreeMap<Arc<str>, effects::Affliction>,
}

/// The action that is under way.
#[derive(Clone)]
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
    /// From 0 to 1: its own or, after a hold, that one's.
    pub(crate) charge: f64,
    /// Whom it warps to, or is paired with.
    other: Option<Entity>,
    /// How far it has warped, in metres.
    warped: f32,
}

/// An action that could not start yet.
#[derive(Clone)]
struct Buffered {
    action: Arc<Action>,
    direction: Option<Vec3>,
    ticks_left: u32,
}

/// The component that holds what play has done to a fighter.
#[derive(Clone, Default)]
pub(crate) struct FighterState {
    /// Until its gate first opens, its levels are full whatever their limits come to be.
    pub(crate) is_new: bool,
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
    /// For its [`Summary`], which is made anew from this state after a rollback.
    refusals: u64,
    /// Where it was before this tick.
    pub(crate) place_before: Affine3A,
    /// Where its blade has been in this tick, while that could hurt.
    pub(crate) trail: crate::blades::Trail,
}

impl FighterState {
    pub(crate) fn new() -> Self {
        let vitals = Vitals { health: f64::MAX, stamina: f64::MAX, ..Vitals::default() };
        Self { is_new: true, vitals, ..Self::default() }
    }

    /// The limits may have been edited, and a save too.
    fn keep_within_limits(&mut self, settings: &Fighter, needs: Option<&Needs>, balance: &Balance) {
        let vitals = &mut self.vitals;
        vitals.health = vitals.health.clamp(0.0, settings.max_health);
        vitals.stamina = vitals.stamina.clamp(0.0, balance.max_stamina(settings.max_stamina));
        vitals.needs = needs.map(|start| {
            vitals.needs.unwrap_or([start.hunger, start.thirst]).map(|it| it.clamp(0.0, 100.0))
        });
        self.is_new = false;
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary {
            health: self.vitals.health,
            stamina: self.vitals.stamina,
            was_at: self.place_before.translation.into(),
            may_make_blows: self.is_swinging()
                || !self.vitals.effects.is_empty()
                || self.motion.fall_damage > 0.0,
            partner: self.partner(),
            refusals: self.refusals,
        }
    }
}

impl Gate<'_> {
    pub(crate) fn modifier(&self, stat: Stat) -> f64 {
        let own = self.state.vitals.modifiers.get(&stat).map_or(1.0, |all| {
            all.values().fold(1.0, |product, it| (product * it).clamp(0.0, 1e12))
        });
        if self.state.vitals.effects.is_empty() { own } else { own * self.effects_factor(stat) }
    }

    fn max_stamina(&self) -> f64 {
        self.balance.max_stamina(self.settings.max_stamina)
    }

    fn conditions(&self) -> Conditions {
        let [hunger, thirst] = self.state.vitals.needs.unwrap_or([100.0; 2]);
        Conditions {
            weapon_cost: self.weapon().map_or(0.0, |(_, kind)| kind.cost),
            has_pack: self.settings.pack,
            load: self.settings.load
                + self.arms.weight
                + self.view.world().ecs.get::<&crate::Burden>(self.entity).map_or(0.0, |it| it.0),
            is_moving: self.view.physics().velocity(self.entity).with_y(0.0).length() > STANDING,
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
