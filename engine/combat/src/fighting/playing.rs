//! The life of an action: the animator is asked for its state, enters that, and leaves it.

use std::sync::Arc;

use glam::Vec3;
use riposte_animation::Parameter;

use super::{
    Doing, Gate, LIMP,
    asking::SPRINT,
    climbing::Climb,
    stance::{BASE, Stance},
};
use crate::{
    Happening, Stat, TICK,
    balance::{Action, Kind},
    ticks,
};

/// What is held or imposed lasts beyond its clip.
fn is_finished(stance: &Stance) -> bool {
    !stance.state.kind().is_some_and(|it| it.is_held() || it.is_imposed())
        && stance.has_played_out()
}

impl Gate<'_> {
    fn request(&mut self, state: &str, fade: f32, priority: i32) {
        if let Some(playback) = &mut self.playback {
            playback
                .request(BASE, state, fade, priority, self.entity, &mut self.commands.events)
                .ok();
        }
    }

    fn withdraw(&mut self, action: &Action) {
        if let Some(playback) = &mut self.playback {
            playback.withdraw(BASE, &action.state, &action.name);
        }
    }

    fn charge(&mut self, action: &Action) -> f64 {
        self.take_stamina(
            self.balance.cost(action, &self.conditions()) * self.modifier(Stat::Cost),
            &action.name,
        )
    }

    pub(super) fn start(
        &mut self,
        action: Arc<Action>,
        root: Arc<Action>,
        direction: Option<Vec3>,
    ) {
        self.send(Happening::ActionStarted.of(&action.name));
        if action.kind == Kind::Parry {
            self.state.held.retain(|name| {
                &**name != SPRINT
                    && self.balance.actions.get(name).is_none_or(|it| it.kind != Kind::Guard)
            });
        }
        self.end_sprint(&action.name);
        let paid = if action.kind == Kind::Attack { 0.0 } else { self.charge(&action) };
        let direction = self.aim(&action, direction);
        let other = self.other_for(&action, direction);
        let direction = other.and_then(|it| self.way_to(it).try_normalize()).or(direction);
        self.state.motion.aim.take_if(|_| action.kind == Kind::Roll || action.kind.is_imposed());
        self.state.riposte.take_if(|_| action.kind != Kind::Guard);
        self.state.doing = Some(Doing {
            action,
            root,
            has_begun: false,
            age: 0,
            paid,
            direction,
            weapon: self.weapon_in_hand(),
            struck: Vec::new(),
            has_swung: false,
            charge: 0.0,
            other,
            warped: 0.0,
        });
    }

    /// Starts a reaction, whatever is under way.
    pub(crate) fn react(&mut self, name: &str, cause: &str) {
        self.finish(cause);
        if let Some(root) = self.balance.actions.get(name) {
            self.start(self.stance().own(root).clone(), root.clone(), None);
        }
    }

    /// Ends an action that another of its chain follows at once.
    pub(super) fn end_step(&mut self, cause: &str) {
        let Some(Doing { action, has_begun, paid, .. }) = self.state.doing.take() else { return };
        self.withdraw(&action);
        // A graph may have states of these names for scripts of its own, which `way_out` leaves alone.
        if has_begun
            && action.kind == Kind::Traversal
            && let Some(rest) = self.playback.as_ref().and_then(|it| it.start_state(BASE).ok())
        {
            let rest = rest.to_owned();
            self.request(&rest, action.fade.max(0.15), i32::MIN);
        }
        if !has_begun && paid > 0.0 && action.kind != Kind::Parry {
            self.refund(paid, &action.name, cause);
        }
        self.send(Happening::ActionEnded.of(&action.name).because(cause));
    }

    pub(crate) fn finish(&mut self, cause: &str) {
        let was_done = self.state.doing.as_ref().filter(|doing| {
            doing.has_begun || matches!(doing.action.kind, Kind::Parry | Kind::Traversal)
        });
        let cooldown = was_done
            .map(|doing| (doing.root.name.clone(), ticks(self.stance().own(&doing.root).cooldown)))
            .filter(|it| it.1 > 0);
        self.state.vitals.cooldowns.extend(cooldown);
        self.end_step(cause);
    }

    /// Asks for the state of the action that waits for it, or for the way out of one that is over.
    pub(crate) fn drive_animator(&mut self) {
        let Some(playback) = &mut self.playback else { return };
        playback.set_frozen(self.state.hit_stop > 0);
        // The dead stay down, whatever else asks the animator.
        if self.state.doing.as_ref().is_some_and(|doing| doing.has_begun)
            && (self.state.is_alive() || self.stance().is_in_its_state())
        {
            return;
        }
        let waiting = self.state.doing.as_ref().map(|doing| doing.action.clone());
        if let Some(action) = &waiting {
            // A graph with a trigger of the action's name decides by its own transitions.
            if !action.kind.is_imposed()
                && let Some(playback) = &mut self.playback
                && playback.parameter(&action.name).ok() == Some(Parameter::Trigger)
            {
                playback.set_parameter(&action.name, Parameter::Trigger).ok();
            } else if self.stance().can_play(action) {
                return self.request(&action.state, action.fade, i32::MAX);
            }
        }
        if let Some((rest, fade)) = self.way_out(waiting.as_deref()) {
            self.request(&rest, fade, i32::MIN);
        }
    }

    /// The start state and a fade, if the animator is left in the state of an action that is over.
    fn way_out(&self, waiting: Option<&Action>) -> Option<(String, f32)> {
        let playback = self.playback.as_deref()?;
        let (state, rest) = (playback.state(BASE).ok()?, playback.start_state(BASE).ok()?);
        let mut actions = (state != rest).then(|| self.balance.actions.values())?;
        let old = actions
            .find(|it| it.kind != Kind::Traversal && it.plays_in(state) && !it.plays_in(rest))?;
        let may_lead_on = waiting.is_some_and(|it| self.stance().can_play(it))
            && playback.progress() < 1.0
            && !old.kind.is_held();
        (!may_lead_on).then(|| (rest.to_owned(), old.fade.max(0.15)))
    }

    /// An action's state that is entered unasked, as by the graph itself, still passes the gate.
    pub(crate) fn note_entry(&mut self, state: &str) {
        let is_awaited = self
            .state
            .doing
            .as_ref()
            .is_some_and(|doing| !doing.has_begun && doing.action.state == state);
        if !is_awaited {
            let unasked = self
                .balance
                .actions
                .values()
                .filter(|it| it.state == state && !it.kind.is_held() && !it.kind.is_imposed());
            // A stand-in may share the state of what it replaces.
            let unasked = unasked.min_by_key(|it| !it.replaces.is_empty());
            let Some(action) =
                unasked.filter(|_| !self.state.kind().is_some_and(Kind::is_imposed)).cloned()
            else {
                return;
            };
            self.end_step("interrupted");
            let objection = self.stance().objection(&action, &action).and(
                if action.kind == Kind::Execution || !action.victim.is_empty() {
                    Err("no opening")
                } else {
                    Ok(())
                },
            );
            if let Err(reason) = objection {
                return self.send(Happening::ActionRefused.of(&action.name).because(reason));
            }
            self.start(action.clone(), action, None);
        }
        let Some(doing) = &mut self.state.doing else { return };
        doing.has_begun = true;
        let action = doing.action.clone();
        self.withdraw(&action);
        if action.kind == Kind::Attack {
            self.charge(&action);
        }
    }

    pub(crate) fn end_what_is_over(&mut self) {
        self.state.doing.iter_mut().for_each(|doing| doing.age += 1);
        self.build_charge();
        if self.state.buffered.is_some() && is_finished(&self.stance()) {
            self.retry_buffered();
        }
        if let Some(cause) = self.why_it_is_over() {
            self.finish(cause);
            // The victim of a paired action has kept its clip until now.
            if !self.state.is_alive() {
                self.react("death", "died");
            }
        }
    }

    fn build_charge(&mut self) {
        let Some(doing) = &mut self.state.doing else { return };
        if doing.has_begun
            && doing.action.kind.is_held()
            && doing.action.charge_time > 0.0
            && doing.charge < 1.0
        {
            doing.charge = (doing.charge + TICK / doing.action.charge_time + 1e-9).min(1.0);
            if doing.charge == 1.0 {
                let event = Happening::Charged.of(&doing.action.name);
                self.send(event);
            }
        }
    }

    fn why_it_is_over(&self) -> Option<&'static str> {
        let Doing { action, has_begun, age, weapon, .. } = self.state.doing.as_ref()?;
        let stance = &self.stance();
        let held_weapon = self.arms.wielded.as_ref().map(|it| (it.entity, &it.kind));
        let is_past = |seconds: f64| seconds > 0.0 && *age >= ticks(seconds);
        let is_paired = self.state.partner().is_some();
        Some(match action.kind {
            _ if self.has_lost_partner() => "partner gone",
            Kind::Reaction if is_paired && (stance.has_played_out() || is_past(action.longest)) => {
                "finished"
            }
            Kind::Reaction if is_past(action.longest) && self.state.is_alive() => "finished",
            Kind::Reaction if &*action.name == LIMP && !self.is_limp() => "finished",
            Kind::Traversal if self.state.motion.climb.is_none() => "finished",
            // One who is kept from stepping off a ladder stays on it.
            Kind::Traversal if matches!(self.state.motion.climb, Some(Climb::Ladder { .. })) => {
                return None;
            }
            Kind::Traversal if is_past(action.longest) => "time limit",
            Kind::Reaction | Kind::Traversal => return None,
            _ if !has_begun && is_past(action.timeout) => "timeout",
            _ if *has_begun && !stance.is_in_its_state() => "state left",
            _ if is_finished(stance) => "finished",
            _ if is_past(action.longest) => "time limit",
            Kind::Attack | Kind::Execution | Kind::Hold
                if weapon.as_ref().map(|it| (it.0, &it.1)) != held_weapon =>
            {
                "weapon changed"
            }
            _ => return None,
        })
    }
}
