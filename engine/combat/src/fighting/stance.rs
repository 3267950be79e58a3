//! What a fighter is doing, and what it could start. Nothing here changes it, so any thread may ask.

use std::sync::Arc;

use riposte_animation::Playback;

use super::FighterState;
use crate::{
    Balance,
    balance::{Action, Kind},
};

pub(super) const BASE: &str = "base";
/// These two pass, so an action waits for them.
pub(super) const BUSY: &str = "busy";
pub(super) const COOLING: &str = "cooldown";

/// `'b` is the rules' lifetime, so that an action outlasts the look at the fighter.
pub(crate) struct Stance<'a, 'b> {
    pub(crate) balance: &'b Balance,
    pub(crate) state: &'a FighterState,
    pub(crate) playback: Option<&'a Playback>,
    pub(crate) move_set: &'a str,
}

impl FighterState {
    pub(crate) fn is_alive(&self) -> bool {
        self.vitals.health > 0.0
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        self.doing.as_ref().map(|doing| doing.action.kind)
    }

    pub(crate) fn is_guarding(&self) -> bool {
        self.doing.as_ref().is_some_and(|doing| doing.has_begun && doing.action.kind == Kind::Guard)
    }
}

impl<'b> Stance<'_, 'b> {
    pub(super) fn can_play(&self, action: &Action) -> bool {
        self.playback.is_some_and(|it| it.has_state(BASE, &action.state))
    }

    /// A window counts only in an action that the gate has let through.
    pub(crate) fn in_window(&self, name: &str) -> bool {
        self.state.doing.is_some()
            && self.playback.is_some_and(|it| it.in_window(name))
            && self.is_in_its_state()
    }

    pub(super) fn is_in_its_state(&self) -> bool {
        let begun = self.state.doing.as_ref().filter(|doing| doing.has_begun);
        begun.zip(self.playback).is_some_and(|(doing, playback)| {
            playback.state(BASE).is_ok_and(|state| doing.action.plays_in(state))
        })
    }

    pub(super) fn progress(&self) -> f64 {
        self.playback.map_or(0.0, Playback::progress)
    }

    pub(super) fn has_played_out(&self) -> bool {
        self.state.doing.as_ref().is_some_and(|doing| doing.has_begun)
            && self.progress() >= 1.0 - 1e-6
    }

    /// A roll is safe from the moment that it is paid for, unless the graph could never play it.
    pub(crate) fn is_invulnerable(&self) -> bool {
        self.in_window("invulnerable")
            || self.state.partner().is_some()
            || self.state.doing.as_ref().is_some_and(|doing| {
                doing.action.kind == Kind::Roll && !doing.has_begun && self.can_play(&doing.action)
            })
    }

    /// An action as its weapon has it.
    pub(super) fn own<'c>(&self, action: &'c Arc<Action>) -> &'c Arc<Action>
    where
        'b: 'c,
    {
        self.balance.in_move_set(action, self.move_set)
    }

    pub(super) fn follower(&self, name: &str) -> Option<&'b Arc<Action>> {
        self.balance.actions.get(name).map(|it| self.own(it)).filter(|it| self.can_play(it))
    }

    pub(super) fn is_free_for(&self, asked: &Action) -> bool {
        self.state.doing.as_ref().is_none_or(|doing| match doing.action.kind {
            Kind::Guard => true,
            Kind::Hold => matches!(asked.kind, Kind::Roll | Kind::Parry),
            Kind::Reaction | Kind::Traversal => false,
            Kind::Parry if self.state.riposte.is_some() && !asked.after_parry.is_empty() => true,
            _ => self.in_window("cancel") || self.has_played_out(),
        })
    }

    /// What stands in the way of an action, apart from the one under way.
    pub(super) fn objection(&self, action: &Action, root: &Action) -> Result<(), &'static str> {
        match () {
            () if !self.state.is_alive() => Err("dead"),
            () if [action, root]
                .iter()
                .any(|it| self.state.vitals.forbidden.contains(&it.name)) =>
            {
                Err("not allowed")
            }
            () if self.state.vitals.cooldowns.contains_key(&root.name) => Err(COOLING),
            () if self.state.vitals.stamina <= 0.0
                && action.kind != Kind::Execution
                && (action.kind != Kind::Traversal || action.cost > 0.0) =>
            {
                Err("no stamina")
            }
            // The others run their course with no state: a roll is refunded, and a parry times out.
            () if !matches!(action.kind, Kind::Roll | Kind::Parry | Kind::Traversal)
                && !self.can_play(action) =>
            {
                Err("no state")
            }
            () => Ok(()),
        }
    }

    /// What asking for an action would start, and whether that goes on with a combo.
    pub(super) fn step_for<'c>(
        &self,
        asked: &'c Arc<Action>,
    ) -> Result<(&'c Arc<Action>, bool), &'static str>
    where
        'b: 'c,
    {
        if self.state.is_alive() && !self.is_free_for(asked) {
            return Err(BUSY);
        }
        let chain = self.state.doing.as_ref().filter(|doing| doing.root.name == asked.name);
        let (action, is_combo) = match chain {
            Some(doing) => (self.follower(&doing.action.next).ok_or(BUSY)?, true),
            None => {
                let own = self.own(asked);
                let riposte = self.state.riposte.and_then(|_| self.follower(&own.after_parry));
                let is_sprinting = self.state.motion.is_sprinting;
                let running = || is_sprinting.then(|| self.follower(&own.while_sprinting))?;
                (riposte.or_else(running).unwrap_or(own), false)
            }
        };
        self.objection(action, asked).map(|()| (action, is_combo))
    }
}
