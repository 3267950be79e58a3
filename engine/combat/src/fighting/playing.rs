//! The life of an action: the animator is asked for its state, enters that, and leaves it.

use std::sync::Arc;

use glam::Vec3;
use riposte_animation::{Parameter, Playback};
use riposte_world::World;

use super::{Doing, Gate, asking::SPRINT};
use crate::{
    Happening, Stat,
    balance::{Action, Kind},
    ticks,
};

const BASE: &str = "base";

impl Gate<'_> {
    fn playback<R>(&self, look: impl FnOnce(&Playback) -> R) -> Option<R> {
        self.world.ecs.get::<&Playback>(self.entity).ok().map(|it| look(&it))
    }

    pub(super) fn animate(&mut self, change: impl FnOnce(&mut Playback)) {
        self.world.ecs.query_one_mut::<&mut Playback>(self.entity).map(change).ok();
    }

    fn request(&mut self, state: &str, fade: f32, priority: i32) {
        let World { ecs, events, .. } = self.world;
        if let Ok(playback) = ecs.query_one_mut::<&mut Playback>(self.entity) {
            playback.request(BASE, state, fade, priority, self.entity, events).ok();
        }
    }

    pub(super) fn can_play(&self, action: &Action) -> bool {
        self.playback(|it| it.has_state(BASE, &action.state)) == Some(true)
    }

    /// A window counts only in an action that the gate has let through.
    pub(crate) fn in_window(&self, name: &str) -> bool {
        self.state.doing.is_some()
            && self.playback(|it| it.in_window(name)) == Some(true)
            && self.is_in_its_state()
    }

    fn is_in_its_state(&self) -> bool {
        let action =
            self.state.doing.as_ref().filter(|doing| doing.has_begun).map(|doing| &doing.action);
        action.and_then(|action| {
            self.playback(|it| it.state(BASE).is_ok_and(|state| action.plays_in(state)))
        }) == Some(true)
    }

    pub(super) fn progress(&self) -> f64 {
        self.playback(Playback::progress).unwrap_or(0.0)
    }

    pub(super) fn has_played_out(&self) -> bool {
        self.state.doing.as_ref().is_some_and(|doing| doing.has_begun)
            && self.progress() >= 1.0 - 1e-6
    }

    /// A roll is safe from the moment that it is paid for, unless the graph could never play it.
    pub(crate) fn is_invulnerable(&self) -> bool {
        self.in_window("invulnerable")
            || self.state.doing.as_ref().is_some_and(|doing| {
                doing.action.kind == Kind::Roll && !doing.has_begun && self.can_play(&doing.action)
            })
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
        });
    }

    /// Starts a reaction, whatever is under way.
    pub(crate) fn react(&mut self, name: &str, cause: &str) {
        self.finish(cause);
        self.balance
            .actions
            .get(name)
            .into_iter()
            .for_each(|action| self.start(action.clone(), action.clone(), None));
    }

    /// Ends an action that another of its chain follows at once.
    pub(super) fn end_step(&mut self, cause: &str) {
        let Some(Doing { action, has_begun, paid, .. }) = self.state.doing.take() else { return };
        self.animate(|playback| playback.withdraw(BASE, &action.state, &action.name));
        if !has_begun && paid > 0.0 && action.kind != Kind::Parry {
            self.refund(paid, &action.name, cause);
        }
        self.send(Happening::ActionEnded.of(&action.name).because(cause));
    }

    pub(crate) fn finish(&mut self, cause: &str) {
        let was_done = self
            .state
            .doing
            .as_ref()
            .filter(|doing| doing.has_begun || doing.action.kind == Kind::Parry);
        let cooldown = was_done
            .map(|doing| (doing.root.name.clone(), ticks(doing.root.cooldown)))
            .filter(|it| it.1 > 0);
        self.state.vitals.cooldowns.extend(cooldown);
        self.end_step(cause);
    }

    /// Asks for the state of the action that waits for it, or for the way out of one that is over.
    pub(crate) fn drive_animator(&mut self) {
        let is_frozen = self.state.hit_stop > 0;
        self.animate(|playback| playback.set_frozen(is_frozen));
        let waiting =
            self.state.doing.as_ref().map(|doing| (doing.action.clone(), doing.has_begun));
        if let Some((action, has_begun)) = &waiting {
            // The dead stay down, whatever else asks the animator.
            if *has_begun && (self.is_alive() || self.is_in_its_state()) {
                return;
            }
            // A graph with a trigger of the action's name decides by its own transitions.
            if action.kind != Kind::Reaction
                && self.playback(|it| it.parameter(&action.name)) == Some(Ok(Parameter::Trigger))
            {
                self.animate(|playback| {
                    drop(playback.set_parameter(&action.name, Parameter::Trigger))
                });
            } else if self.can_play(action) {
                return self.request(&action.state, action.fade, i32::MAX);
            }
        }
        let stranded = self.playback(|playback| {
            let (state, rest) = (playback.state(BASE).ok()?, playback.start_state(BASE).ok()?);
            let mut actions = (state != rest).then(|| self.balance.actions.values())?;
            let old = actions.find(|it| it.plays_in(state) && !it.plays_in(rest))?;
            let may_lead_on = waiting.as_ref().is_some_and(|it| self.can_play(&it.0))
                && playback.progress() < 1.0
                && !old.kind.is_held();
            (!may_lead_on).then(|| (rest.to_owned(), old.fade.max(0.15)))
        });
        stranded.flatten().into_iter().for_each(|(rest, fade)| self.request(&rest, fade, i32::MIN));
    }

    /// An action's state that is entered unasked, as by the graph itself, still passes the gate.
    pub(crate) fn note_entry(&mut self, state: &str) {
        let is_awaited = self
            .state
            .doing
            .as_ref()
            .is_some_and(|doing| !doing.has_begun && doing.action.state == state);
        if !is_awaited {
            let unasked =
                self.balance.actions.values().find(|it| {
                    it.state == state && !it.kind.is_held() && it.kind != Kind::Reaction
                });
            let Some(action) = unasked.filter(|_| self.kind() != Some(Kind::Reaction)).cloned()
            else {
                return;
            };
            self.end_step("interrupted");
            let objection = self
                .objection(&action, &action)
                .and(if action.kind == Kind::Execution { Err("no opening") } else { Ok(()) });
            if let Err(reason) = objection {
                return self.send(Happening::ActionRefused.of(&action.name).because(reason));
            }
            self.start(action.clone(), action, None);
        }
        let Some(doing) = &mut self.state.doing else { return };
        doing.has_begun = true;
        let action = doing.action.clone();
        self.animate(|playback| playback.withdraw(BASE, &action.state, &action.name));
        if action.kind == Kind::Attack {
            self.charge(&action);
        }
    }

    pub(crate) fn end_what_is_over(&mut self) {
        self.state.doing.iter_mut().for_each(|doing| doing.age += 1);
        let lasts = |kind: Kind| kind.is_held() || kind == Kind::Reaction;
        if self.has_played_out() && !self.kind().is_some_and(lasts) {
            self.retry_buffered();
        }
        let Some(Doing { action, has_begun, age, weapon, .. }) = &self.state.doing else { return };
        let is_past = |seconds: f64| seconds > 0.0 && *age >= ticks(seconds);
        let cause = match action.kind {
            Kind::Reaction if is_past(action.longest) && self.is_alive() => "finished",
            Kind::Reaction => return,
            _ if !has_begun && is_past(action.timeout) => "timeout",
            _ if *has_begun && !self.is_in_its_state() => "state left",
            kind if self.has_played_out() && !lasts(kind) => "finished",
            _ if is_past(action.longest) => "time limit",
            Kind::Attack | Kind::Execution | Kind::Hold if *weapon != self.weapon_in_hand() => {
                "weapon changed"
            }
            _ => return,
        };
        self.finish(cause);
    }
}
