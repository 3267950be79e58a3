//! A fighter in a saved game.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec3;
use riposte_world::{EntityId, Result, World, json::is_default};
use serde::{Deserialize, Serialize};

use super::{
    Buffered, Doing, FighterState, Gate, Vitals, effects::Affliction, movement::Motion,
    stamina::Recovery,
};
use crate::{Balance, Fighter, Needs, Stat};

/// Far beyond any play, and safe to count on from.
const MOST_TICKS: u32 = u32::MAX / 2;

/// What play has done to a fighter, and what it is doing.
///
/// What is full, or as it started, is left out, so that it follows a patch to its limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedFighter {
    #[serde(skip_serializing_if = "is_default")]
    health: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    stamina: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    needs: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    modifiers: BTreeMap<Stat, BTreeMap<String, f64>>,
    #[serde(skip_serializing_if = "is_default")]
    cooldowns: BTreeMap<Arc<str>, u32>,
    #[serde(skip_serializing_if = "is_default")]
    forbidden: BTreeSet<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    strain: f64,
    #[serde(skip_serializing_if = "is_default")]
    effects: BTreeMap<Arc<str>, SavedEffect>,
    #[serde(skip_serializing_if = "is_default")]
    action: Option<SavedAction>,
    #[serde(skip_serializing_if = "is_default")]
    buffered: Option<SavedRequest>,
    #[serde(skip_serializing_if = "is_default")]
    held: BTreeSet<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    recovery: Recovery,
    #[serde(skip_serializing_if = "is_default")]
    motion: Motion,
    #[serde(skip_serializing_if = "is_default")]
    riposte: Option<(u32, EntityId)>,
    #[serde(skip_serializing_if = "is_default")]
    hit_stop: u32,
    #[serde(skip_serializing_if = "is_default")]
    target: Option<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedAction {
    name: Arc<str>,
    root: Arc<str>,
    has_begun: bool,
    age: u32,
    paid: f64,
    direction: Option<Vec3>,
    struck: Vec<EntityId>,
    has_swung: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    charge: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    other: Option<EntityId>,
    #[serde(default, skip_serializing_if = "is_default")]
    warped: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRequest {
    name: Arc<str>,
    direction: Option<Vec3>,
    ticks_left: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedEffect {
    stacks: u32,
    ticks_left: u32,
    age: u32,
    by: Option<EntityId>,
}

impl SavedFighter {
    /// Whether it holds anything that would not wear off by itself.
    pub fn has_progress(&self) -> bool {
        self.health.is_some()
            || self.needs.is_some()
            || !self.modifiers.is_empty()
            || !self.forbidden.is_empty()
    }
}

impl FighterState {
    pub(crate) fn save(
        &self,
        world: &World,
        (fighter, needs): (&Fighter, Option<&Needs>),
        balance: &Balance,
    ) -> SavedFighter {
        let vitals = self.vitals.clone();
        let action = self.doing.as_ref().map(|doing| SavedAction {
            name: doing.action.name.clone(),
            root: doing.root.name.clone(),
            has_begun: doing.has_begun,
            age: doing.age,
            paid: doing.paid,
            direction: doing.direction,
            struck: doing.struck.iter().filter_map(|&victim| world.id(victim)).collect(),
            has_swung: doing.has_swung,
            charge: doing.charge,
            other: doing.other.and_then(|other| world.id(other)),
            warped: doing.warped,
        });
        let buffered = self.buffered.as_ref().map(|request| SavedRequest {
            name: request.action.name.clone(),
            direction: request.direction,
            ticks_left: request.ticks_left,
        });
        let effect = |Affliction { stacks, ticks_left, age, by }| SavedEffect {
            stacks,
            ticks_left,
            age,
            by: by.and_then(|by| world.id(by)),
        };
        let first_needs = needs.map(|needs| [needs.hunger, needs.thirst]);
        SavedFighter {
            health: Some(vitals.health).filter(|&health| health < fighter.max_health),
            stamina: Some(vitals.stamina)
                .filter(|&stamina| stamina < balance.max_stamina(fighter.max_stamina)),
            needs: vitals.needs.filter(|&levels| Some(levels) != first_needs),
            modifiers: vitals.modifiers.into_iter().filter(|(_, all)| !all.is_empty()).collect(),
            cooldowns: vitals.cooldowns,
            forbidden: vitals.forbidden,
            strain: vitals.strain,
            effects: vitals.effects.into_iter().map(|(name, own)| (name, effect(own))).collect(),
            action,
            buffered,
            held: self.held.clone(),
            recovery: self.recovery.clone(),
            motion: self.motion.clone(),
            riposte: self.riposte.and_then(|(ticks, foe)| Some((ticks, world.id(foe)?))),
            hit_stop: self.hit_stop,
            target: self.lock.and_then(|target| world.id(target)),
        }
    }
}

/// One of unit length keeps its bits.
fn sound_direction(direction: Option<Vec3>) -> Option<Vec3> {
    direction.and_then(|it| if it.is_normalized() { Some(it) } else { it.try_normalize() })
}

impl Gate<'_> {
    /// Goes back to what a saved game holds, but for [the action](Self::resume_action).
    pub fn restore(&mut self, saved: &SavedFighter) {
        self.finish("loaded");
        let saved = saved.clone();
        let world = self.view.world();
        let lock = saved.target.and_then(|id| world.entity(&id));
        let riposte = saved.riposte.and_then(|(ticks, id)| Some((ticks, world.entity(&id)?)));
        let effect = |SavedEffect { stacks, ticks_left, age, by }| Affliction {
            stacks,
            ticks_left,
            age,
            by: by.and_then(|id| world.entity(&id)),
        };
        let (max_stamina, state) = (self.max_stamina(), &mut *self.state);
        state.vitals = Vitals {
            health: saved.health.unwrap_or(self.settings.max_health),
            stamina: saved.stamina.unwrap_or(max_stamina),
            needs: saved.needs,
            modifiers: saved.modifiers,
            cooldowns: saved.cooldowns,
            forbidden: saved.forbidden,
            strain: saved.strain.max(0.0),
            effects: saved.effects.into_iter().map(|(name, own)| (name, effect(own))).collect(),
        };
        state.recovery = match saved.recovery {
            Recovery::Waiting(0) => Recovery::On,
            other => other,
        };
        state.motion = Some(saved.motion).filter(Motion::is_sound).unwrap_or_default();
        (state.held, state.lock, state.riposte) = (saved.held, lock, riposte);
        state.hit_stop = saved.hit_stop;
        if !state.is_alive() && saved.action.is_none() {
            self.lie_down();
            // The animator is where the save has put it, and must not fall again.
            if let Some(doing) = &mut self.state.doing {
                doing.has_begun = true;
            }
        }
    }

    /// Goes on with the action that a saved game holds, unless another has started. It fails, and
    /// changes nothing, if the balance has no such action.
    pub fn resume_action(&mut self, saved: &SavedFighter) -> Result<()> {
        if self.state.doing.is_some() {
            return Ok(());
        }
        if let Some(action) = &saved.action {
            let struck =
                action.struck.iter().filter_map(|id| self.view.world().entity(id)).collect();
            self.state.doing = Some(Doing {
                action: self.balance.action(&action.name)?.clone(),
                root: self.balance.action(&action.root)?.clone(),
                has_begun: action.has_begun,
                age: action.age.min(MOST_TICKS),
                paid: action.paid,
                direction: sound_direction(action.direction),
                weapon: self.weapon_in_hand(),
                struck,
                has_swung: action.has_swung,
                charge: action.charge.clamp(0.0, 1.0),
                other: action.other.as_ref().and_then(|id| self.view.world().entity(id)),
                warped: action.warped,
            });
        }
        self.state.buffered = saved.buffered.as_ref().and_then(|request| {
            Some(Buffered {
                action: self.balance.actions.get(&request.name)?.clone(),
                direction: sound_direction(request.direction),
                ticks_left: request.ticks_left,
            })
        });
        Ok(())
    }
}
