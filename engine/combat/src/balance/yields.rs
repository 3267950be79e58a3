//! What the numbers come to. Play and `riposte balance` both ask here.

use serde::{Deserialize, Serialize};

use super::{Action, Balance, Carry, Kind, Need};

/// What a modifier multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stat {
    /// What actions cost.
    Cost,
    /// How fast stamina comes back.
    Recovery,
    /// How fast it walks and sprints.
    Speed,
    /// How much it can carry.
    Capacity,
    /// How fast hunger drains.
    Hunger,
    /// How fast thirst drains.
    Thirst,
    /// What its blows deal.
    Damage,
    /// What blows and hazards deal to it.
    DamageTaken,
}

/// What a fighter's costs and recovery depend on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// That of the weapon in the right hand. Zero or less counts as none.
    pub weapon_cost: f64,
    /// Whether it wears a pack.
    pub has_pack: bool,
    /// What it carries, in kilograms.
    pub load: f64,
    /// From 100, fed, to 0.
    pub hunger: f64,
    /// From 100 to 0.
    pub thirst: f64,
    /// Whether it is walking.
    pub is_moving: bool,
    pub(crate) capacity_modifier: f64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            weapon_cost: 0.0,
            has_pack: false,
            load: 0.0,
            hunger: 100.0,
            thirst: 100.0,
            is_moving: false,
            capacity_modifier: 1.0,
        }
    }
}

/// What the rules yield under some conditions, before any modifier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Yields {
    /// The stamina for each step of a combo.
    pub attack_cost: f64,
    /// For a roll.
    pub roll_cost: f64,
    /// For a parry.
    pub parry_cost: f64,
    /// The stamina that comes back.
    pub regen_per_second: f64,
    /// What the needs do to move speed.
    pub speed_factor: f64,
    /// What they do to carrying capacity.
    pub capacity_factor: f64,
    /// What they take of health.
    pub health_loss_per_second: f64,
}

/// It is level beyond its ends.
fn along(curve: &[[f64; 2]], x: f64) -> f64 {
    let next = curve.partition_point(|point| point[0] <= x);
    let ([x0, y0], [x1, y1]) = (curve[next.saturating_sub(1)], curve[next.min(curve.len() - 1)]);
    if x0 == x1 { y0 } else { y0 + (y1 - y0) * (x - x0) / (x1 - x0) }
}

impl Balance {
    fn carry(&self, conditions: &Conditions) -> &Carry {
        if conditions.has_pack { &self.carry.pack } else { &self.carry.bare }
    }

    /// Over both needs: the product of a factor of each that is at a threshold or below it.
    fn penalty(&self, conditions: &Conditions, pick: fn(&Need) -> (f64, f64)) -> f64 {
        let factor = |(need, level): (&Need, f64)| {
            Some(pick(need)).filter(|(threshold, _)| level <= *threshold).map_or(1.0, |it| it.1)
        };
        [(&self.hunger, conditions.hunger), (&self.thirst, conditions.thirst)]
            .map(factor)
            .iter()
            .product()
    }

    fn capacity_factor(&self, conditions: &Conditions) -> f64 {
        self.penalty(conditions, |need| (need.critical, need.capacity))
    }

    pub(crate) fn speed_factor(&self, conditions: &Conditions) -> f64 {
        self.penalty(conditions, |need| (need.critical, need.speed))
    }

    pub(crate) fn capacity(&self, conditions: &Conditions) -> f64 {
        self.carry(conditions).capacity
            * self.capacity_factor(conditions)
            * conditions.capacity_modifier
    }

    /// It goes by the capacity of a fighter who is fed, since needs never change a cost.
    fn load_share(&self, conditions: &Conditions) -> f64 {
        conditions.load / (self.carry(conditions).capacity * conditions.capacity_modifier).max(1e-9)
    }

    pub(crate) fn cost(&self, action: &Action, conditions: &Conditions) -> f64 {
        let base = if action.kind == Kind::Attack && conditions.weapon_cost > 0.0 {
            conditions.weapon_cost
        } else {
            action.cost
        };
        base * self.carry(conditions).cost * along(&self.load.cost, self.load_share(conditions))
    }

    pub(crate) fn recovery(&self, conditions: &Conditions) -> f64 {
        let (carry, time) = (
            self.carry(conditions),
            self.stamina.recovery_time
                * self.penalty(conditions, |need| (need.low, need.recovery_time)),
        );
        let moving = if conditions.is_moving { carry.moving_recovery } else { 1.0 };
        self.stamina.maximum / time
            * carry.recovery
            * moving
            * along(&self.load.recovery, self.load_share(conditions))
    }

    pub(crate) fn health_loss(&self, conditions: &Conditions) -> f64 {
        self.hunger.damage * f64::from(conditions.hunger <= 0.0)
            + self.thirst.damage * f64::from(conditions.thirst <= 0.0)
    }

    /// What a fighter pays and regains under some conditions.
    pub fn yields(&self, conditions: &Conditions) -> Yields {
        let cost = |name| self.action(name).map_or(0.0, |action| self.cost(action, conditions));
        Yields {
            attack_cost: cost("attack"),
            roll_cost: cost("roll"),
            parry_cost: cost("parry"),
            regen_per_second: self.recovery(conditions),
            speed_factor: self.speed_factor(conditions),
            capacity_factor: self.capacity_factor(conditions),
            health_loss_per_second: self.health_loss(conditions),
        }
    }
}
