//! Finds the blows that a fighter's swing makes in a tick.

use std::sync::{Arc, OnceLock};

use riposte_world::{Entity, Result};

use crate::{
    Blow, Gate, Stat, WeaponKind,
    balance::Action,
    blow::{Origin, PHYSICAL},
    bodies::{Body, Touch},
    fighting::FighterState,
    props::props_on,
};

/// What an action strikes with. A joint has no entity, and a bare one no kind.
#[derive(Clone, Copy)]
pub(crate) struct Striker<'a> {
    pub(crate) entity: Option<Entity>,
    pub(crate) kind: Option<&'a WeaponKind>,
}

/// A factor that is `full` at a charge of 1, and 1 at none.
pub(crate) fn charged(full: f64, charge: f64) -> f64 {
    1.0 + (full - 1.0) * charge
}

impl FighterState {
    /// Whether [`Gate::strike`] has anything to do in a tick in which no `hit` window has opened.
    pub(crate) fn is_swinging(&self) -> bool {
        !self.trail.is_empty() || self.doing.as_ref().is_some_and(|it| it.has_swung)
    }
}

impl<'a> Gate<'a> {
    fn striker(&self, action: &Action) -> Result<Striker<'a>> {
        let sheet = self.view.sheet;
        if !action.joint.is_empty() {
            let kind =
                (!action.weapon.is_empty()).then(|| sheet.get(&action.weapon)).transpose()?;
            return Ok(Striker { entity: None, kind });
        }
        let held = if action.left_hand { &self.arms.off_hand } else { &self.arms.wielded }.as_ref();
        Ok(Striker { entity: held.map(|it| it.entity), kind: held.map(|it| sheet.row(it.row)) })
    }

    /// Whom and what its blade has met in this tick, besides those that it has `struck` before.
    fn cut(&self, radius: f32, struck: &[Entity], bulk: f32) -> Vec<(Entity, Touch)> {
        let (trail, view) = (&self.state.trail, self.view);
        let is_new = |it: Entity| !struck.contains(&it) && view.is_fair_game(Some(self.entity), it);
        let near = view.fighters_near(trail.iter().flat_map(|it| it.1), radius + bulk, is_new);
        let touch =
            |it| Some((it, Body::of(view, it).cut_by(trail, radius).filter(|_| self.sees(it))?));
        let props = props_on(self, trail, radius, struck).into_iter();
        near.into_iter()
            .filter_map(touch)
            .chain(props.map(|(it, point)| (it, Touch::at(point))))
            .collect()
    }

    /// The blows of this tick. `has_opened` and `has_closed` say what a `hit` window has done in it.
    /// `bulk` is for the phase's largest body.
    pub(crate) fn strike(
        &mut self,
        bulk: &OnceLock<f32>,
        has_opened: bool,
        has_closed: bool,
    ) -> Result<Vec<Blow>> {
        self.state.trail.clear();
        let is_open = self.stance().in_window("hit");
        let Some(doing) =
            self.state.doing.as_mut().filter(|it| it.has_begun && !it.action.kind.is_imposed())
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
        let (action, struck, charge) = (doing.action.clone(), doing.struck.clone(), doing.charge);
        let (striker, bare) = (self.striker(&action)?, &self.balance.bare_hands);
        let [damage, guard_cost, knockback, radius] = match striker.kind {
            Some(kind) => [kind.damage, kind.guard_cost, kind.knockback, kind.radius],
            None => [bare.damage, bare.guard_cost, bare.knockback, bare.radius],
        };
        self.state.trail = self.sweep(&action, striker)?;
        let (victim, radius) = (self.state.partner(), radius as f32);
        let met = match victim {
            Some(victim) if struck.contains(&victim) => Vec::new(),
            Some(victim) => vec![(victim, Touch::at(self.view.chest_of(victim)))],
            None => self.cut(radius, &struck, *bulk.get_or_init(|| self.view.largest_body())),
        };
        // The action's word wins over that in the weapon's column.
        let word = |own: &Arc<str>, column: &str, usual: &str| -> Arc<str> {
            let sheets =
                striker.kind.and_then(|kind| kind.extra.get(column)).filter(|it| !it.is_empty());
            if own.is_empty() { sheets.map_or(usual, |it| it).into() } else { own.clone() }
        };
        let blow = |(target, touch): &(Entity, Touch)| {
            let mut blow = Blow {
                by: Some(self.entity),
                weapon: striker.entity,
                cause: action.name.clone(),
                kind: word(&action.r#type, "type", PHYSICAL),
                part: touch.part.clone(),
                point: touch.point,
                direction: self.way_to(*target).normalize_or(self.forward()),
                guard_cost: guard_cost * action.guard_cost,
                knockback: (knockback * action.knockback).min(100.0) as f32,
                inflicts: word(&action.inflicts, "inflicts", ""),
                can_be_blocked: action.can_be_blocked,
                can_be_parried: action.can_be_parried,
                can_stagger: victim.is_none(),
                origin: Origin::Swing,
                ..Blow::new(*target, damage * action.damage * self.modifier(Stat::Damage))
            };
            blow.change_damage(blow.damage * charged(action.charge_damage, charge), "charge");
            blow
        };
        let blows = met.iter().map(blow).collect();
        if let Some(doing) = &mut self.state.doing {
            doing.struck.extend(met.into_iter().map(|(target, _)| target));
        }
        Ok(blows)
    }
}
