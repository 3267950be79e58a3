//! Timed effects that stack, such as burning. The balance says what each does.

use std::{collections::BTreeMap, sync::Arc};

use riposte_world::{Entity, Result};
use serde::Serialize;

use super::Gate;
use crate::{Blow, Happening, Stat, TICK, blow::Origin, hits::share_taken, ticks, view::CHEST};

/// One effect on one fighter.
#[derive(Clone)]
pub(super) struct Affliction {
    pub(super) stacks: u32,
    pub(super) ticks_left: u32,
    /// Since it last hurt.
    pub(super) age: u32,
    /// Whoever added the latest stack.
    pub(super) by: Option<Entity>,
}

/// An effect that is on a fighter, for reading.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectStatus {
    /// From 1.
    pub stacks: u32,
    /// Until it wears off.
    pub seconds: f64,
}

impl Gate<'_> {
    /// Adds a stack of one of the balance's effects, and starts its time over. Returns whether it took:
    /// not on the dead, nor on one who is wholly spared its type.
    pub fn inflict(&mut self, name: &str, by: Option<Entity>) -> Result<bool> {
        let (name, effect) = self.balance.effect(name)?;
        if !self.state.is_alive() || share_taken(&self.settings.resistances, &effect.r#type) == 0.0
        {
            return Ok(false);
        }
        let new = Affliction { stacks: 0, ticks_left: 0, age: 0, by };
        let own = self.state.vitals.effects.entry(name.clone()).or_insert(new);
        own.stacks = own.stacks.saturating_add(1).min(effect.stacks as u32).max(1);
        (own.ticks_left, own.by) = (ticks(effect.duration).max(1), by);
        let started = Happening::EffectStarted.event().amount(own.stacks.into());
        self.send(started.because(name).with(by));
        Ok(true)
    }

    /// Ends one effect or, with no name, all.
    pub fn cure(&mut self, name: Option<&str>) -> Result<()> {
        let name = name.map(|name| self.balance.effect(name)).transpose()?.map(|it| it.0);
        self.end_effects(|own, _| name.is_none_or(|name| name == own));
        Ok(())
    }

    pub(super) fn end_effects(&mut self, ends: impl Fn(&Arc<str>, &Affliction) -> bool) {
        let ended =
            Vec::from_iter(self.state.vitals.effects.extract_if(.., |name, own| ends(name, own)));
        for (name, _) in ended {
            self.send(Happening::EffectEnded.event().because(&name));
        }
    }

    pub(super) fn effects_factor(&self, stat: Stat) -> f64 {
        let factor = |(name, own): (&Arc<str>, &Affliction)| {
            Some(libm::pow(self.balance.effects.get(name)?.factor_on(stat), own.stacks.into()))
        };
        self.state
            .vitals
            .effects
            .iter()
            .filter_map(factor)
            .fold(1.0, |all, it| (all * it.min(1e12)).min(1e12))
    }

    pub(super) fn effect_statuses(&self) -> BTreeMap<Arc<str>, EffectStatus> {
        let status = |own: &Affliction| EffectStatus {
            stacks: own.stacks,
            seconds: f64::from(own.ticks_left) * TICK,
        };
        self.state.vitals.effects.iter().map(|(name, own)| (name.clone(), status(own))).collect()
    }

    /// Plays one tick of each effect, and returns the blows of those whose time has come.
    pub(crate) fn suffer_effects(&mut self) -> Vec<Blow> {
        let mut blows = Vec::new();
        if self.state.vitals.effects.is_empty() {
            return blows;
        }
        let (balance, point) = (self.balance, self.position() + CHEST);
        for (name, own) in &mut self.state.vitals.effects {
            (own.age, own.ticks_left) =
                (own.age.saturating_add(1), own.ticks_left.saturating_sub(1));
            let Some(effect) = balance.effects.get(name) else { continue };
            if own.age >= ticks(effect.interval) && effect.damage > 0.0 {
                own.age = 0;
                blows.push(Blow {
                    by: own.by.filter(|&by| self.view.world().ecs.contains(by)),
                    cause: name.clone(),
                    kind: effect.r#type.clone(),
                    point,
                    can_be_blocked: false,
                    can_be_parried: false,
                    can_stagger: false,
                    origin: Origin::Within,
                    ..Blow::new(self.entity, effect.damage * f64::from(own.stacks))
                });
            }
        }
        self.end_effects(|name, own| own.ticks_left == 0 || !balance.effects.contains_key(name));
        blows
    }
}
