//! A brain with the world at hand: what trees and policies both do with a fighter.

use std::sync::Arc;

use glam::Vec3;
use riposte_combat::{Answer, Fighter};
use riposte_world::{Entity, Result, fail};
use serde::Deserialize;

use crate::{
    Paths, Tree, brain::Thinker, mind::Mind, readings::View, senses::Survey,
    surroundings::Surroundings, tree::Run,
};

/// Seen from a fighter who faces its target or, with none, as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    #[default]
    None,
    Forward,
    Back,
    Left,
    Right,
}

pub(crate) struct Agent<'a> {
    pub(crate) entity: Entity,
    pub(crate) mind: &'a mut Mind,
    pub(crate) scene: &'a mut dyn Surroundings,
    pub(crate) survey: &'a Survey,
    pub(crate) paths: Option<&'a Paths>,
}

impl Agent<'_> {
    pub(crate) fn view(&self) -> &View {
        &self.mind.senses.view
    }

    fn vector(&self, direction: Direction) -> Option<Vec3> {
        let ahead = self.view().way().normalize_or(self.view().own.forward);
        match direction {
            Direction::None => None,
            Direction::Forward => Some(ahead),
            Direction::Back => Some(-ahead),
            Direction::Left => Some(Vec3::Y.cross(ahead)),
            Direction::Right => Some(ahead.cross(Vec3::Y)),
        }
    }

    pub(crate) fn face_target(&mut self) {
        self.mind.orders.faces_target = Some(self.view().sees);
    }

    pub(crate) fn step(&mut self, direction: Direction) {
        self.face_target();
        self.mind.orders.steer = self.vector(direction).or(self.mind.orders.steer);
    }

    pub(crate) fn hold(&mut self, action: &Arc<str>) {
        self.mind.orders.held.push(action.clone());
    }

    /// Returns whether it has started.
    pub(crate) fn act(&mut self, action: &str, direction: Direction) -> Result<bool> {
        self.face_target();
        let direction = self.vector(direction);
        Ok(self.scene.gate(self.entity)?.act(action, direction)? == Answer::Started)
    }

    /// Flies a policy for a tick, or hands out a tree with its state, to be run with nothing borrowed.
    pub(crate) fn begin<'t>(
        &mut self,
        thinker: Option<&'t Thinker>,
    ) -> Result<Option<(&'t Arc<Tree>, Run)>> {
        self.mind.walker.begin_tick();
        match thinker {
            _ if !self.mind.brain.enabled => {}
            Some(_) if !self.scene.world().ecs.satisfies::<&Fighter>(self.entity) => {
                fail!("needs a `fighter` component")
            }
            Some(Thinker::Tree(tree)) if self.view().own.health > 0.0 => {
                return Ok(Some((tree, std::mem::take(&mut self.mind.run))));
            }
            Some(Thinker::Tree(tree)) => self.mind.run = Run::new(tree, &Default::default()),
            Some(Thinker::Policy(policy)) => self.fly(Some(policy))?,
            None => self.fly(None)?,
        }
        Ok(None)
    }

    /// Gives the gate the tick's orders, and lets go of what they no longer hold.
    pub(crate) fn carry_out(&mut self) -> Result<()> {
        let Mind { orders, held, senses, .. } = self.mind;
        let (orders, lock) = (std::mem::take(orders), self.scene.lock(self.entity));
        let wanted_lock = orders.faces_target.map_or(lock, |faces| senses.target.filter(|_| faces));
        if orders.steer.is_none()
            && orders.held.is_empty()
            && held.is_empty()
            && wanted_lock == lock
        {
            return Ok(());
        }
        let mut gate = self.scene.gate(self.entity)?;
        orders.steer.into_iter().for_each(|it| gate.steer(it));
        match wanted_lock {
            _ if wanted_lock == lock => {}
            Some(_) => drop(gate.lock_on(wanted_lock)),
            None => gate.lock_off(),
        }
        let released = std::mem::replace(held, orders.held);
        released.iter().filter(|it| !held.contains(it)).try_for_each(|it| gate.hold(it, false))?;
        held.iter().try_for_each(|it| gate.hold(it, true))
    }
}
