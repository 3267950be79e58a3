//! What an open gate holds, and how it reaches beyond its fighter's state.

use std::{cell::OnceCell, sync::Arc};

use glam::Affine3A;
use riposte_animation::{Animation, Playback};
use riposte_world::{Entity, Events, Result};

use super::{FighterState, Stance};
use crate::{
    Balance, CombatEvent, CombatView, Fighter, Needs, WeaponKind, commands::Commands, roster::Arms,
};

/// A fighter's own components.
pub(crate) type FighterParts<'a> =
    (Entity, &'a Fighter, Option<&'a Needs>, &'a mut FighterState, Option<&'a mut Playback>);

/// The one way to make a fighter do anything. It checks, charges and reports.
///
/// It changes its own fighter at once. Its events and moves reach the world when it closes.
pub struct Gate<'a> {
    pub(crate) entity: Entity,
    pub(crate) settings: &'a Fighter,
    pub(super) needs: Option<&'a Needs>,
    pub(crate) state: &'a mut FighterState,
    pub(super) playback: Option<&'a mut Playback>,
    pub(crate) arms: &'a Arms,
    pub(crate) balance: &'a Balance,
    pub(crate) view: &'a CombatView<'a>,
    pub(super) commands: &'a mut Commands,
    /// Its world transform, with any turn that it has queued.
    pub(super) place: OnceCell<Affine3A>,
}

impl<'a> Gate<'a> {
    /// Opens a gate, and closes it. `index` is the fighter's in the roster.
    pub(crate) fn run<R>(
        index: usize,
        arms: &Arms,
        parts: &mut FighterParts,
        view: &CombatView,
        commands: &mut Commands,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> R {
        let (entity, settings, needs, state, playback) = parts;
        state.keep_within_limits(settings, *needs, view.balance);
        let mut gate = Gate {
            entity: *entity,
            settings,
            needs: *needs,
            state,
            playback: playback.as_deref_mut(),
            arms,
            balance: view.balance,
            view,
            commands,
            place: OnceCell::new(),
        };
        let outcome = act(&mut gate);
        gate.state.refusals = gate.refusals();
        let summary = gate.state.summary();
        commands.summaries.push((index, summary));
        outcome
    }

    /// Its fighter.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// What its fighter is locked on to.
    pub fn target(&self) -> Option<Entity> {
        self.state.lock
    }

    /// The other fighters and the world, as they were when it opened.
    pub fn view(&self) -> &'a CombatView<'a> {
        self.view
    }

    /// Those that it will add to the world's when it closes.
    pub fn events(&mut self) -> &mut Events {
        &mut self.commands.events
    }

    pub(crate) fn send(&mut self, event: CombatEvent) {
        self.commands.events.send(self.entity, event);
    }

    pub(crate) fn stance(&self) -> Stance<'_, 'a> {
        Stance {
            balance: self.balance,
            state: self.state,
            playback: self.playback.as_deref(),
            move_set: &self.arms.move_set,
        }
    }

    pub(crate) fn weapon(&self) -> Option<(Entity, &'a WeaponKind)> {
        self.arms.wielded.as_ref().map(|it| (it.entity, self.view.sheet.row(it.row)))
    }

    pub(super) fn weapon_in_hand(&self) -> Option<(Entity, Arc<str>)> {
        self.arms.wielded.as_ref().map(|it| (it.entity, it.kind.clone()))
    }

    /// One of its joints, part of the way through the latest tick, with the fighter at `place`.
    pub(crate) fn joint(&self, joint: &str, amount: f32, place: &Affine3A) -> Result<Affine3A> {
        match &self.playback {
            Some(playback) => playback.joint(joint, amount, place),
            None => {
                Animation::joint_within_tick(self.view.world(), self.entity, joint, amount, place)
            }
        }
    }
}
