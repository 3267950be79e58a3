//! Whether an action may start, and what becomes of one that may not yet.

use std::sync::Arc;

use glam::Vec3;
use riposte_world::{Result, fail};

use super::{
    Buffered, Gate,
    stance::{BUSY, COOLING},
};
use crate::{
    Balance, Happening,
    balance::{Action, Kind},
    ticks,
};

pub(super) const SPRINT: &str = "sprint";

/// What the gate says to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It is under way.
    Started,
    /// It will start if the reason passes within the input buffer's time.
    Buffered(&'static str),
    /// It will not, for a reason.
    Refused(&'static str),
}

impl Balance {
    /// Refuses the name of an action that cannot be asked for, to be held or else to be done once.
    pub fn check_request(&self, name: &str, is_held: bool) -> Result<()> {
        if is_held && name == SPRINT {
            return Ok(());
        }
        let action = self.action(name)?;
        let leads_here = |it: &&Arc<Action>| {
            it.name != action.name && it.followers().iter().any(|(_, follower)| *follower == name)
        };
        match (self.actions.values().find(leads_here), action.kind) {
            (Some(leader), _) => fail!("`{name}` only follows from `{}`", leader.name),
            (_, Kind::Reaction) => fail!("`{name}` is a reaction, which only the rules start"),
            (_, Kind::Traversal) => fail!("`{name}` is a traversal, which only climbing starts"),
            (_, kind) if kind.is_held() && !is_held => fail!("`{name}` is held, not done once"),
            (_, kind) if !kind.is_held() && is_held => fail!("`{name}` is done once, not held"),
            _ => Ok(()),
        }
    }
}

impl Gate<'_> {
    /// Asks for an action, in a direction or else in the fighter's own. Only a wrong name is an error.
    pub fn act(&mut self, name: &str, direction: Option<Vec3>) -> Result<Answer> {
        self.balance.check_request(name, false)?;
        let action = self.balance.action(name)?.clone();
        self.send(Happening::ActionAsked.of(&action.name));
        let direction = direction.and_then(|it| it.with_y(0.0).try_normalize());
        if let Some(older) = self.state.buffered.take().filter(|it| it.action.name != action.name) {
            self.send(Happening::ActionRefused.of(&older.action.name).because("replaced"));
        }
        let ticks_left = ticks(self.balance.fighting.input_buffer);
        Ok(self.offer(Buffered { action, direction, ticks_left }))
    }

    /// Holds or lets go of `sprint`, or of an action such as `guard`. What is held starts whenever it can.
    pub fn hold(&mut self, name: &str, is_down: bool) -> Result<()> {
        let was_down = self.state.held.contains(name);
        // Brains and players ask again on every tick.
        if !(is_down && was_down) {
            self.balance.check_request(name, true)?;
        }
        if is_down != was_down {
            let name = Arc::<str>::from(name);
            self.send(Happening::ActionAsked.of(&name).because(if is_down {
                "held"
            } else {
                "released"
            }));
            if is_down {
                self.state.held.insert(name)
            } else {
                self.state.held.remove(&name)
            };
        }
        Ok(())
    }

    /// Lets it start an action, or keeps it from that, as when it is out of arrows.
    pub fn allow(&mut self, name: &str, is_allowed: bool) -> Result<()> {
        let (action, forbidden) = (self.balance.action(name)?, &mut self.state.vitals.forbidden);
        if is_allowed {
            forbidden.remove(name)
        } else {
            forbidden.insert(action.name.clone())
        };
        Ok(())
    }

    /// Ends what the fighter is doing, holding and waiting to do. A stagger goes on.
    pub fn cancel(&mut self) {
        (self.state.buffered, self.state.held) = Default::default();
        if self.state.kind() != Some(Kind::Reaction) {
            self.finish("cancelled");
        }
    }

    /// Whether an action would start at once, if it were asked for.
    pub fn can_start(&self, name: &str) -> Result<bool> {
        let action = self.balance.action(name)?;
        Ok(self.step_for(action, None).is_ok())
    }

    /// As the stance has it, but for what depends on there being a victim.
    fn step_for(
        &self,
        asked: &Arc<Action>,
        direction: Option<Vec3>,
    ) -> Result<(Arc<Action>, bool), &'static str> {
        let stance = self.stance();
        let (action, is_combo) = stance.step_for(asked)?;
        let has_victim = |it: &Action| self.other_for(it, self.aim(it, direction)).is_some();
        if !action.victim.is_empty() && !has_victim(action) {
            return Err("no victim");
        }
        let paired = stance.follower(&action.paired).filter(|it| !is_combo && has_victim(it));
        Ok((paired.unwrap_or(action).clone(), is_combo))
    }

    fn offer(&mut self, request: Buffered) -> Answer {
        match self.try_to_start(&request.action, request.direction) {
            Ok(()) => Answer::Started,
            Err(reason @ (BUSY | COOLING)) if request.ticks_left > 0 => {
                self.state.buffered = Some(request);
                Answer::Buffered(reason)
            }
            Err(reason) => {
                self.send(Happening::ActionRefused.of(&request.action.name).because(reason));
                Answer::Refused(reason)
            }
        }
    }

    pub(super) fn retry_buffered(&mut self) {
        self.state.buffered.take().map(|request| self.offer(request));
    }

    fn try_to_start(
        &mut self,
        asked: &Arc<Action>,
        direction: Option<Vec3>,
    ) -> Result<(), &'static str> {
        let (action, is_combo) = self.step_for(asked, direction)?;
        if is_combo {
            self.end_step("combo")
        } else {
            self.finish("cancelled")
        }
        self.start(action, asked.clone(), direction);
        Ok(())
    }

    /// Starts what has been waiting or is held, and ends what has been let go.
    pub(crate) fn follow_requests(&mut self) {
        let released = self.state.doing.as_ref().filter(|doing| {
            doing.action.kind.is_held() && !self.state.held.contains(&doing.root.name)
        });
        if let Some(doing) = released {
            let (root, charge) = (doing.root.clone(), doing.charge);
            let stance = self.stance();
            let next = stance
                .follower(&doing.action.next)
                .filter(|next| stance.objection(next, &root).is_ok());
            match next {
                Some(next) => {
                    self.end_step("released");
                    self.start(next.clone(), root, None);
                    self.state.doing.iter_mut().for_each(|doing| doing.charge = charge);
                }
                None => self.finish("released"),
            }
        }
        self.retry_buffered();
        if self.state.held.is_empty() || self.state.kind().is_some_and(Kind::is_held) {
            return;
        }
        for name in self.state.held.clone() {
            if let Some(action) = self
                .balance
                .actions
                .get(&name)
                .filter(|_| !self.state.kind().is_some_and(Kind::is_held))
            {
                self.try_to_start(action, None).ok();
            }
        }
    }

    pub(crate) fn count_down(&mut self) {
        let state = &mut *self.state;
        let runs_on = |ticks: &mut u32| {
            *ticks = ticks.saturating_sub(1);
            *ticks > 0
        };
        // Even an emptied map has a node, which is seldom in the cache.
        if !state.vitals.cooldowns.is_empty() {
            state.vitals.cooldowns.retain(|_, ticks| runs_on(ticks));
        }
        state.riposte.take_if(|(ticks, _)| !runs_on(ticks));
        let recovered = self.settings.poise_recovery * crate::TICK;
        state.vitals.strain = (state.vitals.strain - recovered).max(0.0);
        // A press during a hit-stop must not be lost to it.
        if state.hit_stop == 0 {
            state.buffered.iter_mut().for_each(|it| _ = runs_on(&mut it.ticks_left));
        }
        runs_on(&mut state.hit_stop);
    }
}
