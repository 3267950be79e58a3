//! Spending and recovery. Whether recovery is off follows from what the fighter is doing in each tick,
//! so nothing can leave it off for good.

use std::sync::Arc;

use riposte_world::Result;
use serde::{Deserialize, Serialize};

use super::{Gate, amount, asking::SPRINT};
use crate::{Happening, Stat, TICK, balance::Kind, ticks};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Recovery {
    #[default]
    On,
    /// By something in this tick.
    Stopped(Arc<str>),
    /// For some more ticks.
    Waiting(u32),
}

impl Gate<'_> {
    /// Takes stamina for something of the game's own, such as a jump. Returns whether it had any.
    pub fn spend(&mut self, cost: f64, cause: &str) -> Result<bool> {
        let (cost, can_pay) = (amount(cost)?, self.state.is_alive() && self.has_stamina());
        if can_pay {
            self.take_stamina(cost, &cause.into());
        }
        Ok(can_pay)
    }

    pub(crate) fn has_stamina(&self) -> bool {
        self.state.vitals.stamina > 0.0
    }

    /// Returns what there was to take.
    pub(crate) fn take_stamina(&mut self, cost: f64, cause: &Arc<str>) -> f64 {
        let taken = cost.min(self.state.vitals.stamina);
        if cost > 0.0 {
            // Sums of fractions must not leave a crumb that pays for one more action.
            self.state.vitals.stamina =
                Some(self.state.vitals.stamina - taken).filter(|left| *left > 1e-9).unwrap_or(0.0);
            self.send(Happening::StaminaSpent.event().amount(taken).because(cause));
            self.stop_recovery(cause);
        }
        taken
    }

    /// It adds, and so leaves other spends as they are.
    pub(super) fn refund(&mut self, paid: f64, action: &Arc<str>, cause: &str) {
        self.state.vitals.stamina = (self.state.vitals.stamina + paid).min(self.max_stamina());
        self.send(Happening::StaminaRefunded.of(action).amount(paid).because(cause));
        self.stop_recovery(action);
    }

    fn stop_recovery(&mut self, cause: &Arc<str>) {
        if !matches!(
            std::mem::replace(&mut self.state.recovery, Recovery::Stopped(cause.clone())),
            Recovery::Stopped(_)
        ) {
            self.send(Happening::RecoveryStopped.event().because(cause));
        }
    }

    pub(super) fn recovery_rate(&self) -> f64 {
        let size = self.max_stamina() / self.balance.stamina.maximum;
        self.balance.recovery(&self.conditions()) * size * self.modifier(Stat::Recovery)
    }

    pub(crate) fn update_stamina(&mut self) {
        let rules = &self.balance.stamina;
        if self.state.motion.is_sprinting {
            let drained = (rules.sprint_drain * TICK).min(self.state.vitals.stamina);
            self.state.vitals.stamina -= drained;
            self.state.motion.sprint_cost += drained;
            return self.stop_recovery(&SPRINT.into());
        }
        let obstacle = self.state.doing.as_ref().map(|doing| &doing.action).filter(|action| {
            match action.kind {
                Kind::Parry => rules.recovery_waits_for_parry,
                Kind::Guard => false,
                Kind::Reaction => !self.state.is_alive(),
                _ => true,
            }
        });
        match (obstacle.map(|action| &action.name), &self.state.recovery) {
            // Threads would contend for the name's count.
            (Some(name), Recovery::Stopped(cause)) if Arc::ptr_eq(name, cause) => return,
            (Some(name), _) => return self.stop_recovery(&name.clone()),
            (None, _) => {}
        }
        let wait = match std::mem::take(&mut self.state.recovery) {
            Recovery::Stopped(cause) => {
                self.send(Happening::RecoveryDelayed.event().because(&cause));
                Some(ticks(rules.recovery_delay))
            }
            Recovery::Waiting(ticks) => Some(ticks - 1),
            Recovery::On => None,
        };
        match wait {
            Some(0) => self.send(Happening::RecoveryStarted.event().because("delay over")),
            Some(ticks) => return self.state.recovery = Recovery::Waiting(ticks),
            None => {}
        }
        self.state.vitals.stamina =
            (self.state.vitals.stamina + self.recovery_rate() * TICK).min(self.max_stamina());
    }
}
