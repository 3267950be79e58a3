use riposte_world::{Entity, Result};

use super::{FighterState, Gate, Vitals, amount};
use crate::{Happening, Stat, balance::Kind};

impl Gate<'_> {
    /// Harms it past a guard, but not past armour or invulnerability.
    /// Returns the health that it lost.
    pub fn hurt(&mut self, damage: f64, cause: &str, by: Option<Entity>) -> Result<f64> {
        let damage =
            amount(damage)? * (1.0 - self.settings.armour) * self.modifier(Stat::DamageTaken);
        Ok(if self.stance().is_invulnerable() { 0.0 } else { self.wound(damage, cause, by) })
    }

    pub(crate) fn wound(&mut self, damage: f64, cause: &str, by: Option<Entity>) -> f64 {
        let lost = damage.min(self.state.vitals.health);
        if lost > 0.0 {
            self.send(Happening::Hurt.event().amount(lost).because(cause).with(by));
            self.lose_health(lost, cause, by);
        }
        lost
    }

    pub(super) fn lose_health(&mut self, lost: f64, cause: &str, by: Option<Entity>) {
        self.state.vitals.health =
            Some(self.state.vitals.health - lost).filter(|left| *left > 1e-9).unwrap_or(0.0);
        if !self.state.is_alive() {
            self.send(Happening::Died.event().because(cause).with(by));
            self.lie_down();
        }
    }

    pub(super) fn lie_down(&mut self) {
        (self.state.buffered, self.state.held) = Default::default();
        self.end_effects(|_, _| true);
        self.unlock("died");
        if self.state.partner().is_none() || self.state.kind() != Some(Kind::Reaction) {
            self.react("death", "died");
        }
    }

    /// Gives the living health back, and returns how much.
    pub fn heal(&mut self, health: f64) -> Result<f64> {
        let gained = amount(health)?.min(self.settings.max_health - self.state.vitals.health)
            * f64::from(self.state.is_alive());
        if gained > 0.0 {
            self.state.vitals.health += gained;
            self.send(Happening::Healed.event().amount(gained));
        }
        Ok(gained)
    }

    /// Makes it as it was at its start, alive or dead. Its modifiers stay.
    pub fn revive(&mut self) {
        self.finish("revived");
        self.unlock("revived");
        self.end_effects(|_, _| true);
        let modifiers = std::mem::take(&mut self.state.vitals.modifiers);
        let needs = self.needs.map(|it| [it.hunger, it.thirst]);
        let vitals = Vitals {
            health: self.settings.max_health,
            stamina: self.max_stamina(),
            modifiers,
            forbidden: std::mem::take(&mut self.state.vitals.forbidden),
            needs,
            ..Vitals::default()
        };
        *self.state = FighterState {
            vitals,
            place_before: self.state.place_before,
            ..FighterState::default()
        };
        self.send(Happening::Revived.event());
    }
}
