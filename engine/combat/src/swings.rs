//! Finds the blows that a fighter's swing makes in a tick.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use riposte_world::{Entity, Result};

use crate::{
    Blow, Gate, Stat,
    balance::Kind,
    blades::{Body, largest_body},
    blow::{Origin, PHYSICAL},
    fighting::FighterState,
    props::props_on,
};

impl FighterState {
    /// Whether [`Gate::strike`] has anything to do in a tick in which no `hit` window has opened.
    pub(crate) fn is_swinging(&self) -> bool {
        !self.trail.is_empty() || self.doing.as_ref().is_some_and(|it| it.has_swung)
    }
}

impl Gate<'_> {
    /// The blows of this tick. `has_opened` and `has_closed` say what a `hit` window has done in it.
    /// `bulk` is for the phase's [`largest_body`].
    pub(crate) fn strike(
        &mut self,
        bulk: &OnceLock<f32>,
        has_opened: bool,
        has_closed: bool,
    ) -> Result<Vec<Blow>> {
        self.state.trail.clear();
        let is_open = self.stance().in_window("hit");
        let Some(doing) =
            self.state.doing.as_mut().filter(|it| it.has_begun && it.action.kind != Kind::Reaction)
        else {
            return Ok(Vec::new());
        };
        if has_opened {
            (doing.struck, doing.has_swung) = (Vec::new(), true);
        }
        // A window that closed as this action began was the last one's.
        if !(doing.has_swung && (is_open || has_opened || has_closed)) {
            return Ok(Vec::new());
        }
        let (action, struck, bare) =
            (doing.action.clone(), doing.struck.clone(), &self.balance.bare_hands);
        let [damage, guard_cost, knockback, radius] =
            match self.weapon().filter(|_| action.joint.is_empty()) {
                Some((_, kind)) => [kind.damage, kind.guard_cost, kind.knockback, kind.radius],
                None => [bare.damage, bare.guard_cost, bare.knockback, bare.radius],
            };
        self.state.trail = self.sweep(&action)?;
        let is_fair_game = |it: Entity| {
            self.is_hostile_to(it) || (self.balance.fighting.friendly_fire && it != self.entity)
        };
        let (trail, radius) = (&self.state.trail, radius as f32);
        let reach = radius + bulk.get_or_init(|| largest_body(self.view));
        let mut met =
            self.fighters_near(trail, reach, |it| !struck.contains(&it) && is_fair_game(it));
        met.retain(|&it| Body::of(self.view, it).meets(trail, radius) && self.sees(it));
        let points = met.iter().map(|&it| (it, Body::of(self.view, it).nearest_to(trail)));
        let mut met = Vec::from_iter(points);
        met.extend(props_on(self, trail, radius, &struck));
        let weapon = self.weapon().filter(|_| action.joint.is_empty());
        // The action's word wins over that in the weapon's column.
        let word = |own: &Arc<str>, column: &str, usual: &str| -> Arc<str> {
            let sheets =
                weapon.and_then(|(_, kind)| kind.extra.get(column)).filter(|it| !it.is_empty());
            if own.is_empty() { sheets.map_or(usual, |it| it).into() } else { own.clone() }
        };
        let blow = |&(target, point): &(Entity, Vec3)| Blow {
            by: Some(self.entity),
            weapon: weapon.map(|(entity, _)| entity),
            cause: action.name.clone(),
            kind: word(&action.r#type, "type", PHYSICAL),
            point,
            direction: self.way_to(target).normalize_or(self.forward()),
            guard_cost: guard_cost * action.guard_cost,
            knockback: (knockback * action.knockback).min(100.0) as f32,
            inflicts: word(&action.inflicts, "inflicts", ""),
            can_be_blocked: action.can_be_blocked,
            can_be_parried: action.can_be_parried,
            origin: Origin::Swing,
            ..Blow::new(target, damage * action.damage * self.modifier(Stat::Damage))
        };
        let blows = met.iter().map(blow).collect();
        if let Some(doing) = &mut self.state.doing {
            doing.struck.extend(met.into_iter().map(|(target, _)| target));
        }
        Ok(blows)
    }
}
