//! Locking on to a foe.

use glam::Vec3;
use riposte_world::Entity;

use super::Gate;
use crate::{Happening, grid::GridEntry};

impl Gate<'_> {
    fn best_target(&self) -> Option<Entity> {
        let (position, forward) = (self.position(), self.forward());
        let rating = |other: &GridEntry| {
            let way = (other.position - position).with_y(0.0);
            let rating = way.length() * (2.0 - forward.dot(way.normalize_or_zero()));
            self.is_hostile_to(other.entity).then_some(rating)
        };
        let range = self.balance.fighting.lock_on_range;
        self.view.search(position, range, rating, |other| self.sees(other))
    }

    /// Locks on to a fighter or, given none, to the nearest foe in sight; what lies ahead counts as
    /// nearer. Returns the target, if there is one in range.
    pub fn lock_on(&mut self, wanted: Option<Entity>) -> Option<Entity> {
        let in_range = |it: &Entity| {
            self.state.is_alive()
                && self.is_living(*it)
                && self.way_to(*it).length() <= self.balance.fighting.lock_on_range
        };
        let target = wanted.or_else(|| self.best_target()).filter(in_range)?;
        if self.state.lock != Some(target) {
            self.unlock("switched");
            self.state.lock = Some(target);
            self.send(Happening::LockedOn.event().with(target));
        }
        Some(target)
    }

    /// Lets go of its target.
    pub fn lock_off(&mut self) {
        self.unlock("released");
    }

    pub(super) fn unlock(&mut self, cause: &str) {
        if let Some(target) = self.state.lock.take() {
            self.send(Happening::LockedOff.event().with(target).because(cause));
        }
    }

    /// Moves its lock to the next foe in sight that lies towards a direction from its target, and
    /// returns that. With none there, the lock stays.
    pub fn switch_target(&mut self, direction: Vec3) -> Option<Entity> {
        let (position, target) = (self.position(), self.state.lock?);
        let (bearing, range) =
            (self.way_to(target).normalize_or_zero(), self.balance.fighting.lock_on_range);
        let rating = |other: &GridEntry| {
            let turn = (other.position - position).with_y(0.0).normalize_or_zero() - bearing;
            let is_wanted = other.entity != target && turn.dot(direction) >= 0.0;
            (is_wanted && self.is_hostile_to(other.entity)).then_some(range + turn.length())
        };
        let next = self.view.search(position, range, rating, |other| self.sees(other))?;
        self.lock_on(Some(next))
    }
}
